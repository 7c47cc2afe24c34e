from dataclasses import replace
from types import SimpleNamespace

import pytest
from support.clips import FPS, SIZE, joints, picture

from water_wall_ros.sensing.hands.follower import Follower
from water_wall_ros.sensing.hands.settings import GestureSettings
from water_wall_ros.sensing.hands.sighting import Sighting


@pytest.mark.parametrize(("pose", "looks"), [({"pinch": 1}, 6), ({"fist": 1}, 2)])
def test_only_a_pinch_is_followed_through_a_run_of_doubtful_looks(pose, looks):
    hand, presences = Sighting(joints(**pose) / SIZE[0]), iter([0.9] + [0.3] * 5)

    def look(rgb, aim, least):
        return replace(hand, presence=presence) if (presence := next(presences)) > least else None

    follower, rgb = Follower(SimpleNamespace(look=look), hand, 0.0), picture()
    assert sum(follower.follow(rgb, number / FPS, 0.0, GestureSettings()) for number in range(1, 7)) == looks
