"""What `show` asks of `physics`, one thing at a time."""

import time

from water_wall_ros.app.graph import topics
from water_wall_ros.nodes.shell.base import WallNode
from water_wall_ros.nodes.shell.calls import Calls, Reply, getter, service_reply, setter
from water_wall_ros.venue.show.osc import Cue
from water_wall_ros.venue.show.programme import Programme


class Physics:
    """Sets parameters as `ros2 param set` would, which the console follows."""

    def __init__(self, node: WallNode, programme: Programme) -> None:
        self._programme, self._calls = programme, Calls(node)
        services = (getter("physics"), setter("physics"), *topics.COMMANDS.values())
        self._clients = [self._calls.prepare(service) for service in services]
        node.every(0.5, self._read_scene)

    @property
    def ready(self) -> bool:
        return self._calls.idle and all(client.service_is_ready() for client in self._clients)

    def obey(self, cue: Cue) -> None:
        if cue.name == topics.START_ROUND.name:
            self._calls.call(topics.START_ROUND, lambda response: self._on_reply(service_reply(response)))
        elif cue.name in topics.COMMANDS:
            self._calls.call(topics.COMMANDS[cue.name], lambda _: None)  # having nothing to undo is no fault
        else:
            self._calls.write("physics", cue.name, cue.value, self._on_reply)

    def _on_reply(self, reply: Reply) -> None:
        self._programme.note_refusal(reply.refusal, time.monotonic())

    def _read_scene(self) -> None:
        self._calls.expire()
        if self.ready:
            self._calls.read("physics", ["scene"], lambda values: self._programme.note_scene(values["scene"]))
