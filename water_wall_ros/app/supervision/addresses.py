"""Notices when a node has to start again because the machine's addresses have changed.

Fast DDS reads them once for each process. It finds no peer through an address that comes later, and two
processes that read different ones take each other for different machines, and so share no memory. With
an address added between two starts, 70 of 151 720p frames arrived, against 173 of 176, even on loopback.
"""

import socket
import time
from contextlib import suppress
from pathlib import Path

import psutil

# Addresses come in bursts while a network is set up, so a change counts once it has lasted this long.
SETTLE_S = 3.0
# In the run folder: the addresses that the most recently started node read.
_NEWEST_FILE = "addresses"


def machine_addresses() -> frozenset[str]:
    """Those that Fast DDS would read now: IPv4, of running interfaces, without loopback."""
    running = {name for name, status in psutil.net_if_stats().items() if status.isup}
    return frozenset(
        item.address
        for name, items in psutil.net_if_addrs().items()
        for item in items
        if name in running and item.family == socket.AF_INET and not item.address.startswith("127.")
    )


class AddressWatch:
    """The loss of an address, as when a cable is out for a while, is by itself no reason to start again."""

    def __init__(self, run_folder: Path, at_start: frozenset[str]) -> None:
        self._newest = run_folder / _NEWEST_FILE
        self._at_start = self._seen = at_start
        self._seen_since = 0.0
        self.stale = False
        with suppress(OSError):
            if at_start == machine_addresses():  # a slow start may have been overtaken
                self._newest.write_text(" ".join(at_start))

    def look(self) -> None:
        with suppress(OSError):  # an interface can go while it is being read
            self.stale = self.is_stale(machine_addresses(), time.monotonic())

    def is_stale(self, addresses: frozenset[str], now: float) -> bool:
        if addresses != self._seen:
            self._seen, self._seen_since = addresses, now
        if addresses == self._at_start or now - self._seen_since < SETTLE_S:
            return False
        return bool(addresses - self._at_start) or self._another_node_read(addresses)

    def _another_node_read(self, addresses: frozenset[str]) -> bool:
        try:
            return set(self._newest.read_text(errors="replace").split()) == addresses
        except OSError:
            return False
