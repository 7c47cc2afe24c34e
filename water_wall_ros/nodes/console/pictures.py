"""The console's subscriptions to pictures and hands, which exist only while a browser asks for them."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from rclpy.subscription import Subscription

from water_wall_ros.app.graph import topics
from water_wall_ros.errors import WallError
from water_wall_ros.nodes.convert.hands import hands_from_message
from water_wall_ros.nodes.shell.base import WallNode
from water_wall_ros.nodes.shell.calls import Calls, at_station
from water_wall_ros.nodes.shell.inbox import Inbox
from water_wall_ros.sensing.hands.settings import GestureSettings
from water_wall_ros.venue.console.gauges import Gauges
from water_wall_ros.venue.console.pictures import Feed, Frame

_GRIP_PARAMETERS = ("pinch_close", "pinch_open", "fist_close", "fist_open", "confirm_frames")


class PictureSource:
    def __init__(
        self,
        node: WallNode,
        topic: topics.Topic,
        station: str,
        hands: Callable[[], list[dict[str, Any]]] = list,
    ) -> None:
        self.feed = Feed()
        self._node, self._readings = node, hands
        self._topic = replace(topic, name=at_station(station, topic.name))
        self._images: Subscription | None = None

    def tick(self) -> None:
        if self.feed.wanted and not self._images:
            self._images = self._node.subscribe(self._topic, self._on_image)
        elif self._images and not self.feed.wanted:
            self._node.destroy_subscription(self._images)
            self._images = None
            self.feed.put(None)

    def _on_image(self, image: Any) -> None:
        if image.encoding == "rgb8" and len(image.data) == 3 * image.width * image.height > 0:
            self.feed.put(Frame((image.width, image.height), memoryview(image.data), self._readings()))


class CameraSource(PictureSource):
    """Sends each hand's gauges along with the picture."""

    def __init__(self, node: WallNode, calls: Calls, station: str) -> None:
        super().__init__(node, topics.ANNOTATED, station, self._read_hands)
        self._calls, self._station = calls, station
        self._gauges = Gauges()
        self._hands: Inbox | None = None

    def tick(self) -> None:
        super().tick()
        if self._images:
            # Best effort, so that the tracker never waits for the console.
            topic = replace(topics.HANDS, name=at_station(self._station, topics.HANDS.name), best_effort=True)
            self._hands = self._hands or self._node.inbox(topic)
            self._calls.read(at_station(self._station, "gesture"), _GRIP_PARAMETERS, self._on_thresholds)
        elif self._hands:
            self._node.destroy_subscription(self._hands.subscription)
            self._hands = None
            self._gauges.update([], (1, 1))

    def _on_thresholds(self, values: dict[str, Any]) -> None:
        try:
            self._gauges.settings = GestureSettings(**values)
        except WallError as error:
            self._node.warn("thresholds", f"the gesture node's thresholds cannot be shown: {error}")

    def _read_hands(self) -> list[dict[str, Any]]:
        for message in self._hands.take() if self._hands else ():
            with suppress(ValueError):  # the gesture node reports these
                frame = hands_from_message(message)
                self._gauges.update(list(frame.hands), frame.size)
        return self._gauges.readings()
