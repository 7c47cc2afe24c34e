"""What the launcher loads for its nodes, which begin as copies of it."""

from collections import Counter
from collections.abc import Iterable
from importlib import import_module

from rcl_interfaces.srv import GetParameters
from rclpy.type_support import check_for_type_support

from water_wall_ros.app.graph import topics
from water_wall_ros.app.graph.roles import Role
from water_wall_ros.base.files.reading import decode_text
from water_wall_ros.base.heap import trim_heap, tune_heap

_OF_ALL_NODES = ("water_wall_ros.nodes.shell.process", "water_wall_ros.nodes.convert.common")


def load_shared(roles: Iterable[Role]) -> None:
    """A library that only one node needs is left to it, or the pages that it writes would be held twice."""
    tune_heap()
    users = Counter(name for role in roles for name in role.libraries)
    for name in (*_OF_ALL_NODES, *(name for name, count in users.items() if count > 1)):
        import_module(name)
    for kind in (GetParameters, *(interface.type for interface in topics.ALL)):
        check_for_type_support(kind)
    decode_text("水墙".encode())  # loads the detector's tables, which take 26 MB
    trim_heap()
