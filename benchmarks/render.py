"""Time to draw a frame with each back end, beside numpy and OpenCV, or beside another checkout."""

import argparse
import os
import pickle
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from water_wall_ros.base.model.pointers import Grip, Pointer
from water_wall_ros.base.model.pose import pose_hand
from water_wall_ros.base.model.state import STEP_S, Layout, Packet, PacketState, Stroke, Water
from water_wall_ros.output.display.graphics import Graphics
from water_wall_ros.output.gpu.canvas import GpuCanvas
from water_wall_ros.output.gpu.device import Gpu, is_software
from water_wall_ros.output.picture import COARSEST, Picture
from water_wall_ros.output.settings import RenderSettings
from water_wall_ros.output.stage.timeline import blend_water
from water_wall_ros.output.stage.view import Burst, CouponCard, View
from water_wall_ros.output.warp import SQUARE, ProjectorWarp
from water_wall_ros.scene.file import load_scene
from water_wall_ros.sim.fluid.fluid import Fluid
from water_wall_ros.sim.fluid.settings import FluidSettings

Draw = Callable[[View], Any]

# Frames drawn in a row by each contender before the next has its turn.
_TURN = 10
_WARP = ProjectorWarp(0.05 + 0.9 * SQUARE).with_mesh_size(5).with_handle(2, 2, np.array([0.52, 0.48]))
_GPU_PARTICLES = 20_000
_WORKER = Path(__file__).with_name("render_worker.py")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--scene", default="garden")
    parser.add_argument("--quick", action="store_true", help="720p only, and fewer frames")
    parser.add_argument("--only", choices=("cpu", "gpu"), help="one back end")
    parser.add_argument(
        "--against",
        type=Path,
        metavar="CHECKOUT",
        help="instead, race the CPU back end against another checkout's",
    )


def run(arguments: argparse.Namespace) -> int:
    cv2.setNumThreads(0)
    layout, cup, steps = _simulate(arguments.scene, 20 if arguments.quick else 120)
    quiet = View(strokes=[cup], pointers=[_hand(1.0)])
    print(f"{layout.name}, {len(steps[-1].x):,} particles, one thread")
    sizes = [(1280, 720)] if arguments.quick else [(640, 360), (1280, 720), (1920, 1080)]
    if arguments.against:
        for size in sizes:
            _report(
                size,
                _race_checkouts(
                    arguments.against, (arguments.scene, size, cup.points, _hand(1.0).joints), steps
                ),
            )
        return 0
    if arguments.only != "gpu":
        print("\nThe CPU back end. Interpolation is included.")
        for size in sizes:
            _report(size, _race(_contenders(layout, size, quiet), steps))
    if arguments.only != "cpu":
        _time_gpu(layout, quiet, [_multiplied(step, _GPU_PARTICLES) for step in steps])
    return 0


def _report(size: tuple[int, int], times: dict[str, list[float]]) -> None:
    print(f"\n{f'{size[0]}x{size[1]}':<40}{'median ms':>10}{'95% ms':>8}{'speed':>8}")
    baseline = np.median(next(iter(times.values())))
    for name, seconds in times.items():
        median, high = np.percentile(seconds, (50, 95))
        print(f"{name:<40}{median * 1e3:>10.2f}{high * 1e3:>8.2f}{baseline / median:>7.2f}x")


def _time_gpu(layout: Layout, quiet: View, steps: list[Water]) -> None:
    graphics = Graphics("gpu")
    software = is_software(graphics.device)
    if software:
        # Mesa then takes every call and draws nothing, which leaves what the CPU does beside a real GPU.
        os.environ["GALLIUM_NOOP"] = "1"
    name, gpu = graphics.device, graphics.gpu()
    if not gpu:
        print(f"\nThe GPU back end cannot be timed: {graphics.problem}")
        return
    print(f"\nThe GPU back end on {name}, {_GPU_PARTICLES:,} particles. Interpolation is included.")
    print("This thread's CPU time, with OpenGL's calls" + (" but not its rasteriser" if software else ""))
    cases = {"a cup and a hand": quiet, "4 hands, 12 lines, a shower": _busy(quiet)}
    sizes = [(1280, 720), (3840, 2160)]
    drawers = {size: _GpuDrawer(gpu, layout, size) for size in sizes}
    contenders: dict[str, tuple[Draw, View]] = {
        f"{size[0]}x{size[1]}, {case}": (drawers[size], view)
        for case, view in cases.items()
        for size in sizes
    }
    for case, seconds in _race(contenders, steps).items():
        median, high = 1e3 * np.percentile(seconds, (50, 95))
        print(f"{case:<40}{median:>10.2f} ms, 95% {high:.2f}")
    if not software:
        for (width, height), drawer in drawers.items():
            print(f"{width}x{height} takes the GPU {1e3 * np.median(drawer.gpu_seconds):.2f} ms")
    graphics.close()


