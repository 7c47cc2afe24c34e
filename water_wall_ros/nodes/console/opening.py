"""The console's view of `show`, which keeps the staff's wish to stay open by itself."""

import math
import time
from collections.abc import Callable

from water_wall_ros.app.graph import topics
from water_wall_ros.nodes.shell.base import WallNode
from water_wall_ros.nodes.shell.calls import Calls, Reply, service_reply
from water_wall_ros.nodes.shell.rest import LONGEST_WAIT_S, Rest
from water_wall_ros.venue.console.health import SILENT_S
from water_wall_ros.venue.console.opening import Opening


class OpeningWatch:
    def __init__(self, node: WallNode, calls: Calls) -> None:
        self._calls, self._rest = calls, Rest(node)
        self._stay_open_for = node.inbox(topics.STAY_OPEN_FOR)
        self._staying_s, self._heard_at = 0.0, -math.inf
        calls.prepare(topics.STAY_OPEN)

    def read(self) -> Opening:
        rest = self._rest
        rest.poll()
        now = time.monotonic()
        if (message := self._stay_open_for.newest()) and 0 <= message.data <= LONGEST_WAIT_S:
            self._staying_s, self._heard_at = message.data, now
        staying_s = self._staying_s if now - self._heard_at < SILENT_S else None
        return Opening(rest.opens_at - now if rest.resting else 0.0, staying_s, rest.excused)

    def stay_open(self, wanted: bool, done: Callable[[Reply], None]) -> None:
        self._calls.call(topics.STAY_OPEN, lambda response: done(service_reply(response)), data=wanted)
