"""Runs on a test host. `STATION FILE` counts the green ink that a projector shows; `SERVICE` calls it."""

import json
import sys
from pathlib import Path

import numpy as np
import rclpy
from rclpy.signals import SignalHandlerOptions
from std_srvs.srv import Trigger

from water_wall_ros.app.graph import topics
from water_wall_ros.app.graph.network import join_network
from water_wall_ros.base.files.paths import write_atomically
from water_wall_ros.nodes.shell.base import qos_profile


def count_ink(image):
    red, green, blue = np.frombuffer(image.data, np.uint8).reshape(-1, 3).T.astype(int)
    pixels = int(np.count_nonzero(green - np.maximum(red, blue) > 60))
    write_atomically(Path(sys.argv[2]), json.dumps({"ink_pixels": pixels}).encode())


join_network("subnet")
rclpy.init(args=["--ros-args", "--disable-external-lib-logs"], signal_handler_options=SignalHandlerOptions.NO)
node = rclpy.create_node("watcher", namespace="water_wall")
if len(sys.argv) == 2:
    client = node.create_client(Trigger, sys.argv[1])
    client.wait_for_service()
    rclpy.spin_until_future_complete(node, client.call_async(Trigger.Request()))
else:
    name = f"{sys.argv[1]}/{topics.PREVIEW.name}"
    node.create_subscription(topics.PREVIEW.type, name, count_ink, qos_profile(topics.PREVIEW, True))
    rclpy.spin(node)
