"""What is finer than a particle: streaks, drops, spray and bubbles. Each follows one, so none flickers."""

from typing import Any, NamedTuple

import numpy as np

from water_wall_ros.base.kernels.compiling import inlined, picture_kernel, stage
from water_wall_ros.base.kernels.lanes import WIDTH, lane_numbers, sqrt
from water_wall_ros.base.model.state import STEP_S
from water_wall_ros.output.cpu.field import CROWD, FOAM, LUCK, SHUTTER_S, SMEAR_X, SMEAR_Y, Grid, X, Y
from water_wall_ros.output.cpu.pixel_lanes import load_pixels, mix_colours, saturate, store_pixels
from water_wall_ros.output.cpu.shading import Sheet
from water_wall_ros.output.cpu.tint import nearest, tint_at
from water_wall_ros.output.pixels import Pixels

Pair = tuple[float, float]

# A streak is this many smears long on average: over a step's path, so a thin stream's streaks join up.
_STREAK = 1.5 * STEP_S / SHUTTER_S
# With fewer neighbours than this a particle may be no part of the body, and must be seen by itself.
_SPARSE = 0.36
# A fainter streak is lost in the water behind it.
_UNSEEN = 0.08
# The droplets that a foamy particle in the open throws.
_DROPLETS = 2
# A streak is a pixel wider for each of this many pixels in a grain.
_GRAIN_A_WIDTH = 9.0
# A line keeps this share of its opacity at its tail.
_TAIL = 0.3
# Places across a line are whole numbers of this many bits' fraction of a pixel.
_BITS = 16


class Spray(NamedTuple):
    """Lengths are in pixels."""

    spacing: float  # of the particles
    grain: float  # about the width of the largest drop
    up: Pair  # droplets lie this way of their water, so that no line seems to leak
    colours: Pixels  # on the grid: drops sparkle on a dark one and darken a pale one
    sparkle: int  # the colour of bubbles
    mist: Grid
    share: float  # of the specks that are only ornament, those that are drawn


class _Particle(NamedTuple):
    place: Pair
    smear: Pair
    foam: float
    luck: float
    crowd: float
    veiled: float  # 1 where mist shows the water anyway


@inlined
def _unit(value: float) -> float:
    return min(max(value, 0.0), 1.0)


@inlined
def _random(particle: _Particle, draw: float) -> float:
    """Further lasting numbers from 0 to 1, out of the low digits of a particle's luck."""
    value = particle.luck * (37.0 + 54.1 * draw * draw)
    return value - np.floor(value)


@picture_kernel
def paint_spray(frame: Pixels, table: Grid, count: int, sheet: Sheet, spray: Spray, tints: Grid) -> None:
    for index in range(count):
        foam, crowd = np.float64(table[FOAM, index]), np.float64(table[CROWD, index])
        if crowd > 0.9 and foam < 0.1:
            continue
        x, y = (table[X, index] - sheet.margin) * sheet.cell, (table[Y, index] - sheet.margin) * sheet.cell
        smear = np.float64(table[SMEAR_X, index]) * sheet.cell, np.float64(table[SMEAR_Y, index]) * sheet.cell
        veiled = _unit(8 * nearest(spray.mist, table[X, index], table[Y, index]) - 1.0)
        particle = _Particle((x, y), smear, foam, np.float64(table[LUCK, index]), crowd, veiled)
        lucky = _random(particle, 0.0) < spray.share
        if crowd < _SPARSE or (lucky and crowd < 0.9):
            colour: Any = np.intp(nearest(spray.colours, table[X, index], table[Y, index]))
            if len(tints):
                colour = _dyed(colour, tint_at(tints, table[X, index], table[Y, index]))
            _paint_in_air(frame, particle, spray, colour)
            if lucky and foam > 0.1 and crowd < 0.7:
                _paint_droplets(frame, particle, spray, colour)
        if lucky and crowd > 0.6:
            _paint_bubble(frame, particle, spray)


