import numpy as np
import pytest
from scipy.spatial import ConvexHull

from water_wall_ros.base.model.shapes import Box
from water_wall_ros.geometry.boxes import aabb_overlap, capsule_bounds, oriented_boxes


def test_aabb_overlap_agrees_with_shared_grid_points():
    def grid(low, high):
        return {(x, y) for x in range(low[0], high[0] + 1) for y in range(low[1], high[1] + 1)}

    for a, b in np.sort(np.random.default_rng(1).integers(0, 6, (500, 2, 2, 2)), axis=2):
        assert aabb_overlap(*(tuple(map(float, corner)) for corner in (*a, *b))) == bool(grid(*a) & grid(*b))


def test_capsule_bounds_hold_both_ends():
    assert capsule_bounds((1.0, 0.0), (0.0, 2.0), 0.5) == ((-0.5, -0.5), (1.5, 2.5))


def test_oriented_boxes_agree_with_the_hull_of_their_difference():
    rng, overlaps = np.random.default_rng(2), 0
    for _ in range(300):
        boxes = [
            Box(tuple(rng.uniform(-1, 1, 2)), tuple(rng.uniform(0.1, 2, 2)), rng.uniform(-4, 4)) for _ in "ab"
        ]
        a, b = (np.array(box.points) for box in boxes)
        poses = [value for box in boxes for value in (box.centre, tuple(np.divide(box.size, 2)), box.angle)]
        depth, *normal = oriented_boxes(*poses)
        faces = ConvexHull((a[:, None] - b).reshape(-1, 2)).equations
        assert depth == pytest.approx(-faces[:, 2].max())
        assert (a @ normal).max() - (b @ normal).min() == pytest.approx(depth)
        overlaps += depth > 0
    assert 50 < overlaps < 250


def test_boxes_in_the_same_place_part_along_their_short_side():
    depth, x, y = oriented_boxes((0.0, 0.0), (2.0, 1.0), 0.0, (0.0, 0.0), (2.0, 1.0), 0.0)
    assert (depth, x, abs(y)) == (2, 0, 1)


def test_box_of_no_size_is_a_point():
    assert oriented_boxes((0.0, 0.0), (1.0, 1.0), 0.0, (0.75, 0.0), (0.0, 0.0), 0.0) == (0.25, 1, 0)
