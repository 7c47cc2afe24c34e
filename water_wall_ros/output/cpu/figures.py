"""Draws people as softly lit figures, from the distance to their outlines alone."""

import math

import cv2
import numpy as np

from water_wall_ros.base.kernels.compiling import picture_kernel
from water_wall_ros.base.kernels.lanes import WIDTH, lane_numbers, load, maximum, minimum, where
from water_wall_ros.base.model.figures import NOBODY, Figures
from water_wall_ros.output.cpu.canvas import CpuCanvas
from water_wall_ros.output.cpu.field import Grid, sample
from water_wall_ros.output.cpu.pixel_lanes import (
    colour_in,
    load_pixels,
    mix,
    mix_colours,
    prefetch,
    put,
    saturate,
    store_pixels,
)
from water_wall_ros.output.pixels import Pixels, near_solid
from water_wall_ros.output.settings import Colour

# In metres: how far the glow spreads outside, the bright rim inside, and the light behind that rim.
_GLOW_M, _RIM_M, _LIT_M = 0.06, 0.02, 0.11
_OPACITY = 0.72
# Of someone whom the water passes through.
_FAINT = 0.3


class CpuFigures:
    """The distance is looked up at nodes a lane's width apart, so a warp costs nothing more."""

    def __init__(self, canvas: CpuCanvas, colour: Colour) -> None:
        self._frame, projection = canvas.frame, canvas.projection
        columns, rows = (math.ceil(side / WIDTH) + 1 for side in projection.size)
        across = np.arange(math.ceil(columns / WIDTH) * WIDTH)
        pixels = WIDTH * np.stack(np.meshgrid(across, np.arange(rows)), axis=-1) + 0.5
        shares = np.nan_to_num(projection.to_wall(pixels)) / projection.wall_size
        self._shares = np.ascontiguousarray(shares.clip(-1, 2).T.reshape(2, rows, -1), np.float32)
        self._distance, self._strength = np.empty_like(self._shares)
        self._scale = projection.scale
        lit = np.array(colour, np.float32)
        self._colours = np.array([lit * (0.55, 0.42, 0.85), lit, 255 - 0.3 * (255 - lit)], np.float32)
        self._levels = NOBODY.level

    def paint(self, figures: Figures) -> None:
        if figures.level is not self._levels:
            self._levels = figures.level
            _at_nodes(
                np.asarray(cv2.blur(near_solid(figures), (3, 3)), np.float32), self._shares, self._strength
            )
        _at_nodes(np.ascontiguousarray(figures.distance, np.float32), self._shares, self._distance)
        _paint(self._frame, self._distance, self._strength, self._colours, self._scale)


@picture_kernel
def _at_nodes(grid: Grid, shares: Grid, found: Grid) -> None:
    rows, columns = grid.shape
    for row in range(found.shape[0]):
        for first in range(0, found.shape[1], WIDTH):
            x = minimum(maximum(load(shares[0], row, first) * columns - 0.5, 0.0), columns - 1.001)
            y = minimum(maximum(load(shares[1], row, first) * rows - 0.5, 0.0), rows - 1.001)
            put(found, row, first, sample(grid, y, x))


@picture_kernel
def _paint(frame: Pixels, distance: Grid, strength: Grid, colours: Grid, pixels_a_metre: float) -> None:
    height, width = frame.shape
    shade, lit, bright = colour_in(colours, 0), colour_in(colours, 1), colour_in(colours, 2)
    for row in range(distance.shape[0] - 1):
        for column in range((width + WIDTH - 1) // WIDTH):
            a, b = distance[row, column], distance[row, column + 1]
            c, d = distance[row + 1, column], distance[row + 1, column + 1]
            if min(a, b, c, d) > _GLOW_M:
                continue
            x = min(column * WIDTH, width - WIDTH)
            across = (lane_numbers() + (x - column * WIDTH)) * (1 / WIDTH)
            upper, lower = mix(a, b, across), mix(c, d, across)
            opacity = where(across < 0.0, 0.0, _FAINT + (1 - _FAINT) * strength[row, column])
            rows = range(row * WIDTH, min((row + 1) * WIDTH, height))
            for y in rows:
                prefetch(frame, y + WIDTH, x)
            if max(a, b, c, d) < -_LIT_M:
                for y in rows:
                    store_pixels(
                        frame, y, x, mix_colours(load_pixels(frame, y, x), shade, _OPACITY * opacity)
                    )
                continue
            for y in rows:
                out = upper + (lower - upper) * ((y - row * WIDTH) * (1 / WIDTH))
                cover = saturate(0.5 - out * (0.6 * pixels_a_metre))
                glow = saturate(1.0 - out * (1 / _GLOW_M))
                rim, light = saturate(1.0 + out * (1 / _RIM_M)), saturate(1.0 + out * (1 / _LIT_M))
                colour = mix_colours(mix_colours(shade, lit, light * light), bright, rim * rim * cover)
                alpha = mix(glow * glow * glow * 0.3, _OPACITY + 0.25 * rim, cover) * opacity
                store_pixels(frame, y, x, mix_colours(load_pixels(frame, y, x), colour, alpha))
