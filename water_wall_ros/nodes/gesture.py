"""The `gesture` node."""

from std_msgs.msg import Header

from water_wall_ros import msg
from water_wall_ros.calibration.camera_map import CalibrationFile
from water_wall_ros.calibration.made_for import NEXT_STEP
from water_wall_ros.common.last_good import LastGood
from water_wall_ros.graph import topics
from water_wall_ros.hands.gestures import GestureTracker, GripEvent
from water_wall_ros.hands.settings import GestureSettings
from water_wall_ros.model.limits import MAX_SOURCES, are_lengths
from water_wall_ros.model.pointers import SOURCE_TIMEOUT_S
from water_wall_ros.model.state import Layout
from water_wall_ros.nodes.convert.hands import event_to_message, hands_from_message
from water_wall_ros.nodes.convert.pointers import pointers_to_message
from water_wall_ros.nodes.shell.base import Health, WallNode
from water_wall_ros.nodes.shell.process import run_node

# A camera that has been silent for this long is forgotten.
FORGET_S = 10.0


class _Camera:
    """One source of hands. A damaged calibration does not stop it, for `calibrate` needs a running wall."""

    def __init__(self, settings: GestureSettings, source: str, node: WallNode) -> None:
        self._expect_delay = node.expect_delay
        self.gestures = GestureTracker(settings)
        self.heard_at = 0.0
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
        self._pointers = self.publisher(topics.POINTERS)
        self._events = self.publisher(topics.GESTURE_EVENTS)
        self.subscribe(topics.SCENE, self._on_scene)
        self.subscribe(topics.HANDS, self._on_hands)
        self.every(SOURCE_TIMEOUT_S, self._tend_cameras)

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

    def _on_hands(self, message: msg.HandArray) -> None:
        try:
            frame = hands_from_message(message)
            camera = self._camera(frame.source)
        except ValueError as error:
            self.warn("hands", f"Dropped a message on {topics.HANDS.name}: {error}")
            return
        camera.heard_at = self.seconds()
        camera.gestures.settings, camera.gestures.wall_size = self._settings, self._wall_size
        pointers, events = camera.gestures.update(frame)
        header = Header(stamp=message.header.stamp, frame_id=topics.WALL_FRAME)
        self._pointers.publish(pointers_to_message(pointers, header))
        self._publish_events(events, frame.source, header)

    def _camera(self, source: str) -> _Camera:
        if source not in self._cameras:
            if len(self._cameras) >= MAX_SOURCES:
                raise ValueError(f"there are already {MAX_SOURCES} sources, which is the limit")
            self._cameras[source] = _Camera(self._settings, source, self)
        return self._cameras[source]

    def _tend_cameras(self) -> None:
        for source, camera in list(self._cameras.items()):
            camera.poll_calibration()
            self.faults.set(f"calibration {source}", camera.file.problem)
            calibration = camera.gestures.calibration
            mismatch = (
                calibration and self._has_scene and calibration.made_for.mismatch(source, self._wall_size)
            )
            self.faults.set(f"calibration_size {source}", mismatch, NEXT_STEP)
            silence = abs(self.seconds() - camera.heard_at)  # simulated time can jump back
            if silence > SOURCE_TIMEOUT_S:
                self._publish_events(camera.gestures.release(), source, self.header())
            if silence > FORGET_S:
                del self._cameras[source]
                self.faults.clear(f"calibration {source}")
                self.faults.clear(f"calibration_size {source}")

    def _publish_events(self, events: list[GripEvent], source: str, header: Header) -> None:
        for event in events:
            self._events.publish(event_to_message(event, source, header))


def main() -> int:
    return run_node(GestureNode)
