"""One projector, for a wall whose physics runs elsewhere."""

from launch import LaunchDescription

from water_wall_ros.cli.launch_description import describe


def generate_launch_description() -> LaunchDescription:
    return describe(__file__, parts="projector", network="subnet")
