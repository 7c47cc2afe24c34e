"""The switch that keeps prizes off through any restart. It fails closed."""

import json
from contextlib import suppress
from pathlib import Path

from water_wall_ros.base.causes import system_cause
from water_wall_ros.base.files.paths import sync_folder, write_atomically
from water_wall_ros.base.phrase import Phrase
from water_wall_ros.errors import WallError
from water_wall_ros.rewards.stamps import Stamp, stamp

PRIZES_OFF_FILE = "prizes-off"

_CONTENT = json.dumps({"version": 1, "switches": {"prizes": False}}).encode()


def says_off(path: Path) -> bool:
    """Only a file that is known to be absent allows prizes. What is in it does not matter."""
    try:
        return stamp(path) is not None
    except OSError:
        return True


def write_off(path: Path) -> None:
    """Raises `OSError`."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    # On a full disk there may still be room for an empty file, which is enough.
    path.touch(0o600)
    write_atomically(path, _CONTENT, 0o600)
    sync_folder(path.parent)


class PrizeSwitch:
    """Prizes are off while there is a file in either folder, so the loss of one changes nothing.

    The console writes the one in its folder before it asks, which reaches a node that is dead or hung.
    """

    def __init__(self, rewards_folder: Path, console_folder: Path) -> None:
        self._own, self._consoles = rewards_folder / PRIZES_OFF_FILE, console_folder / PRIZES_OFF_FILE
        self._heeded: Stamp = None

    @property
    def is_off(self) -> bool:
        return says_off(self._own) or says_off(self._consoles)

    def damaged_files(self) -> list[Path]:
        return [path for path in (self._own, self._consoles) if says_off(path) and not _is_whole(path)]

    def turn_off(self) -> None:
        """Raises `WallError` if neither file could be made."""
        cause = None
        for path in (self._own, self._consoles):
            try:
                if not says_off(path):
                    write_off(path)
            except OSError as error:
                cause = system_cause(error)
        with suppress(OSError):
            self._heeded = stamp(self._consoles)
        if not self.is_off:
            raise WallError(Phrase("{path} cannot be written: {cause}", path=self._own, cause=cause))

    def turn_on(self) -> None:
        """Raises `WallError`, and stays off, unless both files can go."""
        try:
            if (latest := stamp(self._consoles)) not in (None, self._heeded):
                # This request may have waited out a hang, during which the staff changed their minds.
                self._heeded = latest
                raise WallError(
                    Phrase("prizes have just been switched off in the console; switch them on again")
                )
            for path in (self._consoles, self._own):
                if says_off(path):
                    path.unlink(missing_ok=True)
        except OSError as error:
            raise WallError(
                Phrase(
                    "prizes stay off, since {path} cannot be removed: {cause}; "
                    "check the disk and the folder's owner",
                    path=error.filename,
                    cause=system_cause(error),
                )
            ) from None


def _is_whole(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return file.read(2 * len(_CONTENT)).strip() == _CONTENT
    except OSError:
        return False
