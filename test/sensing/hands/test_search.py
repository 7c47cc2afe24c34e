import numpy as np
import pytest
from support.clips import FPS, SIZE, joints, picture

from water_wall_ros.sensing.hands.crop import Crop
from water_wall_ros.sensing.hands.search import SearchPlan, tiles
from water_wall_ros.sensing.hands.settings import TrackerSettings
from water_wall_ros.sensing.hands.sighting import Sighting

ASPECT = SIZE[1] / SIZE[0]
FOLLOWED = [Sighting(joints(0.15, 0.5) / SIZE[0])]


def searches(frames, hands=(), **settings):
    plan = SearchPlan(TrackerSettings(**settings), ASPECT)
    return [plan.next(frame, hands, number / FPS) for number, frame in enumerate(frames)]


def holds(crop, x, y, margin=0.0):
    return max(abs(x - crop.x), abs(y - crop.y)) <= crop.side / 2 - margin + 1e-9


@pytest.mark.parametrize("aspect", [9 / 16, 3 / 4, 1, 16 / 9])
def test_every_far_palm_lies_wholly_in_some_tile(aspect):
    crops = tiles(0, 0, 1, aspect, max(1, aspect))
    for x, y in np.random.default_rng(0).uniform(0.02, (0.98, aspect - 0.02), (300, 2)):
        assert any(holds(crop, x, y, margin=0.02) for crop in crops)


def flickering(frames):
    return [np.full_like(picture(), level) for level in (0, 50, 100, 150)] * (frames // 4)


def test_beside_a_near_hand_searches_keep_to_their_rate_and_reach_every_tile():
    crops = searches(flickering(20 * FPS), FOLLOWED)
    assert sum(map(bool, crops)) == pytest.approx(20 * TrackerSettings().search_rate, abs=4)
    assert len(set(crops) - {None}) == 7
    whole = [number for number, crop in enumerate(crops) if crop and crop.side == 1]
    assert np.diff(whole).max() / FPS < 0.35


def test_search_rate_sets_how_much_is_searched_beside_a_hand():
    assert sum(map(bool, searches(flickering(100), FOLLOWED, search_rate=3))) == pytest.approx(11, abs=1)
    assert all(searches(flickering(100), FOLLOWED, search_rate=60))


def test_still_empty_room_is_searched_rarely_until_something_stirs():
    crops = searches([picture()] * 100 + [picture(joints(0.9, 0.8, 0.028))] * 12)
    assert sum(crop is not None for crop in crops[50:100]) == 10
    assert all(crops[106:])
    assert any(crop and crop.side < 1 and holds(crop, 0.9, 0.8 * ASPECT) for crop in crops[100:109])


def test_room_that_has_long_been_still_is_searched_once_a_second_and_at_once_when_a_hand_comes():
    crops = searches([picture()] * 8 * FPS + [picture(joints(0.9, 0.8, 0.028))] * 3)
    assert sum(map(bool, crops[5 * FPS : 8 * FPS])) == 3
    assert all(crops[8 * FPS :])


def test_someone_who_sways_beside_a_hand_is_searched_slowly_until_they_raise_a_hand():
    def swaying(number, *hands):
        frame, left = picture(*hands), 380 + round(6 * np.sin(number / 5))
        frame[80:, left : left + 90] = 220
        return frame

    raised = joints(0.82, 0.4, 0.028)
    crops = searches([*map(swaying, range(120)), *(swaying(n, raised) for n in range(120, 132))], FOLLOWED)
    assert sum(map(bool, crops[60:120])) == 6
    assert sum(map(bool, crops[120:])) == 4
    assert any(crop and crop.side < 0.5 and holds(crop, 0.82, 0.4 * ASPECT, 0.03) for crop in crops[120:])


@pytest.mark.parametrize("rate", [3, 8, 11])
def test_slow_camera_still_searches_every_tile(rate):
    plan = SearchPlan(TrackerSettings(), ASPECT)
    assert len({plan.next(frame, (), number / rate) for number, frame in enumerate(flickering(16))}) == 7


def test_far_newcomer_is_aimed_at_within_a_third_of_a_second_beside_a_near_hand():
    crops = searches([picture()] * 60 + [picture(joints(0.8, 0.4, 0.02))] * 10, FOLLOWED)
    assert any(crop and crop.side < 0.25 and holds(crop, 0.8, 0.4 * ASPECT, 0.04) for crop in crops[60:])


def test_still_figure_is_searched_closely_about_its_shoulders():
    people = np.zeros((144, 256), bool)
    people[40:140, 180:204] = True
    plan = SearchPlan(TrackerSettings(), ASPECT)
    crops = [plan.next(picture(), (), number / FPS, people) for number in range(3)]
    assert any(crop.side < 0.25 and holds(crop, 176 / 256, 55 / 256, 0.02) for crop in crops)


@pytest.mark.parametrize("settings", [{"far_search": False}, {"min_hand_size": 0.08}])
def test_no_tile_is_searched_when_far_hands_are_not_wanted(settings):
    assert {crop.side for crop in searches([picture()] * 20, **settings)} == {1}


@pytest.mark.parametrize("crop", [Crop(0.5, 0.3, 0.2), Crop(0.97, 0.02, 0.3), Crop(0.8, 0.2, 1.7)])
def test_spot_in_a_cutting_maps_back_to_its_place_in_the_image(crop):
    image = np.zeros((720, 1280, 3), np.uint8)
    x, y = round(crop.x * 1280), round(crop.y * 1280)
    image[y - 8 : y + 8, x - 8 : x + 8] = 255
    cutting = crop.cut(image)
    spot = (np.argwhere(cutting.picture[..., 0] > 127).mean(axis=0)[::-1] + 0.5) / len(cutting.picture)
    assert (cutting.corner + spot * cutting.side) * 1280 == pytest.approx((x, y), abs=2)


def test_crop_off_the_image_is_blank():
    assert not Crop(3.0, -2.0, 0.3).cut(picture()).picture.any()
