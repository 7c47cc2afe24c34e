"""Draws people, from the grid of distances to their outlines."""

import cv2

from water_wall_ros.base.model.figures import NOBODY, Figures
from water_wall_ros.output.gpu.canvas import GpuCanvas
from water_wall_ros.output.gpu.device import PREMULTIPLIED, bind, draw_into
from water_wall_ros.output.pixels import near_solid
from water_wall_ros.output.settings import Colour


class GpuFigures:
    def __init__(self, canvas: GpuCanvas, colour: Colour) -> None:
        self._canvas, self._colour = canvas, tuple(part / 255 for part in colour)
        self._pass = canvas.gpu.whole_target("figures")
        self._grid = canvas.gpu.texture((1, 1), 2, "f4")
        self._levels, self._solid = NOBODY.level, NOBODY.distance

    def paint(self, figures: Figures) -> None:
        if figures.level is not self._levels:
            self._levels, self._solid = figures.level, near_solid(figures)
        if self._grid.size != figures.distance.shape[::-1]:
            self._grid = self._canvas.gpu.texture(figures.distance.shape[::-1], 2, "f4")
        self._grid.write(cv2.merge([figures.distance, self._solid]))
        draw_into(self._canvas.target, PREMULTIPLIED)
        bind(image=self._grid)
        self._pass.program["lit"] = self._colour
        self._pass.render()
