"""The `gesture` node."""

from collections.abc import Callable, Sized
from dataclasses import dataclass
from functools import partial

from std_msgs.msg import Header

from water_wall_ros import msg
from water_wall_ros.app.graph import topics
from water_wall_ros.base.files.last_good import LastGood
from water_wall_ros.base.model.limits import MAX_SOURCES, are_lengths
from water_wall_ros.base.model.pointers import SOURCE_TIMEOUT_S
from water_wall_ros.base.model.state import Layout
from water_wall_ros.nodes.convert.hands import event_to_message, hands_from_message
from water_wall_ros.nodes.convert.pointers import pointers_to_message
from water_wall_ros.nodes.shell.base import Health, WallNode
from water_wall_ros.nodes.shell.process import run_node
from water_wall_ros.sensing.calibration.camera_map import CalibrationFile
from water_wall_ros.sensing.calibration.made_for import NEXT_STEP
from water_wall_ros.sensing.hands.gestures import GestureTracker, GripEvent, PhoneGestures
from water_wall_ros.sensing.hands.settings import GestureSettings

# A camera that has been silent for this long is forgotten.
FORGET_S = 10.0


@dataclass
class _Sender:
    gestures: GestureTracker
    heard_at: float = 0.0


class _Camera(_Sender):
    """One source of hands. A damaged calibration does not stop it, for `calibrate` needs a running wall."""

    def __init__(self, settings: GestureSettings, source: str, node: WallNode) -> None:
        self._expect_delay = node.expect_delay
        super().__init__(GestureTracker(settings))
        self.file = CalibrationFile(settings.calibration, source, LastGood(node.run_folder))
        self.poll_calibration()

    def poll_calibration(self) -> None:
        calibration = self.file.poll()
        if calibration and not self.gestures.calibration:
            self._expect_delay()
            calibration.to_wall([(0.5, 0.5)])  # loads its kernel now, and not under a visitor's hand
        self.gestures.calibration = calibration


class GestureNode(WallNode):
    """Turns hand landmarks into pointers on the wall, each source by its own calibration."""

    def __init__(self) -> None:
        super().__init__("gesture")
        self._settings = self.settings(GestureSettings, self._on_settings)
        if self._settings.calibration and not self.run_folder:  # a launcher has checked it already
            CalibrationFile(self._settings.calibration, "")
        self._wall_size, self._has_scene = Layout.size, False
        self._cameras: dict[str, _Camera] = {}
        self._phones: dict[str, _Sender] = {}
        self._pointers = self.publisher(topics.POINTERS)
        self._events = self.publisher(topics.GESTURE_EVENTS)
        self.subscribe(topics.SCENE, self._on_scene)
        self.subscribe(topics.HANDS, partial(self._on_hands, topics.HANDS, self._camera))
        self.subscribe(topics.PHONE_HANDS, partial(self._on_hands, topics.PHONE_HANDS, self._phone))
        self.every(SOURCE_TIMEOUT_S, self._tend)

    def health(self) -> Health:
        cameras = self._cameras.values()
        calibrated = bool(cameras) and all(camera.gestures.calibration for camera in cameras)
        values: dict[str, float | int | str] = {
            "cameras": len(cameras),
            "calibrated": str(calibrated).lower(),
        }
        return Health(values=values)

    def _on_settings(self, settings: GestureSettings) -> None:
        self._settings = settings

    def _on_scene(self, scene: msg.Scene) -> None:
        if are_lengths(scene.width, scene.height):
            self._wall_size, self._has_scene = (scene.width, scene.height), True

    def _on_hands(self, topic: topics.Topic, find: Callable[[str], _Sender], message: msg.HandArray) -> None:
        try:
            frame = hands_from_message(message)
            sender = find(frame.source)
        except ValueError as error:
            self.warn(topic.name, f"Dropped a message on {topic.name}: {error}")
            return
        sender.heard_at = self.seconds()
        sender.gestures.settings, sender.gestures.wall_size = self._settings, self._wall_size
        pointers, events = sender.gestures.update(frame)
        header = Header(stamp=message.header.stamp, frame_id=topics.WALL_FRAME)
        self._pointers.publish(pointers_to_message(pointers, header))
        self._publish_events(events, frame.source, header)

    def _camera(self, source: str) -> _Camera:
        if source not in self._cameras:
            _check_room(self._cameras)
            self._cameras[source] = _Camera(self._settings, source, self)
        return self._cameras[source]

    def _phone(self, source: str) -> _Sender:
        if source not in self._phones:
            _check_room(self._phones)
            self._phones[source] = _Sender(PhoneGestures(self._settings))
        return self._phones[source]

    def _tend(self) -> None:
        for source, phone in list(self._phones.items()):
            if self._silence(source, phone) > SOURCE_TIMEOUT_S:
                del self._phones[source]
        for source, camera in list(self._cameras.items()):
            camera.poll_calibration()
            self.faults.set(f"calibration {source}", camera.file.problem)
            calibration = camera.gestures.calibration
            mismatch = (
                calibration and self._has_scene and calibration.made_for.mismatch(source, self._wall_size)
            )
            self.faults.set(f"calibration_size {source}", mismatch, NEXT_STEP)
            if self._silence(source, camera) > FORGET_S:
                del self._cameras[source]
                self.faults.clear(f"calibration {source}")
                self.faults.clear(f"calibration_size {source}")

    def _silence(self, source: str, sender: _Sender) -> float:
        """How long it has lasted. A silent sender lets go."""
        silence = abs(self.seconds() - sender.heard_at)  # simulated time can jump back
        if silence > SOURCE_TIMEOUT_S:
            self._publish_events(sender.gestures.release(), source, self.header())
        return silence

    def _publish_events(self, events: list[GripEvent], source: str, header: Header) -> None:
        for event in events:
            self._events.publish(event_to_message(event, source, header))


def _check_room(senders: Sized) -> None:
    if len(senders) >= MAX_SOURCES:
        raise ValueError(f"there are already {MAX_SOURCES} sources, which is the limit")


def main() -> int:
    return run_node(GestureNode)
