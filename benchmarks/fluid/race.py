"""One dam break in every solver, a few frames each in turn, so that all meet the same load on the machine.

Another solver is a child process. It gets the job as JSON in its argument, steps once for each line on its
stdin, and answers with a line of JSON: CPU seconds, wall-clock seconds, then x and y of every particle.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Generator
from contextlib import ExitStack, closing
from dataclasses import dataclass
from importlib.machinery import PathFinder
from pathlib import Path

import numpy as np

from benchmarks.fluid.baseline import NumpyFluid
from benchmarks.fluid.scenes import COLUMN, Points, compression, dam_break, positions, start
from water_wall_ros.base.model.state import STEP_S
from water_wall_ros.errors import WallError
from water_wall_ros.scene.scene import Scene

_HERE = Path(__file__).parent

# At the default spacing, LiquidFun needs this many iterations to compress about as little as we do.
LIQUIDFUN_ITERATIONS = 44

# Short turns share the load fairly. With a single frame, each solver would always start on cold caches.
FRAMES_A_TURN = 5

# For each frame: CPU seconds, wall-clock seconds and positions.
Frames = Generator[tuple[float, float, Points], None, None]


@dataclass
class Runner:
    name: str
    frames: Frames
    threads: int = 1
    cpu: float = 0.0
    wall: float = 0.0
    compression: float = 0.0  # in the worst frame
    particles: int = 0

    def advance(self, spacing: float) -> None:
        for cpu, wall, points in [next(self.frames) for _ in range(FRAMES_A_TURN)]:
            self.cpu, self.wall, self.particles = self.cpu + cpu, self.wall + wall, len(points)
            self.compression = max(self.compression, compression(points, spacing))


def report(liquidfun: Path | None, splishsplash: Path | None, quick: bool) -> None:
    node_path, python_path = _find_liquidfun(liquidfun), _find_splishsplash(splishsplash)
    seconds = 0.5 if quick else 1.5
    for fineness in (1,) if quick else (1, 2):
        scene = dam_break(Scene.spacing / fineness)
        runners = [Runner("water_wall_ros", _ours(scene, 1))]
        if fineness == 1:
            baseline = NumpyFluid(scene)
            runners.append(Runner("the same in numpy and cKDTree", _timed(baseline.step, baseline.points)))
        if node_path:
            iterations = LIQUIDFUN_ITERATIONS * fineness
            for name, job in (
                (f"{iterations} iterations", _job(scene, iterations=iterations)),
                ("as it recommends", _job(scene)),
            ):
                command = ["node", str(_HERE / "liquidfun.js"), job]
                runners.append(Runner(f"liquidfun-wasm, {name}", _child(command, NODE_PATH=node_path)))
        if python_path:
            command = [sys.executable, str(_HERE / "splishsplash.py"), _job(scene)]
            frames = _child(command, PYTHONPATH=python_path, OMP_NUM_THREADS="1")
            runners.append(Runner("pysplishsplash, DFSPH", frames))
        runners.append(Runner("water_wall_ros", _ours(scene, 2), threads=2))
        with ExitStack() as stack:
            for runner in runners:
                stack.enter_context(closing(runner.frames))
            for _ in range(round(seconds / STEP_S / FRAMES_A_TURN)):
                for runner in runners:
                    runner.advance(scene.spacing)
        _print_table(runners, seconds)


def _print_table(runners: list[Runner], seconds: float) -> None:
    ours = runners[0]
    print(f"\nDam break, {seconds:g} s. Times are seconds for each simulated second.")
    print(f"{'solver':32}particles  threads     CPU    wall  CPU / ours  compression")
    for runner in runners:
        print(
            f"{runner.name:32}{runner.particles:9,}{runner.threads:9}{runner.cpu / seconds:8.3f}"
            f"{runner.wall / seconds:8.3f}{runner.cpu / ours.cpu:12.1f}{runner.compression:13.2%}",
            flush=True,
        )


def _ours(scene: Scene, threads: int) -> Frames:
    start(scene, threads).step()  # compiles
    fluid = start(scene, threads)
    return _timed(
        fluid.step, lambda: positions(fluid), time.thread_time if threads == 1 else time.process_time
    )


def _timed(
    step: Callable[[], None], points: Callable[[], Points], clock: Callable[[], float] = time.thread_time
) -> Frames:
    while True:
        cpu, wall = clock(), time.perf_counter()
        step()
        yield clock() - cpu, time.perf_counter() - wall, points()


def _job(scene: Scene, **extra: int) -> str:
    tank = {"size": scene.size, "spacing": scene.spacing, "lattice": COLUMN.lattice(scene.spacing)}
    return json.dumps({**tank, "gravity": scene.gravity, "step": STEP_S, **extra})


def _child(command: list[str], **variables: str) -> Frames:
    pipe, environment = subprocess.PIPE, {**os.environ, **variables}
    with (
        tempfile.TemporaryFile("w+") as log,
        subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=log, env=environment, text=True) as child,
    ):
        assert child.stdin and child.stdout
        while True:
            print(file=child.stdin, flush=True)
            answer = child.stdout.readline()
            if not answer:
                log.seek(0)
                raise WallError(f"{Path(command[1]).name} stopped: {' '.join(log.read().split())[-300:]}")
            cpu, wall, *points = json.loads(answer)
            yield cpu, wall, np.reshape(points, (-1, 2))


def _find_liquidfun(folder: Path | None) -> str | None:
    """The `node_modules` folder that holds it."""
    if folder:
        places = [str(folder / "node_modules"), str(folder)]
    else:
        places = ["node_modules", *os.environ.get("NODE_PATH", "").split(os.pathsep)]
        if shutil.which("npm"):
            places.append(
                subprocess.run(["npm", "root", "-g"], capture_output=True, text=True).stdout.strip()
            )
    for place in places:
        if (Path(place) / "liquidfun-wasm").is_dir() and shutil.which("node"):
            return str(Path(place).resolve())
    print("liquidfun-wasm is absent: `npm install --prefix DIR liquidfun-wasm`, then add --liquidfun DIR")
    return None


def _find_splishsplash(folder: Path | None) -> str | None:
    """The folder that holds it."""
    found = PathFinder.find_spec("pysplishsplash", [str(folder)] if folder else None)
    if found and found.origin:
        return str(Path(found.origin).resolve().parent)
    print(  # 3.0 has another interface
        "pysplishsplash is absent: `pip install --target DIR pysplishsplash==2.19.0`, "
        "then add --splishsplash DIR"
    )
    return None
