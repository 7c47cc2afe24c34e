import cv2
import numpy as np
import pytest
from support.figures import depth_room

from water_wall_ros.sensing.bodies.settings import BodySettings
from water_wall_ros.sensing.bodies.stillness import SCENERY_S
from water_wall_ros.sensing.bodies.tracker import BodyTracker
from water_wall_ros.sensing.visitor.drawing import backdrop
from water_wall_ros.sensing.visitor.passer_by import draw_passer_by


@pytest.fixture
def tracker(site_folder):
    return BodyTracker(BodySettings())


@pytest.fixture
def depth():
    return BodyTracker(BodySettings(depth_topic="depth"))


def room(seconds, left=200):
    frame = backdrop(640, 360)
    draw_passer_by(frame, np.array([[200.0, 0, left], [0, -200.0, 330]]), seconds)
    return frame


def overlap(people, frame):
    truth = np.abs(frame.astype(int) - backdrop(640, 360)).max(axis=2) > 10
    found = cv2.resize(people, (640, 360)) >= 128
    return (truth & found).sum() / (truth | found).sum()


def test_moving_person_is_followed_and_leaves_nothing_behind(tracker):
    overlaps = []
    for seconds in np.arange(4.5, 6.0, 1 / 12):
        tracker.see(room(seconds), seconds)
        overlaps.append(overlap(tracker.people, room(seconds)))
    assert min(overlaps[2:]) > 0.7
    for seconds in (6.1, 6.2):
        tracker.see(room(0), seconds)
    assert not tracker.people.any()


@pytest.mark.parametrize("shape", [(360, 640), (640, 360), (480, 640), (2, 3)])
@pytest.mark.parametrize("level", [0, 120])
def test_empty_room_shows_nobody(tracker, shape, level):
    rng = np.random.default_rng(0)
    for step in range(4):
        tracker.see(rng.normal(level, 5, (*shape, 3)).clip(0, 255).astype(np.uint8), step / 2)
        assert not tracker.people.any()


def test_poster_fades_into_the_room_and_stays_there_after_someone_has_passed(tracker):
    for seconds, show_s in enumerate((5.9, 6.5, 6.5)):
        tracker.see(room(show_s), seconds)
    assert tracker.count == 1
    for seconds, frame in enumerate((room(6.5), room(6.5, left=230), room(6.5))):
        tracker.see(frame, SCENERY_S + 5 + seconds)
        assert tracker.count == (seconds == 1)


def test_frames_are_looked_at_at_the_set_rate_even_when_time_jumps(depth):
    assert [sum(depth.is_due(start + frame / 30) for frame in range(90)) for start in (100, 0)] == [36, 36]


def test_depth_shows_a_person_but_neither_floor_nor_wall(depth):
    depth.see(depth_room(), 0.0)
    assert not depth.people.any()
    depth.see(depth_room(1.0), 0.1)
    truth = cv2.resize(depth_room(1.0, 0) - depth_room(None, 0), depth.people.shape[::-1]) < -0.3
    assert depth.count == 1
    assert (truth & (depth.people >= 128)).sum() / (truth | (depth.people >= 128)).sum() > 0.8
