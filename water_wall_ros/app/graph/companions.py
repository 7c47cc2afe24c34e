"""The programs that a launch starts beside the wall's nodes: rviz, a recorder and a tf publisher."""

import os
import shutil
import sys
from pathlib import Path

from water_wall_ros.app.graph import topics
from water_wall_ros.app.graph.arguments import Arguments
from water_wall_ros.app.graph.plan import absolute
from water_wall_ros.base.files.paths import config_folder, user_path
from water_wall_ros.errors import WallError


def companions(arguments: Arguments) -> dict[str, list[str]]:
    """Command lines by name. Raises `WallError` when one that was asked for is not installed."""
    namespace = absolute(arguments.namespace)
    sim_time = f"use_sim_time:={str(arguments.use_sim_time).lower()}"
    ros = ["--ros-args", "-r", f"__ns:={namespace}", "-p", sim_time]
    commands = {}
    if arguments.rviz:
        rviz = _executable("rviz2", "rviz2", "rviz")
        commands["rviz"] = [rviz, "-d", str(config_folder() / "wall.rviz"), *ros]
    if arguments.parent_frame or arguments.rviz:
        publisher = _executable("tf2_ros", "static_transform_publisher", "parent_frame")
        flags = dict(zip(("x", "y", "z", "roll", "pitch", "yaw"), map(str, arguments.wall_pose), strict=True))
        flags |= {"frame-id": arguments.parent_frame or "world", "child-frame-id": topics.WALL_FRAME}
        words = (word for name, value in flags.items() for word in (f"--{name}", value))
        commands["wall_frame"] = [publisher, *words, *ros]
    if arguments.record:
        commands["recorder"] = _recorder(arguments, namespace)
    return commands


def _recorder(arguments: Arguments, namespace: str) -> list[str]:
    """Never `ros2 bag record`, which would fill the disk that the coupon ledger needs."""
    folder = user_path(arguments.record).absolute()
    if folder.exists():
        raise WallError(f"record folder {folder} exists already; name a new one")
    wall = ["--namespace", namespace, "--network", arguments.network]
    clock = ["--use-sim-time"] if arguments.use_sim_time else []
    return [sys.executable, "-m", "water_wall_ros.cli.main", "record", str(folder), *wall, *clock]


def _executable(package: str, name: str, argument: str) -> str:
    prefixes = filter(None, os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep))
    folders = [str(Path(prefix, "lib", package)) for prefix in prefixes]
    found = shutil.which(name, path=os.pathsep.join([*folders, os.environ.get("PATH", "")]))
    if not found:
        raise WallError(
            f"argument {argument} needs {package}, which the ROS wheels lack; use an official ROS 2 "
            f"installation with ros-jazzy-{package.replace('_', '-')}"
        )
    return found
