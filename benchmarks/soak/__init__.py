"""Runs the whole graph with random visitors and faults, and the `World` for hours, and looks for growth."""

import argparse
import multiprocessing
import os
import shutil
import statistics

from benchmarks.soak.graph import soak_graph
from benchmarks.soak.world import soak_world
from water_wall_ros.errors import WallError

MAX_GROWTH = 0.05
# Toys make a step three times as long, so their scene runs for only this share of the hours.
TOYS_SHARE = 1 / 8


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--minutes", type=float, default=30.0, help="of the graph; 0 leaves it out")
    parser.add_argument(
        "--hours", type=float, default=8.0, help="of the World, in simulated time; 0 likewise"
    )
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--quick", action="store_true", help="3 minutes, and 5 simulated minutes")


def run(arguments: argparse.Namespace) -> int:
    minutes, hours = (3.0, 5 / 60) if arguments.quick else (arguments.minutes, arguments.hours)
    if minutes and not shutil.which("Xvfb"):
        raise WallError("the graph's soak shows a window; install Xvfb, or give --minutes 0")
    worlds = {"garden": hours, "mill": hours * TOYS_SHARE} if hours else {}
    # This pool ends its worker on the way out, so a failure of the graph is seen at once.
    with multiprocessing.get_context("spawn").Pool(1, os.nice, (10,), maxtasksperchild=1) as pool:
        running = {
            f"{scene}, {length:.2g} h": pool.apply_async(soak_world, (scene, 3600 * length, arguments.seed))
            for scene, length in worlds.items()
        }
        memory, problems = soak_graph(60 * minutes, arguments.seed) if minutes else ({}, [])
        for title, world in running.items():
            memory[title], world_problems = world.get()
            problems += world_problems
    print(f"\n{'':<16}{'MB after warm-up':>18}{'at the end':>12}{'growth':>9}")
    for name, samples in memory.items():
        tenth = max(len(samples) // 10, 1)
        first, last = statistics.median(samples[:tenth]), statistics.median(samples[-tenth:])
        print(f"{name:<16}{first / 1e6:>18.1f}{last / 1e6:>12.1f}{last / first - 1:>9.1%}")
        if last > first * (1 + MAX_GROWTH):
            problems.append(f"{name} grew by more than {MAX_GROWTH:.0%}")
    print("\n" + ("\n".join(problems) or "No NaN, no crash, and no growth past the limit."))
    return 1 if problems else 0
