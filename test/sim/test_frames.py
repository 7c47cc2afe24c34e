import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from water_wall_ros.sim.aim import aimed_point
from water_wall_ros.sim.frames import Pose

AT_THE_WALL = tuple(Rotation.from_euler("y", 90, degrees=True).as_quat())


def test_pose_moves_points_as_scipy_does():
    rng = np.random.default_rng(0)
    for _ in range(50):
        quaternion, shift, points = rng.normal(size=4), rng.normal(size=3), rng.normal(size=(5, 3))
        expected = Rotation.from_quat(quaternion).apply(points) + shift
        assert Pose(tuple(shift), tuple(quaternion)).apply(points) == pytest.approx(expected)


def test_aim_meets_the_wall_ahead_of_the_pose():
    slanted = tuple(Rotation.from_euler("y", 45, degrees=True).as_quat())
    assert aimed_point(Pose((1, 0.5, 2), slanted), Pose()) == pytest.approx((3, 0.5, 0))
    assert aimed_point(Pose(), Pose((1, 0.5, 2), AT_THE_WALL)) == pytest.approx((1, 0.5, 0))


def test_aim_along_or_away_from_the_wall_misses():
    assert aimed_point(Pose((1, 1, 2)), Pose()) is None
    assert aimed_point(Pose((1, 1, -2), AT_THE_WALL), Pose()) is None


@pytest.mark.parametrize("w", [0.0, float("nan")])
def test_orientation_that_is_no_rotation_is_refused(w):
    with pytest.raises(ValueError, match="not a rotation"):
        aimed_point(Pose((1, 1, 1), (0, 0, 0, w)), Pose())
