"""The names that the wall offers. For a release, run this, and keep those that its manual shows."""

import argparse
import inspect
from importlib import import_module
from pathlib import Path
from typing import get_type_hints
from unittest.mock import MagicMock

from water_wall_ros.app.graph import topics
from water_wall_ros.app.graph.arguments import Arguments
from water_wall_ros.app.graph.roles import ROLES
from water_wall_ros.cli.main import COMMANDS
from water_wall_ros.venue.console.gallery import Gallery
from water_wall_ros.venue.console.routes import Api

ROOT = Path(inspect.getfile(Arguments)).parents[3]


def python_names():
    geometry = (f"geometry.{path.stem}" for path in ROOT.glob("water_wall_ros/geometry/[a-z]*.py"))
    for name in ("errors", "rewards.desk", *geometry):
        module = import_module(f"water_wall_ros.{name}")
        yield from (
            f"{name}.{member}" for member in getattr(module, "__all__", ()) if hasattr(module, member)
        )


def messages():
    """Each is one line, since even a new field breaks old bags and compiled clients."""
    for path in (*ROOT.glob("msg/*.msg"), *ROOT.glob("srv/*.srv")):
        lines = (" ".join(line.partition("#")[0].split()) for line in path.read_text("utf-8").splitlines())
        yield f"{path.name} {'; '.join(filter(None, lines))}"


def graph():
    for item in topics.ALL:
        latched = " latched" * getattr(item, "latched", False)
        yield f"{item.name} {item.type_name}{latched}{' station' * item.per_station}"
    yield from (path.name for path in ROOT.glob("launch/*.py"))
    yield from (f"scene {path.stem}" for path in ROOT.glob("config/scenes/*.yaml"))
    yield from _fields("argument", Arguments)
    for role in ROLES:
        yield f"node {role.name}"
        for kind in role.settings:
            yield from _fields(f"node {role.name}", kind)


def _fields(owner, kind):
    types = get_type_hints(kind)
    for name, definition in kind.definitions().items():
        yield f"{owner} {name} {inspect.formatannotation(types[name])}"
        yield from (f"{owner} {name} may be {choice}" for choice in definition.choices)
        if definition.live:
            yield f"{owner} {name} is live"


def commands():
    for name in COMMANDS:
        yield name
        if name != "bench":  # only a checkout has it
            parser = argparse.ArgumentParser(add_help=False)
            import_module(f"water_wall_ros.cli.{name}").add_arguments(parser)
            yield from _options(name, parser)


def _options(command, parser):
    for action in parser._actions:
        yield from (f"{command} {word}" for word in action.option_strings)
        if isinstance(action.choices, dict) and not action.option_strings:
            for name, inner in action.choices.items():
                yield from _options(f"{command} {name}", inner)


def routes():
    for route in (*Api(None, None).routes(), *Gallery(MagicMock()).routes()):
        stem, _, choices = route.path.partition("{")
        yield from (f"{route.method} {stem}{end}" for end in choices.rpartition(":")[2][:-1].split("|"))


KINDS = {"python": python_names, "message": messages, "graph": graph, "command": commands, "route": routes}

if __name__ == "__main__":
    print("\n".join(sorted({f"{kind}: {line}" for kind, lines in KINDS.items() for line in lines()})))
