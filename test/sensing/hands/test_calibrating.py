import numpy as np
import pytest

from water_wall_ros.base.model.pose import pose_hand
from water_wall_ros.errors import WallError
from water_wall_ros.sensing.hands.calibrating import Session, grid_targets
from water_wall_ros.sensing.hands.hand import THUMB_TIP, Hand, HandFrame
from water_wall_ros.sensing.hands.settings import GestureSettings

SIZE = (640, 480)


class Technician:
    def __init__(self, **thresholds):
        self.now = 1.0
        self.session = Session(
            grid_targets((0, 0, 3.2, 1.8), 4, 3), 30, self.now, GestureSettings(**thresholds)
        )

    def hold(self, seconds, *places, pinch=1.0, drift=0.0):
        """Holds the thumb tips of some hands at places in the image."""
        for frame in range(round(30 * seconds)):
            self.now += 1 / 30
            joints = pose_hand((0, 0), 60, pinch=pinch) / (*SIZE, SIZE[0])
            joints[:, :2] += drift * frame / 30 - joints[THUMB_TIP, :2]
            hands = [
                Hand(k, (joints + np.append(place, 0)).astype(np.float32)) for k, place in enumerate(places)
            ]
            self.session.see(HandFrame("camera", tuple(hands), *SIZE, self.now), self.now)
            self.session.tick(self.now)


@pytest.fixture
def technician():
    person = Technician()
    person.hold(0.2, (0.3, 0.4), pinch=0)
    return person


def test_targets_fill_the_area_in_one_short_walk():
    targets = grid_targets((3, 0, 6, 2), 4, 3)
    assert (targets.min(axis=0) > (3, 0)).all() and (targets.max(axis=0) < (6, 2)).all()
    assert len(np.unique(targets, axis=0)) == 12
    assert np.linalg.norm(np.diff(targets, axis=0), axis=1).max() < 0.9


def test_still_pinch_fills_the_ring_and_takes_the_point(technician):
    first = technician.session.prompt().position
    technician.hold(0.5, (0.3, 0.4))
    assert 0.2 < technician.session.prompt().progress < 0.8
    technician.hold(0.8, (0.3, 0.4))
    pairs = technician.session.pairs
    assert np.allclose(pairs.image, [(0.3, 0.4)], atol=0.01)
    assert np.allclose(pairs.wall, [first])
    assert technician.session.prompt().index == 1


@pytest.mark.parametrize(("thresholds", "taken"), [({}, 0), ({"pinch_close": 0.7, "pinch_open": 0.75}, 1)])
def test_pinch_is_judged_by_the_sites_thresholds(thresholds, taken):
    technician = Technician(**thresholds)
    technician.hold(0.2, (0.3, 0.4), pinch=0)
    technician.hold(1.5, (0.3, 0.4), pinch=0.6)
    assert technician.session.index == taken


def test_moving_pinch_is_not_taken(technician):
    technician.hold(3, (0.3, 0.4), drift=0.05)
    assert technician.session.index == 0


def test_one_pinch_never_answers_two_targets(technician):
    technician.hold(3, (0.3, 0.4))
    technician.hold(2, (0.36, 0.4))
    assert "Let go" in technician.session.prompt().caption
    technician.hold(0.3, (0.3, 0.4), pinch=0)
    technician.hold(2, (0.3, 0.4))
    assert technician.session.index == 1
    technician.hold(2, (0.3, 0.55))
    assert technician.session.index == 2


def test_two_pinching_hands_are_not_guessed_between(technician):
    technician.hold(2, (0.3, 0.4), (0.7, 0.4))
    assert technician.session.index == 0
    assert "Only one hand" in technician.session.prompt().caption


def test_target_out_of_reach_is_skipped_and_an_empty_hall_ends_it(technician):
    session = technician.session
    technician.hold(0.6)
    assert not session.tick(40)
    assert session.tick(70) and session.tick(101)
    assert session.index == 2 and not session.pairs.names
    with pytest.raises(WallError, match=r"nobody pinched.*Raise a hand"):
        session.tick(132)
