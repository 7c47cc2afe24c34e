import numpy as np
import pytest
from support.cameras import WALL, Room, named

from water_wall_ros.errors import WallError
from water_wall_ros.sensing.calibration.fit import MAX_POINTS, fit_camera_map

ROOMS = {
    "square": Room(mirror=True, tilt=0, distortion=0),
    "tilted": Room(),
    "on its side": Room(turned=True),
    "wide lens": Room(distortion=0.45),
    "curved wall": Room(curve=0.1),
}


@pytest.mark.parametrize("room", ROOMS.values(), ids=ROOMS)
def test_known_view_is_recovered_and_the_printed_error_is_not_flattering(room):
    fit = fit_camera_map(room.pairs())
    assert room.fresh_error(fit.camera_map) < min(0.004 * WALL[0], fit.error)
    assert not fit.ignored
    assert not fit.warning


@pytest.mark.parametrize(
    "bad", [pytest.param(bad, marks=pytest.mark.slow if bad > 2 else ()) for bad in range(12)]
)
def test_one_bad_point_among_twelve_is_ignored(bad):
    room = Room()
    pairs = room.pairs()
    pairs.wall[bad] += (0.12, 0.3, 1.5)[(bad + bad // 3) % 3] * np.array([np.cos(bad), np.sin(bad)])
    fit = fit_camera_map(pairs)
    assert list(fit.ignored) == [f"point {bad}"]
    assert fit.error < 0.01
    assert room.fresh_error(fit.camera_map) < 0.01


def test_target_pinched_in_its_neighbours_place_is_ignored():
    pairs = Room().pairs()
    pairs.image[5] = pairs.image[4]
    assert list(fit_camera_map(pairs).ignored) == ["point 5"]


def test_two_swapped_rows_are_ignored():
    pairs = Room().pairs()
    pairs.wall[[1, 7]] = pairs.wall[[7, 1]]
    assert list(fit_camera_map(pairs).ignored) == ["point 1", "point 7"]


def test_shaky_hand_is_smoothed_rather_than_followed():
    room = Room()
    assert room.fresh_error(fit_camera_map(room.pairs(noise=0.02)).camera_map) < 0.01 * WALL[0]


@pytest.mark.parametrize("grid", [(3, 2), (3, 3)])
def test_other_grids_fit(grid):
    room = Room(distortion=0)
    assert room.fresh_error(fit_camera_map(room.pairs(grid=grid)).camera_map) < 0.01


def test_several_bad_points_among_many_are_ignored():
    pairs = Room().pairs(grid=(8, 5))
    pairs.wall[3::10] += 0.1
    assert list(fit_camera_map(pairs).ignored) == [f"point {bad}" for bad in (3, 13, 23, 33)]


GOOD = Room().pairs()
LINE = np.linspace((0.1, 0.2), (0.9, 0.7), 12)
SCATTER = np.random.default_rng(0).uniform(0, 1, (MAX_POINTS + 1, 2))


@pytest.mark.parametrize(
    ("image", "wall", "cause"),
    [
        (GOOD.image[:3], GOOD.wall[:3], "too few points: 3"),
        (SCATTER, SCATTER, "too many"),
        (LINE, LINE * WALL, "collinear"),
        (LINE + 0.004 * SCATTER[:12], GOOD.wall, "collinear.* in the image"),
        ([*LINE, (0.5, 0.9)], np.array([*LINE, (0.5, 0.9)]) * WALL, "collinear"),
        ([*GOOD.image, GOOD.image[2]], [*GOOD.wall, GOOD.wall[2]], "point 12 is the same as point 2"),
        ([(0.5, 0.5)] * 12, [(1, 1)] * 12, "repeated"),
        ([(0.5, 0.5)] * 12, GOOD.wall, "only 1 of the 12 differ in the image"),
        (SCATTER[:12], GOOD.wall, r"disagree.* \d+ mm, over the limit"),
    ],
)
def test_bad_points_are_refused_with_the_reason(image, wall, cause):
    with pytest.raises(WallError, match=cause):
        fit_camera_map(named(image, wall))


def test_limit_on_the_error_can_be_set():
    with pytest.raises(WallError, match="limit of 1 mm"):
        fit_camera_map(GOOD, max_error=0.001)


def patch(side, noise, seed, centre=0.5):
    """Twelve points in a square of the image, whose whole covers the wall."""
    steps = (np.linspace(centre - side / 2, centre + side / 2, count) for count in (4, 3))
    image = np.stack(np.meshgrid(*steps), axis=-1).reshape(-1, 2)
    return named(image + np.random.default_rng(seed).normal(0, noise, image.shape), (1 - image) * WALL)


@pytest.mark.parametrize("centre", [0.5, 0.85])
@pytest.mark.parametrize("seed", range(2))
@pytest.mark.slow
def test_small_patch_is_refused_or_gives_a_warning_and_a_sane_map(seed, centre):
    try:
        fit = fit_camera_map(patch(0.2, 0.002, seed, centre))
    except WallError as error:
        assert "near the corners" in str(error)
    else:
        corners = np.array([(0, 0), (0, 1), (1, 0), (1, 1)])
        assert "near the corners" in fit.warning
        assert np.abs(fit.camera_map.to_wall(corners) - (1 - corners) * WALL).max() < 0.2


def test_exact_points_in_a_small_patch_still_give_a_warning():
    assert "span 4%" in fit_camera_map(patch(0.2, 0.0001, 0)).warning


def test_small_patch_does_for_an_area_as_small():
    assert not fit_camera_map(patch(0.2, 0.002, 0), area=(1.2, 0.7, 2.0, 1.1)).warning
