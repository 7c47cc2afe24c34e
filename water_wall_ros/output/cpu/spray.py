"""What is finer than a particle: streaks, drops, spray and bubbles. Each follows one, so none flickers."""

import math
from typing import Any, NamedTuple

import numpy as np

from water_wall_ros.base.kernels.compiling import inlined, picture_kernel, stage
from water_wall_ros.base.kernels.lanes import (
    WIDTH,
    Lanes,
    any_lane,
    lane,
    lane_numbers,
    load,
    look_up,
    maximum,
    minimum,
    sqrt,
    where,
)
from water_wall_ros.base.model.state import STEP_S
from water_wall_ros.output.cpu.field import (
    COARSE,
    CROWD,
    FOAM,
    LUCK,
    MARGIN,
    SHUTTER_S,
    SMEAR_X,
    SMEAR_Y,
    Grid,
    X,
    Y,
)
from water_wall_ros.output.cpu.pixel_lanes import (
    fraction,
    load_pixels,
    mix_colours,
    prefetch,
    saturate,
    store_pixels,
)
from water_wall_ros.output.cpu.tint import nearest, tint_at
from water_wall_ros.output.pixels import Pixels

Pair = tuple[float, float]

# A streak is this many smears long on average: over a step's path, so a thin stream's streaks join up.
_STREAK = 1.5 * STEP_S / SHUTTER_S
# With fewer neighbours than this a particle may be no part of the body, and must be seen by itself.
_SPARSE = 0.36
# A fainter speck is lost in the water behind it.
_UNSEEN = 0.08
# The droplets that a foamy particle in the open throws.
_DROPLETS = 2
# In grains.
_LINE_WIDTH, _THREAD_WIDTH = 0.11, 0.6
# A line keeps this share of its opacity at its tail.
_TAIL = 0.3
# Places across a line are whole numbers of this many bits' fraction of a pixel.
_BITS = 16

# Specks are painted when this many are listed, so that the list stays in the cache.
_BATCH = 64
# The kinds of speck. A ring's number is the share by which its inside is fainter than its rim.
_THREAD, _LINE, _BEAD, _BUBBLE = -1.0, 0.0, 0.55, 0.85


class Spray(NamedTuple):
    """Lengths are in pixels."""

    cell: int
    spacing: float  # of the particles
    grain: float  # about the width of the largest drop
    up: Pair  # droplets lie this way of their water, so that no line seems to leak
    colours: Pixels  # on the coarse grid: drops sparkle on a dark one and darken a pale one
    sparkle: int  # the colour of bubbles
    body: int  # and of threads
    mist: Grid
    share: float  # of the specks that are only ornament; above 1, a large particle stands for several
    specks: Grid  # room for a list: x, y, opacity, kind, and a ring's radius or the way to a line's tail


def new_specks() -> Grid:
    return np.zeros((_BATCH + (5 + _DROPLETS) * WIDTH, 6), np.float32)


@inlined
def _random(luck: Lanes, draw: float) -> Lanes:
    """Further lasting numbers from 0 to 1, out of the low digits of a particle's luck."""
    return fraction(luck * (37.0 + 54.1 * draw * draw))


@inlined
def _square(lanes: Lanes) -> Lanes:
    return lanes * lanes


@picture_kernel
def paint_spray(frame: Pixels, table: Grid, count: int, spray: Spray, tints: Grid) -> None:
    listed: Any = np.intp(0)
    for first in range(0, count, WIDTH):
        if any_lane(minimum(load(table, CROWD, first) - 0.9, 0.1 - load(table, FOAM, first)) < 0.0):
            for copy in range(math.ceil(spray.share)):
                listed = _list_specks(table, first, count, copy, spray, listed)
                if listed >= _BATCH:
                    listed = _paint_specks(frame, listed, spray, tints)
    _paint_specks(frame, listed, spray, tints)


