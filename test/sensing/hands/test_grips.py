from itertools import groupby

import numpy as np
import pytest
from scipy.spatial.transform import Rotation
from support.clips import SIZE, as_hand, hand, joints

from benchmarks.hands import hover, stage
from benchmarks.hands.scoring import read_grips
from water_wall_ros.base.model.pointers import Grip
from water_wall_ros.errors import WallError
from water_wall_ros.sensing.hands.grips import GripTrigger
from water_wall_ros.sensing.hands.hand import posture_of
from water_wall_ros.sensing.hands.settings import GestureSettings

OPEN, PINCH, FIST = Grip
DEFAULTS = GestureSettings()


def grips(hands, settings=DEFAULTS):
    trigger = GripTrigger()
    return [trigger.update(posture_of(one.pixels(SIZE)), settings) or trigger.grip for one in hands]


def phases(hands):
    return [grip for grip, _ in groupby(grips(hands))]


def curled_pinch():
    """Thumb and index pinch while the other three fingers lie in the palm."""
    points, fist = joints(pinch=1), joints(fist=1)
    points[9:] = fist[9:] - fist[0] + points[0]
    return as_hand(points)


@pytest.mark.parametrize("pose", [{}, {"pinch": 1}, {"fist": 1}])
def test_measures_do_not_depend_on_size_place_roll_side_or_image_shape(pose):
    tall = (480, 800)
    other = as_hand(joints(0.2, 0.7, 0.02, tall, roll=2.0, left=True, **pose), image=tall)
    one, usual = posture_of(other.pixels(tall)), posture_of(hand(**pose).pixels(SIZE))
    assert (one.pinch_gap, one.fist_ratio) == pytest.approx((usual.pinch_gap, usual.fist_ratio), abs=1e-3)


@pytest.mark.parametrize("closed", [hand(pinch=1), curled_pinch()], ids=["fingers out", "fingers curled"])
def test_tap_of_three_frames_counts_and_one_of_a_single_frame_does_not(closed):
    assert phases([hand()] * 3 + [closed] * 3 + [hand()] * 3) == [OPEN, PINCH, OPEN]
    assert phases([hand()] * 3 + [closed] + [hand()] * 3) == [OPEN]


def test_pinch_with_the_index_curled_tight_draws():
    points = joints(pinch=1)
    points[[4, 7, 8]] = points[0] + 0.95 * (points[5] - points[0]) + (0, 0, -0.2 * 0.1 * SIZE[0])
    assert phases([as_hand(points)] * 3) == [OPEN, PINCH]


def test_ring_of_all_fingers_on_the_thumb_draws_though_it_is_as_short_as_a_fist():
    thumb = [(0.2, 0.15), (0.45, 0.35), (0.62, 0.6), (0.65, 0.85)]
    finger = [(0.0, 1.0), (0.25, 1.3), (0.5, 1.2), (0.62, 0.95)]
    side_on = np.array([(0, 0), *thumb, *finger * 4]) * (64, -64) + (300, 250)
    ring = as_hand(np.column_stack([side_on, np.zeros(21)]))
    assert posture_of(ring.pixels(SIZE)).fist_ratio < 1.18
    assert phases([ring] * 8) == [OPEN, PINCH]


@pytest.mark.parametrize("direction", [-1, 1], ids=["up", "down"])
def test_thumb_up_or_down_does_not_erase(direction):
    points = joints(fist=1, roll=direction * np.pi / 2)
    assert phases([as_hand(points)] * 3) == [OPEN, FIST]
    points[4, 1] = direction * (direction * points[5:, 1]).max() + direction * 0.6 * 0.1 * SIZE[0]
    assert phases([as_hand(points)] * 3) == [OPEN]


def test_one_bad_frame_does_not_end_a_pinch():
    held = [hand(pinch=1)] * 4
    assert phases([*held, hand(), *held, hand(fist=1), *held]) == [OPEN, PINCH]


@pytest.mark.parametrize("frames", [3, 6, 12])
def test_fist_that_closes_and_opens_is_never_a_pinch(frames):
    closing = [hand(fist=amount) for amount in np.linspace(0, 1, frames)]
    assert phases(closing + [hand(fist=1)] * 3 + closing[::-1] + [hand()] * 2) == [OPEN, FIST, OPEN]


def test_pinch_can_become_a_fist():
    assert phases([hand(pinch=1)] * 3 + [hand(fist=1)] * 3) == [OPEN, PINCH, FIST]


def test_open_hand_turning_edge_on_is_not_a_pinch():
    points = joints()
    turns = (
        Rotation.from_euler("yx", (turn, tilt), degrees=True) for tilt in (0, 40) for turn in range(0, 360, 3)
    )
    assert phases(as_hand(turn.apply(points - points[0]) + points[0]) for turn in turns) == [OPEN]


def test_touching_fingertips_count_though_their_depths_differ():
    points = joints(pinch=1)
    points[4, 2] = points[8, 2] - 0.45 * 0.1 * SIZE[0]
    assert phases([as_hand(points)] * 3) == [OPEN, PINCH]


@pytest.mark.parametrize("seed", range(5))
def test_noisy_gap_at_the_closing_threshold_changes_state_once(seed):
    frames = hover.hovering(
        lambda one: posture_of(one.pixels((stage.WIDTH, stage.HEIGHT))).pinch_gap, DEFAULTS.pinch_close, seed
    )
    assert hover.changes(read_grips(frames)) == 1


def test_closure_rises_from_nothing_to_one_as_the_fingers_close():
    trigger = GripTrigger()
    closures = [
        trigger.update(posture_of(joints(pinch=x)), DEFAULTS) or trigger.closure
        for x in np.linspace(0, 1, 20)
    ]
    assert closures == sorted(closures)
    assert (closures[0], closures[-1]) == (0, 1)
    assert len(set(closures)) > 5


@pytest.mark.parametrize(
    "values", [{"pinch_close": 0.6}, {"pinch_open": DEFAULTS.pinch_close}, {"fist_open": 1.0}]
)
def test_close_must_be_below_open(values):
    with pytest.raises(WallError, match="must be below"):
        GestureSettings(**values)
