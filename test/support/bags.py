"""Bags made up for tests, without ROS."""

import numpy as np
from rosbags.rosbag2 import StoragePlugin, Writer

from water_wall_ros.app.bags.messages import encode, typestore
from water_wall_ros.base.model.pointers import Grip

START_NS = 1_700_000_000 * 10**9
# A small dry wall, on which a step costs next to nothing.
DRY_SCENE = "size: [1.6, 1.2]\n"


def message(type_name, **fields):
    """A type without a package is the wall's."""
    return typestore().types[type_name if "/" in type_name else f"water_wall_ros/msg/{type_name}"](**fields)


def header(seconds=0.0, frame_id=""):
    sec, nanosec = divmod(START_NS + round(seconds * 1e9), 10**9)
    stamp = message("builtin_interfaces/msg/Time", sec=sec, nanosec=nanosec)
    return message("std_msgs/msg/Header", stamp=stamp, frame_id=frame_id)


def pointer_array(seconds, x, y, source="touch", grip=Grip.PINCH):
    place = message("geometry_msgs/msg/Point", x=x, y=y, z=0.0)
    joints = np.zeros(0, np.float32)
    pointer = message("Pointer", id=1, grip=int(grip), closure=1.0, tip=place, palm=place, joints=joints)
    return message("PointerArray", header=header(seconds), source=source, live=True, pointers=[pointer])


def hand_array(seconds, *hands, source="camera"):
    listed = [
        message("Hand", id=hand.id, landmarks=hand.landmarks.ravel(), handedness="", score=1.0)
        for hand in hands
    ]
    return message(
        "HandArray", header=header(seconds), source=source, live=True, width=640, height=360, hands=listed
    )


def image(seconds, rgb):
    height, width, _ = rgb.shape
    layout = {"width": width, "height": height, "step": 3 * width, "encoding": "rgb8", "is_bigendian": 0}
    return message("sensor_msgs/msg/Image", header=header(seconds, "camera"), data=rgb.ravel(), **layout)


def line(topic="/recorded/pointers", y=0.6, source="touch", seconds=1.0):
    """Entries for a pen that goes from x = 0.2 to 1.2, and is still down at the end."""
    times = np.linspace(0, seconds, round(30 * seconds) + 1).tolist()
    return [(time, topic, pointer_array(time, 0.2 + time / seconds, y, source)) for time in times]


def write_bag(folder, entries, storage="mcap"):
    """Each entry is the seconds from the start, a topic and a message."""
    connections = {}
    with Writer(folder, version=9, storage_plugin=StoragePlugin[storage.upper()]) as writer:
        for seconds, topic, content in sorted(entries, key=lambda entry: entry[0]):
            if topic not in connections:
                connections[topic] = writer.add_connection(topic, content.__msgtype__, typestore=typestore())
            writer.write(connections[topic], START_NS + round(seconds * 1e9), encode(content))
    return folder
