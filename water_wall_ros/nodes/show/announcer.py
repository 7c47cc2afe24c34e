"""Sends what happens on the wall as OSC."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from rclpy.exceptions import InvalidTopicNameException

from water_wall_ros.app.graph import topics
from water_wall_ros.base.model.toys import MAX_TOYS
from water_wall_ros.base.phrase import Phrase
from water_wall_ros.nodes.shell.base import WallNode
from water_wall_ros.nodes.shell.inbox import Inbox
from water_wall_ros.nodes.show.onlooker import Onlooker
from water_wall_ros.venue.show.osc import CATCH, Readings
from water_wall_ros.venue.show.settings import Address
from water_wall_ros.venue.show.udp import Message, Sender


class Announcer:
    def __init__(self, node: WallNode, targets: Sequence[Address], onlooker: Onlooker) -> None:
        from water_wall_ros.venue.show.people import count_people  # only a wall that sends OSC loads OpenCV

        self._node, self._onlooker, self._count_people = node, onlooker, count_people
        self._sender, self._readings = Sender(targets), Readings()
        self._basin_names: list[str] = []
        self._basins: dict[str, Inbox] = {}
        self._fills: dict[str, float] = {}
        self._toys = node.inbox(topics.TOYS)
        node.subscribe(topics.CATCHES, lambda _: self._send(CATCH))

    def announce(self, now: float) -> None:
        if self._onlooker.basins != self._basin_names:
            self._follow_basins(self._onlooker.basins)
        for name, inbox in self._basins.items():
            if fill := inbox.newest():
                self._fills[f"basin/{name}"] = round(fill.data, 2)
        readings = self._fills | {"people": self._count_people(self._onlooker.masks)}
        if toys := self._toys.newest():
            named = (toy for toy in toys.toys[:MAX_TOYS] if toy.name.isidentifier() and toy.name.isascii())
            # One turn at most, since OSC's float32 would lose a wheel's angle within a day.
            readings |= {
                f"toy/{toy.name}": round(math.remainder(toy.angle, math.tau), 3)
                for toy in named
                if math.isfinite(toy.angle)
            }
        for message in self._readings.due(readings, now):
            self._send(message)

    def close(self) -> None:
        self._sender.close()

    def _follow_basins(self, names: list[str]) -> None:
        for inbox in self._basins.values():
            self._node.destroy_subscription(inbox.subscription)
        self._basin_names, self._basins, self._fills = names, {}, {}
        for name in set(names):
            with suppress(InvalidTopicNameException):  # from a program other than `physics`
                self._basins[name] = self._node.inbox(replace(topics.BASIN, name=f"basins/{name}"))

    def _send(self, message: Message) -> None:
        failure = self._sender.send(message)
        cause = failure and Phrase("OSC cannot be sent to {host}: {cause}", host=failure[0], cause=failure[1])
        self._node.faults.set("osc_targets", cause, Phrase("Check the network, and 'osc_targets'."))
