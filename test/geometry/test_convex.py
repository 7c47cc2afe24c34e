import numpy as np
import pytest
from scipy.optimize import nnls

from water_wall_ros.geometry.convex import gjk

SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]], float)


def least_distance(a, b):
    """The shortest convex combination of differences; a heavy row holds the weights' sum at 1."""
    differences = (b[:, None] - a).reshape(-1, 2).T
    weights, _ = nnls(np.vstack([differences, np.full(differences.shape[1], 1e3)]), [0, 0, 1e3], maxiter=1000)
    return np.linalg.norm(differences @ weights / weights.sum())


@pytest.mark.parametrize("whole_numbers", [False, True], ids=["general", "collinear and repeated"])
def test_gjk_agrees_with_least_squares(whole_numbers):
    rng, apart = np.random.default_rng(1), 0
    for _ in range(1000):
        a, b = (rng.uniform(-1.5, 1.5, (rng.integers(1, 9), 2)) + rng.uniform(-1.5, 1.5, 2) for _ in "ab")
        a, b = (a.round(), b.round()) if whole_numbers else (a, b)
        distance, *normal = gjk(a, b)
        assert distance == pytest.approx(least_distance(a, b), abs=1e-5)
        if distance > 1e-9:
            apart += 1
            assert (b @ normal).min() - (a @ normal).max() == pytest.approx(distance)
    assert 200 < apart < 900


@pytest.mark.parametrize("other", [SQUARE, SQUARE * 0.1 + 0.4, SQUARE + 1, SQUARE[:1] + 0.5])
def test_equal_nested_and_touching_shapes_have_no_gap(other):
    assert gjk(SQUARE, other) == (0, 0, 0)


def test_corners_may_be_tuples():
    assert gjk(SQUARE, ((3.0, -1.0), (3.0, 5.0))) == pytest.approx((2, 1, 0))