@stage
def _list_specks(table: Grid, first: int, count: int, copy: int, spray: Spray, listed: int) -> int:
    """Those of a lane's worth of particles. Returns the length of the list."""
    specks, (up_x, up_y), spacing, grain = spray.specks, spray.up, spray.spacing, spray.grain
    column, row = load(table, X, first), load(table, Y, first)
    x, y = (column - MARGIN) * spray.cell, (row - MARGIN) * spray.cell
    dx, dy = load(table, SMEAR_X, first) * spray.cell, load(table, SMEAR_Y, first) * spray.cell
    foam, crowd, luck = load(table, FOAM, first), load(table, CROWD, first), load(table, LUCK, first)
    luck *= 1.0 - 0.137 * copy
    real = where(lane_numbers() < count - first, 1.0, 0.0)
    lucky = where(_random(luck, 0.0) < spray.share - copy, real, 0.0)
    sideways, chance, along, size = (
        _random(luck, 1.0),
        _random(luck, 2.0),
        _random(luck, 3.0),
        _random(luck, 4.0),
    )

    opacity = 0.7 * lucky * saturate(6.0 * (foam - 0.1 - chance)) * saturate(5.0 * crowd - 3.0)
    place = x + spacing * (sideways - 0.5), y + spacing * (along - 0.5)
    listed = _add(
        specks, listed, place, opacity, _BUBBLE, (grain * (0.1 + 0.42 * _square(size * size)), size)
    )
    if not any_lane(crowd < 0.9):
        return listed

    # A cloud of droplets widens as its foam dies down.
    opacity = lucky * saturate(4.0 * foam - 0.4) * saturate(3.5 - 5.0 * crowd)
    for drop in range(_DROPLETS):
        above = grain * (8.0 - 5.0 * foam) * _square(_random(luck, 5.0 + 3 * drop))
        aside = (above + spacing) * (2.0 * _random(luck, 6.0 + 3 * drop) - 1.0)
        place = x + above * up_x + aside * up_y, y + above * up_y - aside * up_x
        strength = opacity * (0.4 + 0.8 * _square(_random(luck, 7.0 + 3 * drop)))
        listed = _add(specks, listed, place, strength, _LINE, (-0.45 * dx, -0.45 * dy))

    # A streak behind what falls. What has just bounced has none, since it would trail through what it hit.
    shown, alone = where(crowd < _SPARSE * int(copy == 0), real, lucky), saturate(2.4 - 8.0 * crowd)
    aside, back = spacing * (sideways - 0.5) * (1.0 - 0.5 * alone), copy * _STREAK * size
    falling = saturate((dx * up_x + dy * up_y) * (-4 / grain) - 0.8) * saturate(1.0 - 1.6 * foam)
    place = x + aside * up_y - back * falling * dx, y - aside * up_x - back * falling * dy
    # In a veil only the brighter streaks are drawn, which is all that the eye picks out.
    row = minimum(maximum(row * (1 / COARSE), 0.0), spray.mist.shape[0] - 1)
    column = minimum(maximum(column * (1 / COARSE), 0.0), spray.mist.shape[1] - 1)
    veiled, glint = saturate(8.0 * look_up(spray.mist, row, column) - 1.0), chance * chance * chance
    faint = veiled * saturate(1.5 - 10.0 * glint) * saturate(3.6 - 6.0 * crowd)
    strength = (0.3 + 0.3 * alone + 0.8 * glint) * (1.0 - 1.2 * faint) * saturate(2.0 - 2.2 * crowd)
    # A stream that is too thin for a body is a thread. The larger its particles, the farther apart they are.
    thin = real * saturate(1.0 - 8.0 * foam) * saturate(3.0 - 10.0 * crowd)
    length = -_STREAK * falling * (1.0 + 1.5 * min(max(spacing / grain - 1.0, 0.0), 1.0) * thin)
    opacity = 0.8 * thin * falling * (1.0 - veiled) * int(copy == 0)
    listed = _add(specks, listed, (x, y), opacity, _THREAD, (1.3 * length * dx, 1.3 * length * dy))
    length *= 0.7 + 0.6 * along
    listed = _add(specks, listed, place, shown * strength * falling, _LINE, (length * dx, length * dy))

    # A bead for what has left the body.
    opacity = shown * alone * (0.85 - falling * (1.25 - glint)) * int(copy == 0)
    radius = grain * (0.13 + 0.2 * size * size) * (1.0 - 0.4 * falling)
    listed = _add(specks, listed, place, opacity, _BEAD, (radius, radius))
    return _add(specks, listed, place, opacity, _LINE, (0.0 - dx, 0.0 - dy))


@inlined
def _add(specks: Grid, listed: int, place: Any, opacity: Lanes, kind: float, shape: Any) -> int:
    """Each lane is written, and then kept if it can be seen. A branch for each would be mispredicted."""
    if any_lane(_UNSEEN - opacity < 0.0):
        for index in range(WIDTH):
            speck = specks[np.uintp(listed)]
            speck[0], speck[1], speck[2] = lane(place[0], index), lane(place[1], index), lane(opacity, index)
            speck[3], speck[4], speck[5] = kind, lane(shape[0], index), lane(shape[1], index)
            listed += speck[2] > _UNSEEN
    return listed


