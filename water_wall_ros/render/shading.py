"""Turns the water's fields into pixels: a lit, refracting body with a crisp edge.

What varies slowly is worked out at the grid's nodes. The rest is done for each pixel of the wet cells alone.
Those are taken a batch at a time, with one loop over the batch for each position within a cell, so the loops
are long and have no branches, and the compiler vectorises them for any cell size.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy import float32 as f32
from numpy.typing import NDArray

from water_wall_ros.render.field import DENSITY, FOAM, RIPPLE, Grid, clamp
from water_wall_ros.render.raster import Pixels, dim, kernel

# The density at the water's edge.
SURFACE = 0.42

# What is kept for each node.
_LEVEL, _SLOPE_X, _SLOPE_Y, _DEPTH, _FROTH, _LIGHT = range(6)
NODE_PARTS = 6

# Cells in a batch. Its working arrays must stay in the first-level cache.
_BATCH = 128


class Sheet(NamedTuple):
    """How the grid lies on the frame."""

    cell: int  # pixels
    margin: int  # cells beyond the frame's top and left
    block: int  # pixels that are shaded as one, along each side; it divides `cell`


class Look(NamedTuple):
    shallow: tuple[Any, Any, Any]  # red, green and blue
    deep: tuple[Any, Any, Any]
    light: tuple[Any, Any]  # the way toward the lamp, in the frame
    bend: Any  # the farthest that refraction moves the backdrop, in pixels
    sharpness: Any  # coverage for each unit of density, which makes the edge about a pixel wide


@kernel
def paint_glow(frame: Pixels, backdrop: Pixels, glow: NDArray[np.uint8], rows_each: int, colour: Any) -> None:
    """Copies the backdrop and lights it around the water. `glow` has a row for every `rows_each` pixel rows."""
    height, width = frame.shape
    border = (backdrop.shape[0] - height) // 2
    for row in range(height):
        source, target = backdrop[row + border, border : border + width], frame[row]
        upper, lower = glow[row // rows_each], glow[row // rows_each + 1]
        down = np.uint32(256 * (row % rows_each) // rows_each)
        for column in range(width):
            share = np.uint32(np.uint32(upper[column] * np.uint32(256 - down) + lower[column] * down) >> 8)
            target[column] = np.uint32(
                dim(source[column], np.uint32(256 - share)) + dim(colour, share)
            ) | np.uint32(0xFF000000)


@kernel
def find_wet_cells(density: Grid, sheet: Sheet, size: tuple[int, int], cells: NDArray[np.uint32]) -> int:
    """Lists the row and column of each cell of the frame that holds water, and returns how many there are."""
    count, edge = 0, f32(SURFACE * 0.85)
    for row in range(sheet.margin, sheet.margin + (size[1] + sheet.cell - 1) // sheet.cell):
        upper, lower = density[row, sheet.margin :], density[row + 1, sheet.margin :]
        for column in range((size[0] + sheet.cell - 1) // sheet.cell):
            if max(max(upper[column], upper[column + 1]), max(lower[column], lower[column + 1])) > edge:
                cells[count, 0], cells[count, 1] = row, column + sheet.margin
                count += 1
    return count


@kernel
def shape_surface(planes: Grid, depth: Grid, height: Grid) -> None:
    """The water's height off the wall: a rounded edge, a swell toward the middle, and ripples that flow."""
    density, ripple, deep, flat = (
        planes[DENSITY].ravel(),
        planes[RIPPLE].ravel(),
        depth.ravel(),
        height.ravel(),
    )
    for node in range(len(flat)):
        inside = clamp(
            deep[node] * f32(2.5) - f32(1.3)
        )  # here, dips in density are only the particles' grain
        rest = (f32(1) - clamp(density[node] * f32(1.05))) * (f32(1) - inside)
        flat[node] = f32(2.2) * (deep[node] - rest * rest) + f32(0.55) * ripple[node] / max(
            density[node], f32(1)
        )


@kernel
def _wave(turns: Any) -> Any:
    """Nearly sin(2 pi turns)."""
    phase = turns - np.floor(turns) - f32(0.5)
    return f32(16) * phase * (abs(phase) - f32(0.5))


