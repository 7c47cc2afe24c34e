"""The simulated visitor's eyes: what the `camera` node tells it of the wall."""

import math

from water_wall_ros.app.graph import topics
from water_wall_ros.base.model.limits import MAX_COORDINATE_M, are_lengths
from water_wall_ros.base.model.pointers import TARGET_TIMEOUT_S
from water_wall_ros.nodes.convert.packets import packets_from_message
from water_wall_ros.nodes.shell.base import WallNode
from water_wall_ros.sensing.camera.encodings import RgbImage
from water_wall_ros.sensing.camera.settings import CameraSettings
from water_wall_ros.sensing.visitor.visitor import Visitor

# The show waits for a launched wall to answer its raised hand, as a person would. After this long, it takes
# the missing nodes to have been left out.
PATIENCE_S = 30.0


class SimulatedCamera(Visitor):
    def __init__(self, node: WallNode, settings: CameraSettings) -> None:
        super().__init__(settings)
        self._node = node
        self._scene = node.inbox(topics.SCENE)
        self._packets = node.inbox(topics.PACKETS)
        self._targets = node.inbox(topics.CALIBRATION_TARGET)
        self._water = node.inbox(topics.WATER, raw=True)
        self._pointers = node.inbox(topics.POINTERS)
        self._target_age_s = self._waited_s = 0.0
        self.waiting = True

    def advance(self, seconds: float) -> RgbImage:
        scene = self._scene.newest()
        if scene and are_lengths(scene.width, scene.height):
            self.wall_size = (scene.width, scene.height)
        if packets := self._packets.newest():
            self.packets = packets_from_message(packets)
        self._target_age_s += seconds
        target = self._targets.newest()
        if target and math.hypot(target.position.x, target.position.y) <= MAX_COORDINATE_M:
            self.target, self._target_age_s = (target.position.x, target.position.y), 0.0
        elif self._target_age_s > TARGET_TIMEOUT_S:
            self.target = None
        self._waited_s += seconds
        if self.waiting and self._wall_is_up():
            self.waiting = False
            for inbox in (self._water, self._pointers):
                self._node.destroy_subscription(inbox.subscription)
        return super().advance(seconds)

    def close(self) -> None:
        for inbox in (self._scene, self._packets, self._targets, self._water, self._pointers):
            self._node.destroy_subscription(inbox.subscription)

    def _wall_is_up(self) -> bool:
        """Whether its hand is seen, and water flows and is drawn. Nodes appear one by one, in any order."""
        node, report = self._node, self._pointers.newest()
        seen = bool(report and any(pointer.joints for pointer in report.pointers))  # a mouse has none
        readers = node.get_subscriptions_info_by_topic(node.resolve_topic_name(topics.WATER.name))
        ready = {
            "physics": self._water.newest() is not None,
            "renderer": any(reader.node_name == "renderer" for reader in readers),
        }
        if node.run_folder and self._waited_s < PATIENCE_S:
            return seen and all(ready.values())
        # One that is there may be compiling, which can take minutes.
        here = node.get_namespace()
        return all(ready.get(name, True) for name, at in node.get_node_names_and_namespaces() if at == here)
