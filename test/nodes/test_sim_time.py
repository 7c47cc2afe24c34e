"""The whole graph under a clock that runs, stops and jumps back, as `ros2 bag play --clock --loop` gives."""

import time

import pytest
from builtin_interfaces.msg import Time
from std_msgs.msg import Header
from support.cameras import write_video
from support.pointing import STREAM_SCENE, frame, pointer

from water_wall_ros.app.graph import topics
from water_wall_ros.app.supervision.heartbeat import PATIENCE_S
from water_wall_ros.nodes.convert.common import stamp_seconds
from water_wall_ros.nodes.convert.pointers import pointers_to_message

CLOCK = topics.Topic("/clock", "rosgraph_msgs/msg/Clock", "", depth=1)
TICK_S = 1 / 40


class SimulatedClock:
    def __init__(self, wall, seconds):
        self.seconds, self.running = seconds, True
        self._publisher = wall.publisher(CLOCK, subscribers=0)
        wall.probe.create_timer(TICK_S, self._tick)

    def _tick(self):
        if self.running:
            self.seconds += TICK_S
            seconds, nanoseconds = divmod(round(self.seconds * 1e9), 10**9)
            self._publisher.publish(CLOCK.type(clock=Time(sec=seconds, nanosec=nanoseconds)))


def holds_still(read):
    before = read()
    time.sleep(1.0)
    return read() == before


@pytest.mark.slow
def test_every_node_follows_the_clock_through_a_pause_and_a_jump_back(wall, tmp_path):
    (tmp_path / "stream.yaml").write_text(STREAM_SCENE)
    write_video(tmp_path / "empty.avi")
    launcher = wall.start(
        camera=tmp_path / "empty.avi", use_sim_time=True, scene=tmp_path / "stream.yaml", resolution="320x180"
    )
    clock = SimulatedClock(wall, 5000.0)
    stamped = (topics.HANDS, topics.WATER, topics.PREVIEW, topics.CHALLENGE)
    heard = {topic: wall.listen(topic, keep=2) for topic in stamped}
    markers, ink = wall.listen(topics.MARKERS, keep=2), wall.listen(topics.INK, keep=2)

    def all_are_stamped_within(low, high):
        return all(got and low < stamp_seconds(got[-1].header.stamp) < high for got in heard.values())

    def robot_is_shown():
        return any(m.ns == "pointers" and m.pose.position.y == 0.125 for m in markers[-1].markers)

    def move_robot(*places):
        for x in places:
            wall.publisher(topics.POINTERS).publish(pointers_to_message(frame(pointer(x, 0.125)), Header()))

    wall.until(lambda: markers and all_are_stamped_within(5000, 6000), "every node is on simulated time")
    wall.reports("body_tracker", "sound")  # they start last
    nodes = {name: child.pid for name, child in wall.children(launcher).items()}

    clock.running, paused_at = False, time.monotonic()
    wall.until(lambda: holds_still(lambda: heard[topics.WATER][-1].header.stamp), "the water stops")
    wall.until(lambda: holds_still(lambda: heard[topics.PREVIEW][-1].data), "the picture stops")
    wall.until(lambda: holds_still(lambda: id(heard[topics.HANDS][-1])), "the video stops")
    move_robot(0.2)
    wall.until(robot_is_shown, "the robot's pointer is shown")
    time.sleep(max(paused_at + PATIENCE_S + 1.5 - time.monotonic(), 1.0))  # a hung node would be ended by now
    assert robot_is_shown()

    clock.seconds, clock.running = 100.0, True
    wall.until(lambda: all_are_stamped_within(100, 1000), "every node goes on from the earlier time")
    wall.until(lambda: not robot_is_shown(), "the robot's pointer times out")
    wall.until(lambda: not holds_still(lambda: heard[topics.PREVIEW][-1].data), "the picture moves")
    wall.until(lambda: move_robot(1.0, 1.4) or any(s.y[0] == 0.125 for s in ink[-1].strokes), "a pen draws")
    assert not any(0.125 in stroke.y and min(stroke.x) < 0.9 for stroke in ink[-1].strokes)
    assert {name: child.pid for name, child in wall.children(launcher).items()} == nodes
    assert "ERROR" not in wall.log
