"""The `body_tracker` node."""

import threading
import time
from contextlib import suppress
from typing import Any

from std_msgs.msg import Header

from water_wall_ros.app.graph import topics
from water_wall_ros.app.graph.settings import BodyViewSettings
from water_wall_ros.base.files.last_good import LastGood
from water_wall_ros.base.meters import Meter
from water_wall_ros.base.model.figures import Silhouette
from water_wall_ros.base.model.limits import are_lengths
from water_wall_ros.base.model.state import Layout
from water_wall_ros.base.phrase import Phrase
from water_wall_ros.errors import WallError
from water_wall_ros.nodes.convert.common import serialize_image
from water_wall_ros.nodes.convert.figures import silhouette_to_message
from water_wall_ros.nodes.convert.hands import hands_from_message
from water_wall_ros.nodes.shell.base import Health, WallNode
from water_wall_ros.nodes.shell.images import ImageSource
from water_wall_ros.nodes.shell.process import run_node
from water_wall_ros.nodes.shell.rest import RESTING, Rest
from water_wall_ros.sensing.bodies.depth import decode_depth
from water_wall_ros.sensing.bodies.model import ensure_body_model, has_body_model
from water_wall_ros.sensing.bodies.on_wall import SilhouetteMaker
from water_wall_ros.sensing.bodies.settings import BodySettings
from water_wall_ros.sensing.bodies.tracker import BodyTracker
from water_wall_ros.sensing.calibration.camera_map import CalibrationFile, CameraMap, default_map
from water_wall_ros.sensing.camera.encodings import decode_image
from water_wall_ros.sensing.hands.image_watch import SILENT_S

UPKEEP_PERIOD_S = 1.0


class BodyTrackerNode(WallNode):
    """Turns camera or depth images into silhouettes. Without its model it waits, and hands go on."""

    def __init__(self) -> None:
        super().__init__("body_tracker")
        self._settings = self.settings(BodySettings, self._on_settings)
        self._view = self.settings(BodyViewSettings, self._on_view)
        depth = self._settings.depth_topic
        self._rest = Rest(self)
        self._images = ImageSource(
            self, self._rest, "depth_topic" if depth else "image_topic", depth or self._view.image_topic
        )
        self._hands, self._scene = self.inbox(topics.HANDS), self.inbox(topics.SCENE)
        self._silhouettes, self._people = self.publisher(topics.SILHOUETTES), self.publisher(topics.PEOPLE)
        self._tracker: BodyTracker | None = None
        self._maker = SilhouetteMaker()
        self._calibration_file = CalibrationFile(
            self._view.calibration, self._view.source, LastGood(self.run_folder)
        )
        self._calibration: CameraMap | None = None
        self._wall_size = Layout.size
        self._looks = Meter(SILENT_S)
        self._image_at = time.monotonic()
        self._upkeep()
        if not self._tracker:
            self.faults.set(
                "model",
                Phrase("The body model is being fetched"),
                Phrase("Until it is here, only hands work."),
            )
            threading.Thread(target=self._fetch_model, daemon=True).start()
        self.every(UPKEEP_PERIOD_S, self._upkeep)
        self.every(1 / self._settings.body_rate, self._look)

    def health(self) -> Health:
        now = time.monotonic()
        # The hand tracker speaks for the camera that both follow.
        silent = self._settings.depth_topic and now - self._image_at > SILENT_S and not self._rest.excused
        cause = silent and (
            self._images.problem
            or Phrase("No depth images are arriving on {topic}", topic=self._images.topic)
        )
        self.faults.set("depth", cause, Phrase("Check the depth camera and its driver."))
        rate = self._looks.rate(now)
        values: dict[str, float | int | str] = {
            "fps": rate,
            "frames": self._looks.total,
            "looking_ms": 1000 * self._looks.mean(now),
            "people": self._tracker.count if self._tracker and rate else 0,
        }
        if self._rest.resting:
            return Health(RESTING, values)
        return Health(Phrase("Watching for people") if rate else Phrase("Waiting for images"), values)

    def close(self) -> None:
        if self._tracker:
            self._tracker.close()

    def _on_settings(self, settings: BodySettings) -> None:
        self._settings = settings

    def _on_view(self, view: BodyViewSettings) -> None:
        self._view = view

    def _fetch_model(self) -> None:
        """Runs in a thread of its own, once. A file that is copied in later is found by `_upkeep`."""
        try:
            ensure_body_model()
        except WallError as error:
            if not self._tracker:
                self.faults.set(
                    "model",
                    Phrase("People do not stand in the water, though hands work: {cause}", cause=error),
                )

    def _upkeep(self) -> None:
        if not self._tracker and (self._settings.depth_topic or has_body_model()):
            self.expect_delay()
            self._tracker = BodyTracker(self._settings)
            self.faults.clear("model")
        if (scene := self._scene.newest()) and are_lengths(scene.width, scene.height):
            self._wall_size = (scene.width, scene.height)
        # The gesture node reports a bad file.
        if (calibration := self._calibration_file.poll()) and not self._calibration:
            self.expect_delay()  # its kernel loads at the next look
        self._calibration = calibration

    def _look(self) -> None:
        started, now = time.monotonic(), self.seconds()
        if hands := self._hands.newest():
            with suppress(ValueError):  # and bad hands
                self._maker.engage((hand.landmarks for hand in hands_from_message(hands).hands), now)
        if not self._tracker or (image := self._images.newest()) is None:
            return
        self._image_at = started
        if self._see(self._tracker, image, now):
            view, people = self._view, self._tracker.people
            camera_map = self._calibration or default_map(self._wall_size, view.mirror, view.margin)
            mask = self._maker.mask(people, camera_map, self._wall_size, view.region, now)
            self._people.publish(serialize_image(people, image.header))
            header = Header(stamp=image.header.stamp, frame_id=topics.WALL_FRAME)
            self._silhouettes.publish(silhouette_to_message(Silhouette(view.source, mask), header))
            self._looks.add(time.monotonic(), time.monotonic() - started)

    def _see(self, tracker: BodyTracker, image: Any, now: float) -> bool:
        tracker.settings, depth = self._settings, self._settings.depth_topic
        try:
            pixels: Any = decode_depth(image) if depth else decode_image(image)
        except ValueError as error:
            cause = depth and Phrase(
                "Dropped an image from {topic}: {cause}", topic=self._images.topic, cause=error
            )
            self.faults.set("image", cause, Phrase("Check 'depth_topic'."))
            return False
        self.faults.clear("image")
        (tracker.see_depth if depth else tracker.see)(pixels, now)
        return True


def main() -> int:
    return run_node(BodyTrackerNode)
