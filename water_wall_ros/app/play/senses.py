"""Hands and bodies, found on a thread of their own."""

import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import numpy as np

from water_wall_ros.app.play.lens import Lens
from water_wall_ros.app.play.setup import Setup
from water_wall_ros.base.model.figures import Silhouette
from water_wall_ros.base.model.pointers import PointerFrame
from water_wall_ros.base.model.state import Layout, Packet
from water_wall_ros.sensing.camera.encodings import RgbImage
from water_wall_ros.sensing.camera.settings import CameraSettings
from water_wall_ros.sensing.hands.cameras import Cameras
from water_wall_ros.sensing.hands.settings import TrackerSettings

T = TypeVar("T")


class Senses:
    def __init__(self, setup: Setup, say: Callable[[str], None]) -> None:
        self._lens, self._cameras = Lens(setup.settings(CameraSettings), say), Cameras(setup.settings, say)
        self._source, self._sees_bodies = setup.settings(TrackerSettings).source, setup.runs("body_tracker")
        self._wall_size = Layout.size
        self._pointers: deque[PointerFrame] = deque(maxlen=30)
        self._silhouettes: deque[Silhouette] = deque(maxlen=1)
        self._closing, self._thread = threading.Event(), ThreadPoolExecutor(1, "senses")
        self._watching: Future[None] | None = None
        self._see(np.zeros((64, 64, 3), np.uint8))  # loads the networks

    def follow(self, wall_size: tuple[float, float], packets: list[Packet]) -> None:
        """The camera starts at the first call, so that a clip is seen from its beginning."""
        self._wall_size = wall_size
        if visitor := self._lens.visitor:
            visitor.wall_size, visitor.packets = wall_size, packets
        self._watching = self._watching or self._thread.submit(self._watch)

    def take(self) -> tuple[list[PointerFrame], list[Silhouette]]:
        """All that was found since the last call. Raises what ended the thread, if anything has."""
        if self._watching and self._watching.done():
            self._watching.result()
        return _drained(self._pointers), _drained(self._silhouettes)

    def close(self) -> None:
        self._closing.set()
        self._thread.shutdown()
        self._lens.close()
        self._cameras.close()

    def _watch(self) -> None:
        while not self._closing.is_set():
            if (picture := self._lens.next()) is not None:
                self._see(picture)

    def _see(self, picture: RgbImage) -> None:
        hands = self._cameras.hands("", self._source, picture, time.perf_counter())
        self._pointers.append(self._cameras.pointers("", hands, self._wall_size))
        if self._sees_bodies and (silhouette := self._cameras.silhouette("", picture, hands)):
            self._silhouettes.append(silhouette)


def _drained(waiting: deque[T]) -> list[T]:
    return [waiting.popleft() for _ in range(len(waiting))]