@stage
def _paint_specks(frame: Pixels, listed: int, spray: Spray, tints: Grid) -> int:
    """Returns the length of the list, which is then 0."""
    specks = spray.specks
    for index in range(listed):
        for row in range(-2, 3):
            prefetch(frame, int(specks[index, 1]) + row, int(specks[index, 0]))
    for index in range(listed):
        x, y, opacity, kind = specks[index, 0], specks[index, 1], specks[index, 2], specks[index, 3]
        colour: Any = spray.sparkle
        if kind < 0.7:
            column, row = x / spray.cell + MARGIN, y / spray.cell + MARGIN
            colour = spray.body if kind == _THREAD else np.intp(nearest(spray.colours, column, row))
            if len(tints):
                colour = _dyed(colour, tint_at(tints, column, row))
        if kind > _LINE:
            _paint_ring(frame, (x, y), specks[index, 4], colour, opacity, kind)
        else:
            wanted = spray.grain * (_THREAD_WIDTH if kind == _THREAD else _LINE_WIDTH)
            width, tail = max(int(wanted + 0.5), 1), (specks[index, 4], specks[index, 5])
            # Its light is the same at any size of picture.
            _paint_line(frame, (x, y), tail, width, colour, opacity * max(wanted, 0.7) / width)
    return 0


@inlined
def _dyed(colour: int, tint: tuple[float, float, float]) -> int:
    """Three quarters of the way to the tint."""
    packed = int(0.75 * tint[0]) << 16 | int(0.75 * tint[1]) << 8 | int(0.75 * tint[2])
    return packed + (colour >> 2 & 0x3F3F3F)


@inlined
def _paint_line(frame: Pixels, head: Pair, tail: Pair, width: int, colour: int, opacity: float) -> None:
    """From `head` to `head + tail`, by Wu's method: each step along it shares its light between pixels."""
    upright = abs(tail[1]) >= abs(tail[0])
    along, across = (1, 0) if upright else (0, 1)
    longest, widest = (frame.shape[0], frame.shape[1]) if upright else (frame.shape[1], frame.shape[0])
    length = max(abs(tail[along]), width)
    start, way = int(head[along]), 1 if tail[along] > 0 else -1
    place, slant = int((head[across] - width / 2) * 2**_BITS), int(tail[across] / length * 2**_BITS)
    light = int(min(opacity, 1.0) * 2**_BITS)
    fade = int((1 - _TAIL) * light / length)
    if upright and abs(tail[0]) < 1:  # what falls straight keeps to whole columns, which is sharper
        place, slant = int(head[0] + (1 - width) / 2) << _BITS, 0
    for step in range(start, start + way * int(length), way):
        first = place >> _BITS
        if 0 <= step < longest and 0 <= first < widest - width:
            whole = light >> 8
            last = whole * (place & (2**_BITS - 1)) >> _BITS
            _blend(frame, step, first, upright, colour, whole - last)
            for side in range(first + 1, first + width):
                _blend(frame, step, side, upright, colour, whole)
            if last:
                _blend(frame, step, first + width, upright, colour, last)
        place, light = place + slant, light - fade


@inlined
def _blend(frame: Pixels, step: int, side: int, upright: bool, colour: int, share: int) -> None:
    """`share` is out of 256. Red and blue are mixed in one product, and green in another."""
    at = (np.uintp(step), np.uintp(side)) if upright else (np.uintp(side), np.uintp(step))
    old, rest = np.intp(frame[at]), 256 - share
    outer = ((old & 0xFF00FF) * rest + (colour & 0xFF00FF) * share) & 0xFF00FF00
    green = ((old & 0xFF00) * rest + (colour & 0xFF00) * share) & 0xFF0000
    frame[at] = 0xFF000000 | (outer | green) >> 8


@inlined
def _paint_ring(
    frame: Pixels, centre: Pair, radius: float, colour: int, opacity: float, hollow: float
) -> None:
    """A disc whose inside is fainter than its rim by the share `hollow`."""
    (x, y), (height, width) = centre, frame.shape
    shade = float(colour >> 16 & 0xFF), float(colour >> 8 & 0xFF), float(colour & 0xFF)
    for start in range(max(int(x - radius), 0), min(int(x + radius + 1), width), WIDTH):
        first = min(start, width - WIDTH)
        dx, strength = lane_numbers() + (first + 0.5 - x), where(lane_numbers() < start - first, 0.0, opacity)
        for row in range(max(int(y - radius), 0), min(int(y + radius + 1), height)):
            dy = row + 0.5 - y
            inside = radius + 0.5 - sqrt(dx * dx + dy * dy)
            alpha = (saturate(inside) - hollow * saturate(inside - 1.0)) * strength
            store_pixels(frame, row, first, mix_colours(load_pixels(frame, row, first), shade, alpha))
