"""`water-wall play`: the wall in one process, on any system and with no ROS."""

import argparse
import sys
from collections.abc import Mapping
from functools import cache

from water_wall_ros.app.graph.arguments import Arguments, parse_arguments, split_words
from water_wall_ros.app.graph.plan import plan
from water_wall_ros.app.play.setup import Setup
from water_wall_ros.app.supervision.signals import note_signals
from water_wall_ros.base.causes import suggestion
from water_wall_ros.cli.words import add_words
from water_wall_ros.errors import WallError

NAMES = (
    *("camera", "model", "display", "resolution", "scene", "params", "packets", "bodies", "sound"),
    *("language", "video", "duration"),
)
LEFT_OUT = "topics, the console, phones, coupons, opening hours and restarts"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_words(parser, NAMES)


def run(arguments: argparse.Namespace) -> int:
    return start(split_words(arguments.words))


def checked_setup(given: Mapping[str, str]) -> Setup:
    for name in given:
        if name in Arguments.definitions() and name not in NAMES:
            raise WallError(
                f"argument '{name}' needs the node graph; use `water-wall start` where there is ROS"
            )
        if name not in NAMES:
            raise WallError(f"unknown argument '{name}'; {suggestion(name, NAMES)}")
    return Setup(plan(parse_arguments({**given, "parts": "sensing,physics,projector"})))


def start(given: Mapping[str, str]) -> int:
    setup = checked_setup(given)
    say("Loading. A first start compiles for a minute or two. Ctrl-C stops the wall.")
    from water_wall_ros.app.play.wall import play  # after the checks, which fork

    play(setup, say, note_signals)
    return 0


@cache
def say(text: str) -> None:
    """Each thing once."""
    print(text, file=sys.stderr, flush=True)
