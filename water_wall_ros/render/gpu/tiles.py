"""Sorts a line's segments into square tiles, so that a pixel need only measure its way to those near it."""

import math

import numpy as np
from numpy.typing import NDArray

from water_wall_ros.kernels.compiling import compiled

Table = NDArray[np.float32]

# The floats that describe one quad to the shaders. A tile's first four are its left, its top, the index of
# its first segment and their number.
QUAD_FLOATS = 12


@compiled
def sort_into_tiles(
    segments: NDArray[np.float64], reach: float, side: float, width: int, height: int
) -> tuple[Table, Table]:
    """A quad for each tile that (n, 4) segments reach, and the segments again, tile by tile, in pixels."""
    columns, rows = math.ceil(width / side), math.ceil(height / side)
    keys = [np.int64(0) for _ in range(0)]
    for index in range(len(segments)):
        x0, y0, x1, y1 = segments[index, 0], segments[index, 1], segments[index, 2], segments[index, 3]
        for row in _spanned(y0, y1, reach, side, rows):
            for column in _spanned(x0, x1, reach, side, columns):
                x, y = (column + 0.5) * side - x0, (row + 0.5) * side - y0
                if _distance(x, y, x1 - x0, y1 - y0) < reach + side * math.sqrt(0.5):
                    keys.append((row * columns + column) * len(segments) + index)

    quads, listed = np.zeros((len(keys), QUAD_FLOATS), np.float32), np.empty((len(keys), 4), np.float32)
    count, last_tile = 0, -1
    keys.sort()
    for place, key in enumerate(keys):
        tile, index = divmod(key, len(segments))
        if tile != last_tile:
            quads[count, 0], quads[count, 1] = tile % columns * side, tile // columns * side
            quads[count, 2] = place
            count, last_tile = count + 1, tile
        quads[count - 1, 3] += 1
        for part in range(4):
            listed[place, part] = segments[index, part]
    return quads[:count], listed


@compiled
def _spanned(a: float, b: float, reach: float, side: float, count: int) -> range:
    first, last = (min(a, b) - reach) / side, (max(a, b) + reach) / side
    return range(int(min(max(first, 0.0), count)), int(min(max(last + 1.0, 0.0), count)))


@compiled
def _distance(x: float, y: float, end_x: float, end_y: float) -> float:
    """From a point to the segment between the origin and an end."""
    along = min(max((x * end_x + y * end_y) / max(end_x * end_x + end_y * end_y, 1e-9), 0.0), 1.0)
    return math.hypot(x - along * end_x, y - along * end_y)