@kernel
def light_nodes(
    fields: tuple[Grid, Grid, Grid],
    wall: Grid,
    caustics: Grid,
    phases: tuple[Any, ...],
    cells: NDArray[np.uint32],
    nodes: Grid,
) -> None:
    """Fills in the corners of the wet cells. `wall` holds each node's x and y in widths of the `caustics` tile."""
    planes, depth, height = fields
    side = len(caustics) - 1
    done = np.zeros(depth.shape, np.bool_)
    for index in range(len(cells)):
        for corner in range(4):
            i, j = np.uint32(cells[index, 0] + corner // 2), np.uint32(cells[index, 1] + corner % 2)
            if done[i, j]:
                continue
            done[i, j] = True
            x, y, deep = wall[0, i, j], wall[1, i, j], depth[i, j]
            sway_x = _wave(f32(3.1) * y + f32(1.3) * x + phases[0]) + _wave(
                f32(5.3) * y - f32(2.9) * x - phases[1]
            ) * f32(0.5)
            sway_y = _wave(f32(3.7) * x - f32(1.1) * y + phases[1]) + _wave(
                f32(6.1) * x + f32(2.3) * y - phases[0]
            ) * f32(0.5)
            slope_x = height[i, np.uint32(j - 1)] - height[i, j + 1] + f32(0.09) * deep * sway_x
            slope_y = height[np.uint32(i - 1), j] - height[i + 1, j] + f32(0.09) * deep * sway_y
            u = x + f32(0.022) * sway_x + f32(0.03) * slope_x + phases[2]
            v = y + f32(0.022) * sway_y + f32(0.03) * slope_y
            u, v = (u - np.floor(u)) * f32(side - 1e-3), (v - np.floor(v)) * f32(side - 1e-3)
            row, column = np.uint32(v), np.uint32(u)
            across, down = u - f32(column), v - f32(row)
            upper = caustics[row, column] + (caustics[row, column + 1] - caustics[row, column]) * across
            lower = (
                caustics[row + 1, column]
                + (caustics[row + 1, column + 1] - caustics[row + 1, column]) * across
            )

            density = planes[DENSITY, i, j]
            per_density = f32(1) / max(density, f32(0.2))
            ripple = planes[RIPPLE, i, j] * per_density
            nodes[i, j, _LEVEL] = density - f32(SURFACE)
            nodes[i, j, _SLOPE_X], nodes[i, j, _SLOPE_Y], nodes[i, j, _DEPTH] = slope_x, slope_y, deep
            nodes[i, j, _FROTH] = planes[FOAM, i, j] * per_density * (f32(1) + f32(0.9) * ripple)
            nodes[i, j, _LIGHT] = (upper + (lower - upper) * down) * deep * deep + f32(0.55) * ripple


@kernel
def paint_water(
    frame: Pixels, backdrop: Pixels, nodes: Grid, cells: NDArray[np.uint32], sheet: Sheet, look: Look
) -> None:
    """`frame` is a whole number of cells wide and high, or the cells that overhang it are cut."""
    corners = np.zeros((4, NODE_PARTS, _BATCH), np.float32)
    values = np.empty((NODE_PARTS, _BATCH), np.float32)
    lefts, tops = np.zeros(_BATCH, np.int32), np.zeros(_BATCH, np.int32)
    sources, targets = np.empty(_BATCH, np.uint32), np.empty(_BATCH, np.uint32)
    behind, colours = np.empty(_BATCH, np.uint32), np.empty(_BATCH, np.uint32)
    (height, width), pixels, scenery = frame.shape, frame.ravel(), backdrop.ravel()
    border = (backdrop.shape[0] - height) // 2
    for first in range(0, len(cells), _BATCH):
        count = min(_BATCH, len(cells) - first)
        for item in range(count):
            row, column = cells[first + item, 0], cells[first + item, 1]
            lefts[item], tops[item] = (column - sheet.margin) * sheet.cell, (row - sheet.margin) * sheet.cell
            for part in range(NODE_PARTS):
                corners[0, part, item], corners[1, part, item] = (
                    nodes[row, column, part],
                    nodes[row, column + 1, part],
                )
                corners[2, part, item], corners[3, part, item] = (
                    nodes[row + 1, column, part],
                    nodes[row + 1, column + 1, part],
                )
        for down in range(0, sheet.cell, sheet.block):
            for across in range(0, sheet.cell, sheet.block):
                _interpolate(
                    corners,
                    f32((across + sheet.block / 2) / sheet.cell),
                    f32((down + sheet.block / 2) / sheet.cell),
                    values,
                )
                for item in range(_BATCH):
                    x = min(np.int32(lefts[item] + across), np.int32(width - sheet.block))
                    y = min(np.int32(tops[item] + down), np.int32(height - sheet.block))
                    targets[item] = y * width + x
                    x += np.int32(f32(border + 0.5) - look.bend * clamp(values[_SLOPE_X, item], -1.0, 1.0))
                    y += np.int32(f32(border + 0.5) - look.bend * clamp(values[_SLOPE_Y, item], -1.0, 1.0))
                    sources[item] = y * backdrop.shape[1] + x
                for item in range(count):
                    behind[item], colours[item] = scenery[sources[item]], pixels[targets[item]]
                _shade(values, behind, colours, look)
                for below in range(sheet.block):
                    for beside in range(sheet.block):
                        shift = np.uint32(below * width + beside)
                        for item in range(count):
                            pixels[targets[item] + shift] = colours[item]


@kernel
def _interpolate(corners: Grid, across: Any, down: Any, values: Grid) -> None:
    a, b, c, d = corners[0].ravel(), corners[1].ravel(), corners[2].ravel(), corners[3].ravel()
    flat = values.ravel()
    for item in range(len(flat)):
        upper, lower = a[item] + (b[item] - a[item]) * across, c[item] + (d[item] - c[item]) * across
        flat[item] = upper + (lower - upper) * down


@kernel
def _channel(pixel: Any, shift: int) -> Any:
    return f32(np.int32(pixel >> shift & 0xFF))


@kernel
def _shade(values: Grid, behind: Pixels, colours: Pixels, look: Look) -> None:
    """Lays water over `colours`. `behind` is the backdrop as seen through it."""
    shallow, deep, (light_x, light_y) = look.shallow, look.deep, look.light
    for item in range(_BATCH):
        level, depth = values[_LEVEL, item], clamp(values[_DEPTH, item])
        slope_x, slope_y = values[_SLOPE_X, item], values[_SLOPE_Y, item]
        cover = clamp(level * look.sharpness + f32(0.5))
        upright = f32(1) / math.sqrt(f32(1) + slope_x * slope_x + slope_y * slope_y)
        facing = (slope_x * light_x + slope_y * light_y) * upright

        # A Blinn highlight toward the lamp, and the softer glow of light that leaves by the far side.
        glint = clamp((facing * f32(0.56) + upright * f32(0.83) - f32(0.955)) * f32(26))
        through = clamp(-facing * f32(1.2))
        rim = clamp(f32(1) - level * f32(3.6))
        rim *= rim * (f32(0.55) + f32(0.4) * facing)
        froth = clamp(values[_FROTH, item] * f32(1.15) - f32(0.12))
        white = clamp(glint * glint * f32(0.85) + rim + froth * f32(0.85))
        murk = depth * depth
        lit = f32(0.38) * through * through + f32(0.42) * values[_LIGHT, item]
        body = f32(0.62) + f32(0.1) * murk

        pixel = np.int32(0xFF)
        for part in range(3):
            shift = 16 - 8 * part
            tint = shallow[part] + (deep[part] - shallow[part]) * murk
            colour = tint * body + (shallow[part] + f32(40)) * lit
            colour += _channel(behind[item], shift) * (f32(0.35) + shallow[part] * f32(0.0042))
            colour += (f32(236 + 9 * part) - colour) * white
            dry = _channel(colours[item], shift)
            pixel = np.int32(pixel << 8 | np.int32(dry + (clamp(colour, 0.0, 255.0) - dry) * cover))
        colours[item] = pixel
