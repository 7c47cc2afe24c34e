"""Plays a scene as `water-wall check` does."""

from dataclasses import replace

from support.lessons import CLAIMS

from water_wall_ros.app.check.proof import prove
from water_wall_ros.scene.file import load_scene
from water_wall_ros.scene.fit import fit_scene
from water_wall_ros.sim.fluid.settings import FluidSettings
from water_wall_ros.sim.simulation import NO_PACKETS, Rules

USUAL, WIDE, WIDEST, SQUAT, TALL = (3.2, 1.8), (6.0, 2.5), (7.2, 2.4), (2.4, 1.8), (2.16, 3.84)


def assert_works(name, size, detail=1.0, *, layouts=True):
    """A lesson's claim must hold too. Without its other layouts, a shipped scene stands for a site's own."""
    scene = load_scene(name)
    scene = fit_scene(scene if layouts else replace(scene, other_layouts=()), size)
    world = Rules(FluidSettings(detail=detail), packets=NO_PACKETS).world(scene)
    proof = prove(world)
    assert [fault.text for fault in proof.faults] == []
    if name.startswith("lesson"):
        CLAIMS[name](world, proof.untouched)
