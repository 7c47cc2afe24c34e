"""Keeps each real coupon on offer until a renderer has shown it, so that none is lost in a restart."""

import time

from water_wall_ros import msg
from water_wall_ros.app.graph import topics
from water_wall_ros.nodes.shell.base import WallNode

# After this long its winner has gone, and it would go to whoever stands there.
PATIENCE_S = 600.0
# Three times as many as the wall has places for. The rest follow as these are shown.
MAX_SENT = 24


class Awards:
    def __init__(self, node: WallNode) -> None:
        self._node = node
        self._waiting: dict[str, tuple[float, msg.Award]] = {}
        self._awards, self._shown = node.publisher(topics.AWARDS), node.inbox(topics.AWARD_SHOWN)
        node.every(0.5, self._tick)

    def add(self, award: msg.Award) -> None:
        self._waiting[award.serial] = time.monotonic(), award
        self._publish()

    def _tick(self) -> None:
        done = {message.data for message in self._shown.take()}
        done |= {serial for serial, (at, _) in self._waiting.items() if time.monotonic() - at > PATIENCE_S}
        if not done.isdisjoint(self._waiting):
            self._waiting = {serial: entry for serial, entry in self._waiting.items() if serial not in done}
            self._publish()

    def _publish(self) -> None:
        awards = [award for _, award in self._waiting.values()]
        self._awards.publish(msg.AwardArray(header=self._node.header(), awards=awards[:MAX_SENT]))
