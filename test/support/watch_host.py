"""Runs on a test host, and ends well once what it waits for has happened.

`water`: this host's renderer has water. `frames`: 20 camera frames in a row have arrived whole.
"""

import sys
from dataclasses import replace

import rclpy

from water_wall_ros.app.graph import topics
from water_wall_ros.app.graph.network import join_network
from water_wall_ros.nodes.shell.base import qos_profile

IN_A_ROW = 20


def listen(topic, name):
    received = []
    qos = qos_profile(replace(topic, depth=50), True)
    node.create_subscription(topic.type, name, lambda message: received.append(message), qos)
    return received


def wait_for_water():
    reports = listen(topics.DIAGNOSTICS, topics.DIAGNOSTICS.name)
    drawn = []
    # A new renderer does not miss the water for its first seconds.
    while len(drawn) < 3:
        rclpy.spin_once(node)
        for status in reports.pop().status if reports else ():
            if "/left/renderer" in status.name:
                drawn = [] if "Waiting" in status.message else [*drawn, status]


def wait_for_frames():
    """Each frame comes with a small message, which is not lost with it."""
    images = listen(topics.IMAGE, f"door/{topics.IMAGE.name}")
    infos = listen(topics.CAMERA_INFO, f"door/{topics.CAMERA_INFO.name}")
    arrived = []
    while len(infos) < IN_A_ROW or not all(info.header.stamp in arrived for info in infos[-IN_A_ROW:]):
        rclpy.spin_once(node)
        arrived += [images.pop().header.stamp] if images else []


join_network(sys.argv[2])
rclpy.init(args=["--ros-args", "--disable-external-lib-logs"])
node = rclpy.create_node("watcher", namespace="water_wall")
{"water": wait_for_water, "frames": wait_for_frames}[sys.argv[1]]()