class _GpuDrawer:
    """Does what the renderer does for a window: paints, warps, and reads nothing back."""

    def __init__(self, gpu: Gpu, layout: Layout, size: tuple[int, int]) -> None:
        self.gpu_seconds: list[float] = []
        self._gpu, self._screen = gpu, gpu.target(size)
        self._picture = Picture(layout, size, RenderSettings(), warp=_WARP, gpu=gpu)
        self._picture.warm_up()

    def __call__(self, view: View) -> None:
        assert isinstance(self._picture.canvas, GpuCanvas)
        self._gpu.catch_up()
        with self._gpu.timed():
            self._picture.paint(view, for_projector=True)
            self._picture.canvas.project(self._screen)
        self.gpu_seconds.append(self._gpu.busy_s)


def _multiplied(water: Water, count: int) -> Water:
    """Just so many particles: the scene's, and copies of them higher up."""
    copy, index = np.divmod(np.arange(count), len(water.x))
    more = Water(**{name: column[index] for name, column in water.columns.items()})
    return more._replace(
        y=more.y + np.float32(0.45) * copy.astype(np.float32),
        id=(more.id * (copy.max() + 1) + copy).astype(np.uint32),
    )


def _race_checkouts(other: Path, set_up: tuple[Any, ...], steps: list[Water]) -> dict[str, list[float]]:
    """Each draws the same water in a process of its own, and they take turns."""
    checkouts = {str(other): other.resolve(), "this checkout": _WORKER.parents[1]}
    times: dict[str, list[float]] = {name: [] for name in checkouts}
    frames = [(index * STEP_S, water[:6]) for index, water in enumerate(steps)]
    with ExitStack() as stack:
        workers = {name: stack.enter_context(_worker(folder)) for name, folder in checkouts.items()}
        for worker in workers.values():
            _send(worker, set_up)
        for first in range(0, len(frames), _TURN):
            for name, worker in workers.items():
                _send(worker, frames[first : first + _TURN])
                times[name] += pickle.load(worker.stdout)
        for worker in workers.values():
            _send(worker, None)
    return times


def _worker(checkout: Path) -> Any:
    if not (checkout / "water_wall_ros").is_dir():
        raise SystemExit(f"{checkout} is not a checkout of this project; make one with `git worktree add`")
    environment = os.environ | {"PYTHONPATH": str(checkout)}
    return subprocess.Popen(
        [sys.executable, _WORKER], stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment
    )


def _send(worker: Any, request: object) -> None:
    pickle.dump(request, worker.stdin)
    worker.stdin.flush()


def _simulate(scene_name: str, frames: int) -> tuple[Layout, Stroke, list[Water]]:
    scene = load_scene(scene_name)
    angles = np.linspace(0.1, np.pi - 0.1, 30)
    points = np.column_stack([1.6 + 0.3 * np.cos(angles), 1.1 - 0.33 * np.sin(angles)]).astype(np.float32)
    fluid = Fluid(scene, FluidSettings(), np.random.default_rng(0))
    fluid.set_ink(np.column_stack([points[:-1], points[1:], np.full(29, 0.012)]).astype(np.float32))
    steps = []
    for _ in range(180 + frames):
        fluid.step()
        steps.append(fluid.water())
    return scene.layout, Stroke(0, points, 0.012, 60.0), steps[-frames - 1 :]


