"""When rounds start by themselves, on the machine's own clock."""

from collections.abc import Collection
from datetime import datetime, timedelta

from water_wall_ros.venue.show.hours import DAY_MINUTES

# A round that could not start on time, as when `physics` was restarting, still does within this long.
GRACE_S = 20.0


class Timetable:
    def __init__(self, moments: Collection[tuple[int, int]], every_minutes: int) -> None:
        """`moments` are weekdays and minutes. The regular rounds count from midnight."""
        regular = set(range(0, DAY_MINUTES, every_minutes) if every_minutes else ())
        self._days = [sorted(regular | {at for on, at in moments if on == day}) for day in range(7)]
        self._taken: float | None = None

    def next_start(self, now: float) -> float | None:
        """In Unix time. One that is not after `now` is due."""
        today = datetime.fromtimestamp(now).replace(hour=0, minute=0, second=0, microsecond=0, fold=0)
        starts = (
            (midnight + timedelta(minutes=minute)).timestamp()
            for midnight in (today + timedelta(days=days) for days in range(8))
            for minute in self._days[midnight.weekday()]
        )
        return next((start for start in starts if start > now - GRACE_S and start != self._taken), None)

    def take(self, now: float) -> bool:
        """True once for each round, when it is due."""
        start = self.next_start(now)
        if start is None or start > now:
            return False
        self._taken = start
        return True
