import numpy as np
import pytest
from numba import njit

from water_wall_ros.geometry.rays import MISS, ray_box, ray_plane, ray_sphere, swept_spheres

ORIGIN, X, Z = (0.0, 0.0, 0.0), (1.0, 0.0, 0.0), (0.0, 0.0, 1.0)
LOW, HIGH = (-1.0, -1.0), (1.0, 1.0)
TIMES = np.linspace(0, 8, 8001)


def agrees_with_marching(t, inside):
    """`inside` says where the ray is in the shape at each of TIMES."""
    if not inside.any():
        return t == MISS or t > TIMES[-2]
    return t == pytest.approx(TIMES[inside.argmax()], abs=TIMES[1])


def test_ray_sphere_agrees_with_marching():
    rng, hits = np.random.default_rng(1), 0
    for origin, direction, centre in rng.uniform(-1, 1, (500, 3, 3)):
        radius = rng.uniform(0.1, 1.2)
        inside = np.linalg.norm(origin + np.outer(TIMES, direction) - centre, axis=1) <= radius
        assert agrees_with_marching(
            ray_sphere(tuple(origin), tuple(direction), tuple(centre), radius), inside
        )
        hits += inside.any()
    assert 50 < hits < 400


def test_swept_spheres_agree_with_marching():
    rng = np.random.default_rng(2)
    for a, a_to, b, b_to in rng.uniform(-1, 1, (500, 4, 3)):
        apart = a - b + np.outer(TIMES, a_to - a - b_to + b)
        inside = (np.linalg.norm(apart, axis=1) <= 0.7) & (TIMES <= 1)
        assert agrees_with_marching(swept_spheres(*map(tuple, (a, a_to, b, b_to)), 0.7), inside)


def test_sweep_wholly_inside_a_sphere_hits_at_once():
    assert swept_spheres((-0.1, 0.0, 0.0), (0.1, 0.0, 0.0), ORIGIN, ORIGIN, 1.0) == 0


def test_moving_hand_meets_a_still_packet_that_neither_end_touches():
    assert swept_spheres(ORIGIN, ORIGIN, (-1.0, 0.0, 0.0), X, 0.5) == pytest.approx(0.25)


def test_hand_that_keeps_pace_is_never_reached():
    assert swept_spheres(ORIGIN, X, X, (2.0, 0.0, 0.0), 0.5) == MISS


def test_ray_of_no_length_hits_only_from_inside():
    assert ray_sphere(ORIGIN, ORIGIN, X, 0.5) == MISS
    assert ray_sphere(ORIGIN, ORIGIN, X, 1.5) == 0
    assert ray_box((2.0, 0.0), (0.0, 0.0), LOW, HIGH)[0] == MISS
    assert ray_plane(Z, ORIGIN, ORIGIN, Z) == MISS


def test_tangent_ray_touches_the_sphere():
    assert ray_sphere((-2.0, 1.0, 0.0), X, ORIGIN, 1.0) == 2


def test_ray_plane_agrees_with_a_linear_solve():
    for origin, direction, point, u, v in np.random.default_rng(3).uniform(-1, 1, (500, 5, 3)):
        t = np.linalg.solve(np.column_stack([direction, -u, -v]), point - origin)[0]
        found = ray_plane(*map(tuple, (origin, direction, point, np.cross(u, v))))
        assert found == pytest.approx(t if t >= 0 else MISS)


def test_ray_parallel_to_a_plane_misses_unless_it_lies_in_it():
    assert ray_plane(Z, X, ORIGIN, Z) == MISS
    assert ray_plane(Z, (1.0, 0.0, -1e-17), ORIGIN, Z) == MISS
    assert ray_plane(ORIGIN, X, ORIGIN, Z) == 0


def test_ray_box_agrees_with_marching():
    rng = np.random.default_rng(4)
    for origin, direction, centre in rng.uniform(-1, 1, (500, 3, 2)):
        half = rng.uniform(0.1, 0.8, 2)
        inside = np.all(np.abs(origin + np.outer(TIMES, direction) - centre) <= half, axis=1)
        t, *normal = ray_box(*map(tuple, (origin, direction, centre - half, centre + half)))
        assert agrees_with_marching(t, inside)
        if t > 0:
            assert (origin + t * direction - centre) @ normal == pytest.approx(half @ np.abs(normal))


def test_ray_that_starts_in_a_box_gets_the_nearest_face():
    assert ray_box((0.1, -0.9), (0.0, 1.0), LOW, HIGH) == (0, 0, -1)
    assert ray_box((0.9, 0.0), (-1.0, 0.0), LOW, HIGH) == (0, 1, 0)


@pytest.mark.parametrize(("y", "t"), [(0.0, 2), (1.0, 2), (-1.0, 2), (1.01, MISS)])
@pytest.mark.parametrize("zero", [0.0, -0.0])
def test_ray_parallel_to_a_slab(y, t, zero):
    assert ray_box((-3.0, y), (1.0, zero), LOW, HIGH)[0] == t


def test_fastmath_kernel_can_call_with_float32():
    @njit(fastmath=True)
    def kernel(v):
        return ray_box((v[0], v[1]), (v[2], v[3]), (v[4], v[4]), (v[5], v[5]))

    assert kernel(np.array([-3, 0, 1, 0, -1, 1], np.float32)) == (2, -1, 0)
