import math
import signal
import time
from dataclasses import replace

import numpy as np
import pytest
from geometry_msgs.msg import Point, Pose, PoseStamped, Quaternion
from std_msgs.msg import Header
from support.pointing import CUP, STREAM_SCENE, frame, held_in_cup, pointer
from water_wall_ros.srv import SpawnPacket

from water_wall_ros import msg
from water_wall_ros.app.graph import topics
from water_wall_ros.base.model.pointers import Grip
from water_wall_ros.nodes.convert.common import stamp_seconds
from water_wall_ros.nodes.convert.pointers import pointers_to_message
from water_wall_ros.nodes.convert.water import water_from_message

SCENE = STREAM_SCENE + "basins: [{name: cup, min: [0.6, 0.4], max: [1.0, 0.55]}]\n"


def write_scene(wall):
    (path := wall.folder / "stream.yaml").write_text(SCENE)
    return str(path)


def drag(wall, points, grip=Grip.PINCH, subscribers=1):
    publisher = wall.publisher(topics.POINTERS, subscribers)
    for x, y in points:
        publisher.publish(pointers_to_message(frame(pointer(x, y, grip)), Header()))
        time.sleep(0.01)
    publisher.publish(pointers_to_message(frame(), Header()))


def keep_publishing(wall, topic, message, condition, what):
    publisher = wall.publisher(topic)
    return wall.until(lambda: publisher.publish(message) or condition(), what)


def test_cup_fills_then_drains_when_erased_and_fills_again_after_undo(wall):
    launcher = wall.start(scene=write_scene(wall), packets="false", resolution="320x180")
    water, basin = wall.listen(topics.WATER, 1), wall.listen(replace(topics.BASIN, name="basins/cup"), 1)
    wall.health("renderer")
    wall.until(lambda: water and basin, "the water flows")

    def held():
        return held_in_cup(water_from_message(water[-1]))

    assert held() < 10
    drag(wall, CUP, subscribers=2)
    wall.until(lambda: held() > 120 and basin[-1].data > 0.8, "the cup fills")
    drag(wall, CUP, Grip.FIST)
    wall.until(lambda: held() < 10 and basin[-1].data < 0.4, "the cup drains")
    assert wall.call(topics.UNDO).success
    wall.until(lambda: held() > 120, "the cup fills again")
    assert wall.stop(launcher) == 0


