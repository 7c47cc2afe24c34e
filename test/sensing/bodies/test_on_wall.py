import cv2
import numpy as np
import pytest
from support.figures import mask_of, person

from water_wall_ros.base.model.pose import pose_hand
from water_wall_ros.sensing.bodies.on_wall import ENGAGED_HOLD_S, SilhouetteMaker
from water_wall_ros.sensing.calibration.camera_map import CameraMap, default_map

SIZE, WHOLE = (3.2, 1.8), (0, 0, 1, 1)
PLAIN = default_map(SIZE, False, 0)
BENT = CameraMap(
    np.array([[-3.6, 0.3, 3.3], [0.1, -2.0, 1.9], [0.1, 0.05, 0.95]]),
    np.random.default_rng(0).normal(0, 0.06, (3, 3, 2)),
)


@pytest.mark.parametrize("camera_map", [default_map(SIZE, True, 0.12), BENT], ids=["default", "calibrated"])
def test_body_lands_where_its_hand_would(camera_map):
    people = cv2.circle(np.zeros((144, 256), np.uint8), (70, 50), 5, 255, -1)
    mask = SilhouetteMaker().mask(people, camera_map, SIZE, WHOLE, 0)
    row, column = np.mean(np.nonzero(mask >= 128), axis=1) + 0.5
    place = column / mask.shape[1] * SIZE[0], (1 - row / mask.shape[0]) * SIZE[1]
    assert place == pytest.approx(camera_map.to_wall([(70.5 / 256, 50.5 / 144)])[0], abs=0.01)


def test_only_the_owner_of_an_engaged_hand_lets_the_water_through_and_only_meanwhile():
    maker, people = SilhouetteMaker(), mask_of(SIZE, *person(0.8), *person(2.4))
    maker.engage([pose_hand((120, 60), 9) / (320, 180, 320)], 0)
    levels = [
        [half.max() for half in np.hsplit(maker.mask(people, PLAIN, SIZE, WHOLE, now), 2)]
        for now in (0.1, ENGAGED_HOLD_S + 0.1)
    ]
    assert levels == [[127, 255], [255, 255]]


def test_people_outside_the_region_or_right_at_the_lens_do_not_block():
    people = mask_of(SIZE, *person(0.8))
    assert not SilhouetteMaker().mask(people, PLAIN, SIZE, (0.5, 0, 1, 1), 0).any()
    assert SilhouetteMaker().mask(np.full_like(people, 255), PLAIN, SIZE, WHOLE, 0).max() == 127


WALLS = [(1.8, 3.2), (2.0, 2.0), (3.2, 1.8), (7.2, 1.8)]


@pytest.mark.parametrize("size", WALLS)
def test_figures_keep_their_proportions_and_their_places_on_any_wall(size):
    people, camera_map = np.zeros((144, 256), np.uint8), default_map(size, True, 0.1)
    people[40:110, 70:90] = people[70:110, 170:186] = 255
    mask = SilhouetteMaker().mask(people, camera_map, size, WHOLE, 0)
    _, labels, _, centres = cv2.connectedComponentsWithStats((mask >= 128).view(np.uint8))
    figures = [mask * cv2.dilate((labels == label).view(np.uint8), np.ones((3, 3))) for label in (1, 2)]
    shapes = [(moments["mu20"] / moments["mu02"]) ** 0.5 for moments in map(cv2.moments, figures)]
    assert shapes == pytest.approx([20 / 70, 16 / 40], rel=0.08)
    places = camera_map.to_wall([(80 / 256, 0.5), (178 / 256, 0.5)])[:, 0]
    assert (centres[1:, 0] + 0.5) / mask.shape[1] * size[0] == pytest.approx(places, abs=0.03)


@pytest.mark.parametrize("size", WALLS)
@pytest.mark.parametrize("columns", [[165], [95, 165]], ids=["one hand", "two hands"])
def test_hand_of_a_reshaped_figure_meets_its_cursor(size, columns):
    people, camera_map = np.zeros((144, 256), np.uint8), default_map(size, True, 0.1)
    people[40:130, 120:140] = people[62:68, 91:169] = 255
    for column in columns:
        people[42:68, column - 4 : column + 4] = 255
    maker = SilhouetteMaker()
    maker.engage([pose_hand((column, 48), 3) / (256, 144, 256) for column in columns], 0)
    mask = maker.mask(people, camera_map, size, WHOLE, 0)
    for x, y in camera_map.to_wall([(column / 256, 48 / 144) for column in columns]):
        row = mask[int((1 - y / size[1]) * len(mask))] >= 64
        assert row[int(x / size[0] * len(row))]
        assert row.mean() < 0.7


def test_row_of_six_shrinks_to_let_the_water_through_a_portrait_wall():
    people, maker = np.zeros((144, 256), np.uint8), SilhouetteMaker()
    for left in range(12, 250, 42):
        people[50:120, left : left + 20] = 255
    for look in range(24):
        mask = maker.mask(people, default_map(WALLS[0], False, 0), WALLS[0], WHOLE, look / 12)
    boxes = cv2.connectedComponentsWithStats((mask >= 128).view(np.uint8))[2][1:]
    assert boxes[:, 2] / boxes[:, 3] == pytest.approx([20 / 70] * 6, rel=0.12)


def test_people_who_touch_stay_in_their_places_on_a_portrait_wall():
    people, camera_map = np.zeros((144, 256), np.uint8), default_map(WALLS[0], False, 0)
    people[30:120, 80:96] = people[60:120, 130:142] = 255
    apart = SilhouetteMaker().mask(people, camera_map, WALLS[0], WHOLE, 0) >= 128
    people[80:83, 96:130] = 255
    holding_hands = SilhouetteMaker().mask(people, camera_map, WALLS[0], WHOLE, 0) >= 128
    assert (apart != holding_hands).sum() < 0.1 * apart.sum()
