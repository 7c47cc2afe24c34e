"""What the web server needs of the wall."""

from concurrent.futures import Future
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from water_wall_ros.base.model.pointers import PointerFrame
from water_wall_ros.base.model.rounds import Round
from water_wall_ros.venue.console.counts import DailyCounts
from water_wall_ros.venue.console.health import HealthBoard
from water_wall_ros.venue.console.pictures import Feed
from water_wall_ros.venue.console.volume import StaffVolume

COMMANDS = ("clear", "undo", "redo", "start_round")


@dataclass(frozen=True)
class WallView:
    """The wall's parameters as last read. Those of a node that is not running are missing."""

    parameters: dict[str, Any]
    scenes_shown: tuple[str, ...]
    rewards_folder: Path
    prizes_held_off: bool = False
    setup: dict[str, Any] = field(default_factory=dict)  # what a scene's picture depends on


@dataclass(frozen=True)
class PlayView:
    round: Round = field(default_factory=Round)
    join_link: str = ""
    playing: int = 0  # phones
    waiting: int = 0


class Wall(Protocol):
    """All of it is used from the server's thread. A future gives the reason for a refusal, or nothing."""

    board: HealthBoard
    counts: DailyCounts
    size: tuple[float, float]
    volume: StaffVolume

    def view(self) -> WallView: ...

    def play_view(self) -> PlayView: ...

    def wall_feed(self) -> Feed | None: ...

    def camera_feed(self, station: str) -> Feed | None: ...

    def command(self, name: str) -> "Future[str]": ...

    def switch(self, name: str, value: bool | str) -> "Future[str]": ...

    def set_volume(self, level: float) -> None: ...

    def drawn_scene(self) -> "Future[tuple[str, str]]":
        """A refusal, or else the scene with the drawing in it, as JSON."""

    def point(self, frame: PointerFrame) -> None: ...
