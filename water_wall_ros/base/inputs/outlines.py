"""From a mask to the distance from its outline, and from two of those to how the outline moved.

Grids have their bottom row first, and lengths are in cells.
"""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from water_wall_ros.base.kernels.compiling import compiled, inlined
from water_wall_ros.base.kernels.grids import sample

Field = NDArray[np.float32]
Levels = NDArray[np.uint8]

# Motion is averaged on a grid this many times coarser, and smoothed there this often: over about 10 cm.
COARSE = 4
SMOOTHINGS = 3
# The weight of a piece of outline that has not moved, beside one that has moved by a cell.
STILL_WEIGHT = 0.5
# Motion fades where the weights sum to less than this.
FAINT_WEIGHT = 0.05


def resampled(mask: Levels, rows: int, columns: int) -> Levels:
    """Takes a mask of any size, top row first. A finer one is averaged."""
    finer = mask.shape[0] > rows and mask.shape[1] > columns
    levels = cv2.resize(mask, (columns, rows), interpolation=cv2.INTER_AREA if finer else cv2.INTER_LINEAR)
    return np.array(levels[::-1], np.uint8, order="C")


def signed_distance(levels: Levels, least_inside: int, reach: float) -> Field:
    """Negative inside, and at most `reach`. A figure that meets the grid's edge goes on beyond it."""
    return _smoothed(_rough_distance(levels, least_inside, reach), 1)


def displacement(old: Field, new: Field, farthest: float) -> tuple[Field, Field]:
    """How far the figures near each cell have moved, across and up. What is over `farthest` has jumped."""
    across, up, weights = (_smoothed(sums, SMOOTHINGS) for sums in _summed_moves(old, new, farthest))
    fine = (cv2.resize(sums / (weights + FAINT_WEIGHT), None, fx=COARSE, fy=COARSE) for sums in (across, up))
    across, up = (np.ascontiguousarray(moves[: len(new), : new.shape[1]], np.float32) for moves in fine)
    return across, up


def _smoothed(grid: Field, times: int) -> Field:
    """By (1, 2, 1) / 4 each way."""
    for _ in range(times):
        grid = np.asarray(cv2.GaussianBlur(grid, (3, 3), 0, borderType=cv2.BORDER_REPLICATE), np.float32)
    return grid


@inlined
def _crossing(own: float, one: float, other: float) -> float:
    """One over the distance at which the level changes sign toward either neighbour, or 0."""
    return max((own - one) / own if own * one < 0 else 0.0, (own - other) / own if own * other < 0 else 0.0)


@compiled
def _rough_distance(levels: Levels, least_inside: int, reach: float) -> Field:
    """Cells beside the outline get their distance from the levels, and a chamfer transform carries it on."""
    rows, columns = levels.shape
    edge = least_inside - 0.5
    far = np.full((rows + 2, columns + 2), reach, np.float32)
    for row in range(rows):
        below, line, above = levels[max(row - 1, 0)], levels[row], levels[min(row + 1, rows - 1)]
        for column in range(columns):
            left, right = line[max(column - 1, 0)], line[min(column + 1, columns - 1)]
            if left == right == below[column] == above[column]:
                continue
            own = line[column] - edge
            across = _crossing(own, left - edge, right - edge)
            upward = _crossing(own, below[column] - edge, above[column] - edge)
            if across + upward > 0:
                far[row + 1, column + 1] = 1 / math.sqrt(across * across + upward * upward)
    _chamfer(far)
    distance = np.empty((rows, columns), np.float32)
    for row in range(rows):
        for column in range(columns):
            distance[row, column] = far[row + 1, column + 1] * (-1 if levels[row, column] > edge else 1)
    return distance


@compiled
def _chamfer(far: Field) -> None:
    """Two passes, up and down the rows. All but the step along a row is done for a whole row at once."""
    side, diagonal = np.float32(1), np.float32(math.sqrt(2))
    rows, columns = far.shape[0] - 2, far.shape[1] - 2
    for way in (1, -1):
        for row in range(1, rows + 1) if way > 0 else range(rows, 0, -1):
            last, line = far[row - way], far[row]
            left, middle, right, own = last[:-2], last[1:-1], last[2:], line[1:-1]
            for column in range(columns):
                slanted = min(left[column], right[column]) + diagonal
                own[column] = min(own[column], middle[column] + side, slanted)
            nearest = line[0]
            for column in range(columns) if way > 0 else range(columns - 1, -1, -1):
                nearest = own[np.uintp(column)] = min(own[np.uintp(column)], nearest + side)


@compiled
def _summed_moves(old: Field, new: Field, farthest: float) -> Field:
    """On the coarse grid: the outline's weighted moves across and up, and their weights.

    A piece of new outline came from the nearest old surface, and a piece of old outline went to the nearest
    new one. Both point the way of travel even when an arm has moved by more than its thickness.
    """
    rows, columns = new.shape
    sums = np.zeros((3, -(-rows // COARSE), -(-columns // COARSE)), np.float32)
    for row in range(rows):
        for column in range(columns):
            gained = old[row, column] - new[row, column]
            if abs(min(old[row, column], new[row, column])) < 0.7 and abs(gained) < farthest:
                _, across, up = sample(old if gained >= 0 else new, column + 0.5, row + 0.5)
                weight = abs(gained) + STILL_WEIGHT
                scale = weight * gained / max(math.hypot(across, up), 0.5)
                sums[0, row // COARSE, column // COARSE] += scale * across
                sums[1, row // COARSE, column // COARSE] += scale * up
                sums[2, row // COARSE, column // COARSE] += weight
    return sums


@compiled
def carried(distance: Field, across: Field, up: Field, factor: float) -> Field:
    """The figures, moved on by `factor` times these grids."""
    moved = distance.copy()
    for row in range(distance.shape[0]):
        for column in range(distance.shape[1]):
            dx, dy = factor * across[row, column], factor * up[row, column]
            if abs(dx) + abs(dy) > 0.05:
                moved[row, column] = sample(distance, column + 0.5 - dx, row + 0.5 - dy)[0]
    return moved
