"""Starts ROS for a command, which keeps its own signals and writes no log files."""

import rclpy
from rclpy.signals import SignalHandlerOptions

from water_wall_ros.app.graph.network import PROFILE, join_network
from water_wall_ros.errors import WallError


def start_ros(network: str) -> None:
    join_network(network)
    arguments = ["--ros-args", "--disable-external-lib-logs"]
    try:
        rclpy.init(args=arguments, signal_handler_options=SignalHandlerOptions.NO)
    except RuntimeError as error:
        raise start_failure(error) from None


def start_failure(error: RuntimeError) -> WallError:
    cause = str(error).partition("\n")[0]
    return WallError(f"ROS does not start ({cause}); check ROS_DOMAIN_ID and {PROFILE}")
