"""Calls to other nodes. None blocks, and none is waited on for ever."""

import time
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from rclpy.client import Client
from rclpy.parameter import Parameter, parameter_value_to_python
from rclpy.task import Future

from water_wall_ros.app.graph import topics
from water_wall_ros.base.phrase import Phrase
from water_wall_ros.nodes.shell.base import WallNode

# A change of scene builds a new world, which takes seconds on a busy machine.
TIMEOUT_S = 10.0


class Reply(NamedTuple):
    refusal: str  # empty when it was done
    answered: bool = True


NO_ANSWER = Reply(Phrase("that part of the wall is not answering; try again in a moment"), answered=False)


class Calls:
    def __init__(self, node: WallNode) -> None:
        self._node = node
        self._clients: dict[str, Client] = {}
        self._pending: dict[Future, tuple[Client, float, Callable[[Any], None]]] = {}

    @property
    def idle(self) -> bool:
        return not self._pending

    def prepare(self, service: topics.Interface) -> Client:
        """A new client takes a moment to find its server, so one that must work at once is made early."""
        if service.name not in self._clients:
            self._clients[service.name] = self._node.client(service)
        return self._clients[service.name]

    def call(self, service: topics.Interface, done: Callable[[Any], None], **request: Any) -> None:
        """`done` gets the response, or None."""
        client = self.prepare(service)
        if not client.service_is_ready():
            done(None)
            return
        future = client.call_async(service.type.Request(**request))
        self._pending[future] = client, time.monotonic() + TIMEOUT_S, done
        future.add_done_callback(self._finish)

    def read(self, node: str, names: Sequence[str], done: Callable[[dict[str, Any]], None]) -> None:
        """`done` gets the node's parameters. It is not called if the node does not answer."""

        def unpack(response: Any) -> None:
            if response and len(response.values) == len(names):
                done(dict(zip(names, map(parameter_value_to_python, response.values), strict=True)))

        self.call(getter(node), unpack, names=list(names))

    def follow(self, node: str, names: Sequence[str]) -> None:
        """Takes that node's values for the parameters of the same names. Call it every second or so."""

        def take(values: dict[str, Any]) -> None:
            for name, value in values.items():
                if value is not None and value != self._node.get_parameter(name).value:
                    self._node.set_parameters([Parameter(name, value=value)])

        self.read(node, names, take)

    def write(self, node: str, name: str, value: Any, done: Callable[[Reply], None]) -> None:

        def unpack(response: Any) -> None:
            result = response.results[0] if response else None
            done(Reply("" if result.successful else result.reason or "refused") if result else NO_ANSWER)

        self.call(setter(node), unpack, parameters=[Parameter(name, value=value).to_parameter_msg()])

    def expire(self) -> None:
        for future, (client, deadline, _) in list(self._pending.items()):
            if time.monotonic() > deadline:
                client.remove_pending_request(future)
                self._finish(future)

    def _finish(self, future: Future) -> None:
        if entry := self._pending.pop(future, None):
            entry[2](future.result())


def service_reply(response: Any) -> Reply:
    """From a response with `success` and `message`, or None."""
    return NO_ANSWER if response is None else Reply("" if response.success else response.message)


def getter(node: str) -> topics.Interface:
    return topics.Interface(f"{node}/get_parameters", "rcl_interfaces/srv/GetParameters", "")


def setter(node: str) -> topics.Interface:
    return topics.Interface(f"{node}/set_parameters", "rcl_interfaces/srv/SetParameters", "")


def at_station(station: str, name: str) -> str:
    return f"{station}/{name}" if station else name
