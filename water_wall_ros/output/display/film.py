"""Draws views straight into a video file, for the commands that run without a clock."""

import logging
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from water_wall_ros.base.model.sounds import Sounds
from water_wall_ros.base.model.state import Layout
from water_wall_ros.output.display.graphics import Graphics
from water_wall_ros.output.display.video import VideoWriter
from water_wall_ros.output.gpu.device import GpuError
from water_wall_ros.output.picture import Picture
from water_wall_ros.output.settings import DEFAULT_SIZE, DisplaySettings, RenderSettings
from water_wall_ros.output.stage.view import View, is_same_scene


class Film:
    def __init__(self, path: Path, resolution: str, fps: float, look: RenderSettings) -> None:
        self._size = DisplaySettings(resolution=resolution).size or DEFAULT_SIZE
        self._look = look
        self._writer = VideoWriter(path, self._size, fps)
        self._picture: Picture | None = None
        self._graphics = Graphics(look.graphics)

    def hear(self, sounds: Sounds) -> None:
        self._writer.hear(sounds)

    def add(self, layout: Layout, view: View) -> None:
        try:
            image = self._draw(layout, view)
        except GpuError as error:
            self._graphics.give_up(error)
            self._picture = None
            image = self._draw(layout, view)
        self._writer.write(image)

    def close(self) -> None:
        self._graphics.close()
        if self._graphics.problem:
            logging.getLogger(__name__).warning(self._graphics.problem)
        self._writer.close()

    def _draw(self, layout: Layout, view: View) -> NDArray[np.uint8]:
        if not (self._picture and is_same_scene(self._picture.layout, layout)):
            self._picture = Picture(layout, self._size, self._look, gpu=self._graphics.gpu())
        return self._picture.draw(view, reuse=True)
