"""Tells what a bag's player has sent from what a sensor has.

Jazzy tells a subscriber when a message was sent, by its sender's clock, but not who sent it. A stamp far from
that time proves nothing alone, since a driver may stamp by any clock or by none. So a message is a recording
if its stamp is far off while a player publishes on its topic.
"""

import math
import time
from collections.abc import Callable
from typing import Any

from rclpy.node import Node

STAMP_SPAN_NS = 2**31 * 10**9
# Longer than a picture takes to become a pointer, and shorter than it takes to record a catch and play it.
FRESH_NS = 10**9
# Under the time for which a packet must be held.
LOOK_PERIOD_S = 0.2
# A player's last messages may be taken after it has gone.
LINGER_S = 2.0

# Those of `ros2 bag play` and `water-wall replay`.
_PLAYER_NAMES = ("rosbag2_player", "replay_")
# A node's name may arrive later than its first messages. Until then it could be a player.
_NAMELESS = "_NODE_NAME_UNKNOWN_"
# A player that has been given another name still offers this.
_PLAYER_SERVICE = "rosbag2_interfaces/srv/Seek"

Marker = Callable[[Any], None]


class Recordings:
    """Passes each recorded message of one topic to `mark`, which may change it."""

    def __init__(self, node: Node, topic: str, mark: Marker | None) -> None:
        self._node, self._topic, self._mark = node, topic, mark
        self._looked_at = self._player_seen_at = -math.inf

    def screen(self, message: Any, info: dict[str, int]) -> Any:
        if self._mark:
            stamp = message.header.stamp
            age_ns = info["source_timestamp"] % STAMP_SPAN_NS - (stamp.sec * 10**9 + stamp.nanosec)
            if abs(age_ns) > FRESH_NS and self._is_played():
                self._mark(message)
        return message

    def _is_played(self) -> bool:
        node, now = self._node, time.monotonic()
        if now - self._looked_at >= LOOK_PERIOD_S:
            services = node.get_service_names_and_types()
            players = {name.split("/")[-2] for name, kinds in services if _PLAYER_SERVICE in kinds}
            senders = node.get_publishers_info_by_topic(node.resolve_topic_name(self._topic))
            if any(item.node_name == _NAMELESS for item in senders):
                return True
            self._looked_at = now
            if any(item.node_name.startswith((*_PLAYER_NAMES, *players)) for item in senders):
                self._player_seen_at = now
        return now - self._player_seen_at < LINGER_S
