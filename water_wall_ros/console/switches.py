"""What the staff have switched, kept so that it can be set again when a node restarts."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from water_wall_ros.console import stored
from water_wall_ros.errors import WallError

# Each switch is a live parameter of a node.
OWNERS = {"paused": "physics", "blank": "physics", "scene": "physics", "prizes": "rewards"}
SWITCHES_FILE = "switches.json"
PRIZES_OFF_FILE = "prizes-off"


class HeldSwitches:
    """Switches last for one launch, so that a wall which is switched on again never stays dark.

    Prizes that are off stay off from launch to launch, because they cost money.
    """

    def __init__(self, site_folder: Path, run_folder: Path | None) -> None:
        self.values: dict[str, Any] = {}
        self.problem = ""
        self._prizes_off = site_folder / PRIZES_OFF_FILE
        self._path = run_folder and run_folder / SWITCHES_FILE
        with suppress(WallError):
            self.values = stored.load(self._path, "switches") if self._path else {}
        with suppress(OSError):
            if self._prizes_off.exists():
                self.values["prizes"] = False

    def of(self, node: str) -> dict[str, Any]:
        return {name: value for name, value in self.values.items() if OWNERS.get(name) == node}

    def hold(self, name: str, value: Any) -> None:
        self.values[name] = value
        self._save()

    def release(self, name: str) -> None:
        self.values.pop(name, None)
        self._save()

    def _save(self) -> None:
        self.problem = ""
        try:
            if self.values.get("prizes") is False:
                stored.save(self._prizes_off, "switches", {"prizes": False})
            else:
                self._prizes_off.unlink(missing_ok=True)
            if self._path:
                stored.save(self._path, "switches", self.values)
        except (WallError, OSError) as error:
            self.problem = f"The switches will be forgotten at a restart: {error}"
