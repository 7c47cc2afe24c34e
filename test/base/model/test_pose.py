import numpy as np
import pytest

from water_wall_ros.base.model.pose import pose_hand
from water_wall_ros.sensing.visitor.drawing import backdrop, draw_hands


def length(joints, first, second):
    return np.linalg.norm(joints[first] - joints[second])


@pytest.mark.parametrize("grip", [{}, {"pinch": 1}, {"fist": 1}, {"pinch": 0.4, "fist": 0.3, "roll": 2.0}])
def test_hand_has_the_place_and_size_asked_for(grip):
    joints = pose_hand((200, 100), 50, **grip)
    assert np.allclose((joints[1, :2] + joints[5, :2]) / 2, (200, 100))
    assert length(joints, 0, 9) == pytest.approx(50, rel=0.01)


def test_pinch_closes_the_gap_steadily_and_a_fist_curls_the_fingers():
    gaps = [length(pose_hand((0, 0), 1, pinch=share), 4, 8) for share in np.linspace(0, 1, 9)]
    assert gaps == sorted(gaps, reverse=True)
    assert gaps[0] > 1 and gaps[-1] < 0.16
    fist = pose_hand((0, 0), 1, fist=1)
    assert all(length(fist, 0, knuckle + 3) < length(fist, 0, knuckle) for knuckle in (5, 9, 13, 17))


def test_left_hand_mirrors_the_right_and_roll_is_clockwise():
    assert np.allclose(pose_hand((0, 0), 1, left=True), pose_hand((0, 0), 1) * (-1, 1, 1))
    turned = pose_hand((0, 0), 1, roll=np.pi / 2)
    assert turned[12, 0] - turned[0, 0] > 1.8


def test_hands_are_drawn_over_their_joints_and_cut_off_at_the_edge():
    frame = backdrop(320, 240)
    inside = pose_hand((160, 120), 40)
    draw_hands(frame, [inside, pose_hand((0, 0), 40), pose_hand((320, 240), 40), pose_hand((-900, 5000), 40)])
    columns, rows = inside[:, :2].astype(int).T
    assert (frame[rows, columns, 0] > frame[rows, columns, 2]).all()
    assert (frame[:20, 250:] == backdrop(320, 240)[:20, 250:]).all()
