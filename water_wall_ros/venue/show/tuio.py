"""TUIO 1.1's cursors, as fingers on the wall."""

import math
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from water_wall_ros.base.model.limits import MAX_POINTERS
from water_wall_ros.base.model.pointers import Grip, Pointer, PointerFrame
from water_wall_ros.base.model.shapes import Point2
from water_wall_ros.base.phrase import Phrase
from water_wall_ros.venue.show.udp import Message

CURSORS = "/tuio/2Dcur"
MAX_SENDERS = 8
# A sender says nothing while its fingers rest, or repeats itself once a second. The wall needs to hear more.
REPEAT_S = 0.1
LET_GO_S = 3.0
# A frame that is numbered at most this far behind the last came late. Further back, its sender has restarted.
_LATE_FRAMES = 100
# A burst is played out this many frames at a time. Past so many waiting, the oldest go.
_FRAMES_AT_ONCE, _MAX_WAITING = 4, 32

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
        self.heard_at = self._sent_at = -math.inf
        self._shown: _Places = {}
        self._number = 0
        self._alive: list[int] = []
        self._places: _Places = {}
        self._waiting: deque[_Places] = deque(maxlen=_MAX_WAITING)

    def hear(self, bundle: _Bundle, now: float) -> None:
        if bundle.number > 0:
            if 0 < self._number - bundle.number <= _LATE_FRAMES and now - self.heard_at < LET_GO_S:
                return
            self._number = bundle.number
        self.heard_at = now
        if bundle.alive is not None:
            self._alive = bundle.alive[:MAX_POINTERS]
        known = self._places | bundle.places
        self._places = {session: known[session] for session in self._alive if session in known}
        if self._places != (self._waiting[-1] if self._waiting else self._shown):
            self._waiting.append(self._places)

    def due(self, now: float) -> list[_Places]:
        frames = [self._waiting.popleft() for _ in range(min(len(self._waiting), _FRAMES_AT_ONCE))]
        if not frames and self._shown and now - self._sent_at >= REPEAT_S:
            frames = [self._shown if now - self.heard_at < LET_GO_S else {}]
        if frames:
            self._shown, self._sent_at = frames[-1], now
        return frames


class TuioCursors:
    """Each sender is a source of pointers. Those on one machine are told apart by their `source` message."""

    def __init__(self) -> None:
        self._senders: dict[str, _Sender] = {}

    def hear(self, host: str, messages: Iterable[Message], now: float) -> None:
        """Takes one packet. Raises `ValueError` for a bad one, which changes nothing."""
        for bundle in list(_bundles(messages)):
            self._sender(f"tuio:{host}:{bundle.source}".rstrip(":"), now).hear(bundle, now)

    def due(self, now: float, wall_size: Point2, grip: Grip) -> list[PointerFrame]:
        """What to publish now, oldest first."""
        return [
            PointerFrame(source, tuple(_pointer(*cursor, wall_size, grip) for cursor in places.items()))
            for source, sender in self._senders.items()
            for places in sender.due(now)
        ]

    def _sender(self, source: str, now: float) -> _Sender:
        if source not in self._senders and len(self._senders) >= MAX_SENDERS:
            stalest = min(self._senders, key=lambda name: self._senders[name].heard_at)
            if now - self._senders[stalest].heard_at < LET_GO_S:
                raise ValueError(
                    Phrase("there are already {limit} senders, which is the limit", limit=MAX_SENDERS)
                )
            del self._senders[stalest]
        return self._senders.setdefault(source, _Sender())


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


def _pointer(session: int, share: Point2, wall_size: Point2, grip: Grip) -> Pointer:
    x, y = (min(max(value, 0.0), 1.0) for value in share)
    place = (x * wall_size[0], (1.0 - y) * wall_size[1], 0.0)
    return Pointer(session % 2**32, grip, place, place, closure=float(grip != Grip.OPEN))
