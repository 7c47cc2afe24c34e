"""One camera with its tracker and gesture node, for a wall whose physics runs elsewhere."""

from launch import LaunchDescription

from water_wall_ros.cli.launch_description import describe


def generate_launch_description() -> LaunchDescription:
    return describe(__file__, parts="sensing", network="subnet")
