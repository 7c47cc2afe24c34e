import numpy as np
import pytest
from support.clips import FPS, SIZE, joints, picture

from water_wall_ros.hands.search import SearchPlan, tiles
from water_wall_ros.hands.settings import TrackerSettings
from water_wall_ros.hands.window import Sighting, Window

ASPECT = SIZE[1] / SIZE[0]
FOLLOWED = [Sighting(joints(0.15, 0.5) / SIZE[0])]


def searches(frames, hands=(), **settings):
    plan = SearchPlan(TrackerSettings(**settings), ASPECT)
    return [plan.next(frame, hands, number / FPS) for number, frame in enumerate(frames)]


def holds(window, x, y, margin=0.0):
    return max(abs(x - window.x), abs(y - window.y)) <= window.side / 2 - margin + 1e-9


@pytest.mark.parametrize("aspect", [9 / 16, 3 / 4, 1, 16 / 9])
def test_every_far_palm_lies_wholly_in_some_tile(aspect):
    windows = tiles(0, 0, 1, aspect, max(1, aspect))
    for x, y in np.random.default_rng(0).uniform(0.02, (0.98, aspect - 0.02), (300, 2)):
        assert any(holds(window, x, y, margin=0.02) for window in windows)


def flickering(frames):
    return [np.full_like(picture(), level) for level in (0, 50, 100, 150)] * (frames // 4)


def test_beside_a_near_hand_searches_keep_to_their_rate_and_reach_every_tile():
    windows = searches(flickering(20 * FPS), FOLLOWED)
    assert sum(map(bool, windows)) == pytest.approx(20 * TrackerSettings().search_rate, abs=4)
    assert len(set(windows) - {None}) == 7
    whole = [number for number, window in enumerate(windows) if window and window.side == 1]
    assert np.diff(whole).max() / FPS < 0.35


def test_more_is_searched_at_a_higher_rate_or_beside_a_far_hand():
    far = [Sighting(joints(0.15, 0.5, 0.03) / SIZE[0])]
    assert sum(map(bool, searches(flickering(100), far))) == 20
    assert all(searches(flickering(100), FOLLOWED, search_rate=60))


def test_still_empty_room_is_searched_rarely_until_something_stirs():
    windows = searches([picture()] * 100 + [picture(joints(0.9, 0.8, 0.028))] * 12)
    assert sum(window is not None for window in windows[50:100]) == 10
    assert all(windows[106:])
    assert any(window and window.side < 1 and holds(window, 0.9, 0.8 * ASPECT) for window in windows[100:109])


@pytest.mark.parametrize("settings", [{"far_search": False}, {"min_hand_size": 0.08}])
def test_no_tile_is_searched_when_far_hands_are_not_wanted(settings):
    assert {window.side for window in searches([picture()] * 20, **settings)} == {1}


@pytest.mark.parametrize("window", [Window(0.5, 0.3, 0.2), Window(0.97, 0.02, 0.3), Window(0.8, 0.2, 1.7)])
def test_spot_in_a_cutting_maps_back_to_its_place_in_the_image(window):
    image = np.zeros((720, 1280, 3), np.uint8)
    x, y = round(window.x * 1280), round(window.y * 1280)
    image[y - 8 : y + 8, x - 8 : x + 8] = 255
    cutting = window.cut(image)
    spot = (np.argwhere(cutting.picture[..., 0] > 127).mean(axis=0)[::-1] + 0.5) / len(cutting.picture)
    assert cutting.to_image(np.append(spot, 0))[:2] * 1280 == pytest.approx((x, y), abs=2)


def test_window_off_the_image_is_blank():
    assert not Window(3.0, -2.0, 0.3).cut(picture()).picture.any()
