import math
from dataclasses import replace

import numpy as np
import pytest
from support.clips import FPS, as_hand, hand, hand_frame, joints

from water_wall_ros.base.model.pointers import Grip
from water_wall_ros.sensing.calibration.camera_map import CameraMap
from water_wall_ros.sensing.hands.gestures import GestureTracker
from water_wall_ros.sensing.hands.hand import Hand
from water_wall_ros.sensing.hands.settings import GestureSettings

OPEN, PINCH, FIST = Grip
# The length of a default test hand's palm on the wall, in metres.
PALM_M = 0.42


def play(frames, gestures=None):
    """Takes a hand or None for each frame. Returns the pointer or None for each, and all the events."""
    gestures = gestures or GestureTracker(GestureSettings())
    results = [gestures.update(hand_frame(i, *filter(None, [one]))) for i, one in enumerate(frames)]
    events = [(event.previous_grip, event.grip) for _, frame_events in results for event in frame_events]
    return [next(iter(frame.pointers), None) for frame, _ in results], events


def test_image_is_mirrored_and_the_corners_are_reached_inside_it():
    (top_left,), _ = play([hand(x=0.89, y=0.11)])
    (bottom_right,), _ = play([hand(x=0.11, y=0.89)])
    assert top_left.palm[0] <= 0 and top_left.palm[1] >= 1.8
    assert bottom_right.palm[0] >= 3.2 and bottom_right.palm[1] <= 0
    (unmirrored,), _ = play([hand(x=0.3)], GestureTracker(GestureSettings(mirror=False), (6.0, 2.0)))
    assert 1 < unmirrored.palm[0] < 2


def test_calibration_replaces_the_default_map():
    gestures = GestureTracker(GestureSettings(), calibration=CameraMap(np.diag([10.0, 20.0, 1.0])))
    (pointer,), _ = play([hand(x=0.3, y=0.4)], gestures)
    assert pointer.palm == pytest.approx((3.0, 8.0, 0.0), abs=1e-4)


def test_events_mark_each_change_and_a_closed_hand_that_leaves():
    frames = [hand(pinch=1)] * 3 + [hand()] * 3 + [hand(fist=1)] * 3 + [None] * 10
    assert play(frames)[1] == [(OPEN, PINCH), (PINCH, OPEN), (OPEN, FIST), (FIST, OPEN)]


def test_hand_lost_for_a_few_frames_keeps_its_stroke():
    pointers, events = play([hand(pinch=1)] * 3 + [None] * 4 + [hand(x=0.55, pinch=1)])
    assert all(pointer.grip is PINCH and pointer.joints is not None for pointer in pointers[1:])
    assert events == [(OPEN, PINCH)]


def test_hand_lost_for_longer_lets_go():
    pointers, _ = play([hand(pinch=1)] * 3 + [None] * 9 + [hand(pinch=1)])
    assert pointers[-2] is None
    assert pointers[-1].grip is OPEN


def test_far_hand_under_an_old_id_does_not_continue_the_line():
    pointers, events = play([hand(x=0.2, pinch=1)] * 3 + [hand(x=0.8, pinch=1)] * 3)
    assert pointers[3] is None
    assert pointers[4].tip == pytest.approx(pointers[5].tip)
    assert events == [(OPEN, PINCH), (PINCH, OPEN), (OPEN, PINCH)]


def test_release_lets_go_of_every_hand():
    gestures = GestureTracker(GestureSettings())
    play([hand(pinch=1)] * 3, gestures)
    assert [event.grip for event in gestures.release()] == [OPEN]
    assert play([None], gestures) == ([None], [])


def test_clock_set_forward_does_not_end_a_stroke():
    gestures = GestureTracker(GestureSettings())
    play([hand(pinch=1)] * 3, gestures)
    assert gestures.update(hand_frame(3600 * FPS, hand(pinch=1)))[0].pointers[0].grip is PINCH


def test_line_has_no_hook_as_the_fingers_part_and_the_cursor_never_jumps():
    ramp = [0.0, 0.25, 0.5, 0.75]
    amounts = [0.0] * 5 + ramp + [1.0] * 15 + [0.85, 0.7, 0.55, 0.4, 0.2] + [0.0] * 15
    pointers, _ = play([hand(pinch=amount) for amount in amounts])
    tips = np.array([pointer.tip for pointer in pointers])
    ink = tips[[pointer.grip is PINCH for pointer in pointers]]
    assert np.ptp(ink, axis=0).max() < 0.06 * PALM_M
    assert np.linalg.norm(np.diff(tips, axis=0), axis=1).max() < 0.15 * PALM_M


def test_still_hand_is_steadied_but_its_joints_are_not():
    random = np.random.default_rng(0)
    noisy = [as_hand(joints(pinch=1) + random.normal(0, 0.5, (21, 3))) for _ in range(200)]
    pointers, _ = play(noisy)
    raw = [0.4 * pointer.joints[4] + 0.6 * pointer.joints[8] for pointer in pointers]
    assert np.std([pointer.tip[0] for pointer in pointers]) < 0.6 * np.std(raw, axis=0)[0]
    assert pointers[-1].joints == pytest.approx(play(noisy[-1:])[0][0].joints)


def test_quick_hand_lags_by_less_than_a_frame():
    pointers, _ = play([hand(x=0.2 + 0.02 * step) for step in range(20)])
    true_palms = [pointer.joints[[1, 5]].mean(axis=0) for pointer in pointers]
    assert math.dist(pointers[-1].palm[:2], true_palms[-1]) < math.dist(*true_palms[-2:])


@pytest.mark.parametrize(
    "stamps", [[0.0] * 12, [9 - i / FPS for i in range(12)]], ids=["repeat", "backwards"]
)
def test_useless_stamps_act_as_a_steady_camera(stamps):
    hands = [hand(x=0.3 + 0.02 * step, pinch=1) for step in range(12)]
    gestures = GestureTracker(GestureSettings())
    for one, stamp in zip(hands, stamps, strict=True):
        frame, _ = gestures.update(replace(hand_frame(0, one), stamp=stamp))
    assert frame.pointers[0].grip is PINCH
    assert frame.pointers[0].tip == pytest.approx(play(hands)[0][-1].tip)


@pytest.mark.parametrize("value", [math.nan, math.inf, 1e30, 0.0])
def test_nonsense_landmarks_count_as_a_lost_frame(value):
    pointers, _ = play([hand(), Hand(1, np.full((21, 3), value, np.float32)), hand()])
    assert pointers[2].tip == pointers[1].tip == pointers[0].tip
