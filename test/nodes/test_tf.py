"""A robot's frames, through upstream's own tf2."""

import pytest
from builtin_interfaces.msg import Time
from geometry_msgs.msg import Transform, TransformStamped, Vector3
from std_msgs.msg import Header

from water_wall_ros import msg
from water_wall_ros.app.graph import topics

tf2_ros = pytest.importorskip("tf2_ros", reason="needs tf2, which has no wheels")


def link(parent, child, x, y, seconds=0):
    header = Header(frame_id=parent, stamp=Time(sec=seconds))
    return TransformStamped(
        header=header, child_frame_id=child, transform=Transform(translation=Vector3(x=x, y=y))
    )


def pen(frame):
    return msg.PointerArray(header=Header(frame_id=frame), source=frame, pointers=[msg.Pointer(grip=1)])


def test_a_tool_is_followed_from_its_first_message_and_through_a_jump_back_in_time(wall):
    wall.start_node("physics", packets=False)
    poses, pointers = wall.listen(topics.HAND_POSES), wall.publisher(topics.POINTERS)
    static, moving = tf2_ros.StaticTransformBroadcaster(wall.probe), tf2_ros.TransformBroadcaster(wall.probe)
    static.sendTransform(link("wall", "base", 1.0, 0.0))
    wall.until(moving.pub_tf.get_subscription_count, "tf is followed before any message needs it")

    for seconds, height in ((100, 0.5), (105, 1.0), (100, 0.75), (1, 0.25)):

        def is_there(seconds=seconds, height=height):
            moving.sendTransform(link("base", "tool", 0.5, height, seconds))
            pointers.publish(pen("tool"))
            places = [(pose.position.x, pose.position.y) for pose in poses[-1].poses] if poses else []
            return places == [pytest.approx((1.5, height))]

        wall.until(is_there, f"the tool is at a height of {height}")
    assert "dropped" not in wall.log
    assert wall.health("physics")[1]["dropped_inputs"] == "0"

    def both_are_named():
        for frame in ("gripper", "wand"):
            pointers.publish(pen(frame))
        return "frame 'gripper'" in wall.log and "frame 'wand'" in wall.log

    wall.until(both_are_named, "one unknown frame does not hide another", timeout=45)
