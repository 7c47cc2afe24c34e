"""Paints the backdrop and the water in one pass: a lit, refracting body with a crisp edge, in its mist.

The frame is taken a band of cells at a time. The band's two rows of nodes are lit and stretched to full
width, and pixels are then interpolated between them, a span at once. Dry pixels are only copied.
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
    load,
    maximum,
    minimum,
    pick,
    store,
)
from water_wall_ros.output.cpu.field import MARGIN, Grid, enlarged, sample
from water_wall_ros.output.cpu.pixel_lanes import (
    SPAN,
    Rgb,
    colour_in,
    floor,
    fraction,
    load_moved,
    load_pixel_span,
    load_span,
    magnitude,
    mix,
    mix_colours,
    prefetch,
    put,
    saturate,
    store_pixels,
    within,
)
from water_wall_ros.output.cpu.tint import tint_at
from water_wall_ros.output.pixels import Pixels

# The density at the water's edge.
SURFACE = 0.42

# The rows of a table of lit nodes. The first two are known everywhere, and the rest only near water.
LEVEL, MIST, SLOPE_X, SLOPE_Y, FROTH, RIPPLE, RED, GREEN, BLUE = range(9)
PARTS = 9

# The rows of a table of colours. The last is the share of the backdrop's light that the water lets through.
SHALLOW, DEEP, MISTY, SPARKLE, PASSED = range(5)

# Below this level no pixel has any water, and with less mist than this it changes no pixel.
_DRY = -0.07
_CLEAR = 0.045
# Above this level a pixel is clear of the edge and its rim.
_SUBMERGED = 0.24
# With less detail than the first, water has no glint or lace. With less than the second, twice as many rows
# are shaded as one.
_PLAIN, _SOFT = 0.3, 0.9

# A span of pixels: the stretched rows above and below them, their first column, and how far down they are.
Place = tuple[Grid, Grid, int, Any]


class Surface(NamedTuple):
    density: Grid
    foam: Grid
    ripple: Grid
    height: Grid  # off the wall; the grids from here on are coarse
    depth: Grid  # 0 far outside the water, about 0.5 at a pool's edge, and 1 deep inside
    mist: Grid  # how much foam and falling water there is nearby, from 0 to about 1
    wall_x: Grid  # in widths of the caustics' tile
    wall_y: Grid
    solid: Grid  # 1 on and beside obstacles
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
    tall: int  # rows of pixels that are shaded as one; it divides `cell`
    shares: Grid  # one row: how far across its cell each pixel is
    wet: NDArray[np.bool_]  # for the first node of each lane's worth
    lit: Grid  # (PARTS, the grid's columns)
    rows: Grid  # (2, PARTS, the frame's width with some cells to spare)


def new_sheet(cell: int, tall: int, columns: int) -> Sheet:
    rows = np.zeros((2, PARTS, (columns - MARGIN) * cell + WIDTH), np.float32)
    shares = (np.arange(cell + WIDTH, dtype=np.float32)[None] + np.float32(0.5)) / np.float32(cell)
    return Sheet(
        cell, tall, shares, np.zeros(columns, np.bool_), np.zeros((PARTS, columns), np.float32), rows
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
    for row in range(MARGIN - 1, surface.height.shape[0] - MARGIN + 2):
        for first in range(MARGIN - WIDTH, surface.height.shape[1] - MARGIN + 2 * WIDTH, WIDTH):
            density, depth = load(surface.density, row, first), enlarged(surface.depth, row, first)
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
    x, y = enlarged(surface.wall_x, row, first), enlarged(surface.wall_y, row, first)
    depth = enlarged(surface.depth, row, first)
    sway_x = _wave(2.7 * y + 1.3 * x + phases[0]) + 0.4 * _wave(5.3 * y - 2.9 * x - phases[1])
    sway_y = _wave(3.1 * x - 1.1 * y + phases[1]) + 0.4 * _wave(6.1 * x + 2.3 * y - phases[0])
    fall_x = load(height, row, first - 1) - load(height, row, first + 1)
    fall_y = load(height, row - 1, first) - load(height, row + 1, first)
    slope_x, slope_y = (
        fall_x * look.relief + 0.07 * depth * sway_x,
        fall_y * look.relief + 0.07 * depth * sway_y,
    )

    per_density = 1.0 / maximum(load(surface.density, row, first), 0.2)
    foam = saturate(load(surface.foam, row, first) * per_density)
    ripple = load(surface.ripple, row, first) * per_density
    put(lit, SLOPE_X, first, slope_x)
    put(lit, SLOPE_Y, first, slope_y)
    # A body of water has no surface where it lies against an obstacle. Froth below 0 hides the glint.
    put(lit, FROTH, first, foam - 1.5 * enlarged(surface.solid, row, first) * saturate(8.0 * depth - 2.0))
    put(lit, RIPPLE, first, ripple)

    # Air in the water scatters light back, and the side away from the lamp glows with what passes through.
    mist = saturate(load(lit, MIST, first))
    calm = depth * depth * saturate(1.0 - 2.2 * mist)
    through = saturate((slope_x * look.lamp[0, 0] + slope_y * look.lamp[0, 1]) * -1.1)
    light = 0.2 * through * through + maximum((0.34 - 0.26 * depth) * ripple, -0.08) + 0.3 * mist
    if any_lane(0.05 - calm < 0.0):
        side, patches = len(look.caustics) - 2, 0.6 + 0.4 * _wave(0.7 * x + 0.45 * y + phases[0])
        u = saturate(fraction(x + 0.022 * sway_x + 0.03 * slope_x + phases[2])) * side
        v = saturate(fraction(y + 0.022 * sway_y + 0.03 * slope_y)) * side
        light += 0.21 * sample(look.caustics, v, u) * maximum(calm - 0.05, 0.0) * patches
    body = 0.1 + 0.12 * depth + 0.22 * calm
    for channel in range(len(surface.tints)):
        tint = enlarged(surface.tints[channel], row, first)
        put(lit, RED + channel, first, maximum(tint * (0.62 + 0.2 * depth - 0.14 * calm + 0.8 * light), 0.0))
    for channel in range(0 if len(surface.tints) else 3):
        own = mix(look.colours[SHALLOW, channel], look.colours[DEEP, channel], 0.8 * calm * depth)
        put(lit, RED + channel, first, maximum(own * body + look.colours[MISTY, channel] * light, 0.0))


@picture_kernel
def paint_water(frame: Pixels, backdrop: Pixels, surface: Surface, look: Look, sheet: Sheet) -> None:
    """The backdrop has a border that is wider than `look.bend`."""
    height, width = frame.shape
    for band in range(-1, (height + sheet.cell - 1) // sheet.cell):
        upper, lower = sheet.rows[band % 2], sheet.rows[(band + 1) % 2]
        _prepare_row(surface, look, sheet, MARGIN + band + 1, width // sheet.cell + 1, lower)
        if band >= 0:
            _paint_band(frame, backdrop, surface.tints, look, sheet, band * sheet.cell, upper, lower)


@stage
def _prepare_row(surface: Surface, look: Look, sheet: Sheet, row: int, cells: int, stretched: Grid) -> None:
    """Lights a row of nodes, and interpolates it to each column of pixels."""
    lit, density, cell = sheet.lit, surface.density, sheet.cell
    for first in range(MARGIN, MARGIN + cells + 1, WIDTH):
        most = load(density, row, first)
        put(lit, LEVEL, first, most - SURFACE)
        put(lit, MIST, first, enlarged(surface.mist, row, first))
        for near in range(row - 1, row + 2):
            most = maximum(most, maximum(load(density, near, first - 1), load(density, near, first + 1)))
        sheet.wet[first] = any_lane(most * -1.0 < -SURFACE - _DRY)
        if sheet.wet[first]:
            for plane in (density, surface.foam, surface.ripple, surface.height):
                prefetch(plane, row + 2, first)
            _light_nodes(surface, look, row, first, lit)
    # Each store overshoots its cell, and the next one writes over the excess.
    for first in range(MARGIN, MARGIN + cells, WIDTH):
        for part in range(PARTS if sheet.wet[first] else MIST + 1):
            start = (first - MARGIN) * cell
            for node in range(WIDTH):
                left, right = pick(lit, part, first + node), pick(lit, part, first + node + 1)
                put(stretched, part, start + node * cell, mix(left, right, load(sheet.shares, 0, 0)))
                if cell > WIDTH:
                    for offset in range(WIDTH, cell, WIDTH):
                        share = load(sheet.shares, 0, offset)
                        put(stretched, part, start + node * cell + offset, mix(left, right, share))


@stage
def _paint_band(
    frame: Pixels, backdrop: Pixels, tints: Grid, look: Look, sheet: Sheet, top: int, upper: Grid, lower: Grid
) -> None:
    height, width = frame.shape
    border, bottom = (backdrop.shape[0] - height) // 2, min(top + sheet.cell, height)
    half_step, misty = np.float32(0.5 / sheet.cell), colour_in(look.colours, MISTY)
    for start in range(0, width, SPAN):
        x = min(start, width - SPAN)
        above, below = load_span(upper, LEVEL, x), load_span(lower, LEVEL, x)
        under = not any_lane(minimum(above, below) < _SUBMERGED)
        # The images are larger than the cache, so the rows below come while this band is painted.
        for y in range(bottom, bottom + sheet.cell):
            prefetch(frame, y, x)
            prefetch(backdrop, y + 2 * border, x + border)
        if len(tints):
            misty = tint_at(tints, (x + SPAN // 2) * 2 * half_step + MARGIN, top // sheet.cell + MARGIN)
        if any_lane(_DRY - maximum(above, below) < 0.0):
            detail = maximum(_detail(upper, x), _detail(lower, x))
            plain = not any_lane(_PLAIN - detail < 0.0)
            tall = 2 * sheet.tall if under and not any_lane(_SOFT - detail < 0.0) else sheet.tall
            for y in range(top, bottom, tall):
                place = (upper, lower, x, np.float32(y + min(y + tall, bottom) - 2 * top) * half_step)
                colour = _body(backdrop, len(tints) > 0, look, place, x + border, y + border)
                if not plain:
                    colour = _shine(colour, look, place)
                if not under:
                    dry = _in_mist(backdrop, misty, place, x + border, y + border)
                    colour = _edge(colour, dry, look, place)
                for row in range(y, min(y + tall, bottom)):
                    store_pixels(frame, row, x, colour)
        elif any_lane(_CLEAR - load_span(upper, MIST, x) < 0.0):
            for y in range(top, bottom):
                place = (upper, lower, x, np.float32(2 * (y - top) + 1) * half_step)
                store_pixels(frame, y, x, _in_mist(backdrop, misty, place, x + border, y + border))
        else:
            for y in range(top, bottom):
                store(frame, y, x, SPAN, load_span(backdrop, y + border, x + border))


@inlined
def _detail(row: Grid, x: int) -> Lanes:
    slope = magnitude(load_span(row, SLOPE_X, x)) + magnitude(load_span(row, SLOPE_Y, x))
    return maximum(slope, load_span(row, FROTH, x))


@inlined
def _part(place: Place, part: int) -> Lanes:
    upper, lower, x, down = place
    return mix(load_span(upper, part, x), load_span(lower, part, x), down)


@inlined
def _in_mist(backdrop: Pixels, misty: tuple[float, float, float], place: Place, x: int, y: int) -> Rgb:
    mist = saturate((_part(place, MIST) - _CLEAR) * 3.4) * 0.42
    return mix_colours(load_pixel_span(backdrop, y, x), misty, mist)


@inlined
def _body(backdrop: Pixels, dyed: bool, look: Look, place: Place, x: int, y: int) -> Rgb:
    """The backdrop as the water bends it, and the water's own colour."""
    down = floor(0.5 - look.bend * within(_part(place, SLOPE_Y), 1.0))
    across = floor(0.5 - look.bend * within(_part(place, SLOPE_X), 1.0))
    red, green, blue, _ = load_moved(backdrop, y, x, down * backdrop.shape[1] + across)
    if dyed:  # dim and without a colour of its own, so that any dye stays pure
        red = green = blue = 0.09 * red + 0.18 * green + 0.03 * blue
    else:  # tinted, and with its shadows lifted so that even a dark wall shows through
        passed = colour_in(look.colours, PASSED)
        red = red * passed[0] * (2.0 - red * (1 / 255))
        green = green * passed[1] * (2.0 - green * (1 / 255))
        blue = blue * passed[2] * (2.0 - blue * (1 / 255))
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
    froth = _part(place, FROTH)
    glint = saturate(1.15 + minimum(froth, 0.0) - toward * toward * 60.0 - aside * aside * 2.0)
    # Foam gathers along the lines where the ripples cross zero, as a lace.
    lace = saturate(froth * 1.5 - 1.5 * _PLAIN - magnitude(_part(place, RIPPLE)) * 10.0)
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