class TestOnePhysics:
    @pytest.fixture(scope="class")
    @classmethod
    def physics(cls, shared_wall):
        process = shared_wall.start_node("physics", scene=write_scene(shared_wall), showers=False)
        shared_wall.health("physics")
        return process

    @pytest.fixture
    def wall(self, shared_wall, physics):
        subscriptions = set(shared_wall.probe.subscriptions)
        yield shared_wall
        for subscription in set(shared_wall.probe.subscriptions) - subscriptions:
            shared_wall.probe.destroy_subscription(subscription)
        assert shared_wall.call(topics.CLEAR).success

    def test_late_subscriber_gets_the_scene_and_the_ink(self, wall):
        drag(wall, CUP)
        wall.until(lambda: int(wall.health("physics")[1]["segments"]) > 20, "the cup is drawn")
        ink, scene = wall.listen(topics.INK), wall.listen(topics.SCENE)
        wall.until(lambda: ink and scene, "both arrive")
        assert len(ink[-1].strokes) == 1
        assert (scene[-1].width, scene[-1].basins[0].name) == (pytest.approx(1.6), "cup")
        assert not wall.call(topics.REDO).success
        assert wall.call(topics.CLEAR).success
        wall.until(lambda: not ink[-1].strokes, "the ink is cleared")

    def test_stall_is_dropped_and_not_made_up(self, wall, physics):
        water = wall.listen(replace(topics.WATER, depth=200, best_effort=False))
        wall.until(lambda: water, "the water flows")
        physics.send_signal(signal.SIGSTOP)
        time.sleep(1.0)
        water.clear()
        resumed = time.time()
        physics.send_signal(signal.SIGCONT)
        wall.until(lambda: len(water) >= 30, "the water flows again")
        steps = list(water)
        assert len(steps) <= (time.time() - resumed) * 60 + 3
        assert (np.diff([stamp_seconds(step.header.stamp) for step in steps]) > 0).all()

    def test_bad_input_is_dropped_with_one_warning_each_and_the_water_runs_on(self, wall):
        nan = msg.Pointer(grip=1, tip=Point(x=math.nan))
        concave = [Point(x=float(x), y=float(y)) for x, y in ((0, 0), (2, 0), (1, 0.2), (1, 2))]
        cases = [
            (topics.POINTERS, msg.PointerArray(source="arm", pointers=[nan]), "nan is not a number"),
            (topics.POINTERS, msg.PointerArray(header=Header(frame_id="base_link")), "'base_link'"),
            (topics.POINTERS, msg.PointerArray(pointers=[msg.Pointer()] * 5000), "16,384 bytes"),
            (
                topics.OBSTACLES,
                msg.ObstacleArray(obstacles=[msg.Obstacle(shape=3, points=concave)]),
                "concave",
            ),
            (topics.AIM, PoseStamped(pose=Pose(position=Point(z=1e30))), "1e+30"),
        ]
        for topic, message, cause in cases:
            keep_publishing(
                wall, topic, message, lambda cause=cause: cause in wall.log, f"'{cause}' is logged"
            )
            wall.publisher(topic).publish(message)
        values = wall.health("physics")[1]
        assert [wall.log.count(cause) for *_, cause in cases] == [1] * len(cases)
        assert values["segments"] == "0"
        assert float(wall.health("physics")[1]["simulated_seconds"]) > float(values["simulated_seconds"])

    def test_obstacle_with_default_fields_turns_the_water_until_its_source_is_silent(self, wall):
        water = wall.listen(topics.WATER, 1)
        ramp = msg.Obstacle(shape=msg.Obstacle.CAPSULE, points=[Point(x=0.6, y=0.9), Point(x=1.1, y=0.6)])

        def turned():
            return np.count_nonzero(water_from_message(water[-1]).x > 1.1) if water else 0

        keep_publishing(
            wall, topics.OBSTACLES, msg.ObstacleArray(obstacles=[ramp]), lambda: turned() > 50, "it turns"
        )
        wall.until(lambda: turned() == 0, "the ramp goes")

    def test_aim_becomes_a_pointer_and_a_hand_pose(self, wall):
        poses = wall.listen(topics.HAND_POSES, 1)
        at_the_wall = Quaternion(y=math.sqrt(0.5), w=math.sqrt(0.5))
        aim = PoseStamped(pose=Pose(position=Point(x=0.4, y=0.7, z=2.0), orientation=at_the_wall))
        (pose,) = keep_publishing(wall, topics.AIM, aim, lambda: poses and poses[-1].poses, "the aim lands")
        assert (pose.position.x, pose.position.y) == pytest.approx((0.4, 0.7))

    def test_spawned_packet_is_caught_and_pulses_feedback(self, wall):
        catches, feedback = wall.listen(topics.CATCHES), wall.listen(topics.FEEDBACK)
        assert (
            "within"
            in wall.call(topics.SPAWN_PACKET, SpawnPacket.Request(position=Point(x=math.nan))).message
        )
        wall.publisher(topics.POINTERS)
        number = wall.call(topics.SPAWN_PACKET, SpawnPacket.Request(position=Point(x=0.3, y=1.1))).id
        fist = pointers_to_message(frame(pointer(0.3, 0.5, Grip.FIST)), Header())
        keep_publishing(wall, topics.POINTERS, fist, lambda: catches, "the packet opens")
        assert (catches[0].packet_id, catches[0].source, catches[0].live) == (number, "test", False)
        wall.until(lambda: len(feedback) == 2, "the pulse ends")
        assert [pulse.intensity for pulse in feedback] == [1.0, 0.0]

    def test_live_parameters_are_checked_and_applied(self, wall):
        scene, state = wall.listen(topics.SCENE), wall.listen(topics.WALL_STATE)
        assert wall.set_parameter("physics", "ink_lifetime", 5).successful
        assert "range" in wall.set_parameter("physics", "ink_lifetime", -1.0).reason
        assert "curtain" in wall.set_parameter("physics", "scene", "curtian").reason
        assert not wall.set_parameter("physics", "max_particles", 500).successful
        assert wall.set_parameter("physics", "scene", "curtain").successful
        assert wall.set_parameter("physics", "paused", True).successful
        wall.until(
            lambda: scene and scene[-1].name == "curtain" and state and state[-1].paused, "both are announced"
        )
        assert len({wall.health("physics")[1]["simulated_seconds"] for _ in range(2)}) == 1
        for name, value in (("scene", write_scene(wall)), ("paused", False), ("ink_lifetime", 60.0)):
            assert wall.set_parameter("physics", name, value).successful
