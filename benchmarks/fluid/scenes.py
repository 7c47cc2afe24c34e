"""The scenes that the benchmark runs, and what it measures of any solver's positions."""

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import cKDTree

from water_wall_ros.scene.scene import EDGES, Block, Scene
from water_wall_ros.sim.fluid.fluid import Fluid
from water_wall_ros.sim.fluid.settings import FluidSettings

Points = NDArray[np.floating]

COLUMN = Block((0.0, 0.0), (0.8, 1.6))


def dam_break(spacing: float = Scene.spacing, length: float = 3.2) -> Scene:
    """A column of water at one end of a closed tank: 5,000 particles at the default spacing."""
    return Scene(size=(length, 1.8), spacing=spacing, solid_edges=EDGES, water=(COLUMN,))


def start(scene: Scene, threads: int = 1) -> Fluid:
    """The solver at its default settings, with room for the scene's water."""
    return Fluid(scene, FluidSettings(threads=threads), np.random.default_rng(0))


def positions(fluid: Fluid) -> Points:
    water = fluid.water()
    return np.column_stack([water.x, water.y])


def wendland(r: Points) -> Points:
    return np.maximum(1 - r, 0) ** 4 * (1 + 4 * r)


def compression(points: Points, spacing: float) -> float:
    """The mean over-density, with Wendland's kernel of radius 2.4 spacings, against the starting lattice."""
    scaled = points.astype(np.float64) / (2.4 * spacing)
    i, j = cKDTree(scaled).query_pairs(1.0, output_type="ndarray").T
    weights = wendland(np.hypot(*(scaled[i] - scaled[j]).T))
    density = 1 + np.bincount(i, weights, len(points)) + np.bincount(j, weights, len(points))
    at_rest = wendland(np.hypot(*np.mgrid[-2:3, -2:3]) / 2.4).sum()
    return float(np.maximum(density / at_rest - 1, 0).mean())
