from dataclasses import replace

import numpy as np
import pytest
from builtin_interfaces.msg import Time
from std_msgs.msg import Header
from support.clips import hand, hand_frame

from water_wall_ros import msg
from water_wall_ros.app.graph import topics
from water_wall_ros.base.model.pointers import Grip
from water_wall_ros.nodes.convert.hands import hands_to_message
from water_wall_ros.scene.file import shipped_scenes
from water_wall_ros.sensing.calibration.camera_map import CameraMap, calibration_path, save_map
from water_wall_ros.sensing.hands.settings import GestureSettings


class Feed:
    """Starts `gesture`, and trades hands for pointers with it."""

    def __init__(self, wall):
        self._wall = wall
        self._sent = 0
        self._pointers = wall.listen(topics.POINTERS)
        self.events = wall.listen(topics.GESTURE_EVENTS)
        wall.start_node("gesture")
        self.hands = wall.publisher(topics.HANDS)
        wall.until(
            lambda: (
                self.hands.publish(msg.HandArray(live=True)) or (self._pointers and self._pointers[-1].live)
            ),
            "it knows that these are no recording",
        )

    def message(self, *hands, **fields):
        self._sent += 1
        stamp = Time(sec=100 + self._sent // 1000, nanosec=self._sent % 1000 * 1_000_001)
        return hands_to_message(
            replace(hand_frame(0, *hands), **fields), Header(stamp=stamp, frame_id="camera")
        )

    def show(self, *hands, frames=1, **fields):
        """Returns the answer to the last frame, which is known by its stamp."""
        for _ in range(frames):
            self.hands.publish(message := self.message(*hands, **fields))
        self._wall.until(
            lambda: self._pointers[-1].header.stamp == message.header.stamp, "the frame is answered"
        )
        return self._pointers[-1]


class TestOneNode:
    @pytest.fixture(scope="class")
    @classmethod
    def feed(cls, shared_wall):
        return Feed(shared_wall)

    def test_hands_become_pointers_and_events_and_silence_lets_go(self, shared_wall, feed):
        assert len(feed.show().pointers) == 0
        answer = feed.show(hand(7, x=0.3, pinch=1), frames=3, source="left", live=True)
        assert (answer.source, answer.live, answer.header.frame_id) == ("left", True, "wall")
        (pointer,) = answer.pointers
        assert (pointer.id, pointer.grip, pointer.closure, len(pointer.joints)) == (7, Grip.PINCH, 1.0, 42)
        assert pointer.palm.x > 2

        def edges():
            events = (event for event in list(feed.events) if event.source == "left")
            return [(event.id, event.previous_grip, event.grip) for event in events]

        shared_wall.until(lambda: len(edges()) == 2, "the silent hand is released")
        assert edges() == [(7, Grip.OPEN, Grip.PINCH), (7, Grip.PINCH, Grip.OPEN)]

        for _ in range(3):
            feed.hands.publish(feed.message(hand(1), hand(1)))
        assert len(feed.show(hand(1), hand(2)).pointers) == 2
        assert shared_wall.log.count("two hands have one id") == 1

    def test_thresholds_are_live_and_close_stays_below_open(self, shared_wall, feed):
        loose = hand(pinch=0.6)
        assert feed.show(loose, frames=4, source="right").pointers[0].grip == Grip.OPEN
        refusal = shared_wall.set_parameter("gesture", "pinch_close", 1.0)
        assert not refusal.successful
        assert "must be below 'pinch_open'" in refusal.reason
        assert shared_wall.set_parameter("gesture", "pinch_open", 1.2).successful
        assert shared_wall.set_parameter("gesture", "pinch_close", 1).successful
        assert feed.show(loose, frames=4, source="right").pointers[0].grip == Grip.PINCH
        for name in ("pinch_close", "pinch_open"):
            assert shared_wall.set_parameter("gesture", name, getattr(GestureSettings, name)).successful


@pytest.mark.slow
def test_scene_sizes_the_wall_and_a_damaged_calibration_can_be_replaced_while_running(wall):
    path = calibration_path("camera")
    path.parent.mkdir(parents=True)
    path.write_text("homography: [")
    feed = Feed(wall)

    def palm_is_at(x):
        return feed.show(hand(x=0.5)).pointers[0].palm.x == pytest.approx(x, abs=1e-3)

    assert palm_is_at(1.6)
    wall.until(lambda: palm_is_at(1.6) and str(path) in wall.health("gesture")[0].message, "it is reported")
    wall.publisher(topics.SCENE).publish(msg.Scene(width=6.0, height=2.0))
    wall.until(lambda: palm_is_at(3.0), "the scene's size is used")
    save_map(path, CameraMap(np.diag([10.0, 10.0, 1.0])), {"wall_size": [10.0, 10.0]})
    wall.until(lambda: palm_is_at(5.0), "the calibration is used")
    mismatch = "calibrated for a wall of 10 x 10 m, but the wall is now 6 x 2 m"
    wall.until(
        lambda: palm_is_at(5.0) and mismatch in wall.health("gesture")[0].message, "its size is reported"
    )


@pytest.mark.slow
def test_calibrated_hand_lands_in_the_same_place_in_every_scene_on_a_wall_of_any_size(wall):
    scenes = wall.listen(topics.SCENE)
    wall.start_node("physics", showers=False)
    feed = Feed(wall)

    def palm_is_at(x):
        return feed.show(hand(x=0.25), frames=3).pointers[0].palm.x == pytest.approx(x, abs=1e-3)

    for size in ([0.68, 1.21], [3.2, 1.8], [6.0, 2.5]):
        assert wall.set_parameter("physics", "wall_size", size).successful
        save_map(calibration_path("camera"), CameraMap(np.diag([*size, 1.0])), {"wall_size": size})
        for name in shipped_scenes():
            assert wall.set_parameter("physics", "scene", name).successful
            wall.until(lambda name=name: scenes and scenes[-1].name == name, "the scene is shown")
            assert [scenes[-1].width, scenes[-1].height] == pytest.approx(size)
            wall.until(lambda size=size: palm_is_at(0.25 * size[0]), "the hand is where it was calibrated")


def test_missing_named_calibration_stops_the_start(wall):
    assert wall.start_node("gesture", calibration="absent.yaml").wait(120) != 0
    assert "absent.yaml" in wall.log
    assert "Traceback" not in wall.log
