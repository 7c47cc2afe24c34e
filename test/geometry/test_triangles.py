import numpy as np
import pytest
from scipy.spatial import Delaunay

from water_wall_ros.geometry.triangles import barycentric, point_in_triangle


def test_barycentric_agrees_with_scipy():
    for point, *corners in np.random.default_rng(1).uniform(-1, 1, (300, 4, 2)):
        arguments = [tuple(point), *map(tuple, corners)]
        weights = np.linalg.solve(np.vstack([np.transpose(corners), np.ones(3)]), [*point, 1])
        assert barycentric(*arguments) == pytest.approx(weights)
        assert point_in_triangle(*arguments) == (Delaunay(corners).find_simplex(point) >= 0)


def test_no_point_falls_between_two_triangles():
    a, b = np.array([0.1, 0.2]), np.array([0.7, 0.9])
    for share in np.linspace(0, 1, 500):
        point = tuple(a + share * (b - a))
        assert any(point_in_triangle(point, tuple(a), tuple(b), c) for c in ((0.0, 1.0), (1.0, 0.0)))


@pytest.mark.parametrize("xs", [(0, 1, 2), (1, 0, 2), (0, 2, 1), (0, 0, 2), (2, 0, 0), (2, 0, 2)])
def test_flat_triangle_is_its_segment(xs):
    corners = [(float(x), 0.0) for x in xs]
    weights = barycentric((1.5, 3.0), *corners)
    assert (sum(weights), np.dot(weights, xs)) == pytest.approx((1, 1.5))
    assert point_in_triangle((1.5, 0.0), *corners)
    assert not point_in_triangle((1.5, 0.1), *corners)
    assert not point_in_triangle((2.5, 0.0), *corners)


def test_triangle_of_one_point_holds_only_that_point():
    corners = [(1.0, 1.0)] * 3
    assert barycentric((0.0, 0.0), *corners) == (1, 0, 0)
    assert point_in_triangle((1.0, 1.0), *corners)
    assert not point_in_triangle((0.0, 0.0), *corners)
