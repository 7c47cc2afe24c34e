"""Sorts a line's segments into square tiles, so that a pixel need only measure its way to those near it."""

import math

import numpy as np
from numpy.typing import NDArray

from water_wall_ros.base.kernels.compiling import compiled, inlined, stage
from water_wall_ros.geometry.segments import point_segment_distance

Table = NDArray[np.float32]

# The floats that describe one quad to the shaders. A tile's first four are its left, its top, the index of
# its first segment and their number.
QUAD_FLOATS = 12
FIRST_SEGMENT, OPACITY = 2, 7


@compiled
def sort_into_tiles(
    segments: NDArray[np.float64], reach: float, side: float, width: int, height: int
) -> tuple[Table, Table]:
    """A quad for each tile that (n, 4) segments reach, and the segments again, tile by tile, in pixels."""
    columns, rows = math.ceil(width / side), math.ceil(height / side)
    counts = np.zeros(rows * columns, np.int64)
    _deal(segments, reach, side, columns, counts, np.empty((0, 4), np.float32))

    quads = np.empty((len(counts), QUAD_FLOATS), np.float32)
    used = total = 0
    for tile in range(len(counts)):
        if counts[tile]:
            quads[used, 0], quads[used, 1] = tile % columns * side, tile // columns * side
            quads[used, 2], quads[used, 3] = total, counts[tile]
            used += 1
        counts[tile], total = total, total + counts[tile]
    listed = np.empty((total, 4), np.float32)
    _deal(segments, reach, side, columns, counts, listed)
    return quads[:used].copy(), listed


@stage
def _deal(
    segments: NDArray[np.float64],
    reach: float,
    side: float,
    columns: int,
    places: NDArray[np.int64],
    listed: Table,
) -> None:
    """Moves on the place of each tile that a segment reaches. If there is a list, the segment goes there."""
    for index in range(len(segments)):
        x0, y0, x1, y1 = segments[index, 0], segments[index, 1], segments[index, 2], segments[index, 3]
        for row in _spanned(y0, y1, reach, side, len(places) // columns):
            for column in _spanned(x0, x1, reach, side, columns):
                middle, tile = ((column + 0.5) * side, (row + 0.5) * side), row * columns + column
                if point_segment_distance(middle, (x0, y0), (x1, y1)) < reach + side * math.sqrt(0.5):
                    for part in range(4 if len(listed) else 0):
                        listed[places[tile], part] = segments[index, part]
                    places[tile] += 1


@inlined
def _spanned(a: float, b: float, reach: float, side: float, count: int) -> range:
    first, last = (min(a, b) - reach) / side, (max(a, b) + reach) / side
    return range(int(min(max(first, 0.0), count)), int(min(max(last + 1.0, 0.0), count)))
