"""The part of the water's look that varies slowly, worked out at the grid's nodes."""

from functools import cache
from typing import NamedTuple

import numpy as np

from water_wall_ros.base.kernels.compiling import inlined, picture_kernel
from water_wall_ros.base.kernels.lanes import WIDTH, Lanes, load, maximum
from water_wall_ros.output.cpu.field import Grid, sample
from water_wall_ros.output.cpu.pixel_lanes import fraction, magnitude, mix, put, saturate

# The density at the water's edge.
SURFACE = 0.42

# The rows of a table of lit nodes. The first two are known everywhere, and the rest only near water.
LEVEL, MIST, SLOPE_X, SLOPE_Y, FROTH, RIPPLE, RED, GREEN, BLUE = range(9)
PARTS = 9

# The rows of a table of colours.
SHALLOW, DEEP, MISTY, SPARKLE = range(4)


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
def light_nodes(surface: Surface, look: Look, row: int, first: int, lit: Grid) -> None:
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
