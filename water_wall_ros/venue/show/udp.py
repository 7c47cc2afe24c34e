"""OSC packets over UDP, in and out. Nothing here blocks, and a flood costs a bounded time."""

import math
import socket
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from pythonosc import osc_message
from pythonosc.osc_bundle import OscBundle
from pythonosc.osc_message_builder import build_msg

from water_wall_ros.base.phrase import Phrase
from water_wall_ros.venue.show.settings import Address

MAX_PACKET_BYTES = 16_384
# From one sender; a port takes twice that from all. Ten fingers at 200 Hz are 140,000.
MAX_BYTES_A_SECOND = 256_000
MAX_PACKETS_A_SECOND = 2000
# A shorter packet counts as this long.
_LEAST_BYTES = MAX_BYTES_A_SECOND // MAX_PACKETS_A_SECOND
_WINDOW_S = 0.25
# What is not read in time overflows the system's buffer, and is dropped there.
_MAX_READS = 500
_BUNDLE_HEAD_BYTES = 16


class Message(NamedTuple):
    address: str
    arguments: list[Any]


def unpack(packet: bytes) -> list[Message]:
    """A bundle's messages count at once, whatever its time tag. Raises `ValueError` for what is not OSC."""
    try:
        return list(_messages(packet))
    except (osc_message.ParseError, UnicodeDecodeError, RecursionError):
        raise ValueError(Phrase("it is not well-formed OSC with text in UTF-8")) from None


def _messages(packet: bytes) -> Iterator[Message]:
    """Walks bundles itself, because python-osc 1.10 loops for ever on an element whose size is -4."""
    if osc_message.OscMessage.dgram_is_message(packet):
        message = osc_message.OscMessage(packet)
        yield Message(message.address, message.params)
        return
    if not OscBundle.dgram_is_bundle(packet) or len(packet) < _BUNDLE_HEAD_BYTES:
        raise osc_message.ParseError
    rest = packet[_BUNDLE_HEAD_BYTES:]
    while rest:
        end = 4 + int.from_bytes(rest[:4], "big")
        if end > len(rest):
            raise osc_message.ParseError
        yield from _messages(rest[4:end])
        rest = rest[end:]


def _open_socket(host: str) -> socket.socket:
    opened = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, socket.SOCK_DGRAM)
    opened.setblocking(False)
    return opened


class Listener:
    """`hear` gets the sender's host, a packet's messages and the time. It refuses with a `ValueError`."""

    def __init__(self, address: Address, hear: Callable[[str, list[Message], float], None]) -> None:
        """Raises `OSError` if the port cannot be had."""
        self.heard = self.dropped = 0  # packets
        self._hear = hear
        self._spent: Counter[Address | None] = Counter()  # by sender, and under None by all
        self._window_ends = -math.inf
        self._socket = _open_socket(address[0])
        try:
            self._socket.bind(address)
        except OSError:
            self.close()
            raise

    def read(self, now: float) -> tuple[str, str] | None:
        """Hands on what has arrived. Returns the sender and the cause of the last packet that it dropped."""
        if now >= self._window_ends:
            self._spent.clear()
            self._window_ends = now + _WINDOW_S
        refusal = None
        for _ in range(_MAX_READS):
            try:
                packet, sender = self._socket.recvfrom(MAX_PACKET_BYTES + 1)
            except BlockingIOError:
                break
            try:
                self._admit(sender, len(packet))
                self._hear(sender[0], unpack(packet), now)
                self.heard += 1
            except ValueError as error:
                self.dropped += 1
                refusal = sender[0], str(error)
        return refusal

    def close(self) -> None:
        self._socket.close()

    def _admit(self, sender: Address, size: int) -> None:
        if size > MAX_PACKET_BYTES:
            raise ValueError(Phrase("it is larger than the limit of {limit} bytes", limit=MAX_PACKET_BYTES))
        allowed = MAX_BYTES_A_SECOND * _WINDOW_S
        if self._spent[sender] >= allowed or self._spent[None] >= 2 * allowed:
            raise ValueError(
                Phrase(
                    "it passes the limit of {packets} packets or {size} bytes a second",
                    packets=MAX_BYTES_A_SECOND // _LEAST_BYTES,
                    size=MAX_BYTES_A_SECOND,
                )
            )
        for account in (sender, None):
            self._spent[account] += max(size, _LEAST_BYTES)


class Sender:
    def __init__(self, targets: Sequence[Address]) -> None:
        self._sockets = {target: _open_socket(target[0]) for target in targets}
        for opened in self._sockets.values():
            opened.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, True)

    def send(self, message: Message) -> tuple[str, str] | None:
        """Returns the host and the cause, if it could not be sent to one of them."""
        packet = build_msg(message.address, message.arguments).dgram
        failure = None
        for target, opened in self._sockets.items():
            try:
                opened.sendto(packet, target)
            except OSError as error:
                failure = target[0], str(error.strerror)
        return failure

    def close(self) -> None:
        for opened in self._sockets.values():
            opened.close()
