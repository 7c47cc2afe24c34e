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
