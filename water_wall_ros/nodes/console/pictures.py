"""The console's subscriptions to a picture, which exist only while a browser asks for it."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from rclpy.subscription import Subscription

from water_wall_ros.app.graph import topics
from water_wall_ros.nodes.convert.hands import hands_from_message
from water_wall_ros.nodes.shell.base import WallNode
from water_wall_ros.nodes.shell.calls import Calls, at_station
from water_wall_ros.nodes.shell.inbox import Inbox
from water_wall_ros.venue.console.gauges import Gauges
from water_wall_ros.venue.console.pictures import Feed, Frame

_OF_HANDS = (topics.HANDS, topics.POINTERS)


class PictureSource:
    """A camera's picture comes with its hands' gauges."""

    def __init__(self, node: WallNode, calls: Calls, feed: Feed, sender: str, station: str) -> None:
        self._node, self._calls, self._feed, self._station = node, calls, feed, station
        self._topic = topics.PREVIEW if sender == "renderer" else topics.ANNOTATED
        self._images: Subscription | None = None
        self._inboxes: list[Inbox] = []
        self._gauges = Gauges()

    def tick(self) -> None:
        if self._feed.wanted and not self._images:
            self._images = self._node.subscribe(self._here(self._topic), self._on_image)
            if self._topic is topics.ANNOTATED:
                self._inboxes = [self._node.inbox(self._here(topic)) for topic in _OF_HANDS]
        elif self._images and not self._feed.wanted:
            for subscription in (self._images, *(inbox.subscription for inbox in self._inboxes)):
                self._node.destroy_subscription(subscription)
            self._images, self._inboxes, self._gauges = None, [], Gauges()
            self._feed.put(None)
        if self._inboxes:
            limits = self._gauges.limits
            self._calls.read(at_station(self._station, "gesture"), list(limits), limits.update)

    def _here(self, topic: topics.Topic) -> topics.Topic:
        """Best effort, so that no sender ever waits for the console."""
        name = at_station(self._station, topic.name) if topic.per_station else topic.name
        return replace(topic, name=name, best_effort=True)

    def _on_image(self, image: Any) -> None:
        if self._inboxes:
            hands, pointers = self._inboxes
            with suppress(ValueError):  # the gesture node reports these
                if message := hands.newest():
                    self._gauges.frame = hands_from_message(message)
            for message in pointers.take():
                self._gauges.note_grips(message.source, {item.id: item.grip for item in message.pointers})
        if image.encoding == "rgb8" and len(image.data) == 3 * image.width * image.height > 0:
            frame = Frame((image.width, image.height), memoryview(image.data), self._gauges.readings())
            self._feed.put(frame)
