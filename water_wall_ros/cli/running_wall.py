"""What the commands that join a running wall share."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from water_wall_ros.app.graph.arguments import Arguments
from water_wall_ros.app.graph.network import NETWORKS
from water_wall_ros.app.graph.plan import absolute
from water_wall_ros.errors import WallError

# A wall that was started a moment ago shows itself well within this.
PATIENCE_S = 20.0


def add_wall_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--namespace", default=Arguments.namespace, help="of the running wall")
    parser.add_argument("--network", choices=NETWORKS, default=Arguments.network, help="as the wall's")


def check_seconds(seconds: float) -> None:
    if not seconds > 0:
        raise WallError(f"--seconds is {seconds:g}; give more than 0")


@contextmanager
def joined(arguments: argparse.Namespace | Arguments) -> Iterator[str]:
    """Starts ROS, and gives the wall's absolute namespace."""
    import rclpy

    from water_wall_ros.nodes.tools.context import start_ros

    namespace = absolute(Arguments(namespace=arguments.namespace).namespace)
    start_ros(arguments.network)
    try:
        yield namespace
    finally:
        rclpy.try_shutdown()


def no_wall(namespace: str, symptom: str) -> WallError:
    return WallError(
        f"no wall is running in {namespace}: {symptom} for {PATIENCE_S:g} s; start it first, "
        "and check --namespace, --network and ROS_DOMAIN_ID"
    )


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