def _hand(x: float) -> Pointer:
    joints = (pose_hand((x, -1.0), 0.18)[:, :2] * (1, -1)).astype(np.float32)
    return Pointer(0, Grip.OPEN, (x, 1.1, 0.0), (x, 1.0, 0.0), 0.3, joints)


def _busy(quiet: View) -> View:
    cup = quiet.strokes[0]
    return View(
        strokes=[replace(cup, points=cup.points + np.float32(0.05 * shift)) for shift in range(-6, 6)],
        pointers=[_hand(x) for x in (0.6, 1.2, 1.9, 2.6)],
        packets=[
            Packet(n, PacketState.FALLING, (0.25 * n, 1.5, 0), (0, 0, 0), n, 0.08) for n in range(1, 13)
        ],
        score=12,
        bursts=[Burst(1, (1.0, 1.0), 0.3, CouponCard("", 888, False))],
        coupons=[CouponCard("WW" + "A7" * 60, 888, True, place) for place in (0, 5)],
    )


def _contenders(layout: Layout, size: tuple[int, int], quiet: View) -> dict[str, tuple[Draw, View]]:
    def ours(coarseness: int = 0, warp: ProjectorWarp | None = None) -> Draw:
        picture = Picture(layout, size, RenderSettings(), warp=warp)
        picture.coarseness = coarseness
        picture.warm_up()
        return partial(picture.draw, reuse=True)

    backdrop = Picture(layout, size, RenderSettings()).draw(View())[..., :3].copy()
    return {
        "numpy and OpenCV, water alone": (partial(_plain_draw, layout, backdrop), quiet),
        "ours: a cup and a hand": (ours(), quiet),
        "ours: 4 hands, 12 lines, a shower": (ours(), _busy(quiet)),
        "ours: corner pin and mesh": (ours(warp=_WARP), quiet),
        **{f"ours: coarseness {level}": (ours(level), quiet) for level in range(1, COARSEST + 1)},
    }


def _race(contenders: dict[str, tuple[Draw, View]], steps: list[Water]) -> dict[str, list[float]]:
    times: dict[str, list[float]] = {name: [] for name in contenders}
    for first in range(1, len(steps), _TURN):
        for name, (draw, view) in contenders.items():
            for index in range(first, min(first + _TURN, len(steps))):
                began = time.thread_time()
                draw(
                    replace(
                        view, seconds=index * STEP_S, water=blend_water(steps[index - 1], steps[index], 0.5)
                    )
                )
                times[name].append(time.thread_time() - began)
    return times


def _plain_draw(layout: Layout, backdrop: Any, view: View) -> Any:
    """Metaballs: count at quarter size, blur, enlarge, then refract, tint, light and threshold."""
    assert view.water is not None
    height, width = backdrop.shape[:2]
    scale = width / layout.size[0] / 4
    columns = np.clip(view.water.x * scale, 0, width // 4 - 1).astype(np.intp)
    rows = np.clip(height / 4 - view.water.y * scale, 0, height // 4 - 1).astype(np.intp)
    counts = np.bincount(rows * (width // 4) + columns, minlength=width * height // 16).astype(np.float32)
    spacing = layout.spacing * scale
    small = cv2.GaussianBlur(counts.reshape(height // 4, -1) * spacing**2, (0, 0), spacing)
    parts = (small, cv2.Sobel(small, -1, 1, 0), cv2.Sobel(small, -1, 0, 1))
    density, slope_x, slope_y = (cv2.resize(part, (width, height)) for part in parts)
    x, y = np.arange(width, dtype=np.float32), np.arange(height, dtype=np.float32)[:, None]
    behind = cv2.remap(backdrop, x + 8 * slope_x, y + 8 * slope_y, cv2.INTER_NEAREST)
    shine = cv2.cvtColor(cv2.convertScaleAbs(np.maximum(slope_x + slope_y, 0), alpha=90), cv2.COLOR_GRAY2BGR)
    water = cv2.add(cv2.add(behind, np.array([150.0, 90, 10, 0])), shine)
    cover = np.clip((density - 0.42) * 12, 0, 1)
    return cv2.blendLinear(water, backdrop, cover, 1 - cover)
