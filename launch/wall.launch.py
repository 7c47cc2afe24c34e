"""The whole wall on one machine."""

from launch import LaunchDescription

from water_wall_ros.cli.launch_description import describe


def generate_launch_description() -> LaunchDescription:
    return describe(__file__)
