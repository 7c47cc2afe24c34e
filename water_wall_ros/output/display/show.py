"""Puts views on the screen and into the video, and acts on the mouse, fingers and keys."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from typing import Any

import cv2
from numpy.typing import NDArray

from water_wall_ros.base.model.sounds import Sounds
from water_wall_ros.base.model.state import Layout
from water_wall_ros.base.phrase import Phrase
from water_wall_ros.errors import WallError
from water_wall_ros.output.display.aligner import Aligner
from water_wall_ros.output.display.graphics import Graphics
from water_wall_ros.output.display.pictures import Pictures
from water_wall_ros.output.display.screen import Screen
from water_wall_ros.output.display.touch import Touch, TouchInput
from water_wall_ros.output.display.video import LiveVideo
from water_wall_ros.output.display.window import Key, Window
from water_wall_ros.output.gpu.backend import GpuBackend
from water_wall_ros.output.gpu.device import Gpu, GpuError
from water_wall_ros.output.picture import MIN_SIDE, Picture
from water_wall_ros.output.settings import DisplaySettings
from water_wall_ros.output.stage.view import View
from water_wall_ros.output.warp import ProjectorWarp

# The preview's longer side, in pixels.
PREVIEW_SIDE = 640

_COMMANDS = {"escape": "quit", "close": "quit", "c": "clear", "z": "undo", "y": "redo", "g": "start_round"}


class Show:
    def __init__(self, pictures: Pictures, display: DisplaySettings, graphics: Graphics, now: float) -> None:
        self.graphics = graphics
        self.gpu: Gpu | None = None  # that the pictures were made with
        self._pictures, self._display, self._layout = pictures, display, Layout()
        self._aligner: Aligner | None = None
        self._preview: Picture | None = None
        self.touch = TouchInput(display.buttons)
        # The window comes first, so that the projector shows black, not a desktop, while kernels compile.
        self.screen = Screen(display, graphics)
        self.screen.follow_monitor(now)
        self._window = self.screen.window
        with self.surviving_the_gpu(now):
            self._make_pictures()
            self.picture.warm_up()
        ProjectorWarp().with_mesh_size(3)  # loads the aligner's kernel
        self.video_problem = ""
        self._video = LiveVideo(display.video, self.screen.size) if display.video else None

    @contextmanager
    def surviving_the_gpu(self, now: float) -> Iterator[None]:
        """If the GPU fails within, that work is dropped, and the CPU takes over."""
        try:
            yield
        except GpuError as error:
            self.graphics.give_up(error)
            self.screen.follow_monitor(now)
            self._make_pictures()

    def fit(self, layout: Layout, now: float) -> None:
        """Follows the scene, the screen, and files that have been mended."""
        self.screen.follow_monitor(now)
        if not self.screen.window or self.screen.window is not self._window:
            self.touch.release_all()  # a window that has closed never reports its fingers as lifted
        self._window = self.screen.window
        if not self._window:
            self._aligner = None
        resized = self.screen.size != self.picture.projection.size
        outdated = self.graphics.gpu() is not self.gpu or self._pictures.try_again()
        if resized or outdated or layout != self._layout:
            self._layout = layout
            self._make_pictures()

    def read_input(self, now: float) -> list[str]:
        """Returns the commands given since the last call: quit, clear, undo, redo or start_round."""
        window = self.screen.window
        commands = [self._handle(event, window, now) for event in window.events()] if window else []
        return [command for command in commands if command]

    def draw(self, view: View, now: float) -> None:
        """Makes the projector's frame, for `present` and then `record`."""
        if not self._aligner:
            view = replace(view, buttons=self.touch.buttons(now))
            with self.gpu.timed() if self.gpu else nullcontext():
                self.picture.paint(view, for_projector=self.screen.window is not None)

    def present(self) -> None:
        if window := self.screen.window:
            backend = self.picture.backend
            window.show(backend if isinstance(backend, GpuBackend) and not self._aligner else self._image())

    def hear(self, sounds: Sounds) -> None:
        if self._video:
            self._video.hear(sounds)

    def record(self, view: View, seconds: float) -> None:
        """Adds the frame to the video, if one is due. With a secret code in it, `view` is drawn anew."""
        if self._video and self._video.wants(seconds):
            secret = self.screen.window and (view.join_link or not all(card.demo for card in view.coupons))
            try:
                self._video.add(self.picture.draw(view, reuse=True) if secret else self._image(), seconds)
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
            self._preview = self._pictures.make(self._layout, (width, height), self.gpu)
        return cv2.cvtColor(self._preview.draw(view, reuse=True), cv2.COLOR_BGRA2RGB)

    def close(self, seconds: float) -> None:
        if self._video:
            self._video.close(seconds)
        self.graphics.note_sound()
        self.graphics.close()
        self.screen.close()

    def _image(self) -> NDArray[Any]:
        return self._aligner.image() if self._aligner else self.picture.backend.image()

    def _make_pictures(self) -> None:
        self.gpu, self._preview, self._aligner = self.graphics.gpu(), None, None
        self.picture = self._pictures.make(self._layout, self.screen.size, self.gpu, self._display)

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
            self._make_pictures()
        else:
            aligner.handle(event)
