"""`water-wall` with no command: the wall, with nothing to decide."""

import argparse
import os
import sys

from water_wall_ros.cli import start
from water_wall_ros.common.paths import user_path
from water_wall_ros.graph.arguments import split_words

SCENE = "mill"
WITHOUT_SCREEN = {"camera": "sim", "display": "none", "video": "water-wall-demo.mp4", "duration": "20"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    start.add_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    given = split_words(arguments.words)
    if "params" not in given:  # a site's file may name its own
        given.setdefault("scene", SCENE)
    if os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"):
        print("Pinch or drag to draw. Make a fist or right-drag to erase. Esc ends it.", file=sys.stderr)
        return start.start({"display": "window"} | given)
    given = WITHOUT_SCREEN | given
    print(f"No screen here, so {given['duration']} s of the wall go to {given['video']}.", file=sys.stderr)
    status = start.start(given)
    video = user_path(given["video"])
    if status == 0 and video.is_file():
        print(
            f"Wrote {video} ({video.stat().st_size / 1e6:.1f} MB). `start --help` lists what else it can do."
        )
    return status
