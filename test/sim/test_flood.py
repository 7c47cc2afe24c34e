import numpy as np
import pytest
from support.fluid import tank

from water_wall_ros.base.model.shapes import Line
from water_wall_ros.scene.scene import Block, Emitter, Scene
from water_wall_ros.sim.fluid.settings import FluidSettings
from water_wall_ros.sim.simulation import NO_PACKETS
from water_wall_ros.sim.world import World

CLOSED = {"size": (0.8, 0.6), "solid_edges": ("left", "right", "bottom")}


def history(scene, seconds, detail=0.5):
    """The world, and for each tenth of a second the wet share of the wall, and whether it is a flood."""
    world, rows = World(scene, fluid=FluidSettings(detail=detail), packets=NO_PACKETS), []
    for step in range(60 * seconds):
        world.step()
        if step % 6 == 0:
            rows.append((world.water_area / np.prod(scene.size), world.is_flooded))
    return world, *np.transpose(rows)


@pytest.mark.parametrize("detail", [0.5, pytest.param(1.0, marks=pytest.mark.slow)])
def test_closed_scene_drains_gently_from_the_same_area_at_any_detail_and_fills_again(detail):
    _, wet, flooded = history(Scene(**CLOSED, emitters=(Emitter(0.3, 0.4, 0.6),)), 15, detail)
    first, last = np.flatnonzero(flooded)[[0, -1]]
    assert (np.diff(wet[:first]) >= 0).all()
    assert 0.6 < wet.max() < 0.75
    assert 0.3 < wet[last] < 0.5 < wet[-1]
    assert np.diff(wet[::5]).min() > -0.08


@pytest.mark.slow
def test_flood_spares_a_shallow_pond_beside_it():
    pond, dam = Block((0, 0), (0.14, 0.1)), Line(((0.16, 0), (0.16, 0.6)), 0.012)
    scene = Scene(**CLOSED, emitters=(Emitter(0.5, 0.58, 0.6),), water=(pond,), obstacles=(dam,))
    world, _, flooded = history(scene, 14, detail=1.0)
    assert flooded.any()
    assert (world.water().x < 0.16).sum() * world.spacing**2 > 0.9 * 0.014


@pytest.mark.parametrize(
    "scene",
    [tank(0.6, 0.58, 0.6), Scene(size=(0.6, 0.4), gravity=1.0, emitters=(Emitter(0, 0.6, 2.0),))],
    ids=["an aquarium", "a falling sheet"],
)
def test_water_that_a_scene_is_made_of_is_no_flood(scene):
    _, wet, flooded = history(scene, 2)
    assert wet[-1] > 0.8
    assert not flooded.any()
