"""The `gesture` node."""

from functools import partial

from std_msgs.msg import Header

from water_wall_ros import msg
from water_wall_ros.app.graph import topics
from water_wall_ros.base.model.limits import are_lengths
from water_wall_ros.base.model.pointers import SOURCE_TIMEOUT_S
from water_wall_ros.base.model.state import Layout
from water_wall_ros.nodes.convert.common import to_message
from water_wall_ros.nodes.convert.hands import hands_from_message
from water_wall_ros.nodes.convert.pointers import pointers_to_message
from water_wall_ros.nodes.shell.base import Health, WallNode
from water_wall_ros.nodes.shell.process import run_node
from water_wall_ros.sensing.calibration.camera_map import watch_calibration
from water_wall_ros.sensing.hands.pointing import PhonePointing, Pointing
from water_wall_ros.sensing.hands.settings import GestureSettings


class GestureNode(WallNode):
    """Turns hand landmarks into pointers on the wall, each source by its own calibration."""

    def __init__(self) -> None:
        super().__init__("gesture")
        self._settings = self.settings(GestureSettings, partial(setattr, self, "_settings"))
        if self._settings.calibration and not self.run_folder:  # a launcher has checked it already
            watch_calibration(self._settings.calibration, "").checked()
        self._wall_size: tuple[float, float] | None = None
        self._cameras, self._phones = Pointing(self.run_folder), PhonePointing()
        self._faults: dict[str, str] = {}
        self._pointers = self.publisher(topics.POINTERS)
        self._events = self.publisher(topics.GESTURE_EVENTS)
        self.subscribe(topics.SCENE, self._on_scene)
        for topic, pointing in ((topics.HANDS, self._cameras), (topics.PHONE_HANDS, self._phones)):
            on_hands = partial(self._on_hands, topic, pointing)
            self.subscribe(topic, on_hands, recorded=lambda hands: setattr(hands, "live", False))
        self.every(SOURCE_TIMEOUT_S, self._tend)

    def health(self) -> Health:
        cameras = self._cameras.sources.values()
        calibrated = bool(cameras) and all(camera.gestures.calibration for camera in cameras)
        return Health(values={"cameras": len(cameras), "calibrated": str(calibrated).lower()})

    def _on_scene(self, scene: msg.Scene) -> None:
        if are_lengths(scene.width, scene.height):
            self._wall_size = (scene.width, scene.height)

    def _on_hands(self, topic: topics.Topic, pointing: Pointing, message: msg.HandArray) -> None:
        try:
            frame, wall_size = hands_from_message(message), self._wall_size or Layout.size
            pointers, events = pointing.update(frame, self._settings, wall_size, self.seconds())
        except ValueError as error:
            self.warn(topic.name, f"Dropped a message on {topic.name}: {error}")
            return
        header = Header(stamp=message.header.stamp, frame_id=topics.WALL_FRAME)
        self._pointers.publish(pointers_to_message(pointers, header))
        for event in events:
            self._events.publish(to_message(msg.GestureEvent, event, header=header))

    def _tend(self) -> None:
        for pointing in (self._phones, self._cameras):
            for event in pointing.release_silent(self.seconds()):
                self._events.publish(to_message(msg.GestureEvent, event, header=self.header()))
        before, self._faults = self._faults, self._cameras.poll_calibrations(self._wall_size)
        for key in before | self._faults:
            self.faults.set(key, self._faults.get(key))


def main() -> int:
    return run_node(GestureNode)
