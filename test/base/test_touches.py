from itertools import pairwise

import pytest

from water_wall_ros.base.model.pointers import SOURCE_TIMEOUT_S, Grip
from water_wall_ros.base.touches import Touches, finger_at


def at(x):
    return [finger_at(1, Grip.PINCH, (x, 0.0))]


def places(reports):
    return [[finger.tip[0] for finger in report] for report in reports]


def test_a_flick_that_arrives_at_once_is_played_out_whole():
    touches = Touches(at_once=1, most_waiting=12)
    for fingers in (at(0.0), at(4.0), at(4.0), []):
        touches.hear(fingers, 0.0)
    assert [places(touches.due(0.0)) for _ in range(4)] == [[[0.0]], [[4.0]], [[]], []]
    assert touches.idle


def test_a_flood_keeps_only_its_newest_reports():
    touches = Touches(at_once=2, most_waiting=3)
    for x in range(100):
        touches.hear(at(x), 0.0)
    assert [places(touches.due(0.0)) for _ in range(2)] == [[[97], [98]], [[99]]]


def test_a_finger_outlasts_a_hiccup_and_lets_go_when_its_source_is_silent():
    touches = Touches(at_once=1, most_waiting=12, let_go_s=1.0)
    touches.hear(at(1.0), 0.0)
    reports = [(step / 60, report) for step in range(180) for report in touches.due(step / 60)]
    assert max(b[0] - a[0] for a, b in pairwise(reports)) < SOURCE_TIMEOUT_S / 2
    assert [bool(report) for _, report in reports[-2:]] == [True, False]
    assert reports[-1][0] == pytest.approx(1.0, abs=0.15)
    touches.hear(at(1.0), 5.0)
    assert places(touches.due(5.0)) == [[1.0]]
