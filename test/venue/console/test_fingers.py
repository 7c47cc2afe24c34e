import pytest

from water_wall_ros.base.model.pointers import Grip
from water_wall_ros.venue.console.fingers import read_fingers

WALL = (4.0, 2.0)


def test_shares_of_the_picture_become_metres_on_the_wall():
    fingers = read_fingers("[[7, 1, 0.25, 0.25], [8, 2, -3, 9]]", WALL)
    assert [(item.id, item.grip, item.tip) for item in fingers] == [
        (7, Grip.PINCH, (1.0, 1.5, 0.0)),
        (8, Grip.FIST, (0.0, 0.0, 0.0)),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "3",
        '{"a": 1}',
        "[[1, 1, 0]]",
        "[[1, 5, 0, 0]]",
        "[[-1, 1, 0, 0]]",
        "[[1.5, 1, 0, 0]]",
        "[[1, 1, NaN, 0]]",
        '[[1, 1, "0", 0]]',
        f"[[1, 1, {10**400}, 0]]",
        "[[1, 1, 0, 0], [1, 1, 0, 0]]",
        "[[1, 1, 0, 0], [2, 1, 0, 0], [3, 1, 0, 0], [4, 1, 0, 0]]",
    ],
    ids=lambda text: text[:30],
)
def test_a_malformed_message_is_refused(text):
    with pytest.raises(ValueError):
        read_fingers(text, WALL)
