"""`water-wall` with no command: the wall, with nothing to decide."""

import argparse
import sys

from water_wall_ros.app.graph.arguments import split_words
from water_wall_ros.base.files.paths import user_path
from water_wall_ros.base.system import expects_screen
from water_wall_ros.cli import play
from water_wall_ros.cli.main import has_ros
from water_wall_ros.cli.words import add_words

SCENE = "mill"
WITHOUT_SCREEN = {"camera": "sim", "display": "none", "video": "water-wall-demo.mp4", "duration": "20"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_words(parser)


def run(arguments: argparse.Namespace) -> int:
    given = split_words(arguments.words)
    if "params" not in given:  # a site's file may name its own
        given.setdefault("scene", SCENE)
    if expects_screen():
        print("Pinch or drag to draw. Make a fist or right-drag to erase. Esc ends it.", file=sys.stderr)
        return _start({"display": "window"} | given)
    given = WITHOUT_SCREEN | given
    print(f"No screen here, so {given['duration']} s of the wall go to {given['video']}.", file=sys.stderr)
    status = _start(given)
    video = user_path(given["video"])
    if status == 0 and video.is_file():
        more = f"`{'start' if has_ros() else 'play'} --help` lists what else it can do."
        print(f"Wrote {video} ({video.stat().st_size / 1e6:.1f} MB). {more}")
    return status


def _start(given: dict[str, str]) -> int:
    if not has_ros():
        print(f"There is no ROS here, so this is `play`, without {play.LEFT_OUT}.", file=sys.stderr)
        return play.start(given)
    from water_wall_ros.cli import start  # its supervision is Linux's

    return start.start(given)
