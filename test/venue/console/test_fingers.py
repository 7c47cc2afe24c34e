from itertools import pairwise

import pytest

from water_wall_ros.base.model.pointers import SOURCE_TIMEOUT_S, Grip
from water_wall_ros.venue.console.fingers import LET_GO_S, Fingers

WALL = (4.0, 2.0)


def test_shares_of_the_picture_become_metres_on_the_wall():
    fingers = Fingers()
    fingers.hear("[[7, 1, 0.25, 0.25], [8, 2, -3, 9]]", WALL, 0.0)
    assert [(item.id, item.grip, item.tip) for item in fingers.due(0.0)] == [
        (7, Grip.PINCH, (1.0, 1.5, 0.0)),
        (8, Grip.FIST, (0.0, 0.0, 0.0)),
    ]


def test_a_flick_that_arrives_at_once_is_played_out_whole():
    fingers = Fingers()
    for text in ("[[1, 1, 0, 0]]", "[[1, 1, 1, 0]]", "[]"):
        fingers.hear(text, WALL, 0.0)
    assert [[item.tip[0] for item in fingers.due(0.0)] for _ in range(3)] == [[0.0], [4.0], []]
    assert fingers.idle


def test_a_finger_outlasts_a_hiccup_and_lets_go_when_its_browser_is_silent():
    fingers = Fingers()
    fingers.hear("[[1, 1, 0.5, 0.5]]", WALL, 0.0)
    reports = [(step / 60, report) for step in range(180) if (report := fingers.due(step / 60)) is not None]
    assert max(b[0] - a[0] for a, b in pairwise(reports)) < SOURCE_TIMEOUT_S / 2
    assert [bool(report) for _, report in reports[-2:]] == [True, False]
    assert reports[-1][0] == pytest.approx(LET_GO_S, abs=0.15)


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
    fingers = Fingers()
    with pytest.raises(ValueError):
        fingers.hear(text, WALL, 0.0)
    assert fingers.idle
