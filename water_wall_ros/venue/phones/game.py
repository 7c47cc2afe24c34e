"""What the phones' pages need of the wall."""

from collections.abc import Iterable
from pathlib import Path
from typing import Protocol

from water_wall_ros.base.model.pointers import PointerFrame
from water_wall_ros.base.model.rounds import Round
from water_wall_ros.sensing.hands.hand import HandFrame
from water_wall_ros.venue.console.pictures import Feed


class Game(Protocol):
    """All of it is used from the server's thread."""

    round: Round
    currency: str

    @property
    def size(self) -> tuple[float, float]: ...

    @property
    def notice(self) -> str:
        """Why nothing that a player does has any effect, if that is so."""

    @property
    def has_gesture(self) -> bool:
        """Whether anything would read a hand's landmarks."""

    @property
    def rewards_folder(self) -> Path: ...

    def wall_feed(self) -> Feed | None: ...

    def take_catches(self) -> Iterable[str]:
        """The source of each since the last call."""

    def send(self, frame: HandFrame | PointerFrame) -> None:
        """Its stamp is on the steady clock."""

    def note_guests(self, playing: int, waiting: int) -> None: ...
