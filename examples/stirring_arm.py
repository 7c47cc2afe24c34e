"""A two-link robot arm that stirs the water.

python examples/stirring_arm.py [--ros-args -r __ns:=/another_wall]

A real arm would take its two angles from its joint states.
"""

import math
from contextlib import suppress

import rclpy
from geometry_msgs.msg import Point
from rclpy.executors import ExternalShutdownException
from rclpy.node import Node
from water_wall_ros.msg import Obstacle, ObstacleArray

# In metres, from the wall's bottom left corner.
SHOULDER = Point(x=1.6, y=1.15)
LINK = 0.45


def link_end(start: Point, angle: float) -> Point:
    """The angle is from straight down."""
    return Point(x=start.x + LINK * math.sin(angle), y=start.y - LINK * math.cos(angle))


class StirringArm(Node):
    def __init__(self) -> None:
        super().__init__("stirring_arm", namespace="water_wall")
        self._obstacles = self.create_publisher(ObstacleArray, "obstacles", 10)
        # The wall forgets a source that is silent for 0.3 s, so send even while standing still.
        self.create_timer(1 / 30, self._send)

    def _send(self) -> None:
        phase = 2.5 * self.get_clock().now().nanoseconds * 1e-9
        elbow = link_end(SHOULDER, 0.35 * math.sin(phase))
        wrist = link_end(elbow, 0.7 * math.sin(phase - 0.8))
        arm = Obstacle(id=1, shape=Obstacle.CAPSULE, points=[SHOULDER, elbow, wrist], radius=0.03)
        paddle = Obstacle(id=2, shape=Obstacle.CIRCLE, points=[wrist], radius=0.1)
        self._obstacles.publish(ObstacleArray(source=self.get_name(), obstacles=[arm, paddle]))


if __name__ == "__main__":
    rclpy.init()
    with suppress(KeyboardInterrupt, ExternalShutdownException):
        rclpy.spin(StirringArm())
