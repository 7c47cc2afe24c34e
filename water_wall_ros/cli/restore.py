"""Puts a backup's files back, here or on another computer. Needs no ROS."""

import argparse
from datetime import datetime

from water_wall_ros.app.backup import restore
from water_wall_ros.base.files.paths import user_path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=user_path, metavar="FILE", help="what `backup` wrote")


def run(arguments: argparse.Namespace) -> int:
    print("\n".join(restore(arguments.file, datetime.now().strftime("%Y%m%d-%H%M%S"))))
    return 0
