"""The addresses that the wall listens on, and by which others reach it."""

import socket
from ipaddress import ip_address

import psutil

from water_wall_ros.errors import WallError


def plain_address(text: str) -> str:
    """Raises `ValueError` for what is neither an IP address nor `localhost`."""
    host = text.strip(" []").lower()
    return str(ip_address("127.0.0.1" if host == "localhost" else host))


def listening_address(parameter: str, text: str) -> str:
    try:
        return plain_address(text)
    except ValueError:
        raise WallError(
            f"parameter '{parameter}' cannot be '{text}'; "
            "give 127.0.0.1, another IP address of this machine, or 0.0.0.0 for all of them"
        ) from None


def url_host(listening: str) -> str:
    """How a link names a server that listens on that address."""
    address = ip_address(listening)
    if address.is_unspecified:
        address = ip_address(_network_address(address.version))
    return f"[{address}]" if address.version == 6 else str(address)


def _network_address(version: int) -> str:
    family, loopback = (socket.AF_INET, "127.0.0.1") if version == 4 else (socket.AF_INET6, "::1")
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = (
        ip_address(entry.address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in up and entry.family == family
    )
    return next((str(item) for item in found if not (item.is_loopback or item.is_link_local)), loopback)
