"""Draws people as softly lit figures, from the distance to their outlines alone."""

import math
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from water_wall_ros.base.kernels.compiling import picture_kernel
from water_wall_ros.base.kernels.lanes import WIDTH, lane_numbers, where
from water_wall_ros.base.model.figures import NOBODY, Figures
from water_wall_ros.output.cpu.canvas import CpuCanvas
from water_wall_ros.output.cpu.field import Grid
from water_wall_ros.output.cpu.pixel_lanes import (
    colour_in,
    load_pixels,
    mix,
    mix_colours,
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
        pixels = WIDTH * np.stack(np.meshgrid(np.arange(columns), np.arange(rows)), axis=-1) + 0.5
        shares = np.nan_to_num(projection.to_wall(pixels)) / projection.wall_size
        self._shares = shares.reshape(rows, columns, 2).clip(-1, 2).astype(np.float32)
        self._scale = projection.scale
        lit = np.array(colour, np.float32)
        self._colours = np.array([lit * (0.55, 0.42, 0.85), lit, 255 - 0.3 * (255 - lit)], np.float32)
        self._levels = NOBODY.level
        self._places = self._strength = NOBODY.distance

    def paint(self, figures: Figures) -> None:
        if figures.level.shape != self._levels.shape:
            self._places = self._shares * np.array(figures.level.shape[::-1], np.float32) - np.float32(0.5)
        if figures.level is not self._levels:
            self._levels = figures.level
            self._strength = _FAINT + (1 - _FAINT) * self._at_nodes(cv2.blur(near_solid(figures), (3, 3)))
        _paint(self._frame, self._at_nodes(figures.distance), self._strength, self._colours, self._scale)

    def _at_nodes(self, grid: NDArray[Any]) -> Grid:
        found = cv2.remap(grid, self._places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        return np.asarray(found, np.float32)


@picture_kernel
def _paint(frame: Pixels, distance: Grid, strength: Grid, colours: Grid, pixels_a_metre: float) -> None:
    height, width = frame.shape
    shade, lit, bright = colour_in(colours, 0), colour_in(colours, 1), colour_in(colours, 2)
    for row in range(distance.shape[0] - 1):
        for column in range(distance.shape[1] - 1):
            a, b = distance[row, column], distance[row, column + 1]
            c, d = distance[row + 1, column], distance[row + 1, column + 1]
            if min(a, b, c, d) > _GLOW_M:
                continue
            x = min(column * WIDTH, width - WIDTH)
            across = (lane_numbers() + (x - column * WIDTH)) * (1 / WIDTH)
            upper, lower = mix(a, b, across), mix(c, d, across)
            opacity = where(across < 0.0, 0.0, strength[row, column])
            rows = range(row * WIDTH, min((row + 1) * WIDTH, height))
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
