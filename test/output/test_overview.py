import math

import pytest

from water_wall_ros.base.model.pointers import Grip, PointerFrame
from water_wall_ros.base.model.state import Packet, PacketState
from water_wall_ros.base.touches import finger_at
from water_wall_ros.output.overview import Overview


@pytest.mark.parametrize(
    ("paused", "now", "pointers", "packets"),
    [(False, 100.2, 1, 1), (False, 101, 0, 1), (False, 102, 0, 0), (True, 200, 0, 1), (False, 99.9, 0, 0)],
)
def test_things_go_with_their_source_or_when_the_clock_jumps_back(paused, now, pointers, packets):
    wall = Overview()
    wall.advance_to(100)
    wall.pointers.report(PointerFrame("robot", (finger_at(1, Grip.OPEN, (1, 1)),)), wall.now)
    wall.set_packets(Packet(1, PacketState.FALLING, (x, 1, 0), (0, 0, 0), 0, 0.1) for x in (1, math.nan))
    wall.paused = paused
    wall.advance_to(now)
    assert (len(wall.pointers.latest()), len(wall.packets)) == (pointers, packets)
