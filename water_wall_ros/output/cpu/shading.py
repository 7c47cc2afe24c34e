"""Paints the backdrop and the water in one pass: a lit, refracting body with a crisp edge, in its mist.

The frame is taken a band of cells at a time. The band's two rows of nodes are lit and stretched to full
width, and pixels are then interpolated between them, eight at once. Dry pixels are only copied.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from water_wall_ros.base.kernels.compiling import inlined, picture_kernel, stage
from water_wall_ros.base.kernels.lanes import (
    WIDTH,
    Lanes,
    any_lane,
    lane,
    lane_numbers,
    load,
    maximum,
    minimum,
    pick,
)
from water_wall_ros.output.cpu.field import Grid
from water_wall_ros.output.cpu.lighting import (
    BLUE,
    DEEP,
    FROTH,
    GREEN,
    LEVEL,
    MIST,
    MISTY,
    PARTS,
    RED,
    RIPPLE,
    SLOPE_X,
    SLOPE_Y,
    SPARKLE,
    SURFACE,
    Look,
    Surface,
    light_nodes,
)
from water_wall_ros.output.cpu.pixel_lanes import (
    Rgb,
    Rgba,
    load_pixels,
    look_up_pixels,
    magnitude,
    mix,
    mix_colours,
    put,
    saturate,
    store_pixels,
)
from water_wall_ros.output.cpu.raster import Pixels
from water_wall_ros.output.cpu.tint import tint_at

# Below this level no pixel has any water, and with less mist than this it changes no pixel.
_DRY = -0.07
_CLEAR = 0.045
# Above this level a pixel is clear of the edge and its rim.
_SUBMERGED = 0.24
# With less detail than the first, water has no glint or lace. With less than the second, twice as many rows
# are shaded as one.
_PLAIN, _SOFT = 0.3, 0.9

# Eight pixels: the stretched rows above and below them, their first column, and how far down they are.
Place = tuple[Grid, Grid, int, Any]


class Sheet(NamedTuple):
    """How the grid lies on the frame, and room to work in."""

    cell: int  # pixels
    margin: int  # cells beyond the frame's top and left
    tall: int  # rows of pixels that are shaded as one; it divides `cell`
    shares: Grid  # one row: how far across its cell each pixel is
    wet: NDArray[np.bool_]  # for the first node of each lane's worth
    lit: Grid  # (PARTS, the grid's columns)
    rows: Grid  # (2, PARTS, the frame's width with some cells to spare)


def new_sheet(cell: int, margin: int, tall: int, columns: int) -> Sheet:
    rows = np.zeros((2, PARTS, (columns - margin) * cell + WIDTH), np.float32)
    shares = (np.arange(cell + WIDTH, dtype=np.float32)[None] + np.float32(0.5)) / np.float32(cell)
    return Sheet(
        cell, margin, tall, shares, np.zeros(columns, np.bool_), np.zeros((PARTS, columns), np.float32), rows
    )


@picture_kernel
def paint_water(
    frame: Pixels, backdrops: tuple[Pixels, Pixels], surface: Surface, look: Look, sheet: Sheet
) -> None:
    """`backdrops` are as seen beside the water and through it, with a border wider than `look.bend`."""
    height, width = frame.shape
    for band in range(-1, (height + sheet.cell - 1) // sheet.cell):
        upper, lower = sheet.rows[band % 2], sheet.rows[(band + 1) % 2]
        _prepare_row(surface, look, sheet, sheet.margin + band + 1, width // sheet.cell + 1, lower)
        if band >= 0:
            _paint_band(frame, backdrops, surface.tints, look, sheet, band * sheet.cell, upper, lower)


@stage
def _prepare_row(surface: Surface, look: Look, sheet: Sheet, row: int, cells: int, stretched: Grid) -> None:
    """Lights a row of nodes, and interpolates it to each column of pixels."""
    lit, density, cell = sheet.lit, surface.density, sheet.cell
    for first in range(sheet.margin, sheet.margin + cells + 1, WIDTH):
        most = load(density, row, first)
        put(lit, LEVEL, first, most - SURFACE)
        put(lit, MIST, first, load(surface.mist, row, first))
        for near in range(row - 1, row + 2):
            most = maximum(most, maximum(load(density, near, first - 1), load(density, near, first + 1)))
        sheet.wet[first] = any_lane(most * -1.0 < -SURFACE - _DRY)
        if sheet.wet[first]:
            light_nodes(surface, look, row, first, lit)
    # Each store overshoots its cell, and the next one writes over the excess.
    for first in range(sheet.margin, sheet.margin + cells, WIDTH):
        for part in range(PARTS if sheet.wet[first] else MIST + 1):
            start = (first - sheet.margin) * cell
            for node in range(WIDTH):
                left, right = pick(lit, part, first + node), pick(lit, part, first + node + 1)
                put(stretched, part, start + node * cell, mix(left, right, load(sheet.shares, 0, 0)))
                if cell > WIDTH:
                    for offset in range(WIDTH, cell, WIDTH):
                        share = load(sheet.shares, 0, offset)
                        put(stretched, part, start + node * cell + offset, mix(left, right, share))


@stage
def _paint_band(
    frame: Pixels,
    backdrops: tuple[Pixels, Pixels],
    tints: Grid,
    look: Look,
    sheet: Sheet,
    top: int,
    upper: Grid,
    lower: Grid,
) -> None:
    (height, width), (backdrop, softened) = frame.shape, backdrops
    border, bottom = (backdrop.shape[0] - height) // 2, min(top + sheet.cell, height)
    half_step = np.float32(0.5 / sheet.cell)
    for y in range(top, bottom):  # whole rows first, which is the order that memory delivers fastest
        source, target = backdrop[y + border, border:], frame[y]
        for x in range(width):
            target[x] = source[x]
    for start in range(0, width, WIDTH):
        x = min(start, width - WIDTH)
        level = maximum(load(upper, LEVEL, x), load(lower, LEVEL, x))
        misty = _colour(look, MISTY)
        if len(tints):
            misty = tint_at(
                tints, (x + WIDTH // 2) * 2 * half_step + sheet.margin, top // sheet.cell + sheet.margin
            )
        if any_lane(level * -1.0 < -_DRY):
            under = not any_lane(minimum(load(upper, LEVEL, x), load(lower, LEVEL, x)) < _SUBMERGED)
            detail = maximum(_detail(upper, x), _detail(lower, x))
            plain = not any_lane(_PLAIN - detail < 0.0)
            tall = 2 * sheet.tall if under and not any_lane(_SOFT - detail < 0.0) else sheet.tall
            for y in range(top, bottom, tall):
                place = (upper, lower, x, np.float32(y + min(y + tall, bottom) - 2 * top) * half_step)
                if plain:
                    colour = _tinted(_shifted(softened, look, place, x + border, y + border), place)
                else:
                    colour = _tinted(_bent(softened, look, place, x + border, y + border), place)
                    colour = _shine(colour, look, place)
                if not under:
                    colour = _edge(
                        colour, _in_mist(backdrop, misty, place, x + border, y + border), look, place
                    )
                for row in range(y, min(y + tall, bottom)):
                    store_pixels(frame, row, x, colour)
        elif any_lane(load(upper, MIST, x) * -1.0 < -_CLEAR):
            for y in range(top, bottom):
                place = (upper, lower, x, np.float32(2 * (y - top) + 1) * half_step)
                store_pixels(frame, y, x, _in_mist(backdrop, misty, place, x + border, y + border))


@inlined
def _detail(row: Grid, x: int) -> Lanes:
    slope = magnitude(load(row, SLOPE_X, x)) + magnitude(load(row, SLOPE_Y, x))
    return maximum(slope, load(row, FROTH, x))


@inlined
def _part(place: Place, part: int) -> Lanes:
    upper, lower, x, down = place
    return mix(load(upper, part, x), load(lower, part, x), down)


@inlined
def _colour(look: Look, row: int) -> tuple[float, float, float]:
    return pick(look.colours, row, 0), pick(look.colours, row, 1), pick(look.colours, row, 2)


@inlined
def _in_mist(backdrop: Pixels, misty: tuple[float, float, float], place: Place, x: int, y: int) -> Rgb:
    mist = saturate((_part(place, MIST) - _CLEAR) * 3.4) * 0.42
    return mix_colours(load_pixels(backdrop, y, x), misty, mist)


@inlined
def _shifted(backdrop: Pixels, look: Look, place: Place, x: int, y: int) -> Rgba:
    """The backdrop through nearly flat water, which bends the light of eight pixels alike."""
    slope_x, slope_y = lane(_part(place, SLOPE_X), WIDTH // 2), lane(_part(place, SLOPE_Y), WIDTH // 2)
    bend = look.bend
    across, down = min(max(bend * slope_x, -bend), bend), min(max(bend * slope_y, -bend), bend)
    return load_pixels(backdrop, int(y + 0.5 - down), int(x + 0.5 - across))


@inlined
def _bent(backdrop: Pixels, look: Look, place: Place, x: int, y: int) -> Rgba:
    slope_x = minimum(maximum(_part(place, SLOPE_X), -1.0), 1.0)
    slope_y = minimum(maximum(_part(place, SLOPE_Y), -1.0), 1.0)
    rows, columns = (
        np.float32(y) + 0.5 - look.bend * slope_y,
        lane_numbers() + np.float32(x) - look.bend * slope_x + 0.5,
    )
    return look_up_pixels(backdrop, rows, columns)


@inlined
def _tinted(behind: Rgba, place: Place) -> Rgb:
    """Adds the body's own colour."""
    red, green, blue, _ = behind
    return (
        minimum(_part(place, RED) + red, 255.0),
        minimum(_part(place, GREEN) + green, 255.0),
        minimum(_part(place, BLUE) + blue, 255.0),
    )


