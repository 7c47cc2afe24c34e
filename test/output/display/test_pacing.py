import numpy as np
import pytest

from water_wall_ros.output.display.pacing import Pacer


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
