"""When the wall is open: spans of the week, on the machine's own clock and in its time zone."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import NamedTuple

from water_wall_ros.rewards.clock import StockDay

DAY_MINUTES = 24 * 60


class Span(NamedTuple):
    """Minutes by the clock since that day's midnight. One that runs into the next day ends past 1440."""

    weekday: int  # 0 is Monday
    start: int
    end: int

    def overlaps(self, other: "Span") -> bool:
        return self.weekday == other.weekday and self.start < other.end and other.start < self.end


@dataclass(frozen=True)
class OpeningHours:
    spans: tuple[Span, ...] = ()  # with none, the wall never closes

    def closed_for(self, now: float) -> float:
        """Seconds from `now`, a Unix time, until the wall opens. It is 0 while the wall is open."""
        waits = (max(start - now, 0.0) for _, start, end in self._openings(now) if max(now, start) < end)
        return min(waits, default=0.0)

    def stock_day(self, now: float) -> StockDay:
        """An opening that runs past midnight belongs to the day on which it began."""
        openings, today = list(self._openings(now)), date.fromtimestamp(now)
        day = next((day for day, start, end in openings if start <= now < end), today)
        spans = [(start, end) for begun, start, end in openings if begun == day and start < end]
        whole = sum(end - start for start, end in spans)
        passed = sum(max(min(end, now) - start, 0.0) for start, end in spans)
        return StockDay(day, passed / whole if whole else None)

    def _openings(self, now: float) -> Iterator[tuple[date, float, float]]:
        """From yesterday on, in Unix time, each with the day on which it starts.

        Where clocks go back, a time that comes twice means the first. Where they go forward, one that is
        skipped comes an hour late. That can swallow a short span, so two weeks are looked at.
        """
        today = datetime.fromtimestamp(now).replace(hour=0, minute=0, second=0, microsecond=0, fold=0)
        for days in range(-1, 15):
            midnight = today + timedelta(days=days)
            for span in self.spans:
                if span.weekday == midnight.weekday():
                    start, end = (midnight + timedelta(minutes=minutes) for minutes in (span.start, span.end))
                    yield midnight.date(), start.timestamp(), end.timestamp()
