"""Takes the water's particles from the wall onto the picture's grid."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from water_wall_ros.base.kernels.compiling import inlined, picture_kernel
from water_wall_ros.base.kernels.lanes import WIDTH
from water_wall_ros.base.model.limits import MAX_COORDINATE_M
from water_wall_ros.base.model.state import Water
from water_wall_ros.output.cpu import field
from water_wall_ros.output.cpu.field import Grid
from water_wall_ros.output.cpu.shading import Sheet
from water_wall_ros.output.projection import Projection

# Water is mirrored in the wall's edges, so a pool on the floor or a stream at the top shows no rim there.
# This many spacings of the image are drawn, and this many count toward the depth.
_DRAWN, _COUNTED = 2.5, 8.0

# Longer smears are cut to this many cells.
_LONGEST_SMEAR = 16.0
# Water that falls this fast clouds as foam does. It thins as it gains speed, so a sheet stays an even veil.
_VEILING_M_S = 3.6


def particle_table(water: Water, spacing: float, projection: Projection, sheet: Sheet) -> tuple[Grid, int]:
    """The table that `Fields` takes, with a lane to spare, and how many of its particles are to be drawn."""
    values = np.array(water[:5], np.float32)
    np.fmin(np.fmax(values, -2 * MAX_COORDINATE_M, out=values), 2 * MAX_COORDINATE_M, out=values)
    room = 2 * len(water.x)
    ends, owners = np.empty((room, 2, 2)), np.empty(room, np.uint32)
    width, height = map(float, projection.wall_size)
    drawn, count = _with_images(values, width, height, float(spacing), ends, owners)
    table = np.zeros((field.PARTICLE_ROWS, count + WIDTH), np.float32)
    _tabulate(projection.to_pixels(ends[:count]), owners, values, np.array(water.id, np.uint32), sheet, table)
    return table, drawn


@picture_kernel
def _with_images(
    values: Grid, width: float, height: float, spacing: float, ends: NDArray[Any], owners: NDArray[np.uint32]
) -> tuple[int, int]:
    """Lists where each particle is and where its smear ends, and then the same for the mirror images."""
    count = drawn = 0
    for index in range(values.shape[1]):
        count = _add(values, index, (1.0, 0.0, 1.0, 0.0), ends, owners, count)
    for near, far in ((0.0, _DRAWN * spacing), (_DRAWN * spacing, _COUNTED * spacing)):
        drawn = count
        for index in range(values.shape[1]):
            x, y = values[0, index], values[1, index]
            if near <= min(y, height - y) < far:
                count = _add(
                    values, index, (1.0, 0.0, -1.0, 2 * height * (2 * y > height)), ends, owners, count
                )
            if near <= min(x, width - x) < far:
                count = _add(
                    values, index, (-1.0, 2 * width * (2 * x > width), 1.0, 0.0), ends, owners, count
                )
    return drawn, count


@inlined
def _add(
    values: Grid,
    index: int,
    mirror: tuple[float, ...],
    ends: NDArray[Any],
    owners: NDArray[np.uint32],
    count: int,
) -> int:
    """`mirror` is a factor and an offset for x, and the same for y."""
    if count == len(owners):
        return count
    for axis in range(2):
        factor, offset = mirror[2 * axis], mirror[2 * axis + 1]
        ends[count, 0, axis] = factor * values[axis, index] + offset
        ends[count, 1, axis] = ends[count, 0, axis] + factor * field.SHUTTER_S * values[2 + axis, index]
    owners[count] = index
    return count + 1


@inlined
def _scramble(number: Any) -> float:
    """A random number from -1 to 1 for each whole number."""
    bits = np.uint32(number * np.uint32(0x9E3779B1))
    bits = np.uint32((bits ^ bits >> 15) * np.uint32(0x85EBCA77))
    return float(np.int32(bits ^ bits >> 13) * 2.0**-31)


@picture_kernel
def _tabulate(
    pixels: NDArray[Any],
    owners: NDArray[np.uint32],
    values: Grid,
    ids: NDArray[np.uint32],
    sheet: Sheet,
    table: Grid,
) -> None:
    per_cell = 1 / sheet.cell
    for index in range(len(pixels) // 2):
        for axis in range(2):
            place, smear = pixels[2 * index, axis], pixels[2 * index + 1, axis] - pixels[2 * index, axis]
            table[field.X + axis, index] = place * per_cell + sheet.margin
            table[field.SMEAR_X + axis, index] = min(max(smear * per_cell, -_LONGEST_SMEAR), _LONGEST_SMEAR)
        foam = table[field.FOAM, index] = min(max(values[4, owners[index]], 0.0), 1.0)
        falling = min(max(-values[3, owners[index]] / _VEILING_M_S - 0.1, 0.0), 2.0)
        table[field.AIR, index] = max(0.55 * foam, falling)
        table[field.LUCK, index] = _scramble(ids[owners[index]])
