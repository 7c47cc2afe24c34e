"""TUIO 1.1's cursors, as fingers on the wall."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from water_wall_ros.base.model.limits import MAX_POINTERS
from water_wall_ros.base.model.pointers import Grip, PointerFrame
from water_wall_ros.base.model.shapes import Point2
from water_wall_ros.base.model.state import Layout
from water_wall_ros.base.phrase import Phrase
from water_wall_ros.base.touches import Touches, finger_at, place_on_wall
from water_wall_ros.venue.show.udp import Message

CURSORS = "/tuio/2Dcur"
MAX_SENDERS = 8
# A sender says nothing while its fingers rest, or repeats itself once a second.
LET_GO_S = 3.0
# A frame that is numbered at most this far behind the last came late. Further back, its sender has restarted.
_LATE_FRAMES = 100

# By session id, as shares of the wall from its top left corner.
_Places = dict[int, Point2]


@dataclass
class _Bundle:
    source: str = ""
    alive: list[int] | None = None
    places: _Places = field(default_factory=dict)
    number: int = -1  # which is also what a bundle has that only repeats an earlier one


class _Sender:
    def __init__(self) -> None:
        self.touches = Touches(at_once=4, most_waiting=32, let_go_s=LET_GO_S)
        self._number = 0
        self._alive: list[int] = []
        self._places: _Places = {}

    def hear(self, bundle: _Bundle, now: float, wall_size: Point2, grip: Grip) -> None:
        if bundle.number > 0:
            if 0 < self._number - bundle.number <= _LATE_FRAMES and now - self.touches.heard_at < LET_GO_S:
                return
            self._number = bundle.number
        if bundle.alive is not None:
            self._alive = bundle.alive[:MAX_POINTERS]
        known = self._places | bundle.places
        self._places = {session: known[session] for session in self._alive if session in known}
        places = {session % 2**32: place_on_wall(at, wall_size) for session, at in self._places.items()}
        self.touches.hear((finger_at(number, grip, place) for number, place in places.items()), now)


class TuioCursors:
    """Each sender is a source of pointers. Those on one machine are told apart by their `source` message."""

    def __init__(self) -> None:
        self.wall_size, self.grip = Layout.size, Grip.PINCH
        self._senders: dict[str, _Sender] = {}

    def hear(self, host: str, messages: Iterable[Message], now: float) -> None:
        """Takes one packet. Raises `ValueError` for a bad one, which changes nothing."""
        for bundle in list(_bundles(messages)):
            sender = self._sender(f"tuio:{host}:{bundle.source}".rstrip(":"), now)
            sender.hear(bundle, now, self.wall_size, self.grip)

    def due(self, now: float) -> list[PointerFrame]:
        """What to publish now, oldest first."""
        senders = self._senders.items()
        return [PointerFrame(name, report) for name, sender in senders for report in sender.touches.due(now)]

    def _sender(self, source: str, now: float) -> _Sender:
        if source not in self._senders:
            if len(self._senders) >= MAX_SENDERS:
                heard_at, stalest = min((item.touches.heard_at, name) for name, item in self._senders.items())
                if now - heard_at < LET_GO_S:
                    raise ValueError(
                        Phrase("there are already {limit} senders, which is the limit", limit=MAX_SENDERS)
                    )
                del self._senders[stalest]
            self._senders[source] = _Sender()
        return self._senders[source]


def _bundles(messages: Iterable[Message]) -> Iterator[_Bundle]:
    """Other profiles, and commands of a sender's own, are passed over."""
    bundle = _Bundle()
    for arguments in (message.arguments for message in messages if message.address == CURSORS):
        match arguments:
            case ["source", str(name), *_]:
                bundle.source = name[:64]
            case ["alive", *sessions]:
                bundle.alive = [_whole(session) for session in sessions]
            case ["set", session, x, y, *_]:
                bundle.places[_whole(session)] = (_number(x), _number(y))
            case ["fseq", number, *_]:
                bundle.number = _whole(number)
                yield bundle
                bundle = _Bundle(bundle.source)
            case ["source" | "set" | "fseq" as command, *_]:
                raise ValueError(Phrase("its '{command}' lacks arguments", command=command))
    if bundle.alive is not None or bundle.places:  # from a sender that does not bundle its messages
        yield bundle


def _number(value: Any) -> float:
    if not (isinstance(value, int | float) and math.isfinite(value)):
        raise ValueError(Phrase("{value} is not a finite number", value=repr(value)[:40]))
    return value


def _whole(value: Any) -> int:
    return int(_number(value))
