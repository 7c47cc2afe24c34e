"""How the cost of a particle's substep, and memory, grow with the water and the ink."""

import time
import tracemalloc

import numpy as np
from numpy.typing import NDArray

from benchmarks.fluid.scenes import dam_break, start
from water_wall_ros.scene.file import DEFAULT_SCENE, load_scene
from water_wall_ros.scene.scene import Scene
from water_wall_ros.sim.fluid.fluid import Fluid
from water_wall_ros.sim.fluid.settings import FluidSettings

# A drawn segment's length and radius, in metres, and how many make a stroke.
SEGMENT_LENGTH = 0.02
INK_RADIUS = 0.012
STROKE_SEGMENTS = 30


def scribbles(count: int, size: tuple[float, float]) -> NDArray[np.float32]:
    """`count` segments, in wandering strokes all over the wall, its water included."""
    rng = np.random.default_rng(1)
    strokes = count // STROKE_SEGMENTS
    turns = rng.normal(0.0, 0.2, (strokes, STROKE_SEGMENTS + 1))
    headings = rng.uniform(0, 2 * np.pi, (strokes, 1)) + turns.cumsum(axis=1)
    paths = SEGMENT_LENGTH * np.stack([np.cos(headings), np.sin(headings)], axis=-1).cumsum(axis=1)
    paths += rng.uniform((0, 0), size, (strokes, 1, 2)) - paths.mean(axis=1, keepdims=True)
    radii = np.full((strokes, STROKE_SEGMENTS, 1), INK_RADIUS)
    return np.concatenate([paths[:, :-1], paths[:, 1:], radii], axis=-1).reshape(-1, 5).astype(np.float32)


def report(quick: bool) -> None:
    start(dam_break()).step()  # compiles
    wall = load_scene(DEFAULT_SCENE)
    groups = {
        "dam break": [(dam_break(Scene.spacing / np.sqrt(times).item()), 0) for times in (1, 4, 10)],
        "dam break in ink": [(dam_break(), 300), (dam_break(), 3000)],
        DEFAULT_SCENE: [(wall, 0)],
        f"{DEFAULT_SCENE} in ink": [(wall, 300), (wall, 3000)],
    }
    print("\nCost of a particle's substep, on one thread. Memory is what is reserved; less is touched.")
    print(f"{'scene':18}particles  segments  ms a step      ns  ns / first  memory, MB")
    for name, cases in groups.items():
        fluids, megabytes = zip(*(_prepare(*case) for case in cases), strict=True)
        steps = 20 if quick else 240 if name.startswith(DEFAULT_SCENE) else 60
        seconds, particles = np.zeros(len(cases)), np.zeros(len(cases))
        for _ in range(steps):
            for index, fluid in enumerate(fluids):
                began = time.thread_time()
                fluid.step()
                seconds[index] += (time.thread_time() - began) / steps
                particles[index] += fluid.count / steps
        costs = 1e9 * seconds / particles / [fluid.substeps for fluid in fluids]
        for index, (_, segments) in enumerate(cases):
            print(
                f"{name:18}{particles[index]:9,.0f}{segments:10,}{1e3 * seconds[index]:11.2f}"
                f"{costs[index]:8.1f}{costs[index] / costs[0]:12.2f}{megabytes[index]:12.1f}",
                flush=True,
            )


def _prepare(scene: Scene, segments: int) -> tuple[Fluid, float]:
    """A solver with room for just its scene's water, and the megabytes that it took."""
    settings = FluidSettings()
    tracemalloc.start()
    fluid = Fluid(scene, settings, np.random.default_rng(0))
    fluid.set_ink(scribbles(segments, scene.size))
    reserved, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    mapped = sum(table.nbytes for table in fluid._pairs)  # which tracemalloc does not see
    return fluid, (reserved + mapped) / 1e6
