"""Puts views on the screen and into the video, and acts on the mouse, fingers and keys."""

from dataclasses import replace
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from water_wall_ros.calibration.projector import ProjectorWarp
from water_wall_ros.errors import WallError
from water_wall_ros.model.state import Layout
from water_wall_ros.phrase import Phrase
from water_wall_ros.render.display.aligner import Aligner
from water_wall_ros.render.display.pictures import Pictures
from water_wall_ros.render.display.screen import Screen
from water_wall_ros.render.display.touch import Touch, TouchInput
from water_wall_ros.render.display.video import LiveVideo
from water_wall_ros.render.display.window import Key, Window
from water_wall_ros.render.picture import MIN_SIDE, Picture
from water_wall_ros.render.settings import DisplaySettings
from water_wall_ros.render.stage.view import View

# The preview's longer side, in pixels.
PREVIEW_SIDE = 640

_COMMANDS = {"escape": "quit", "close": "quit", "c": "clear", "z": "undo", "y": "redo"}


class Show:
    def __init__(self, pictures: Pictures, display: DisplaySettings, now: float) -> None:
        self._pictures, self._display, self._layout = pictures, display, Layout()
        self._aligner: Aligner | None = None
        self._preview: Picture | None = None
        self.touch = TouchInput(display.buttons)
        # The window comes first, so that the projector shows black, not a desktop, while kernels compile.
        self.screen = Screen(display)
        self.screen.follow_monitor(now)
        self.picture = self._new_picture()
        self.picture.warm_up()
        ProjectorWarp().with_mesh_size(3)  # loads the aligner's kernel
        self.video_problem = ""
        self._video = LiveVideo(display.video, self.screen.size) if display.video else None

    def fit(self, layout: Layout, now: float) -> None:
        """Follows the scene, the screen, and files that have been mended."""
        self.screen.follow_monitor(now)
        if not self.screen.window:
            self.touch.release_all()
            self._aligner = None
        resized = self.screen.size != self.picture.projection.size
        if resized or self._pictures.try_again() or layout != self._layout:
            self._layout, self._preview, self._aligner = layout, None, None
            self.picture = self._new_picture()

    def read_input(self, now: float) -> list[str]:
        """Returns the commands given since the last call: quit, clear, undo or redo."""
        window = self.screen.window
        commands = [self._handle(event, window, now) for event in window.events()] if window else []
        return [command for command in commands if command]

    def draw(self, view: View, now: float) -> NDArray[np.uint8]:
        """The projector's image, which lasts until the next call of `draw` or `record`."""
        if self._aligner:
            return self._aligner.image()
        view = replace(view, buttons=self.touch.buttons(now))
        return self.picture.draw(view, for_projector=self.screen.window is not None, reuse=True)

    def record(self, view: View, image: NDArray[np.uint8], seconds: float) -> None:
        """Adds `image` to the video, if a frame is due. With a real code in it, `view` is drawn anew."""
        if self._video and self._video.wants(seconds):
            secret = self.screen.window and not all(card.demo for card in view.coupons)
            try:
                self._video.add(self.picture.draw(view, reuse=True) if secret else image, seconds)
                if self._video.failure:
                    raise self._video.failure
            except WallError as error:
                self._video.close(0.0)
                self._video, self.video_problem = (
                    None,
                    Phrase("No video is being written: {cause}", cause=error),
                )

    def preview(self, view: View) -> NDArray[Any]:
        """The whole wall in RGB: small, upright and unwarped, so a place in it is a place on the wall."""
        if not self._preview:
            scale = PREVIEW_SIDE / max(self._layout.size)
            width, height = (max(round(side * scale), MIN_SIDE) for side in self._layout.size)
            self._preview = self._pictures.make(self._layout, (width, height))
        return cv2.cvtColor(self._preview.draw(view, reuse=True), cv2.COLOR_BGRA2RGB)

    def close(self, seconds: float) -> None:
        if self._video:
            self._video.close(seconds)
        self.screen.close()

    def _new_picture(self) -> Picture:
        return self._pictures.make(self._layout, self.screen.size, self._display)

    def _handle(self, event: Touch | Key, window: Window, now: float) -> str | None:
        if isinstance(event, Key) and event.is_typing:
            pass
        elif self._aligner and event != Key("close"):
            self._align(self._aligner, event)
            window.show_cursor(self._aligner is not None)
        elif isinstance(event, Touch):
            return self.touch.handle(event, self.picture.projection, now)
        elif event.repeat:
            pass
        elif event.name in ("f", "f11"):
            if not self.screen.follows_monitor:
                window.toggle_full_screen()
        elif event.name == "a":
            self.touch.release_all()
            self._aligner = Aligner(self.picture.projection, self.picture.writer)
            window.show_cursor(True)
        else:
            return "redo" if event.name == "z" and event.shift else _COMMANDS.get(event.name)
        return None

    def _align(self, aligner: Aligner, event: Touch | Key) -> None:
        name = event.name if isinstance(event, Key) else ""
        if name == "escape":
            self._aligner = None
        elif name in ("return", "enter", "s"):
            try:
                self._pictures.save_warp(aligner.projection.warp)
            except WallError as error:
                aligner.say(str(error))
                return
            self._aligner = None
            self.picture = self._new_picture()
        else:
            aligner.handle(event)
