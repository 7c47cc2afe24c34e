"""What a detailed logo adds to a step, beside a scene with no obstacle."""

import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import yaml

from benchmarks.fluid.scenes import start
from water_wall_ros.base.model.shapes import point_count
from water_wall_ros.scene.file import read_scene
from water_wall_ros.scene.scene import Scene

WIDTH_M = 1.0
SETTLING_STEPS = 120

_TANK = ["left", "right", "bottom"]
# For each case: the height of the logo's centre, and its water.
CASES: dict[str, tuple[float, dict]] = {
    "under a curtain": (1.0, {"emitters": [{"from": 0, "to": 3.2, "speed": 1.2}]}),
    "half in a pool": (0.55, {"solid_edges": _TANK, "water": [{"min": [0, 0], "max": [3.2, 0.55]}]}),
    "under water": (0.55, {"solid_edges": _TANK, "water": [{"min": [0, 0], "max": [3.2, 1.1]}]}),
}


def seal() -> str:
    """An SVG of 48 teeth, 24 leaves, 12 rings and two lines of text."""
    repeated = {
        48: '<path d="M-3 -90L-2 -99H2L3 -90Z"/>',
        24: '<path d="M0 -86Q8 -74 0 -62Q-8 -74 0 -86Z"/>',
        12: '<circle cy="-51" r="6" fill="none" stroke="gold" stroke-width="2"/>',
    }
    turned = (
        f'<g transform="rotate({360 * index / count})">{shape}</g>'
        for count, shape in repeated.items()
        for index in range(count)
    )
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="-100 -100 200 200" fill="gold" '
        f'text-anchor="middle">{"".join(turned)}'
        '<circle r="90" fill="none" stroke="gold" stroke-width="3" stroke-dasharray="40 7"/>'
        '<text font-size="24">科技馆</text><text y="20" font-size="15">SCIENCE</text></svg>'
    )


def report(picture: Path | None, quick: bool) -> None:
    print(f"\nA logo {WIDTH_M:g} m wide, and the same scene without it. The ratio is for as much water.")
    print(f"{'logo':16}  points  particles  ms a step  without: particles  ms a step  ratio")
    for name, (height, water) in CASES.items():
        scene = _scene(picture, height, water)
        seconds, particles = _race([scene, replace(scene, obstacles=())], 30 if quick else 240)
        costs = seconds / particles
        print(
            f"{name:16}{point_count(scene.obstacles[0]):8,}{particles[0]:11,.0f}{1e3 * seconds[0]:11.2f}"
            f"{particles[1]:20,.0f}{1e3 * seconds[1]:11.2f}{costs[0] / costs[1]:7.2f}",
            flush=True,
        )


def _scene(picture: Path | None, height: float, water: dict) -> Scene:
    with TemporaryDirectory() as folder:
        own, path = Path(folder, "seal.svg"), Path(folder, "logo.yaml")
        own.write_text(seal(), "utf-8")
        logo = {"file": str((picture or own).absolute()), "centre": [1.6, height], "width": WIDTH_M}
        path.write_text(yaml.safe_dump({**water, "obstacles": [{"picture": logo}]}))
        return read_scene(path)


def _race(scenes: list[Scene], steps: int) -> tuple[np.ndarray, np.ndarray]:
    """The mean CPU seconds of a step, and the mean count of particles. The scenes take turns."""
    fluids = [start(scene) for scene in scenes]
    seconds, particles = np.zeros((2, SETTLING_STEPS + steps, len(scenes)))
    for step in range(SETTLING_STEPS + steps):
        for index, fluid in enumerate(fluids):
            began = time.thread_time()
            fluid.step()
            seconds[step, index], particles[step, index] = time.thread_time() - began, fluid.count
    return seconds[SETTLING_STEPS:].mean(axis=0), particles[SETTLING_STEPS:].mean(axis=0)
