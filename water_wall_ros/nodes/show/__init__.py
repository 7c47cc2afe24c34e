"""The `show` node, and the parts that only it uses."""

from water_wall_ros.nodes.show.node import main

__all__ = ["main"]
