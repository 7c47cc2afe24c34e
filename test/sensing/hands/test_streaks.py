import cv2
import numpy as np
import pytest
from support.clips import joints, picture

from benchmarks.hands.light import dark
from water_wall_ros.sensing.hands.streaks import unstreaked

SHARP = picture(joints(size=0.3, image=(224, 224), pinch=1), image=(224, 224))


@pytest.mark.parametrize("way", [(11, 0), (0, 14), (8, 8), (7, -9)])
def test_streak_of_any_length_and_direction_is_undone_in_part(way):
    line = cv2.line(np.zeros((41, 41)), np.subtract(20, way).tolist(), np.add(20, way).tolist(), 1.0)
    blurred = cv2.filter2D(SHARP, -1, line / line.sum())
    before, after = (
        cv2.norm(one[30:-30, 30:-30], SHARP[30:-30, 30:-30]) for one in (blurred, unstreaked(blurred))
    )
    assert after < 0.9 * before


@pytest.mark.parametrize("rgb", [SHARP, dark(SHARP), np.zeros_like(SHARP)], ids=["sharp", "grainy", "black"])
def test_picture_without_a_streak_is_left_alone(rgb):
    assert unstreaked(rgb) is rgb
