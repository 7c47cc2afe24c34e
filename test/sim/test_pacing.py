import numpy as np

from water_wall_ros.base.model.state import STEP_S
from water_wall_ros.sim.pacing import StepClock


def test_jittery_ticks_keep_time():
    clock = StepClock()
    ticks = np.arange(600) * STEP_S + np.random.default_rng(0).uniform(0, 0.015, 600)
    assert abs(sum(clock.due(now) for index, now in enumerate(ticks) if index % 20 != 10) - 600) <= 1


def test_stall_is_dropped_and_never_made_up():
    clock = StepClock()
    clock.due(0.0)
    assert [clock.due(5.0 + index * STEP_S) for index in range(10)] == [1] * 10


def test_clock_that_pauses_or_jumps_back_gives_no_burst():
    clock = StepClock()
    clock.due(100.0)
    assert [clock.due(100.0) for _ in range(5)] == [0] * 5
    assert [clock.due(1.0 + index * STEP_S) for index in range(5)] == [1] * 5
