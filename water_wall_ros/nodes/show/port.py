"""A UDP port of the `show` node, and what the staff are told of it."""

import math
from collections.abc import Callable
from functools import partial

from water_wall_ros.base.phrase import Phrase
from water_wall_ros.nodes.shell.base import WallNode
from water_wall_ros.venue.show.settings import Address
from water_wall_ros.venue.show.udp import Listener, Message

RETRY_S = 2.0
# A dropped packet stays in the diagnostics for this long.
REPORT_S = 60.0


class Port:
    """Tried until it can be had, since the machine may get its address after the wall has started."""

    def __init__(
        self,
        node: WallNode,
        protocol: str,
        address: Address,
        hear: Callable[[str, list[Message], float], None],
    ) -> None:
        self._faults, self._protocol, self._address = node.faults, protocol, address
        self._listen = partial(Listener, address, hear)
        self._listener: Listener | None = None
        self._retry_at = self._dropped_at = -math.inf

    @property
    def heard(self) -> int:
        return self._listener.heard if self._listener else 0

    @property
    def dropped(self) -> int:
        return self._listener.dropped if self._listener else 0

    def read(self, now: float) -> None:
        code = f"{self._protocol.lower()}_packet"
        if not self._listener:
            self._open(now)
        elif refusal := self._listener.read(now):
            self._dropped_at = now
            cause = Phrase(
                "{protocol} from {host} was dropped: {cause}",
                protocol=self._protocol,
                host=refusal[0],
                cause=refusal[1],
            )
            self._faults.set(code, cause, Phrase("Check the program that sends it."))
        elif now - self._dropped_at > REPORT_S:
            self._faults.clear(code)

    def close(self) -> None:
        if self._listener:
            self._listener.close()

    def _open(self, now: float) -> None:
        if now < self._retry_at:
            return
        self._retry_at, code = now + RETRY_S, f"{self._protocol.lower()}_port"
        try:
            self._listener = self._listen()
        except OSError as error:
            cause = Phrase(
                "{protocol} cannot be heard on {host}, port {port}: {cause}",
                protocol=self._protocol,
                host=self._address[0],
                port=self._address[1],
                cause=error.strerror,
            )
            self._faults.set(
                code, cause, Phrase("Close the program that has the port, or check 'show_host'.")
            )
        else:
            self._faults.clear(code)
