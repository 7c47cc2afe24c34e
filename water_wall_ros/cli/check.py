"""`water-wall check`: proves that a scene works on a wall, without ROS."""

import argparse
import json
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from water_wall_ros.app.check.proof import Proof, prove
from water_wall_ros.app.check.trial import Trial
from water_wall_ros.app.graph.settings import PhysicsSettings
from water_wall_ros.app.graph.site_settings import SiteSettings
from water_wall_ros.base.files.paths import write_atomically
from water_wall_ros.base.model.state import STEP_S
from water_wall_ros.errors import WallError
from water_wall_ros.output.settings import DisplaySettings, RenderSettings
from water_wall_ros.output.stage.stage import Stage
from water_wall_ros.scene.file import load_scene
from water_wall_ros.sim.fluid.cost import check_live_cost
from water_wall_ros.sim.simulation import NO_PACKETS, Rules, Simulation
from water_wall_ros.sim.world import Events


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("scene", help="a shipped scene's name, or a scene file")
    parser.add_argument(
        "--params", type=Path, help="the site's parameter file; the other options win over it"
    )
    parser.add_argument("--size", type=float, nargs=2, metavar=("W", "H"), help="of the wall, in metres")
    parser.add_argument(
        "--json", type=Path, metavar="OUT", help="write the findings and figures to this file"
    )
    parser.add_argument("--video", type=Path, metavar="OUT", help="write the run's picture to this file")
    parser.add_argument("--resolution", default="", help="of the video, like 1280x720")


def run(arguments: argparse.Namespace) -> int:
    if arguments.json and (arguments.json.is_dir() or not arguments.json.absolute().parent.is_dir()):
        raise WallError(f"--json {arguments.json}: name a file in a folder that exists")
    site = SiteSettings(arguments.params)
    venue = replace(site.venue(), wall_size=tuple(arguments.size)) if arguments.size else site.venue()
    scene = load_scene(arguments.scene, venue)
    rules = replace(Rules.of(site.settings), packets=NO_PACKETS, seed=site.settings(PhysicsSettings).seed)
    check_live_cost(scene, rules.fluid)
    if arguments.video:
        proof = _filmed(Simulation(rules.world(scene)), rules, arguments, site)
    else:
        proof = prove(rules.world(scene), rules.ink.ink_lifetime)
    for fault in proof.faults:
        print(fault.text)
    wall = "a wall of {:g} x {:g} m".format(*scene.size)
    print(f"{scene.name} {'does not work' if proof.faults else 'works'} on {wall}.")
    if arguments.json:
        write_atomically(arguments.json, json.dumps(_report(proof), indent=2, ensure_ascii=False).encode())
    return 1 if proof.faults else 0


def _filmed(simulation: Simulation, rules: Rules, arguments: argparse.Namespace, site: SiteSettings) -> Proof:
    from water_wall_ros.output.display.film import Film  # takes a second to load

    look, world = site.settings(RenderSettings), simulation.world
    resolution = arguments.resolution or site.settings(DisplaySettings).resolution
    stage = Stage(look, DisplaySettings())
    with closing(Film(arguments.video, resolution, 1 / STEP_S, look)) as film:

        def watch(events: Events) -> None:
            snapshot = simulation.snapshot()._replace(strokes=world.strokes() if events.ink_changed else None)
            film.add(snapshot.layout, stage.show(STEP_S, snapshot))

        return prove(world, rules.ink.ink_lifetime, watch)


def _report(proof: Proof) -> dict[str, Any]:
    scene = proof.untouched.scene
    return {
        "scene": scene.name,
        "size": scene.size,
        "ok": not proof.faults,
        "findings": [fault._asdict() for fault in proof.faults],
        "untouched": _figures(proof.untouched),
        "solved": proof.solved and _figures(proof.solved),
    }


def _figures(trial: Trial) -> dict[str, Any]:
    last = trial.looks[-1]
    return {
        "seconds": round(trial.seconds, 2),
        "water_area": trial.area,
        "basins": last.fills,
        "goals_reached": [name for name, goal in last.goals.items() if goal.reached],
        "toys": {name: {"x": toy.x, "y": toy.y, "spin": trial.spin(name)} for name, toy in last.toys.items()},
    }
