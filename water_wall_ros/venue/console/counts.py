"""Anonymous daily counts: totals for each day, and nothing about any one visitor."""

import csv
import io
from collections import Counter
from collections.abc import Mapping
from datetime import date, datetime
from pathlib import Path

from water_wall_ros.base.files import stored
from water_wall_ros.errors import WallError

COUNTS_FILE = "counts.json"
MAX_DAYS = 3660
OWN_COLUMNS = ("minutes_on", "minutes_played", "hands", "strokes", "catches")
LEDGER_COLUMNS = ("coupons", "coupons_cents", "demos", "redeemed", "redeemed_cents", "refused")

Days = dict[str, dict[str, int]]


class DailyCounts:
    """One thread counts and saves. Any may call `days`."""

    def __init__(self, path: Path) -> None:
        self.problem = ""
        self.stock_day: date | None = None  # the ledger's day, which goes on past midnight with the hours
        self._path = path
        self._days: Days = {}
        self._unsaved = self._loaded = False
        self._minutes: dict[str, str] = {}  # the last one counted, by column
        self._hands: dict[str, int] = {}
        self.save()

    def days(self) -> Days:
        return self._days

    def add(self, name: str, amount: int, now: datetime) -> None:
        if amount > 0:
            self._days = merged(self._days, {(self.stock_day or now.date()).isoformat(): {name: amount}})
            self._unsaved = True

    def note_minute(self, name: str, now: datetime) -> None:
        """Counts each minute of the clock once, even across a restart."""
        minute = now.isoformat(" ", "minutes")
        if self._minutes.get(name) != minute:
            self._minutes[name] = minute
            self.add(name, 1, now)

    def note_hands(self, camera: str, in_view: int, now: datetime) -> None:
        """Counts each rise in the number of hands that a camera sees."""
        self.add("hands", in_view - self._hands.get(camera, 0), now)
        self._hands[camera] = in_view

    def save(self) -> None:
        """A file that cannot be read is never written over: counts wait in memory, and `problem` says why."""
        try:
            if not self._loaded:
                self._days, self._loaded = merged(self._load(), self._days), True
            if self._unsaved:
                self._days = dict(sorted(self._days.items())[-MAX_DAYS:])
                stored.save(self._path, "counts", self._days, last_minutes=self._minutes)
        except WallError as error:
            self.problem = str(error)
        else:
            self._unsaved, self.problem = False, ""

    def _load(self) -> Days:
        document = stored.load(self._path, "counts")
        try:
            self._minutes = document.get("last_minutes", {}) | self._minutes
            return {
                date.fromisoformat(day).isoformat(): {name: int(count) for name, count in counts.items()}
                for day, counts in document["counts"].items()
            }
        except (ValueError, TypeError, AttributeError, OverflowError):
            raise stored.damaged(self._path, "counts") from None


def merged(first: Days, second: Mapping[str, Mapping[str, int]]) -> Days:
    """Sums into a new mapping, so that a reader of either is not disturbed."""
    sums = {day: dict(Counter(first.get(day, {})) + Counter(counts)) for day, counts in second.items()}
    return first | sums


def as_csv(days: Days) -> str:
    text, columns = io.StringIO(), OWN_COLUMNS + LEDGER_COLUMNS
    writer = csv.writer(text)
    writer.writerow(("day", *columns))
    writer.writerows((day, *(days[day].get(name, 0) for name in columns)) for day in sorted(days))
    return text.getvalue()