@inlined
def _dyed(colour: int, tint: tuple[float, float, float]) -> int:
    """Three quarters of the way to the tint."""
    packed = int(0.75 * tint[0]) << 16 | int(0.75 * tint[1]) << 8 | int(0.75 * tint[2])
    return packed + (colour >> 2 & 0x3F3F3F)


@inlined
def _paint_streak(frame: Pixels, head: Pair, tail: Pair, spray: Spray, colour: int, strength: float) -> None:
    """`strength` is the light across the streak, so that it is as bright at any size of picture."""
    pixels = spray.grain / _GRAIN_A_WIDTH
    width = max(int(pixels + 0.5), 1)
    _paint_hairline(frame, head, tail, width, colour, strength * max(pixels, 0.7) / width)


@inlined
def _paint_in_air(frame: Pixels, particle: _Particle, spray: Spray, colour: int) -> None:
    """A streak behind what falls, and a bead for what has left the body."""
    (x, y), (dx, dy) = particle.place, particle.smear
    alone = _unit(2.4 - 8 * particle.crowd)
    aside = spray.spacing * (_random(particle, 1.0) - 0.5) * (1.0 - 0.5 * alone)
    x, y = x + aside * spray.up[1], y - aside * spray.up[0]
    falling = _unit(-(dx * spray.up[0] + dy * spray.up[1]) / spray.grain * 4 - 0.8)
    falling *= _unit(1.0 - 1.6 * particle.foam)  # what has just bounced would trail through what it hit
    glint = _random(particle, 2.0) ** 3
    # In a veil only the brighter streaks are drawn, which is all that the eye picks out.
    faint = particle.veiled * _unit(1.5 - 10 * glint) * _unit(3.6 - 6 * particle.crowd)
    strength = (0.3 + 0.3 * alone + 0.8 * glint) * (1.0 - 1.2 * faint)
    strength *= falling * _unit(2.0 - 2.2 * particle.crowd)
    if strength > _UNSEEN:
        length = _STREAK * (0.7 + 0.6 * _random(particle, 3.0)) * falling
        _paint_streak(frame, (x, y), (-length * dx, -length * dy), spray, colour, strength)
    bead = alone * (0.85 - falling * (1.25 - glint))
    if bead > 0:
        radius = spray.grain * (0.13 + 0.2 * _random(particle, 4.0) ** 2) * (1.0 - 0.4 * falling)
        _paint_ring(frame, (x, y), radius, colour, bead, 0.55)
        _paint_streak(frame, (x, y), (-dx, -dy), spray, colour, bead)


@inlined
def _paint_droplets(frame: Pixels, particle: _Particle, spray: Spray, colour: int) -> None:
    opacity = _unit(4 * particle.foam - 0.4) * _unit(3.5 - 5 * particle.crowd)
    (x, y), (dx, dy), up = particle.place, particle.smear, spray.up
    scatter = spray.spacing * (3.0 + 5.0 * (1.0 - particle.foam))  # a cloud widens as its foam dies down
    for drop in range(_DROPLETS):
        above = scatter * _random(particle, 5.0 + 3 * drop) ** 2
        aside = (above + spray.spacing) * (2 * _random(particle, 6.0 + 3 * drop) - 1)
        centre = x + above * up[0] + aside * up[1], y + above * up[1] - aside * up[0]
        strength = opacity * (0.4 + 0.8 * _random(particle, 7.0 + 3 * drop) ** 2)
        _paint_streak(frame, centre, (-0.45 * dx, -0.45 * dy), spray, colour, strength)


@inlined
def _paint_bubble(frame: Pixels, particle: _Particle, spray: Spray) -> None:
    opacity = _unit(6 * (particle.foam - 0.1 - _random(particle, 2.0))) * _unit(5 * particle.crowd - 3)
    if opacity > 0:
        x = particle.place[0] + spray.spacing * (_random(particle, 1.0) - 0.5)
        y = particle.place[1] + spray.spacing * (_random(particle, 3.0) - 0.5)
        radius = spray.grain * (0.1 + 0.42 * _random(particle, 4.0) ** 4)
        _paint_ring(frame, (x, y), radius, spray.sparkle, 0.7 * opacity, 0.85)


