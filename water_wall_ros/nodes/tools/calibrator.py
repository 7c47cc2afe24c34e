"""The node behind `water-wall calibrate`. It lasts for one calibration, and is no part of the graph."""

import os
import re
import time
from collections.abc import Callable

from rcl_interfaces.srv import GetParameters
from rclpy.node import Node
from rclpy.parameter import parameter_value_to_python
from rclpy.time import Time
from std_msgs.msg import Header

from water_wall_ros.app.graph import topics
from water_wall_ros.base.causes import suggestion
from water_wall_ros.errors import WallError
from water_wall_ros.msg import CalibrationTarget, HandArray, Scene
from water_wall_ros.nodes.convert.common import to_message
from water_wall_ros.nodes.convert.hands import hands_from_message
from water_wall_ros.nodes.shell.base import qos_profile
from water_wall_ros.nodes.shell.recordings import STAMP_SPAN_NS
from water_wall_ros.nodes.tools.context import spin_once
from water_wall_ros.sensing.hands.calibrating import Session
from water_wall_ros.sensing.hands.hand import HandFrame
from water_wall_ros.sensing.hands.settings import GRIP_PARAMETERS, GestureSettings

TARGET_PERIOD_S = 1 / 30
# DDS finds the nodes of a running wall, and each of its cameras sends a frame, well within this.
DISCOVERY_S = 2.0
SILENCE_S = 20.0


class Calibrator(Node):
    def __init__(self, namespace: str) -> None:
        super().__init__(f"calibrate_{os.getpid()}", namespace=namespace, start_parameter_services=False)
        self.wall_size: tuple[float, float] | None = None
        self.frames: dict[str, HandFrame] = {}  # the newest of each source
        self._stations: dict[str, str] = {}  # the namespace of each source
        self._subscribed: set[str] = set()
        self._on_frame: Callable[[HandFrame], None] = lambda frame: None
        target, scene = topics.CALIBRATION_TARGET, topics.SCENE
        self._targets = self.create_publisher(target.type, target.name, qos_profile(target))
        self.create_subscription(scene.type, scene.name, self._on_scene, qos_profile(scene, True))
        self.create_timer(0.25, self._follow_cameras)

    def wait(self, condition: Callable[[], object], seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        while not condition() and time.monotonic() < deadline:
            spin_once(self, timeout_sec=TARGET_PERIOD_S)
        return bool(condition())

    def wall_is_running(self) -> bool:
        return ("physics", self.get_namespace()) in self.get_node_names_and_namespaces()

    def choose_source(self, wanted: str) -> str:
        self.wait(lambda: wanted in self.frames, DISCOVERY_S)
        if wanted and wanted not in self.frames:
            raise WallError(f"no camera is called '{wanted}'; {suggestion(wanted, self.frames)}")
        if not wanted and len(self.frames) > 1:
            raise WallError(
                f"this wall has several cameras; give --source {' or '.join(sorted(self.frames))}"
            )
        return wanted or next(iter(self.frames))

    def gesture_settings(self, source: str) -> GestureSettings:
        """The thresholds and `calibration` of the source's gesture node, or the defaults if it is absent."""
        names = [*GRIP_PARAMETERS, "calibration"]
        client = self.create_client(GetParameters, f"{self._stations[source]}/gesture/get_parameters")
        if not self.wait(client.service_is_ready, DISCOVERY_S):
            return GestureSettings()
        answer = client.call_async(GetParameters.Request(names=names))
        values = answer.result().values if self.wait(answer.done, SILENCE_S) else []
        return GestureSettings(**dict(zip(names, map(parameter_value_to_python, values), strict=False)))

    def conduct(self, session: Session, source: str, report: Callable[[str], None]) -> None:
        """Shows the session's targets and feeds it the source's hands, until it is finished."""
        heard_at = time.monotonic()

        def on_frame(frame: HandFrame) -> None:
            nonlocal heard_at
            if frame.source == source and not session.finished:
                heard_at = time.monotonic()
                session.see(frame, heard_at)

        self._on_frame = on_frame
        while not session.finished:
            prompt = session.prompt()
            stamp = Time(nanoseconds=self.get_clock().now().nanoseconds % STAMP_SPAN_NS).to_msg()
            header = Header(stamp=stamp, frame_id=topics.WALL_FRAME)
            self._targets.publish(to_message(CalibrationTarget, prompt, header=header))
            self.wait(lambda: False, TARGET_PERIOD_S)
            if time.monotonic() - heard_at > SILENCE_S:
                raise WallError(f"camera '{source}' fell silent; check it and calibrate again")
            if session.index != prompt.index:
                report(f"Target {prompt.index + 1} of {prompt.count} taken")
            elif session.tick(time.monotonic()):
                report(f"Target {prompt.index + 1} of {prompt.count} skipped")

    def _on_scene(self, scene: Scene) -> None:
        self.wall_size = (scene.width, scene.height)

    def _follow_cameras(self) -> None:
        """Subscribes to `hands` in the wall's namespace and in each station's."""
        pattern = rf"({self.get_namespace().rstrip('/')}(?:/\w+)?)/{topics.HANDS.name}"
        for name, _ in self.get_topic_names_and_types():
            if name not in self._subscribed and (match := re.fullmatch(pattern, name)):
                self._subscribed.add(name)
                self._follow(name, station=match[1])

    def _follow(self, topic: str, station: str) -> None:
        def on_hands(message: HandArray) -> None:
            try:
                frame = hands_from_message(message)
            except ValueError:
                return  # the gesture node reports these
            self.frames[frame.source], self._stations[frame.source] = frame, station
            self._on_frame(frame)

        self.create_subscription(topics.HANDS.type, topic, on_hands, qos_profile(topics.HANDS, True))
