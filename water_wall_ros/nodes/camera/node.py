"""The `camera` node."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from std_msgs.msg import Header

from water_wall_ros.app.graph import topics
from water_wall_ros.base.files.last_good import LastGood
from water_wall_ros.base.meters import Meter
from water_wall_ros.base.phrase import Phrase, joined, then
from water_wall_ros.errors import WallError
from water_wall_ros.nodes.convert.camera import camera_info
from water_wall_ros.nodes.convert.common import serialize_image
from water_wall_ros.nodes.shell.base import Health, Level, WallNode
from water_wall_ros.nodes.shell.process import run_node
from water_wall_ros.nodes.shell.rest import RESTING, Rest
from water_wall_ros.sensing.camera.capture import Capture, open_device, open_stream
from water_wall_ros.sensing.camera.encodings import RgbImage
from water_wall_ros.sensing.camera.framing import as_set
from water_wall_ros.sensing.camera.live_feed import LiveFeed, StuckReadError
from water_wall_ros.sensing.camera.settings import CameraSettings
from water_wall_ros.sensing.camera.source import (
    PLAYBACK_SUFFIX,
    Kind,
    check_source,
    first_device,
    kind_of,
    local_path,
    redact,
)
from water_wall_ros.sensing.camera.video_file import MAX_PLAYBACK_RATE_HZ, MAX_PLAYBACK_STEP_S, VideoFile

SUPERVISION_PERIOD_S = 0.25
DEVICE_SEARCH_PERIOD_S = 2.0


class Player(Protocol):
    rate: float

    def advance(self, seconds: float) -> RgbImage | None: ...

    def close(self) -> None: ...


_PLUG_IN = Phrase("Check the camera's cable, and plug it in again.")


class CameraNode(WallNode):
    """Publishes the pictures of a device, a stream, a video file or the simulated visitor."""

    def __init__(self) -> None:
        super().__init__("camera")
        self._settings = self.settings(CameraSettings, self._on_settings)
        self._rest = Rest(self)
        device = self._settings.device
        self._images = self.publisher(topics.IMAGE)
        self._info = self.publisher(topics.CAMERA_INFO)
        self._name = redact(device)
        self._feed: LiveFeed | None = None
        self._playback: Player | None = None
        self._newest: tuple[RgbImage, Header] | None = None
        self._arrival = self.create_guard_condition(self._publish_newest, self.loop_group)
        self._complaint = self._resolution = ""
        self._frames = Meter(window_s=1.0)

        kind = kind_of(device)
        if kind is Kind.DEVICE:
            self._follow(lambda: open_device(local_path(device), self._settings))
        elif kind is Kind.STREAM:
            self._follow(lambda: open_stream(device))
        elif kind is Kind.FILE:
            self._play(self._open_file(local_path(device)))
        elif kind is Kind.AUTO and (path := first_device()):
            self._adopt(path)
        else:
            self._simulate()
            if kind is Kind.AUTO:
                self._complaint = Phrase(
                    "No camera is plugged in, so the simulated visitor plays until one is"
                )
                self.get_logger().info(self._complaint)
                self._search = self.every(DEVICE_SEARCH_PERIOD_S, self._look_for_device)

    def health(self) -> Health:
        rate = self._frames.rate(time.monotonic())
        values: dict[str, float | int | str] = {
            "source": self._name,
            "fps": rate,
            "frames": self._frames.total,
            "resolution": self._resolution,
        }
        if self._rest.resting or (self._rest.excused and not rate):
            return Health(RESTING, values)
        if self._complaint:
            failed = self._feed is not None and self._feed.problem
            step = (
                _PLUG_IN if failed or not self._feed else Phrase("If hands work badly, call the technician.")
            )
            level, code = (Level.ERROR, "camera_failed") if failed else (Level.WARN, "camera")
            return Health(then(self._complaint, step), values, level, code)
        if self._playback:
            return Health(Phrase("Playing {name}", name=self._name), values)
        if not rate:
            waiting = Phrase("Waiting for camera {name}", name=self._name)
            return Health(then(waiting, _PLUG_IN), values, Level.WARN, "no_images")
        return Health(Phrase("Capturing"), values)

    def close(self) -> None:
        for source in (self._feed, self._playback):
            if source:
                source.close()

    def _on_settings(self, settings: CameraSettings) -> None:
        self._settings = settings

    def _open_file(self, path: Path) -> VideoFile:
        def open_checked(file: Path) -> VideoFile:
            check_source(self._settings.device if file == path else str(file))
            return VideoFile(file)

        video, problem = LastGood(self.run_folder).read_or_recall(path, open_checked)
        if not video:
            raise WallError(problem)
        self.faults.set("file", problem)
        return video

    def _simulate(self) -> None:
        # Only the simulated visitor needs numba, which is slow to load and large.
        from water_wall_ros.nodes.camera.simulated import SimulatedCamera

        self._name = Phrase("the simulated visitor")
        self._play(SimulatedCamera(self, self._settings))

    def _play(self, playback: Player) -> None:
        self._playback, self._played_at = playback, self.seconds()
        self._player = self.every(1.0 / min(playback.rate, MAX_PLAYBACK_RATE_HZ), self._play_frame)

    def _play_frame(self) -> None:
        """A show stands still while nobody watches, so the tracker sees it from its first frame."""
        now = self.seconds()
        elapsed, self._played_at = now - self._played_at, now
        watched = self._images.get_subscription_count() or self._info.get_subscription_count()
        running = elapsed > 0 and not self._rest.resting  # simulated time can pause, or jump back
        if self._playback and watched and running:
            picture = self._playback.advance(min(elapsed, MAX_PLAYBACK_STEP_S + 1.0 / self._playback.rate))
            if picture is not None:
                self._publish(picture, self.header(self._settings.frame_id + PLAYBACK_SUFFIX))

    def _look_for_device(self) -> None:
        if self._playback and (path := first_device()):
            self._search.cancel()
            self._player.cancel()
            self._playback.close()
            self._playback = None
            self._adopt(path)

    def _adopt(self, path: Path) -> None:
        """From here on `auto` waits for a camera that is unplugged, and never goes back to the simulation."""
        self._name = str(path)
        self.get_logger().info(f"Using camera {path}")
        self._follow(lambda: open_device(first_device() or path, self._settings))

    def _follow(self, open_capture: Callable[[], Capture]) -> None:
        self._feed = feed = LiveFeed(open_capture, self._on_picture, self._settings.stall_time)
        self.every(SUPERVISION_PERIOD_S, lambda: self._supervise(feed))

    def _supervise(self, feed: LiveFeed) -> None:
        if self._rest.resting:
            feed.release(time.monotonic())
            return
        try:
            feed.supervise(time.monotonic())
        except StuckReadError as error:
            raise SystemExit(f"camera {self._name}: {error}; exiting to free it and be restarted") from None
        causes = [feed.problem] if feed.problem else feed.capture.warnings if feed.capture else ()
        complaint = ""
        if causes:
            complaint = Phrase("camera {name}: {cause}", name=self._name, cause=joined(causes))
        if complaint and complaint != self._complaint:
            self.warn(complaint, complaint)
        self._complaint = complaint

    def _on_picture(self, picture: RgbImage, live: bool) -> None:
        """Runs in the feed's thread, and leaves the publishing to the main one."""
        self._newest = picture, self.header(self._settings.frame_id + ("" if live else PLAYBACK_SUFFIX))
        self._arrival.trigger()

    def _publish_newest(self) -> None:
        newest, self._newest = self._newest, None
        if newest:
            self._publish(*newest)

    def _publish(self, picture: RgbImage, header: Header) -> None:
        settings = self._settings
        picture = as_set(picture, settings)
        self._frames.add(time.monotonic())
        self._resolution = f"{picture.shape[1]}x{picture.shape[0]}"
        if self._images.get_subscription_count():
            self._images.publish(serialize_image(picture, header))
        if self._info.get_subscription_count():
            self._info.publish(camera_info(picture, header, settings.field_of_view, settings.rotation))


def main() -> int:
    return run_node(CameraNode)
