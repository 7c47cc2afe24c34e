"""The `hand_tracker` node."""

import time
from dataclasses import replace

from sensor_msgs.msg import CompressedImage, Image
from std_msgs.msg import Header

from water_wall_ros.app.graph import topics
from water_wall_ros.app.graph.settings import HandViewSettings
from water_wall_ros.base.files.last_good import LastGood
from water_wall_ros.base.meters import Meter
from water_wall_ros.base.model.figures import Mask
from water_wall_ros.base.phrase import Phrase
from water_wall_ros.nodes.convert.common import serialize_image, stamp_seconds
from water_wall_ros.nodes.convert.hands import hands_to_message
from water_wall_ros.nodes.shell.base import Health, Level, WallNode
from water_wall_ros.nodes.shell.images import ImageSource
from water_wall_ros.nodes.shell.process import run_node
from water_wall_ros.nodes.shell.rest import RESTING, Rest
from water_wall_ros.sensing.calibration.camera_map import CalibrationFile
from water_wall_ros.sensing.camera.encodings import RgbImage, decode_image
from water_wall_ros.sensing.camera.source import PLAYBACK_SUFFIX
from water_wall_ros.sensing.hands.annotate import annotated
from water_wall_ros.sensing.hands.bearing import may_see_backs
from water_wall_ros.sensing.hands.hand import Hand, HandFrame, engaged
from water_wall_ros.sensing.hands.image_watch import SILENT_S, ImageWatch
from water_wall_ros.sensing.hands.model import recall_model
from water_wall_ros.sensing.hands.settings import TrackerSettings
from water_wall_ros.sensing.hands.tracker import PEOPLE_S, HandTracker

ANNOTATED_PIXELS = 640
ANNOTATED_PERIOD_S = 0.09


class HandTrackerNode(WallNode):
    """Turns camera images into hand landmarks. Its queue holds one image, so it works on the newest."""

    def __init__(self) -> None:
        super().__init__("hand_tracker")
        self._settings = self.settings(TrackerSettings, self._on_settings)
        self._rest = Rest(self, self._on_rest)
        model, problem = recall_model(self._settings.model, LastGood(self.run_folder))
        self.faults.set("model", problem)
        self._tracker = HandTracker(replace(self._settings, model=str(model.absolute())))
        self._hands = self.publisher(topics.HANDS)
        self._annotated = self.publisher(topics.ANNOTATED)
        self._annotated_at = 0.0
        self._watch = ImageWatch(time.monotonic())
        self._tracking = Meter(SILENT_S)
        self._latest = HandFrame(self._settings.source, (), 0, 0)
        self._dropped = 0
        self._refusal = ""
        self._masks = self.inbox(topics.PEOPLE)
        self._people: Mask | None = None
        self._people_at = 0.0
        self._view = self.settings(HandViewSettings, self._on_view)
        # The gesture node reports a bad file.
        self._calibration = CalibrationFile(
            self._view.calibration, self._settings.source, LastGood(self.run_folder)
        )
        self._check_view()
        self.every(1.0, self._check_view)
        # Last, because a video starts to play when it has a reader.
        self._images = ImageSource(
            self, self._rest, "image_topic", self._settings.image_topic, self._on_image
        )

    def health(self) -> Health:
        now = time.monotonic()
        rate = self._tracking.rate(now)
        values: dict[str, float | int | str] = {
            "fps": rate,
            "frames": self._tracking.total,
            "tracking_ms": 1000 * self._tracking.mean(now),
            "hands_in_view": len(self._latest.hands) if rate else 0,
            "hands": len(engaged(self._latest.hands)) if rate else 0,
            "resolution": f"{self._latest.width}x{self._latest.height}",
            "dropped_images": self._dropped,
        }
        complaint = None if self._watch.silent(now) else self._watch.complaint()
        self.faults.set("picture", complaint)
        if self._rest.resting or (self._rest.excused and self._watch.silent(now)):
            return Health(RESTING, values)
        if self._watch.silent(now):
            silence = Phrase("No images are arriving on {topic}. Check the camera.", topic=self._images.topic)
            return Health(self._images.problem or self._refusal or silence, values, Level.WARN, "no_images")
        return Health(Phrase("Tracking"), values)

    def close(self) -> None:
        self._tracker.close()

    def _on_settings(self, settings: TrackerSettings) -> None:
        self._settings = settings
        self._tracker.configure(settings)

    def _on_rest(self) -> None:
        self._watch = ImageWatch(time.monotonic())

    def _on_view(self, view: HandViewSettings) -> None:
        self._view = view

    def _check_view(self) -> None:
        self._tracker.backs = may_see_backs(self._calibration.poll(), self._view.mirror)

    def _on_image(self, image: Image | CompressedImage) -> None:
        started = time.monotonic()
        doubts: list[str] = []
        try:
            rgb = decode_image(image, doubts.append)
        except ValueError as error:
            self._dropped += 1
            self._refusal = Phrase(
                "Dropped an image from {topic}: {cause}", topic=self._images.topic, cause=error
            )
            self.warn("image", self._refusal)
            return
        self._refusal = ""
        self.faults.set(
            "label", doubts and Phrase("{subject}: {text}", subject=self._images.topic, text=doubts[0])
        )
        stamp = stamp_seconds(image.header.stamp)
        live = not (
            image.header.frame_id.endswith(PLAYBACK_SUFFIX) or self.get_parameter("use_sim_time").value
        )
        self._take_people(started)
        hands = self._tracker.track(rgb, stamp, hurry=True)
        self._latest = HandFrame(self._settings.source, hands, rgb.shape[1], rgb.shape[0], stamp, live)
        self._hands.publish(hands_to_message(replace(self._latest, hands=engaged(hands)), image.header))
        self._tracker.catch_up()
        now = time.monotonic()
        self._watch.note(rgb, live, now)
        self._tracking.add(now, now - started)
        if started - self._annotated_at >= ANNOTATED_PERIOD_S and self._annotated.get_subscription_count():
            self._annotated_at = started
            self._publish_annotated(rgb, hands, image.header)

    def _take_people(self, now: float) -> None:
        if message := self._masks.newest():
            try:
                self._people, self._people_at = decode_image(message)[..., 0], now
            except ValueError as error:
                self.warn("people", f"Dropped a mask from {topics.PEOPLE.name}: {error}")
            else:
                self._tracker.note_people(self._people)
        if now - self._people_at > PEOPLE_S:
            self._people = None

    def _publish_annotated(self, rgb: RgbImage, hands: tuple[Hand, ...], header: Header) -> None:
        picture = annotated(
            rgb, hands, region=self._settings.region, max_side=ANNOTATED_PIXELS, people=self._people
        )
        self._annotated.publish(serialize_image(picture, header))


def main() -> int:
    return run_node(HandTrackerNode)
