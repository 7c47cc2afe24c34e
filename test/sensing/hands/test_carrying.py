from contextlib import closing
from unittest.mock import patch

import numpy as np
import pytest
from support.clips import FPS, SIZE, joints, picture, real_clip

from benchmarks.hands.scoring import read_grips
from water_wall_ros.base.model.pointers import Grip
from water_wall_ros.sensing.hands.carrying import Keyframe
from water_wall_ros.sensing.hands.hand import HandFrame
from water_wall_ros.sensing.hands.landmarker import Landmarker
from water_wall_ros.sensing.hands.settings import TrackerSettings
from water_wall_ros.sensing.hands.sighting import Sighting
from water_wall_ros.sensing.hands.tracker import HandTracker


def keyframe(points):
    return Keyframe(picture(points), Sighting(points / SIZE[0]))


def track(pictures, **settings):
    """The frames of hands, and how often the network ran."""
    with (
        closing(HandTracker(TrackerSettings(max_hands=1, **settings))) as tracker,
        patch.object(Landmarker, "look", autospec=True, side_effect=Landmarker.look) as look,
    ):
        return [
            HandFrame("camera", tracker.track(rgb, number / FPS), rgb.shape[1], rgb.shape[0], number / FPS)
            for number, rgb in enumerate(pictures)
        ], look.call_count


@pytest.mark.parametrize("move", [{}, {"x": 0.51, "y": 0.54}, {"roll": 0.05}, {"size": 0.103}], ids=str)
def test_hand_that_keeps_its_shape_is_carried_to_where_it_went(move):
    carried = keyframe(joints()).carried_to(picture(truth := joints(**move)))
    assert np.abs(carried.points * SIZE[0] - truth)[:, :2].max() < 0.03 * 0.1 * SIZE[0]


@pytest.mark.parametrize("later", [[joints(pinch=0.3)], [joints(pinch=1)], [joints(0.8)], []])
def test_hand_that_closes_leaps_or_goes_is_not_carried(later):
    assert keyframe(joints()).carried_to(picture(*later)) is None


def test_blank_picture_carries_nothing():
    blank = np.zeros((SIZE[1], SIZE[0], 3), np.uint8)
    assert Keyframe(blank, Sighting(joints() / SIZE[0])).carried_to(blank) is None


@pytest.mark.usefixtures("hand_model_folder")
def test_still_hand_is_looked_at_in_every_fifth_frame_and_is_gone_when_it_goes():
    frames, looks = track([picture(joints())] * 72 + [picture()])
    assert [len(frame.hands) for frame in frames] == [1] * 72 + [0]
    assert 24 <= looks <= 28  # twelve of them while it settles


@pytest.mark.usefixtures("hand_model_folder")
@pytest.mark.parametrize("name", ["pinch_taps_a", "pinch_then_wave"])
@pytest.mark.slow
def test_real_pinches_start_in_the_same_frames_with_far_fewer_looks(name):
    def starts(frames):
        pinching = [any(grip is Grip.PINCH for _, grip in reading) for reading in read_grips(frames)]
        return list(np.flatnonzero(np.diff(np.array(pinching, int)) > 0))

    clip = real_clip(name)
    (ours, fewer), (plain, looks) = track(clip.frames()), track(clip.frames(), carry_time=0.0)
    assert starts(ours) == starts(plain) != []
    assert fewer < 0.7 * looks
