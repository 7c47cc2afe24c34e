"""Starts ROS for a command, which keeps its own signals and writes no log files."""

import signal

import rclpy
from rclpy.node import Node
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


def spin_once(node: Node, timeout_sec: float) -> None:
    """Ctrl-C waits until rclpy returns, which would turn one in mid-message into another error."""
    interrupts: list[int] = []
    usual = signal.signal(signal.SIGINT, lambda number, _: interrupts.append(number))
    try:
        rclpy.spin_once(node, timeout_sec=timeout_sec)
    finally:
        signal.signal(signal.SIGINT, usual)
    if interrupts:
        signal.raise_signal(signal.SIGINT)


def start_failure(error: RuntimeError) -> WallError:
    cause = str(error).partition("\n")[0]
    return WallError(f"ROS does not start ({cause}); check ROS_DOMAIN_ID and {PROFILE}")
