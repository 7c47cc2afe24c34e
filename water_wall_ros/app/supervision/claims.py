"""Keeps a machine from running the same node twice."""

import hashlib
import os
import socket
from collections.abc import Iterable

from water_wall_ros.app.graph.plan import Process, absolute
from water_wall_ros.errors import WallError


def claim_nodes(processes: Iterable[Process]) -> list[socket.socket]:
    """The claims last until they are closed, or this process ends in any way.

    Each is an abstract socket's name, on which nothing listens. It leaves no file behind, and like DDS it
    reaches every user in one network namespace.
    """
    domain = os.environ.get("ROS_DOMAIN_ID") or "0"
    claims: list[socket.socket] = []
    for process in processes:
        if process.role.part is None:  # every launch has its own
            continue
        name = absolute(process.namespace, process.name)
        claims.append(socket.socket(socket.AF_UNIX))
        try:
            claims[-1].bind(f"\0water_wall/{hashlib.sha256(f'{domain} {name}'.encode()).hexdigest()}")
        except OSError:
            for claim in claims:
                claim.close()
            raise WallError(
                f"{name} is running already; stop that wall (systemctl --user stop water-wall, if it is the "
                "service), or give this one another namespace:= or station:="
            ) from None
    return claims
