import numpy as np
import pytest

from water_wall_ros.sensing.hands.image_watch import (
    DARK,
    DIM,
    FROZEN,
    GLARE,
    ONE_COLOUR,
    PROJECTED,
    ImageWatch,
)


def watched(make_picture, live=True):
    watch = ImageWatch(0.0)
    for number in range(1, 61):
        watch.note(make_picture(number), live, number / 10)
    return watch


def flat(level):
    return np.full((120, 160, 3), level, np.uint8)


def test_good_images_give_no_complaint_until_they_stop():
    watch = watched(lambda number: flat(100 + number))
    assert not watch.complaint()
    assert not watch.silent(6.05)
    assert watch.silent(9.0)


def test_dark_image_is_reported_but_a_lit_hand_in_the_dark_is_not():
    def lit_hand(number):
        picture = flat(number % 5)
        picture[40:60, 70:85] = 150
        return picture

    assert watched(lambda number: flat(number % 5)).complaint() is DARK
    assert not watched(lit_hand).complaint()


def test_only_a_live_image_can_be_frozen():
    assert watched(lambda _: flat(100)).complaint() is FROZEN
    assert not watched(lambda _: flat(100), live=False).complaint()


def lit(gains):
    return lambda number: (flat(150 + number % 7) * gains).astype(np.uint8)


def falling_water(number):
    picture = lit((0.18, 0.38, 0.7))(number)
    picture[(np.arange(120) + 3 * number) % 16 < 4] += 60
    return picture


@pytest.mark.parametrize(
    ("make_picture", "complaint"),
    [
        (lit((0.17, 0.17, 0.17)), DIM),
        (lit((0.02, 0.1, 0.9)), ONE_COLOUR),
        (lambda number: flat(250 + number % 5), GLARE),
        (falling_water, PROJECTED),
        (lit((0.25, 0.25, 0.25)), None),
        (lit((0.18, 0.38, 0.7)), None),
        (lambda number: flat(0 if number > 50 else 100 + number), None),
    ],
    ids=["dim", "one colour", "glare", "projector", "dusk", "blue", "a moment's dark"],
)
def test_light_is_reported_only_when_it_lasts_and_cannot_be_balanced(make_picture, complaint):
    assert watched(make_picture).complaint() is complaint
