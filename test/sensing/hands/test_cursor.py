"""A fist is told from a hand that curls as it is lowered, for cameras and phones, at any frame rate."""

import math

import numpy as np
import pytest
from support.clips import SIZE, hand

from water_wall_ros.base.model.pointers import Grip
from water_wall_ros.sensing.hands.gestures import GestureTracker, PhoneGestures
from water_wall_ros.sensing.hands.hand import HandFrame
from water_wall_ros.sensing.hands.settings import GestureSettings

PALM = 0.04
HANGING = 2.8


@pytest.fixture(params=[(GestureTracker, 30), (GestureTracker, 15), (PhoneGestures, 30), (PhoneGestures, 10)])
def act(request):
    """Plays curves, each a dictionary by time, with `down` in palm lengths.

    Returns when the hand first erases, and when it can first catch.
    """
    kind, rate = request.param

    def play(**curves):
        gestures, erases, catches = kind(GestureSettings()), math.inf, math.inf
        for now in np.arange(0, 2, 1 / rate):
            pose = {name: np.interp(now, list(curve), list(curve.values())) for name, curve in curves.items()}
            y = 0.2 + pose.pop("down", 0) * PALM * SIZE[0] / SIZE[1]
            (pointer,) = gestures.update(HandFrame("", (hand(y=y, size=PALM, **pose),), *SIZE, now))[
                0
            ].pointers
            erases = min(erases, now if pointer.grip is Grip.FIST else math.inf)
            catches = min(catches, now if pointer.closed else math.inf)
        return erases, catches

    return play


CLOSING = {0.6: 0, 0.7: 1}


@pytest.mark.parametrize("pinch", [{0: 0}, {0.6: 1, 0.7: 0}], ids=["open", "from a line"])
def test_hand_that_curls_as_it_is_lowered_never_erases(act, pinch):
    erases, _ = act(down={0.4: 0, 0.6: 1, 1.1: 7}, fist=CLOSING, pinch=pinch, roll={0.9: 0, 1.1: HANGING})
    assert erases == math.inf


def test_fist_that_is_held_or_rising_or_has_just_arrived_erases_as_soon_as_it_is_closed(act):
    for down in ({0: 0}, {0.4: 6, 1.0: 0}, {0: 0, 0.4: 3}, {0: 0, 2: 2}):
        erases, catches = act(down=down, fist=CLOSING)
        assert erases == catches < 0.85


def test_fist_that_closes_and_then_sweeps_down_erases_from_the_start(act):
    assert act(down={0.8: 0, 1.3: 7}, fist=CLOSING) == act(fist=CLOSING)


def test_fist_that_closes_on_the_way_down_catches_at_once_and_erases_if_it_is_kept(act):
    _, usual = act(fist=CLOSING)
    for down, wait in (({0.3: 0, 2: 9}, 0.55), ({0.3: 0, 0.8: 2.5}, 0.45)):
        erases, catches = act(down=down, fist=CLOSING)
        assert catches == usual < erases < usual + wait


def test_level_fist_that_closed_on_the_way_down_erases_when_it_rubs_back_up(act):
    erases, _ = act(down={0.3: 0, 0.9: 5, 1.4: 5, 1.7: 3}, fist=CLOSING, roll={0: 1.6})
    assert 1.4 < erases < 1.65
