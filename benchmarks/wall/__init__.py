"""The real graph on a real clip, beside the floor: the same work in a plain loop, with no ROS."""

import argparse
import math
import statistics
import subprocess
import sys
from contextlib import ExitStack, closing
from pathlib import Path

import yaml

from benchmarks.hands.clips import CLIPS_VARIABLE, find_clips
from benchmarks.scratch import scratch_wall
from benchmarks.wall.floor import Floor
from benchmarks.wall.footage import as_camera
from benchmarks.wall.graph import Figures, Use, measure_graph
from benchmarks.wall.turns import Work, compare_cpu
from water_wall_ros.base.model.state import STEP_S
from water_wall_ros.base.system import usable_cores
from water_wall_ros.errors import WallError
from water_wall_ros.output.settings import DisplaySettings
from water_wall_ros.scene.file import DEFAULT_SCENE, load_scene, scene_path

# The first shows a hand in every frame, at 30 frames a second.
ONE_HAND, TWO_HANDS = "finger_touches_fist", "two_hands_pinch_composite"
# `--large` packs this many times the default scene's particles into the same water.
LARGE_FACTOR = 1.7
# With fewer than this share of the floor's frames tracked, the graph has not done the same work.
SAME_WORK = 0.95


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--clip", type=Path, help=f"a video; the default is one in ${CLIPS_VARIABLE}")
    parser.add_argument("--seconds", type=float, default=30.0, help="measured, after 6 s of warm-up")
    parser.add_argument("--scene", default=DEFAULT_SCENE, help="as the launch argument")
    parser.add_argument("--two-hands", action="store_true", help="1080p and two hands")
    parser.add_argument("--large", action="store_true", help="the same, and over 10,000 particles in garden")
    parser.add_argument("--busy", action="store_true", help="beside a busy loop, with shedding allowed")
    parser.add_argument("--display", default="none", help="as the launch argument")
    parser.add_argument("--quick", action="store_true", help="measure for 5 s")


def run(arguments: argparse.Namespace) -> int:
    full = arguments.large or arguments.two_hands
    original = arguments.clip or _default_clip(TWO_HANDS if full else ONE_HAND)
    seconds = 5.0 if arguments.quick else arguments.seconds
    resolution = "1920x1080" if full else "1280x720"
    with scratch_wall() as wall, ExitStack() as stack:
        clip = as_camera(original, wall.folder)
        scene = _fine_scene(wall.folder) if arguments.large else arguments.scene
        shedding = {
            "physics": {"shed_particles": arguments.busy},
            "renderer": {"shed_resolution": arguments.busy},
        }
        (wall.folder / "site.yaml").write_text(yaml.safe_dump(shedding))
        size = DisplaySettings(resolution=resolution).size
        assert size
        options = {"camera": clip, "params": "site.yaml", "display": arguments.display}
        options |= {"resolution": resolution, "scene": scene}
        with closing(Floor(clip, load_scene(scene), size)) as floor:  # first, so that the start below is warm
            turns = None if arguments.busy else compare_cpu(wall, floor, seconds, **options)
        if arguments.busy:
            loop = stack.enter_context(subprocess.Popen([sys.executable, "-c", "while True: pass"]))
            stack.callback(loop.kill)
        figures = measure_graph(wall, seconds, **options)
    beside = ", beside a busy loop" if arguments.busy else ""
    print(f"{Path(scene).stem} at {resolution}, with {original.name}, for {seconds:g} s{beside}\n")
    _report(figures)
    if turns:
        _report_turns(*turns)
    return 0


def _default_clip(name: str) -> Path:
    for clip in find_clips():
        if clip.path.stem == name:
            return clip.path
    raise WallError(
        f"no clip; give --clip VIDEO, or name the folder that holds {name}.mp4 in {CLIPS_VARIABLE}"
    )


def _fine_scene(folder: Path) -> str:
    document = yaml.safe_load(scene_path(DEFAULT_SCENE).read_text())
    document["spacing"] = load_scene(DEFAULT_SCENE).spacing / math.sqrt(LARGE_FACTOR)
    (folder / "fine.yaml").write_text(yaml.safe_dump(document))
    return str(folder / "fine.yaml")


def _report(figures: Figures) -> None:
    tracking_ms = figures.median("hand_tracker", "tracking_ms")
    sent, tracked = (figures.rate(node, "frames") for node in ("camera", "hand_tracker"))
    pace = figures.rate("physics", "simulated_seconds")
    particles = figures.series("physics", "particles")
    rows = {
        "first water drawn after": f"{figures.start_s:.1f} s",
        "particles": f"{min(particles):.0f} to {max(particles):.0f}",
        "simulated over real time": f"{pace:.3f}",
        "water published": f"{pace / STEP_S:.1f} Hz",
        "frames drawn": f"{figures.rate('renderer', 'frames'):.1f} Hz",
        "coarsest picture (0 is full)": f"{max(figures.series('renderer', 'coarseness')):.0f}",
        "camera frames tracked": f"{tracked / sent:.1%} of {sent:.1f} Hz",
        "tracker's own time, median": f"{tracking_ms:.1f} ms",
        "camera to screen, median": f"{figures.median('renderer', 'camera_age_ms'):.1f} ms",
        "camera to screen, 95th percentile": f"{figures.median('renderer', 'camera_age_p95_ms'):.1f} ms"
        f" (the tracker and three frames: {tracking_ms + 3e3 * STEP_S:.1f} ms)",
        "ink behind the cursor, median": f"{1e3 * statistics.median(figures.ink_delays):.1f} ms"
        f" (of {len(figures.ink_delays)})"
        if figures.ink_delays
        else "nothing was drawn",
    }
    for name, value in rows.items():
        print(f"{name:<36}{value}")
    print(f"\n{'':<14}{'cores':>7}{'RSS MB':>8}{'PSS MB':>8}")
    total = Use(*map(sum, zip(*figures.use.values(), strict=True)))
    for name, use in (figures.use | {"all": total}).items():
        print(f"{name:<14}{use.cores:>7.3f}{use.rss_mb:>8.0f}{use.pss_mb:>8.0f}")


def _report_turns(graph: Work, floor: Work) -> None:
    print(f"\n{'in turns':<14}{'cores':>7}{'floor':>7}")
    for name in floor.cores:
        print(f"{name:<14}{graph.cores[name]:>7.3f}{floor.cores[name]:>7.3f}")
    cores, least = sum(graph.cores.values()), sum(floor.cores.values())
    print(f"{'all processes':<14}{cores:>7.3f}{least:>7.3f}")
    print(f"{'frames tracked':<14}{graph.frames:>7}{floor.frames:>7}")
    if least > usable_cores() or graph.frames < SAME_WORK * floor.frames:
        print("\nThe graph did not keep up with the floor's work, so there is no ratio.")
    else:
        print(f"\nThe graph uses {cores / least:.2f} times the floor's CPU.")
