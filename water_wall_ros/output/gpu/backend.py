"""Draws a picture on the GPU: first flat and upright, and then through the projector's warp."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from water_wall_ros.base.model.figures import Figures
from water_wall_ros.base.model.state import Water
from water_wall_ros.output.gpu.canvas import GpuCanvas
from water_wall_ros.output.gpu.device import Gpu, texture_in
from water_wall_ros.output.gpu.figures import GpuFigures
from water_wall_ros.output.gpu.opengl import moderngl
from water_wall_ros.output.gpu.warp import Warp, flattened
from water_wall_ros.output.gpu.water import GpuWater
from water_wall_ros.output.projection import Projection
from water_wall_ros.output.settings import RenderSettings, parse_colour

# In frames. An error stands until it is asked for, and asking costs a wait.
_CHECK_EVERY = 60


class GpuBackend:
    def __init__(self, gpu: Gpu, projection: Projection, spacing: float, settings: RenderSettings) -> None:
        flat = flattened(projection)
        self.size = projection.size
        self.canvas = GpuCanvas(gpu, flat)
        self.water = GpuWater(gpu, flat, spacing, settings)
        self._gpu = gpu
        self._figures = GpuFigures(gpu, parse_colour(settings.body_colour))
        self._warp = Warp(gpu, flat, projection)
        self._readable: tuple[moderngl.Framebuffer, NDArray[np.uint8]] | None = None
        self._frames = 0
        gpu.check()

    def paint_water(self, water: Water | None, seconds: float) -> None:
        self.water.paint(self.canvas.target, water, seconds)

    def paint_figures(self, figures: Figures) -> None:
        self._figures.paint(self.canvas.target, figures)

    def finish(self) -> None:
        self.canvas.flush()
        self._gpu.context.gc()
        self._frames += 1
        if self._frames % _CHECK_EVERY == 0:
            self._gpu.check()

    def project(self, target: moderngl.Framebuffer, *, to_memory: bool = False) -> None:
        self._warp.draw(texture_in(self.canvas.target), target, to_memory=to_memory)

    def image(self) -> NDArray[np.uint8]:
        """Waits for the GPU."""
        if self._readable is None:
            self._readable = self._gpu.target(self.size), np.empty((*self.size[::-1], 4), np.uint8)
        target, image = self._readable
        self.project(target, to_memory=True)
        target.read_into(image, components=4)
        self._gpu.check()
        return image
