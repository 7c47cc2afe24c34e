"""The staff's wish to keep the wall lit outside its hours. It outlasts a restart, and then runs out."""

import math
from contextlib import suppress
from pathlib import Path

from water_wall_ros.base.files import stored
from water_wall_ros.errors import WallError

STAY_OPEN_FILE = "stay_open.json"
_KEY = "stay_open"


class StayOpen:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._from = self._until = -math.inf  # Unix times
        with suppress(WallError, KeyError, TypeError, ValueError):  # a damaged file leaves the usual hours
            kept = stored.load(path, _KEY)[_KEY]
            self._from, self._until = float(kept["from"]), float(kept["until"])

    def seconds_left(self, now: float) -> float:
        """None are left if the clock has been put back by more than the whole span."""
        left = self._until - now
        return left if 0 < left <= 2 * (self._until - self._from) else 0.0

    def set(self, now: float, seconds: float) -> None:
        """Raises `WallError` if it cannot be kept, and holds all the same until a restart."""
        self._from, self._until = now, now + seconds
        stored.save(self._path, _KEY, {"from": self._from, "until": self._until})
