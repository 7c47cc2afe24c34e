"""Figures over the last few seconds, for diagnostics. The caller gives the time."""

from collections import deque

import numpy as np


class Meter:
    """Counts events, each with an optional value such as a duration."""

    def __init__(self, window_s: float = 3.0) -> None:
        self._window_s = window_s
        self._events: deque[tuple[float, float]] = deque()
        self._first: float | None = None
        self.total = 0  # events, since the start

    def add(self, now: float, value: float = 0.0) -> None:
        if self._first is None:
            self._first = now
        self.total += 1
        self._events.append((now, value))
        self._forget(now)

    def rate(self, now: float) -> float:
        """Events a second."""
        self._forget(now)
        if self._first is None or now <= self._first:
            return 0.0
        if now - self._first < self._window_s:
            return (len(self._events) - 1) / (now - self._first)
        return len(self._events) / self._window_s

    def mean(self, now: float) -> float:
        """Of the values; 0 when there are none."""
        self._forget(now)
        return sum(value for _, value in self._events) / max(len(self._events), 1)

    def percentile(self, now: float, percent: float = 50) -> float:
        """Of the values; 0 when there are none."""
        self._forget(now)
        return float(np.percentile([value for _, value in self._events], percent)) if self._events else 0.0

    def _forget(self, now: float) -> None:
        while self._events and self._events[0][0] <= now - self._window_s:
            self._events.popleft()
