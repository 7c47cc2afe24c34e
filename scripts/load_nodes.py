"""Imports each node once, for `./run`. That proves the messages, and leaves the bytecode for a start."""

from importlib import import_module

from water_wall_ros.app.graph.roles import ROLES
from water_wall_ros.cli.main import has_ros

if has_ros():
    for role in ROLES:
        import_module(f"water_wall_ros.nodes.{role.name}")
