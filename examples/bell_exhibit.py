"""An exhibit that rings when a basin fills and cheers at a catch. It needs none of the wall's messages.

python examples/bell_exhibit.py [--ros-args -p basin:=right -r __ns:=/another_wall]

A real exhibit would drive a motor or a lamp where this one logs.
"""

from contextlib import suppress

import rclpy
from rclpy.executors import ExternalShutdownException
from rclpy.node import Node
from sensor_msgs.msg import JoyFeedback
from std_msgs.msg import Float32

# Water sloshes, so a basin must drain well below full before it can ring again.
FULL, DRAINED = 0.7, 0.3


class BellExhibit(Node):
    def __init__(self) -> None:
        super().__init__("bell_exhibit", namespace="water_wall")
        self._basin = self.declare_parameter("basin", "left").value
        self._full = False
        self.create_subscription(Float32, f"basins/{self._basin}", self._on_fill, 10)
        self.create_subscription(JoyFeedback, "feedback", self._on_feedback, 10)

    def _on_fill(self, fill: Float32) -> None:
        if fill.data >= FULL and not self._full:
            self._full = True
            self.get_logger().info(f"Ding! The {self._basin} basin is full.")
        elif fill.data <= DRAINED:
            self._full = False

    def _on_feedback(self, pulse: JoyFeedback) -> None:
        if pulse.intensity > 0:  # each pulse ends with a 0
            self.get_logger().info("Hooray! Someone has caught a red packet.")


if __name__ == "__main__":
    rclpy.init()
    with suppress(KeyboardInterrupt, ExternalShutdownException):
        rclpy.spin(BellExhibit())
