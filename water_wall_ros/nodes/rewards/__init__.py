"""The `rewards` node, and the parts that only it uses."""

from water_wall_ros.nodes.rewards.node import main

__all__ = ["main"]
