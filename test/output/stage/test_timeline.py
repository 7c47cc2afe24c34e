import math

import numpy as np
import pytest
from support.render import water_at

from water_wall_ros.base.model.state import STEP_S, Packet, PacketState, Water
from water_wall_ros.output.stage.timeline import Timeline, blend_packets, blend_water


@pytest.mark.parametrize("frame_hz", [50, 59.94, 60, 75])
def test_playback_is_even_and_close_behind_though_steps_arrive_unevenly(frame_hz):
    arrivals = list((np.arange(700) + np.random.default_rng(0).uniform(0, 0.5, 700)) * STEP_S)
    timeline, shown, step = Timeline(lambda a, b, share: a + (b - a) * share), [], 0
    frames = 0.004 + np.arange(1, 500) / frame_hz
    for now in frames:
        while arrivals[step] <= now:
            timeline.add(step)
            step += 1
        timeline.advance(1 / frame_hz)
        shown.append(timeline.now())
    speeds = np.diff(shown[30:]) * STEP_S * frame_hz
    assert speeds.min() > 0.4
    assert speeds.std() < 0.15
    assert (frames / STEP_S - shown).max() < 2.5


def test_playback_rests_on_the_last_step_when_no_more_come():
    timeline = Timeline(lambda a, b, share: a + (b - a) * share)
    assert timeline.now() is None
    for step in range(9):
        timeline.add(step)
    for _ in range(9):
        timeline.advance(STEP_S)
    assert timeline.now() == 8


def test_particles_are_matched_by_id_across_reordering_births_and_the_wrap():
    before = water_at([1.0, 2.0, 3.0], 1.0, first_id=2**32 - 2)
    after = Water(*(part[::-1] for part in water_at([2.2, 3.2, 0.5], 1.0, vx=6.0, first_id=2**32 - 1)[:6]))
    assert blend_water(before, after, 0.25).x == pytest.approx([0.5 - 0.075, 3.05, 2.05])


def test_namesake_from_before_a_restart_does_not_fly_across_the_wall():
    assert blend_water(water_at(0.1, 0.1), water_at(3.0, 1.7), 0.5).x == pytest.approx([3.0])


def test_packet_turns_the_short_way_round():
    before, after = (
        Packet(1, PacketState.FALLING, (x, 1, 0), (0, 0, 0), a, 0.1) for x, a in ((1, 3.1), (1.2, -3.1))
    )
    (middle,) = blend_packets([before], [after], 0.5)
    assert (middle.position[0], abs(middle.angle)) == pytest.approx((1.1, math.pi))
