"""Launch arguments on the command line."""

import argparse
import textwrap
from collections.abc import Iterable

from water_wall_ros.app.graph.arguments import Arguments, default_text


def add_words(parser: argparse.ArgumentParser, names: Iterable[str] = tuple(Arguments.definitions())) -> None:
    parser.add_argument("words", nargs="*", metavar="NAME:=VALUE")
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    lines = ["arguments:"]
    for name in names:
        definition = Arguments.definitions()[name]
        lines.append(f"  {name}:={default_text(name)}")
        text = f"{definition.description} {definition.allowed}"
        lines += textwrap.wrap(text, 100, initial_indent=" " * 6, subsequent_indent=" " * 6)
    parser.epilog = "\n".join(lines)
