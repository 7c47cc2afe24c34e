"""The camera's pictures, from whatever `device` names."""

import queue
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from water_wall_ros.base.phrase import Phrase
from water_wall_ros.base.system import LINUX
from water_wall_ros.errors import WallError
from water_wall_ros.sensing.camera.capture import open_device, open_stream
from water_wall_ros.sensing.camera.encodings import RgbImage
from water_wall_ros.sensing.camera.framing import as_set
from water_wall_ros.sensing.camera.live_feed import LiveFeed, StuckReadError
from water_wall_ros.sensing.camera.settings import CameraSettings
from water_wall_ros.sensing.camera.source import Kind, first_device, kind_of, local_path, redact
from water_wall_ros.sensing.camera.video_file import MAX_PLAYBACK_RATE_HZ, MAX_PLAYBACK_STEP_S, VideoFile
from water_wall_ros.sensing.visitor.visitor import Visitor

_WAIT_S = 0.25


class Lens:
    """Make it on the main thread, where alone macOS asks the user for the camera."""

    def __init__(self, settings: CameraSettings, say: Callable[[str], None]) -> None:
        self.visitor: Visitor | None = None
        self._settings, self._say = settings, say
        self._feed: LiveFeed | None = None
        self._video: VideoFile | None = None
        self._newest: queue.Queue[RgbImage] = queue.Queue(1)
        self._played_at = time.monotonic()
        device, kind = settings.device, kind_of(settings.device)
        if kind is Kind.FILE:
            self._video = VideoFile(local_path(device))
        elif kind is Kind.STREAM:
            self._feed = LiveFeed(lambda: open_stream(device), self._deliver, settings.stall_time)
        elif path := self._device(kind):
            self._feed = LiveFeed(lambda: open_device(path, settings), self._deliver, settings.stall_time)
        else:
            self.visitor = Visitor.as_set(settings)
            if kind is Kind.AUTO:
                say("No camera is plugged in, so the simulated visitor plays.")

    def next(self) -> RgbImage | None:
        """Waits for the next picture, but not for long."""
        picture = self._live(self._feed) if self._feed else self._played()
        return None if picture is None else as_set(picture, self._settings)

    def close(self) -> None:
        for source in (self._feed, self._video):
            if source:
                source.close()

    def _device(self, kind: Kind) -> Path | None:
        if kind is Kind.SIM:
            return None
        named = local_path(self._settings.device) if kind is Kind.DEVICE else None
        if LINUX:
            return named or first_device()
        with suppress(OSError):  # other systems list no cameras, so the first is tried
            open_device(path := named or local_path("0"), self._settings).close()
            return path
        return named

    def _deliver(self, picture: RgbImage, _live: bool) -> None:
        with suppress(queue.Empty):
            self._newest.get_nowait()
        with suppress(queue.Full):
            self._newest.put_nowait(picture)

    def _live(self, feed: LiveFeed) -> RgbImage | None:
        name = redact(self._settings.device)
        try:
            feed.supervise(time.monotonic())
        except StuckReadError as error:
            raise WallError(Phrase("camera {name}: {cause}", name=name, cause=error)) from None
        if feed.problem:
            self._say(f"camera {name}: {feed.problem}")
        with suppress(queue.Empty):
            return self._newest.get(timeout=_WAIT_S)
        return None

    def _played(self) -> RgbImage | None:
        period_s = 1 / min(self._video.rate if self._video else self._settings.rate, MAX_PLAYBACK_RATE_HZ)
        time.sleep(max(self._played_at + period_s - time.monotonic(), 0.0))
        before, self._played_at = self._played_at, time.monotonic()
        seconds = min(self._played_at - before, MAX_PLAYBACK_STEP_S + period_s)
        if self.visitor:
            self.visitor.advance(seconds)
            return self.visitor.picture()
        return self._video.advance(seconds) if self._video else None
