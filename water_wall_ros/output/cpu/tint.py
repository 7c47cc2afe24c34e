"""The water's colour at each node of the coarse grid, in a scene with dye."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from water_wall_ros.base.kernels.compiling import inlined, picture_kernel
from water_wall_ros.base.model.scenery import DYE_VIVIDNESS
from water_wall_ros.output.cpu.field import COARSE, Grid, X, Y

# In coarse cells. The first is the edge between two colours; the second carries colour out to the mist.
_SHARP, _WIDE = 0.7, 3.0


def spread_dye(particles: Grid, dye: NDArray[np.uint8], tints: Grid) -> None:
    """Fills the three planes of `tints`. `dye` has a row for each of the table's first particles."""
    sums = np.zeros((*tints.shape[1:], 4), np.float32)
    _add_up(particles, np.ascontiguousarray(dye), sums)
    blurred: Any = cv2.GaussianBlur(sums, (3, 3), _SHARP)
    cv2.scaleAdd(cv2.GaussianBlur(sums, (13, 13), _WIDE), 0.05, blurred, dst=blurred)
    _average(blurred, tints)


@inlined
def nearest(grid: NDArray[Any], x: Any, y: Any) -> Any:
    """Of a coarse grid, at a place on the fine one."""
    row, column = min(max(y / COARSE, 0), grid.shape[0] - 1), min(max(x / COARSE, 0), grid.shape[1] - 1)
    return grid[np.uintp(row), np.uintp(column)]


@inlined
def tint_at(tints: Grid, x: Any, y: Any) -> tuple[float, float, float]:
    return nearest(tints[0], x, y), nearest(tints[1], x, y), nearest(tints[2], x, y)


@picture_kernel
def _add_up(particles: Grid, dye: NDArray[np.uint8], sums: Grid) -> None:
    for index in range(len(dye)):
        column, row = particles[X, index] / COARSE, particles[Y, index] / COARSE
        if 0 <= column < sums.shape[1] and 0 <= row < sums.shape[0]:
            for channel in range(3):
                sums[int(row), int(column), channel] += dye[index, channel]
            sums[int(row), int(column), 3] += 1


@picture_kernel
def _average(sums: Grid, planes: Grid) -> None:
    for row in range(sums.shape[0]):
        for column in range(sums.shape[1]):
            share = 1 / (sums[row, column, 3] + 1e-9)
            grey = DYE_VIVIDNESS * min(sums[row, column, 0], sums[row, column, 1], sums[row, column, 2])
            most = max(sums[row, column, 0], sums[row, column, 1], sums[row, column, 2])
            stretch = share * most / (most - grey + 1e-9)
            for channel in range(3):
                planes[channel, row, column] = min((sums[row, column, channel] - grey) * stretch, 255.0)
