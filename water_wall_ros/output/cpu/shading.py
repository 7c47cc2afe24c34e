"""Paints the backdrop and the water in one pass: a lit, refracting body with a crisp edge, in its mist.

The frame is taken a band of cells at a time. The band's two rows of nodes are lit and stretched to full
width, and pixels are then interpolated between them, eight at once. Dry pixels are only copied.
"""

from functools import cache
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
from water_wall_ros.output.cpu.field import Grid, sample
from water_wall_ros.output.cpu.pixel_lanes import (
    Rgb,
    Rgba,
    colour_in,
    fraction,
    load_pixels,
    look_up_pixels,
    magnitude,
    mix,
    mix_colours,
    put,
    saturate,
    store_pixels,
)
from water_wall_ros.output.cpu.tint import tint_at
from water_wall_ros.output.pixels import Pixels

# The density at the water's edge.
SURFACE = 0.42

# The rows of a table of lit nodes. The first two are known everywhere, and the rest only near water.
LEVEL, MIST, SLOPE_X, SLOPE_Y, FROTH, RIPPLE, RED, GREEN, BLUE = range(9)
PARTS = 9

# The rows of a table of colours.
SHALLOW, DEEP, MISTY, SPARKLE = range(4)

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


class Surface(NamedTuple):
    """Grids of one shape."""

    density: Grid
    foam: Grid
    ripple: Grid
    depth: Grid  # 0 far outside the water, about 0.5 at a pool's edge, and 1 deep inside
    mist: Grid  # how much foam and falling water there is nearby, from 0 to about 1
    height: Grid  # off the wall
    wall_x: Grid  # in widths of the caustics' tile
    wall_y: Grid
    tints: Grid  # planes of red, green and blue; none without dye


class Look(NamedTuple):
    colours: Grid  # columns of red, green and blue
    caustics: Grid  # a square tile, with its first two rows and columns repeated at the end
    phases: Grid  # in turns: two waves, and the tile's drift
    lamp: Grid  # one row: the way toward the light, in the frame
    relief: float  # turns a difference in height across two cells into a slope
    bend: float  # the farthest that refraction moves the backdrop, in pixels
    sharpness: float  # coverage for each unit of density, which makes the edge about a pixel wide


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


@cache
def caustic_tile() -> Grid:
    """The bright net that ripples throw on a pool's floor: the borders of Voronoi cells."""
    side, count = 128, 6
    jitter = np.random.default_rng(5).uniform(0.1, 0.9, (count * count, 2))
    seeds = (np.indices((count, count)).reshape(2, -1).T + jitter) / count
    offsets = np.indices((side + 2, side + 2)).transpose(1, 2, 0)[:, :, None] / side - seeds
    distances = np.linalg.norm(offsets - np.rint(offsets), axis=-1) * count
    # A soft count of the seeds that are about as near as the nearest, so that junctions are brightest.
    rivals = np.exp(-9 * (distances - distances.min(axis=-1, keepdims=True))).sum(axis=-1) - 1
    return np.ascontiguousarray(rivals, np.float32)


@picture_kernel
def raise_surface(surface: Surface) -> None:
    """Fills in the height: a rounded edge, a swell toward the middle, and ripples that move with the flow."""
    for row in range(surface.height.shape[0]):
        for first in range(0, surface.height.shape[1] - WIDTH, WIDTH):
            density, depth = load(surface.density, row, first), load(surface.depth, row, first)
            # Well inside, a dip in the density is only the particles' grain.
            rest = saturate(1.0 - density * 0.95) * saturate(3.2 - depth * 4.0)
            ripple = load(surface.ripple, row, first) / maximum(density, 1.0)
            put(surface.height, row, first, 1.6 * depth - 2.6 * rest * rest + 0.5 * ripple)


@inlined
def _wave(turns: Lanes) -> Lanes:
    """Nearly sin(2 pi turns)."""
    phase = fraction(turns) - 0.5
    return 16.0 * phase * (magnitude(phase) - 0.5)