@stage
def _paint_hairline(frame: Pixels, head: Pair, tail: Pair, width: int, colour: int, opacity: float) -> None:
    """From `head` to `head + tail`, by Wu's method: each step along it shares its light between pixels."""
    upright = abs(tail[1]) >= abs(tail[0])
    along, across = (1, 0) if upright else (0, 1)
    longest, widest = (frame.shape[0], frame.shape[1]) if upright else (frame.shape[1], frame.shape[0])
    length = max(abs(tail[along]), width)
    start, way = int(head[along]), 1 if tail[along] > 0 else -1
    place, slant = int((head[across] - width / 2) * 2**_BITS), int(tail[across] / length * 2**_BITS)
    light = int(min(opacity, 1.0) * 2**_BITS)
    fade = int((1 - _TAIL) * light / length)
    if upright and abs(tail[0]) < 1:
        _paint_plumb(
            frame, int(head[0] + (1 - width) / 2), width, start, way * int(length), colour, light, fade
        )
        return
    for step in range(start, start + way * int(length), way):
        first = place >> _BITS
        if 0 <= step < longest and 0 <= first < widest - width:
            whole = light >> 8
            last = whole * (place & (2**_BITS - 1)) >> _BITS
            _blend(frame, step, first, upright, colour, whole - last)
            for side in range(first + 1, first + width):
                _blend(frame, step, side, upright, colour, whole)
            _blend(frame, step, first + width, upright, colour, last)
        place, light = place + slant, light - fade


@inlined
def _paint_plumb(
    frame: Pixels, left: int, width: int, start: int, rows: int, colour: int, light: int, fade: int
) -> None:
    """What falls straight keeps to whole columns, which is sharper and takes half the work."""
    way = 1 if rows > 0 else -1
    for column in range(max(left, 0), min(left + width, frame.shape[1])):
        for step in range(abs(rows)):
            row = start + way * step
            if 0 <= row < frame.shape[0]:
                _blend(frame, row, column, True, colour, (light - fade * step) >> 8)


@inlined
def _blend(frame: Pixels, step: int, side: int, upright: bool, colour: int, share: int) -> None:
    """`share` is out of 256. Red and blue are mixed in one product, and green in another."""
    at = (np.uintp(step), np.uintp(side)) if upright else (np.uintp(side), np.uintp(step))
    old, rest = np.intp(frame[at]), 256 - share
    outer = ((old & 0xFF00FF) * rest + (colour & 0xFF00FF) * share) & 0xFF00FF00
    green = ((old & 0xFF00) * rest + (colour & 0xFF00) * share) & 0xFF0000
    frame[at] = 0xFF000000 | (outer | green) >> 8


@stage
def _paint_ring(
    frame: Pixels, centre: Pair, radius: float, colour: int, opacity: float, hollow: float
) -> None:
    """A disc whose inside is fainter than its rim by the share `hollow`."""
    (x, y), reach = centre, radius + 0.5
    if not (reach < x < frame.shape[1] - reach - WIDTH and reach < y < frame.shape[0] - reach - 1):
        return
    shade = float(colour >> 16 & 0xFF), float(colour >> 8 & 0xFF), float(colour & 0xFF)
    for first in range(int(x - radius), int(x + radius + 1), WIDTH):
        dx = lane_numbers() + (first + 0.5 - x)
        for row in range(int(y - radius), int(y + radius + 1)):
            dy = row + 0.5 - y
            inside = reach - sqrt(dx * dx + dy * dy)
            alpha = (saturate(inside) - hollow * saturate(inside - 1.0)) * opacity
            store_pixels(frame, row, first, mix_colours(load_pixels(frame, row, first), shade, alpha))
