"""What is on the wall now, for rviz. A `Stage` would also smooth it, at the price of numba and OpenCV."""

import math
from collections.abc import Iterable

from water_wall_ros.base.inputs.blending import shape_between
from water_wall_ros.base.inputs.presence import Presence
from water_wall_ros.base.inputs.sources import Sources
from water_wall_ros.base.model.figures import Mask
from water_wall_ros.base.model.limits import MAX_OBSTACLES, MAX_SILHOUETTES
from water_wall_ros.base.model.state import Packet

# Packets go when `physics` has not listed them for this long, unless the wall is paused.
PACKETS_TIMEOUT_S = 1.5


class Overview:
    """It holds the things that go when their source falls silent."""

    def __init__(self) -> None:
        self.now = self._packets_at = -math.inf
        self.paused = False
        self.packets: list[Packet] = []
        self.pointers, self.movers = Presence(), Sources(shape_between, MAX_OBSTACLES)
        self.people: Sources[Mask] = Sources(lambda _, newer, share: newer, MAX_SILHOUETTES)

    def set_packets(self, packets: Iterable[Packet]) -> None:
        self.packets = [p for p in packets if math.isfinite(sum((*p.position, p.angle, p.radius)))]
        self._packets_at = self.now

    def advance_to(self, now: float) -> None:
        """What was heard before the clock jumped back is gone at once."""
        deadline, self.now = math.inf if now < self.now else now, now
        for sources in (self.pointers, self.movers, self.people):
            sources.expire(deadline)
        if self.paused:
            self._packets_at = now
        elif deadline - self._packets_at > PACKETS_TIMEOUT_S:
            self.packets = []
