import os
import threading
import time
from itertools import pairwise

import pytest

from water_wall_ros.base.budget import ORDER, Gauge, Ladder, Load, give_way, judge_coarseness
from water_wall_ros.base.system import LINUX


def test_gauge_gives_the_rate_the_work_and_the_waiting_and_caps_a_stall():
    gauge = Gauge()
    assert (gauge.take(10.0), gauge.is_due(10.5), gauge.is_due(11.0), gauge.is_due(3.0)) == (
        Load(),
        False,
        True,
        True,
    )
    for _ in range(30):
        gauge.add(0.02, 0.015)
    assert gauge.take(11.0, 1 / 60) == pytest.approx((0.5, 1.2, 0.3))
    gauge.add(0.9, 0.0)
    assert gauge.take(12.0) == pytest.approx((1.0, 0.1, 0.1))
    with gauge.timing():
        time.sleep(0.02)
    assert gauge.take(13.0).waiting > 0.015


@pytest.mark.skipif(not LINUX, reason="only Linux gives each thread a priority")
def test_priorities_follow_the_order_and_leave_other_threads_alone():
    own, found = os.nice(0), []
    for stage in ORDER:
        thread = threading.Thread(target=lambda stage=stage: give_way(stage) or found.append(os.nice(0)))
        thread.start()
        thread.join()
    assert own == os.nice(0) == found[0]
    assert found == sorted(found)
    assert found[1] > own or own == 19


def coarseness(seconds, shares, waiting=0.0, rest=0.2, gpu=0.0, ladder=None):
    """`shares` are drawing's, of a frame, from the finest. `rest` is what else a frame takes."""
    ladder, levels = ladder or Ladder(2, 2), []
    for _ in range(seconds):
        busy = shares[2 - ladder.level] + waiting
        ladder.follow(judge_coarseness(Load(min(1 / max(busy + rest, gpu), 1.0), busy, waiting), gpu))
        levels.append(2 - ladder.level)
    return levels


def test_picture_that_is_slow_by_itself_is_drawn_coarser_and_recovers():
    ladder = Ladder(2, 2)
    assert coarseness(10, (1.1, 0.7, 0.5), ladder=ladder)[-1] == 1
    assert coarseness(10, (3.0, 2.0, 1.5), ladder=ladder)[-1] == 2
    assert coarseness(130, (0.3, 0.2, 0.1), ladder=ladder)[-1] == 0
    assert coarseness(10, (0.1, 0.1, 0.1), gpu=1.5)[-1] == 2


def test_picture_that_waits_for_a_core_leaves_it_to_the_detail_unless_it_is_far_short():
    assert max(coarseness(30, (0.4, 0.35, 0.3), waiting=0.7)) == 0
    assert coarseness(10, (0.4, 0.35, 0.3), waiting=1.6)[-1] == 2


def test_slow_window_is_not_blamed_on_drawing():
    assert max(coarseness(30, (0.2, 0.15, 0.1), rest=2.0)) == 0


def test_picture_on_the_edge_does_not_pump():
    levels = coarseness(4 * 3600, (1.0, 0.45, 0.3))
    assert sum(a != b for a, b in pairwise(levels)) < 16
    assert levels.count(1) > 0.99 * len(levels)
