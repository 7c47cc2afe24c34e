"""Keeps a machine from running the same node twice."""

import hashlib
import os
import socket
from collections.abc import Iterable
from contextlib import ExitStack

from water_wall_ros.app.graph.plan import Process, absolute
from water_wall_ros.errors import WallError


def claim_nodes(processes: Iterable[Process]) -> ExitStack:
    """The claims last until they are closed, or this process ends in any way.

    Each is an abstract socket's name, on which nothing listens. It leaves no file behind, and like DDS it
    reaches every user in one network namespace.
    """
    domain = os.environ.get("ROS_DOMAIN_ID") or "0"
    with ExitStack() as claims:
        for process in (item for item in processes if item.role.part):  # every launch has its own watchdog
            name = absolute(process.namespace, process.name)
            digest = hashlib.sha256(f"{domain} {name}".encode()).hexdigest()
            claim = claims.enter_context(socket.socket(socket.AF_UNIX))
            os.register_at_fork(after_in_child=claim.close)
            try:
                claim.bind(f"\0water_wall/{digest}")
            except OSError:
                raise WallError(
                    f"{name} is running already; stop that wall (systemctl --user stop water-wall, if it is "
                    "the service), or give this one another namespace:= or station:="
                ) from None
        return claims.pop_all()