@inlined
def _light_nodes(surface: Surface, look: Look, row: int, first: int, lit: Grid) -> None:
    """Fills in all but the first two rows of `lit`, for a lane's worth of nodes."""
    height, phases = surface.height, look.phases
    x, y, depth = (
        load(surface.wall_x, row, first),
        load(surface.wall_y, row, first),
        load(surface.depth, row, first),
    )
    sway_x = _wave(2.7 * y + 1.3 * x + phases[0]) + 0.4 * _wave(5.3 * y - 2.9 * x - phases[1])
    sway_y = _wave(3.1 * x - 1.1 * y + phases[1]) + 0.4 * _wave(6.1 * x + 2.3 * y - phases[0])
    slope_x = (
        load(height, row, first - 1) - load(height, row, first + 1)
    ) * look.relief + 0.07 * depth * sway_x
    slope_y = (
        load(height, row - 1, first) - load(height, row + 1, first)
    ) * look.relief + 0.07 * depth * sway_y
    side = len(look.caustics) - 2
    u = saturate(fraction(x + 0.022 * sway_x + 0.03 * slope_x + phases[2])) * side
    v = saturate(fraction(y + 0.022 * sway_y + 0.03 * slope_y)) * side

    per_density = 1.0 / maximum(load(surface.density, row, first), 0.2)
    foam = saturate(load(surface.foam, row, first) * per_density)
    ripple = load(surface.ripple, row, first) * per_density
    put(lit, SLOPE_X, first, slope_x)
    put(lit, SLOPE_Y, first, slope_y)
    put(lit, FROTH, first, foam)
    put(lit, RIPPLE, first, ripple)

    # Air in the water scatters light back, and the side away from the lamp glows with what passes through.
    mist = saturate(load(surface.mist, row, first))
    calm = depth * depth * saturate(1.0 - 2.2 * mist)
    through = saturate((slope_x * look.lamp[0, 0] + slope_y * look.lamp[0, 1]) * -1.1)
    patches = 0.6 + 0.4 * _wave(0.7 * x + 0.45 * y + phases[0])
    light = 0.2 * sample(look.caustics, v, u) * calm * patches
    light += 0.2 * through * through + maximum((0.34 - 0.26 * depth) * ripple, -0.08) + 0.3 * mist
    body = 0.1 + 0.12 * depth + 0.22 * calm
    for channel in range(len(surface.tints)):
        tint = load(surface.tints[channel], row, first)
        put(lit, RED + channel, first, maximum(tint * (0.62 + 0.2 * depth - 0.14 * calm + 0.8 * light), 0.0))
    for channel in range(0 if len(surface.tints) else 3):
        own = mix(look.colours[SHALLOW, channel], look.colours[DEEP, channel], 0.8 * calm * depth)
        put(lit, RED + channel, first, maximum(own * body + look.colours[MISTY, channel] * light, 0.0))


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
            _light_nodes(surface, look, row, first, lit)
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
        misty = colour_in(look.colours, MISTY)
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
    return mix_colours(water, colour_in(look.colours, SPARKLE), maximum(glint * glint, lace) * 0.75)


@inlined
def _edge(water: Rgb, dry: Rgb, look: Look, place: Place) -> Rgb:
    """Adds the rim of a grazing reflection, which is dark before a light wall, and blends into the wall."""
    level, slope_x, slope_y = _part(place, LEVEL), _part(place, SLOPE_X), _part(place, SLOPE_Y)
    facing = slope_x * pick(look.lamp, 0, 0) + slope_y * pick(look.lamp, 0, 1)
    # Where a sheet thins out into a veil, there is no edge.
    steep = saturate((slope_x * slope_x + slope_y * slope_y) * 6.0 - 0.5)
    rim = saturate(1.0 - level * (1 / _SUBMERGED))
    shade = mix_colours(
        colour_in(look.colours, SPARKLE), colour_in(look.colours, DEEP), saturate(dry[0] * (1 / 60) - 2.2)
    )
    shining = mix_colours(water, shade, saturate(rim * rim * (0.55 + 0.4 * facing)) * steep)
    cover = level * (steep * look.sharpness + 1 / _SUBMERGED) + 0.5 * steep
    return mix_colours(dry, shining, saturate(cover))
