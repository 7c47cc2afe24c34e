"""What a whole `World.step` costs, in turns with another checkout's.

Each checkout runs this file in its own Python, where it takes a turn for each line on its stdin.
"""

import os
import subprocess
import sys
import time
from contextlib import ExitStack
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from water_wall_ros.errors import WallError
from water_wall_ros.scene.file import load_scene

SCENES = ("garden", "curtain")
SETTLING_STEPS = 240
STEPS_A_TURN = 10


def report(baseline: Path | None, quick: bool) -> None:
    if not baseline:
        print("No other checkout to compare a step with: add --baseline FOLDER")
        return
    their_python = baseline.absolute() / ".venv/bin/python"
    if not their_python.exists():
        raise WallError(f"{baseline} has no .venv: run its ./run once, and try again")
    checkouts = ((sys.executable, Path(__file__).parents[2]), (their_python, baseline.absolute()))
    turns = 30 if quick else 120
    print("\nA whole step at detail 1, on one thread, in ms of CPU.")
    print(f"{'scene':10}particles    ours  particles  baseline  ratio")
    for scene in SCENES:
        with ExitStack() as stack:
            walls = [stack.enter_context(_start(python, folder, scene)) for python, folder in checkouts]
            answers = [[_turn(wall) for wall in walls] for _ in range(turns)]
        ours, theirs = (sum(turn[side][0] for turn in answers) * 1e3 / turns for side in range(2))
        (_, our_count), (_, their_count) = answers[-1]
        print(f"{scene:10}{our_count:9,}{ours:8.2f}{their_count:11,}{theirs:10.2f}{ours / theirs:7.2f}")


def _start(python: str | Path, folder: Path, scene: str) -> "subprocess.Popen[str]":
    # Run by its path, this file would have its own folder searched first, and not the checkout.
    command = [python, "-c", f"import runpy; runpy.run_path({__file__!r})['serve']({scene!r})"]
    pipe, environment = subprocess.PIPE, os.environ | {"PYTHONPATH": str(folder)}
    return subprocess.Popen(command, stdin=pipe, stdout=pipe, cwd=folder, env=environment, text=True)


def _turn(wall: "subprocess.Popen[str]") -> tuple[float, int]:
    assert wall.stdin and wall.stdout
    print(file=wall.stdin, flush=True)
    answer = wall.stdout.readline().split()
    if not answer:
        raise WallError("a checkout could not step its world; its error is above")
    return float(answer[0]), int(answer[1])


def serve(scene: str) -> None:
    """Answers each line with the CPU seconds of a step, and the count of particles."""
    # The same core for both, since two cores of a shared machine differ in speed.
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    module = "water_wall_ros.sim.world" if find_spec("water_wall_ros.sim") else "water_wall_ros.world"
    world = import_module(module).World(load_scene(scene))
    for _ in range(SETTLING_STEPS):
        world.step()
    for _ in sys.stdin:
        began = time.thread_time()
        for _ in range(STEPS_A_TURN):
            world.step()
        print((time.thread_time() - began) / STEPS_A_TURN, world.particles, flush=True)
