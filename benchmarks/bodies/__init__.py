"""How well people are found, and what they cost."""

import argparse
import os
from pathlib import Path

import cv2

from benchmarks.bodies import cost, finding
from water_wall_ros.errors import WallError

PEOPLE_VARIABLE = "WATER_WALL_PEOPLE"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--people",
        type=Path,
        default=os.getenv(PEOPLE_VARIABLE),
        help=f"the files of people.csv, as OWNER/REPOSITORY/PATH; the default is ${PEOPLE_VARIABLE}",
    )
    parser.add_argument("--only", choices=("finding", "cost"))
    parser.add_argument("--clip", type=Path, help="of one person in the middle; the default is a drawn one")
    parser.add_argument("--seconds", type=float, default=20.0)
    parser.add_argument("--quick", action="store_true", help="measure the cost for 4 s")


def run(arguments: argparse.Namespace) -> int:
    cv2.setNumThreads(1)
    if arguments.only == "finding" and not arguments.people:
        raise WallError("finding people needs their pictures; name the folder with --people")
    if arguments.people and arguments.only != "cost":
        finding.report(arguments.people)
    if arguments.only != "finding":
        cost.report(arguments.clip, arguments.people, 4.0 if arguments.quick else arguments.seconds)
    return 0
