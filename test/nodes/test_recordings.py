"""A bag's player among real nodes. Like `ros2 bag play`, it sends the recorded bytes from its own node."""

import time
from dataclasses import replace
from types import SimpleNamespace

import pytest
import rclpy
from builtin_interfaces.msg import Time
from rclpy.serialization import serialize_message
from std_msgs.msg import Header
from support.clips import hand, hand_frame, joints, picture
from support.console import start_console
from support.images import image_to_message
from support.player import GENEROUS, catch

from water_wall_ros import msg
from water_wall_ros.app.graph import topics
from water_wall_ros.nodes.convert.hands import hands_to_message
from water_wall_ros.nodes.shell.base import qos_profile
from water_wall_ros.sim.attendance import STAGED_S

pytestmark = pytest.mark.slow


def stamped(message, age_s):
    """With None, it has no stamp."""
    sec, nanosec = (0, 0) if age_s is None else divmod(time.time_ns() - round(age_s * 1e9), 10**9)
    message.header.stamp = Time(sec=sec, nanosec=nanosec)
    return message


class TestOneWall:
    @pytest.fixture(scope="class")
    @classmethod
    def site(cls, shared_wall):
        wall = shared_wall
        (scene := wall.folder / "dry.yaml").write_text("size: [3.2, 1.8]")
        wall.start_node("physics", showers=False, scene=str(scene))
        for name, parameters in (
            ("rewards", GENEROUS),
            ("gesture", {}),
            ("hand_tracker", {"source": "door"}),
        ):
            wall.start_node(name, **parameters)
        client = start_console(wall)[1]
        wall.reports("physics", "rewards", "gesture", "hand_tracker")
        catches, coupons = wall.listen(topics.CATCHES), wall.listen(topics.COUPONS)

        def win(send):
            packet = catch(wall, catches, send).packet_id
            return wall.until(lambda: [c for c in list(coupons) if c.packet_id == packet], "a coupon", 10)[0]

        def counts():
            time.sleep(2)  # for a report to be made, and read
            today = client.ask("/api/counts").json["days"][-1]
            return {name: count for name, count in today.items() if name not in ("day", "minutes_on")}

        return SimpleNamespace(wall=wall, win=win, counts=counts, catches=catches, coupons=coupons)

    @pytest.fixture
    def play(self, site):
        """Gives a function that sends on a topic as the player."""
        node = rclpy.create_node("rosbag2_player", context=site.wall.probe.context)

        def outlet(topic):
            name = f"{site.wall.namespace}/{topic.name}"
            publisher = node.create_publisher(topic.type, name, qos_profile(topic))
            site.wall.until(publisher.get_subscription_count, "the player is heard", 10)
            return lambda message: publisher.publish(serialize_message(message))

        yield outlet
        node.destroy_node()

    def test_recorded_pointers_win_only_demos_and_are_not_counted(self, site, play):
        send, camera = play(topics.POINTERS), site.wall.publisher(topics.POINTERS)
        for age_s in (2, -86400, None):
            assert site.win(lambda message, age_s=age_s: send(stamped(message, age_s))).demo

        def carried_on_by_a_real_camera(message):
            send(stamped(message, 60))
            camera.publish(stamped(message, 0))

        assert site.win(carried_on_by_a_real_camera).demo
        assert site.counts() == {}

    @pytest.mark.parametrize("topic", [topics.IMAGE, topics.HANDS, topics.PHONE_HANDS], ids=lambda t: t.name)
    def test_only_a_players_images_and_hands_stop_being_live(self, site, play, topic):
        wall, source = site.wall, {"hands": "side", "phone_hands": "phone:1:abcdefgh"}.get(topic.name, "door")
        pointers = wall.listen(topics.POINTERS)
        message = (
            image_to_message(picture(joints()), Header())
            if topic is topics.IMAGE
            else hands_to_message(replace(hand_frame(0, hand()), source=source, live=True), Header())
        )

        def is_live(send, age_s):
            stamps = []

            def answers():
                send(stamped(message, age_s))
                stamps.append(message.header.stamp)
                time.sleep(0.05)
                return [item for item in list(pointers) if item.header.stamp in stamps[6:]]

            return wall.until(answers, "pointers come", 20)[0].live

        sensor = wall.publisher(topic).publish
        assert is_live(sensor, 3600)
        player = play(topic)
        assert not is_live(player, 3)
        assert is_live(sensor, 0)

    def test_visitors_win_whatever_their_clock_and_beside_a_player_and_are_counted_once(self, site, play):
        camera, before = site.wall.publisher(topics.POINTERS).publish, site.counts()
        time.sleep(STAGED_S - 2)
        caught = len(site.catches)
        for age_s in (3600, None):
            assert not site.win(lambda message, age_s=age_s: camera(stamped(message, age_s))).demo
        send = play(topics.POINTERS)

        def beside_a_recording(message):
            camera(message)
            send(msg.PointerArray(source="recorded", live=True, pointers=[msg.Pointer()]))

        assert not site.win(beside_a_recording).demo
        won, recorded = len(site.coupons), list(site.catches)
        for replay in map(play, (topics.CATCHES, topics.WAITING_CATCHES)):
            for message in recorded:
                replay(message)
        counts = site.counts()
        assert len(site.coupons) == won
        assert (counts["catches"], counts["coupons"]) == (len(recorded) - caught,) * 2
        assert counts.keys() - before.keys() <= {
            "catches",
            "coupons",
            "coupons_cents",
            "minutes_played",
            "plays",
        }
