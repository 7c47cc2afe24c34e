"""A busy machine, on a simulated clock: from a drawn hand's pictures to the ink."""

from contextlib import closing
from dataclasses import replace
from itertools import count

import numpy as np
import pytest
from support.clips import FPS, SIZE, hand, hand_frame, joints, picture

from water_wall_ros.base.inputs.presence import Presence
from water_wall_ros.base.model.state import Layout
from water_wall_ros.sensing.hands.hand import HandFrame
from water_wall_ros.sensing.hands.pointing import Pointing
from water_wall_ros.sensing.hands.settings import GestureSettings, TrackerSettings
from water_wall_ros.sensing.hands.tracker import HandTracker
from water_wall_ros.sim.ink.settings import InkSettings
from water_wall_ros.sim.ink.tools import InkTools

pytestmark = pytest.mark.usefixtures("site_folder")

# Seconds, and the palm's place in the image. It is raised, and then draws at four palm lengths a second.
CUP = np.array([(0.0, 0.35, 0.4), (0.5, 0.35, 0.4), (1.1, 0.4, 0.7), (1.9, 0.62, 0.7), (2.5, 0.67, 0.4)])


def strokes(frames):
    """How many are begun. The frames come at their stamps, and the timeouts run on between them."""
    pointing, presence, ink = Pointing(), Presence(), InkTools(Layout.size, InkSettings())
    begun = 0
    for frame in frames:
        pointing.release_silent(frame.stamp)
        presence.expire(frame.stamp)
        ink.lift_all_but(presence.latest())
        presence.report(pointing.update(frame, GestureSettings(), Layout.size, frame.stamp)[0], frame.stamp)
        ink.lift_all_but(presence.latest())
        begun += sum(ink.move(key, pointer, frame.stamp) for key, pointer in presence.latest().items())
    return begun


def tracked_cup(seed):
    """At 8 to 30 Hz, with a stall of 0.25 to 0.6 s after one frame in six."""
    random, seconds = np.random.default_rng(seed), 0.0
    with closing(HandTracker(TrackerSettings(max_hands=1))) as tracker:
        while seconds < CUP[-1, 0]:
            x, y = (np.interp(seconds, CUP[:, 0], CUP[:, axis]) for axis in (1, 2))
            hands = tracker.track(picture(joints(x, y, 0.07, pinch=1)), seconds)
            yield HandFrame("camera", hands, *SIZE, seconds).engaged()
            stalls = seconds > 0.5 and random.random() < 1 / 6
            seconds += random.uniform(0.25, 0.6) if stalls else random.integers(1, 5) / FPS


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 10))])
def test_cup_is_one_stroke_however_late_the_frames_come(seed):
    assert strokes(tracked_cup(seed)) == 1


def line(first_frame, first_x, pinch=1):
    hands = (hand(x=first_x + 0.01 * step, pinch=pinch) for step in range(6))
    return list(map(hand_frame, count(first_frame), hands))


def test_hand_that_is_missed_in_two_late_frames_keeps_its_line():
    assert strokes([*line(0, 0.3), hand_frame(13), hand_frame(20), *line(27, 0.4)]) == 1


@pytest.mark.parametrize(
    "later",
    [
        line(40, 0.4),
        line(16, 0.6),
        line(20, 0.4, pinch=0)[:1] + line(21, 0.4),
        [replace(frame, hands=(replace(frame.hands[0], id=2),)) for frame in line(20, 0.4)],
    ],
    ids=["too late", "too far", "opened", "another hand"],
)
def test_line_does_not_go_on_after_a_silence_unless_it_is_plainly_the_same_pinch(later):
    assert strokes(line(0, 0.3) + line(20, 0.4)) == 1
    assert strokes(line(0, 0.3) + later) == 2
