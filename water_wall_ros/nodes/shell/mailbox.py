"""Several inboxes, each with its handler."""

from collections.abc import Callable, Mapping
from typing import Any

from water_wall_ros.app.graph.topics import Topic
from water_wall_ros.nodes.shell.base import WallNode


class Mailbox:
    """A handler refuses a message with a `ValueError`, which becomes a throttled warning."""

    def __init__(self, node: WallNode, handlers: Mapping[Topic, Callable[[Any], None]]) -> None:
        self._node = node
        self._routes = [(topic.name, node.inbox(topic), handler) for topic, handler in handlers.items()]

    def deliver(self) -> None:
        for name, inbox, handler in self._routes:
            for message in inbox.take():
                try:
                    handler(message)
                except ValueError as error:
                    self._node.warn(name, f"ignored a message on {name}: {error}")

    def close(self) -> None:
        for _, inbox, _ in self._routes:
            self._node.destroy_subscription(inbox.subscription)
