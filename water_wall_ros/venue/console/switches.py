"""What the staff have switched, kept so that it can be set again when a node restarts."""

from pathlib import Path
from typing import Any

from water_wall_ros.base.files import stored
from water_wall_ros.base.phrase import Phrase
from water_wall_ros.errors import WallError
from water_wall_ros.rewards.switch import PRIZES_OFF_FILE, says_off, write_off

# Each switch is a live parameter of a node.
OWNERS = {"paused": "physics", "blank": "physics", "scene": "physics", "prizes": "rewards"}
SWITCHES_FILE = "switches.json"


class HeldSwitches:
    """Switches last for one launch, so that a wall which is switched on again never stays dark.

    Prizes cost money, so off is held from launch to launch, and on is never held. `rewards` keeps them off by
    itself; the file here is for when it cannot be told.
    """

    def __init__(self, site_folder: Path, run_folder: Path | None) -> None:
        self.values: dict[str, Any] = {}
        self.problems: dict[str, str] = {}  # by file
        self._prizes_off = site_folder / PRIZES_OFF_FILE
        self._path = run_folder and run_folder / SWITCHES_FILE
        try:
            kept = stored.load(self._path, "switches")["switches"] if self._path else {}
            self.values = {name: value for name, value in kept.items() if OWNERS.get(name) == "physics"}
        except WallError:
            self.problems[SWITCHES_FILE] = Phrase(
                "Pause, Blank and Scene are forgotten, since {path} is damaged. Set one of them again.",
                path=self._path,
            )
        if says_off(self._prizes_off):
            self.values["prizes"] = False

    def of(self, node: str) -> dict[str, Any]:
        return {name: value for name, value in self.values.items() if OWNERS.get(name) == node}

    def hold(self, name: str, value: Any) -> None:
        if name == "prizes" and value:
            self.release(name)
        else:
            self.values[name] = value
            self._save(name)

    def release(self, name: str) -> None:
        self.values.pop(name, None)
        self._save(name)

    def _save(self, name: str) -> None:
        file = PRIZES_OFF_FILE if name == "prizes" else SWITCHES_FILE
        try:
            if name != "prizes":
                if self._path:
                    stored.save(self._path, "switches", self.of("physics"))
            elif name in self.values:
                write_off(self._prizes_off)
            elif says_off(self._prizes_off):
                self._prizes_off.unlink(missing_ok=True)
        except (WallError, OSError) as error:
            self.problems[file] = Phrase(
                "A switch may be forgotten at a restart: {cause}. Call the technician to check the disk.",
                cause=error,
            )
        else:
            self.problems.pop(file, None)
