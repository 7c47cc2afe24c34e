from itertools import pairwise

import numpy as np
import pytest

from water_wall_ros.base.model.state import STEP_S
from water_wall_ros.output.display.pacing import Governor, Pacer


def run(governor, seconds, draw_ms, other_ms=4):
    """`draw_ms` is the cost at each coarseness. Returns the coarseness of each frame."""
    levels = []
    while seconds > 0:
        draw = draw_ms[governor.coarseness] / 1e3
        frame = max(STEP_S, draw + other_ms / 1e3)
        governor.note(draw, frame)
        levels.append(governor.coarseness)
        seconds -= frame
    return levels


def test_resolution_goes_before_frames_do_and_comes_back():
    governor = Governor(2)
    assert max(run(governor, 10, (4, 3, 2))) == 0
    assert run(governor, 3, (12, 8, 5))[-1] == 1
    assert run(governor, 3, (30, 20, 12))[-1] == 2
    assert run(governor, 15, (4, 3, 2))[-1] == 0


def test_one_stall_or_a_slow_monitor_sheds_nothing():
    governor = Governor(2)
    governor.note(3.0, 3.0)
    assert max(run(governor, 5, (4, 3, 2)) + run(governor, 5, (4, 3, 2), other_ms=30)) == 0


def test_machine_on_the_edge_does_not_pump():
    levels = run(Governor(2), 600, (10, 5, 3))
    assert sum(a != b for a, b in pairwise(levels)) < 20
    assert levels.count(1) > 0.95 * len(levels)


@pytest.mark.parametrize("hertz", [50, 30])
def test_slow_projector_is_not_taken_for_a_busy_computer(hertz):
    governor = Governor(2)
    governor.refresh_s = 1 / hertz
    assert max(run(governor, 10, (8, 6, 5), other_ms=1000 / hertz - 8)) == 0
    assert run(governor, 5, (40, 30, 20))[-1] == 2


def paced(rate, intervals):
    pacer = Pacer(1 / 60)
    pacer.refresh_s = 1 / rate
    assert pacer.timer_period_s < 1 / rate
    return np.array([pacer.step(interval) for interval in intervals])


@pytest.mark.parametrize("rate", [24, 50, 59.94, 75, 144])
def test_frames_that_begin_unevenly_move_the_picture_evenly(rate):
    starts = (np.arange(600) + np.random.default_rng(0).uniform(-0.15, 0.15, 600)) / rate
    assert paced(rate, np.diff(starts)) * rate == pytest.approx(1, abs=0.04)


@pytest.mark.parametrize("refreshes", [0.9, 1.0, 1.5, 2.0, 7.3])
def test_picture_keeps_time_when_the_monitor_is_not_waited_for_or_is_missed(refreshes):
    assert paced(60, [refreshes / 60] * 600).sum() == pytest.approx(10 * refreshes, abs=0.02)


def test_without_a_monitor_the_clock_is_followed():
    assert (Pacer(1 / 30).timer_period_s, Pacer(1 / 30).step(0.02)) == (1 / 30, 0.02)
