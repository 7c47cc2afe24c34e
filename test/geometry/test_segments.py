import numpy as np
import pytest
from scipy.spatial.distance import cdist

from water_wall_ros.geometry.segments import capsules_overlap, closest_point, segment_distance

SHARES = np.linspace(0, 1, 201)[:, None]


def random_and_degenerate(seed, points):
    """Whole numbers from a small range make parallel, collinear, touching and zero-length segments."""
    rng = np.random.default_rng(seed)
    return [*rng.uniform(-1, 1, (300, points, 2)), *rng.integers(-1, 2, (500, points, 2)).astype(float)]


def test_closest_point_is_as_near_as_any_sample():
    for point, a, b in random_and_degenerate(1, 3):
        sampled = cdist([point], a + SHARES * (b - a)).min()
        found = np.linalg.norm(point - closest_point(*map(tuple, (point, a, b))))
        assert sampled - 0.01 <= found <= sampled + 1e-12


def test_segment_distance_agrees_with_sampling():
    for a, b, c, d in random_and_degenerate(2, 4):
        sampled = cdist(a + SHARES * (b - a), c + SHARES * (d - c)).min()
        assert sampled - 0.015 <= segment_distance(*map(tuple, (a, b, c, d))) <= sampled + 1e-12


def test_nearly_parallel_segments_keep_their_distance():
    for tilt in (0.0, 1e-17, 1e-12, -1e-12):
        assert segment_distance((0.0, 0.0), (1.0, 0.0), (0.5, 0.1), (2.0, 0.1 + tilt)) == pytest.approx(0.1)


def test_capsules_overlap_when_their_radii_span_the_gap():
    ends = (0.0, 0.0), (1.0, 0.0)
    assert capsules_overlap(*ends, 0.25, (0.5, 0.5), (0.5, 2.0), 0.25)
    assert not capsules_overlap(*ends, 0.25, (0.5, 0.5), (0.5, 2.0), 0.24)


def test_capsules_of_no_length_are_discs():
    assert capsules_overlap((0.0, 0.0), (0.0, 0.0), 3.0, (3.0, 4.0), (3.0, 4.0), 2.0)
    assert not capsules_overlap((0.0, 0.0), (0.0, 0.0), 3.0, (3.0, 4.0), (3.0, 4.0), 1.9)
