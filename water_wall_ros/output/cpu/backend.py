"""Draws a picture on one CPU thread, into memory."""

import numpy as np
from numpy.typing import NDArray

from water_wall_ros.base.model.figures import Figures
from water_wall_ros.base.model.state import Water
from water_wall_ros.output.cpu.backdrop import edge_mask
from water_wall_ros.output.cpu.canvas import CpuCanvas
from water_wall_ros.output.cpu.figures import FigurePainter
from water_wall_ros.output.cpu.water import WaterPainter
from water_wall_ros.output.projection import Projection
from water_wall_ros.output.settings import RenderSettings, parse_colour


class CpuBackend:
    def __init__(self, projection: Projection, spacing: float, settings: RenderSettings) -> None:
        self.canvas = CpuCanvas(projection)
        self.water = WaterPainter(projection, spacing, settings)
        self._figures = FigurePainter(projection, parse_colour(settings.body_colour))
        self._mask = edge_mask(projection)

    def paint_water(self, water: Water | None, seconds: float) -> None:
        self.water.paint(self.canvas.frame, water, seconds)

    def paint_figures(self, figures: Figures) -> None:
        self._figures.paint(self.canvas.frame, figures)

    def finish(self) -> None:
        self.canvas.paint(self._mask)

    def image(self) -> NDArray[np.uint8]:
        return self.canvas.image