@inlined
def _shine(water: Rgb, look: Look, place: Place) -> Rgb:
    """Adds foam, and the lamp's reflection. The lamp is a strip, so that it runs along streams and crests."""
    slope_x, slope_y = _part(place, SLOPE_X), _part(place, SLOPE_Y)
    lamp_x, lamp_y = pick(look.lamp, 0, 0), pick(look.lamp, 0, 1)
    toward, aside = slope_x * lamp_x + slope_y * lamp_y - 0.48, slope_x * lamp_y - slope_y * lamp_x
    glint = saturate(1.15 - toward * toward * 60.0 - aside * aside * 2.0)
    # Foam gathers along the lines where the ripples cross zero, as a lace.
    lace = saturate(_part(place, FROTH) * 1.5 - 1.5 * _PLAIN - magnitude(_part(place, RIPPLE)) * 10.0)
    return mix_colours(water, _colour(look, SPARKLE), maximum(glint * glint, lace) * 0.75)


@inlined
def _edge(water: Rgb, dry: Rgb, look: Look, place: Place) -> Rgb:
    """Adds the rim of a grazing reflection, which is dark before a light wall, and blends into the wall."""
    level, slope_x, slope_y = _part(place, LEVEL), _part(place, SLOPE_X), _part(place, SLOPE_Y)
    facing = slope_x * pick(look.lamp, 0, 0) + slope_y * pick(look.lamp, 0, 1)
    # Where a sheet thins out into a veil, there is no edge.
    steep = saturate((slope_x * slope_x + slope_y * slope_y) * 6.0 - 0.5)
    rim = saturate(1.0 - level * (1 / _SUBMERGED))
    shade = mix_colours(_colour(look, SPARKLE), _colour(look, DEEP), saturate(dry[0] * (1 / 60) - 2.2))
    shining = mix_colours(water, shade, saturate(rim * rim * (0.55 + 0.4 * facing)) * steep)
    cover = level * (steep * look.sharpness + 1 / _SUBMERGED) + 0.5 * steep
    return mix_colours(dry, shining, saturate(cover))
