"""Whether each scene passes `check` at every detail, and how much water it then has."""

import argparse

from water_wall_ros.app.check.proof import prove
from water_wall_ros.scene.file import load_scene, shipped_scenes
from water_wall_ros.scene.venue import VenueSettings
from water_wall_ros.sim.fluid.settings import DETAIL_RANGE, FluidSettings
from water_wall_ros.sim.simulation import NO_PACKETS, Rules

DETAILS = (DETAIL_RANGE[0], 1.0, DETAIL_RANGE[1])
# The most water may be this share more than the least.
SPREAD = 0.1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("scenes", nargs="*", help="names or files; all the shipped scenes if none is given")
    parser.add_argument("--size", type=float, nargs=2, metavar=("W", "H"), help="of the wall, in metres")
    parser.add_argument("--quick", action="store_true", help="only `puzzle_1`")


def run(arguments: argparse.Namespace) -> int:
    venue, is_well = VenueSettings(wall_size=tuple(arguments.size or ())), True
    print(f"{'m2 of water at detail':22}", *(f"{detail:6g}" for detail in DETAILS), " spread")
    for name in arguments.scenes or (["puzzle_1"] if arguments.quick else shipped_scenes()):
        scene = load_scene(name, venue)
        worlds = (Rules(FluidSettings(detail=each), packets=NO_PACKETS).world(scene) for each in DETAILS)
        proofs = [prove(world) for world in worlds]
        areas = [proof.untouched.area for proof in proofs]
        spread = max(areas) / max(min(areas), 1e-9) - 1
        print(f"{scene.name:22}", *(f"{area:6.3f}" for area in areas), f"{spread:7.1%}", flush=True)
        for detail, proof in zip(DETAILS, proofs, strict=True):
            for fault in proof.faults:
                print(f"  At detail {detail:g}: {fault.text}")
        is_well &= spread <= SPREAD and not any(proof.faults for proof in proofs)
    return 0 if is_well else 1
