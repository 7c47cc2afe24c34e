"""Values between the cells of a grid."""

import numpy as np
from numpy.typing import NDArray

from water_wall_ros.base.kernels.compiling import inlined


@inlined
def sample(grid: NDArray[np.generic], column: float, row: float) -> tuple[float, float, float]:
    """The bilinear value, and its rise from column to column and from row to row.

    Cell (0, 0) covers 0..1 in both. Beyond the outermost centres the grid goes on unchanged.
    """
    last_row, last_column = grid.shape[0] - 1, grid.shape[1] - 1
    column, row = min(max(column - 0.5, 0.0), last_column), min(max(row - 0.5, 0.0), last_row)
    left, low = np.uintp(column), np.uintp(row)
    right, high = np.uintp(min(column + 1.0, last_column)), np.uintp(min(row + 1.0, last_row))
    across, up = column - left, row - low
    a, b = np.float64(grid[low, left]), np.float64(grid[low, right])
    c, d = np.float64(grid[high, left]), np.float64(grid[high, right])
    below, above = a + across * (b - a), c + across * (d - c)
    return below + up * (above - below), b - a + up * (d - c - b + a), above - below


@inlined
def nearest(grid: NDArray[np.float32], column: float, row: float) -> float:
    row, column = min(max(row, 0.0), grid.shape[0] - 1), min(max(column, 0.0), grid.shape[1] - 1)
    return np.float64(grid[np.uintp(row), np.uintp(column)])
