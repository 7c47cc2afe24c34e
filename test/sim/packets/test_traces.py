from dataclasses import replace

import numpy as np
import pytest
from support.packets import hand

from water_wall_ros.base.model.catches import MAX_SAMPLES, TRACE_S, acceleration_at
from water_wall_ros.base.model.pointers import PointerFrame
from water_wall_ros.sim.packets.traces import Traces

KEY = ("camera", 1)


def watch(times, stamps, place=lambda t: hand(t * t, 1.0)):
    traces = Traces()
    for now, stamp in zip(times, stamps, strict=True):
        traces.observe(PointerFrame("camera", (place(now),), stamp), now)
    return traces


def test_trace_follows_the_unsmoothed_joints():
    joints = np.zeros((21, 2), np.float32)
    joints[1], joints[5] = (1.0, 0.5), (2.0, 1.5)
    trace = watch([0], [0], lambda t: replace(hand(0.0, 0.0), joints=joints)).take(KEY)
    assert trace.tolist() == [[0, 1.5, 1, 0]]


def test_times_are_the_sources_own_when_frames_arrive_in_bunches():
    trace = watch([0, 0, 0, 0.1], 1.8e9 + np.arange(4) / 30).take(KEY)
    assert trace[:, 0] == pytest.approx(np.arange(-3, 1) / 30, abs=1e-5)


@pytest.mark.parametrize("stamps", [[0, 0, 0, 0], [7, 8, 1, 2]], ids=["none", "looping"])
def test_useless_stamps_give_way_to_times_of_receipt(stamps):
    assert watch([0, 0.1, 0.2, 0.3], stamps).take(KEY)[:, 0] == pytest.approx([-0.3, -0.2, -0.1, 0])


@pytest.mark.parametrize("rate", [10, 1000])
def test_trace_is_bounded_and_spans_the_hold(rate):
    times = np.arange(5 * rate) / rate
    trace = watch(times, times).take(KEY)
    assert len(trace) <= MAX_SAMPLES
    assert 0.8 < -trace[0, 0] <= TRACE_S
    assert acceleration_at(trace, -0.4) == pytest.approx((2, 0, 0), abs=0.05)


def test_no_two_catches_share_a_trace():
    traces = watch([0, 0.1], [0, 0])
    assert [len(traces.take(KEY)) for _ in range(2)] == [2, 0]


def test_pointer_that_has_gone_is_forgotten():
    traces = watch([0], [0])
    traces.observe(PointerFrame("other", ()), 10.0)
    assert not len(traces.take(KEY))
