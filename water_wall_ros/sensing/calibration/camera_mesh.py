"""Barycentric interpolation over a triangle mesh that covers a camera's image evenly."""

import numpy as np
from numpy.typing import NDArray

from water_wall_ros.base.kernels.compiling import compiled
from water_wall_ros.geometry.triangles import barycentric


@compiled
def interpolate(mesh: NDArray[np.float64], points: NDArray[np.float64]) -> NDArray[np.float64]:
    """The (rows, columns, 2) vertex values at (n, 2) points in 0..1. The rim's values go on outwards.

    Each cell of the grid is cut along its diagonal into two triangles.
    """
    values = np.empty_like(points)
    for index in range(len(points)):
        column, across = _cell(points[index, 0], mesh.shape[1] - 1)
        row, down = _cell(points[index, 1], mesh.shape[0] - 1)
        right, below = (1, 0) if across > down else (0, 1)
        u, v, w = barycentric((across, down), (0.0, 0.0), (float(right), float(below)), (1.0, 1.0))
        values[index] = (
            u * mesh[row, column] + v * mesh[row + below, column + right] + w * mesh[row + 1, column + 1]
        )
    return values


@compiled
def _cell(share: float, cells: int) -> tuple[int, float]:
    """The cell that holds `share`, and the place within it. NaN goes to the first, never out of bounds."""
    position = min(share, 1.0) * cells if share > 0.0 else 0.0
    cell = min(int(position), cells - 1)
    return cell, position - cell
