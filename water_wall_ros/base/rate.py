"""The one rate limiter, for whatever strangers can send."""

from collections import OrderedDict
from collections.abc import Hashable

# Past this many senders, the one that has been silent for longest is forgotten, and starts afresh.
MAX_SENDERS = 4096


class RateLimit:
    """Each sender has a bucket that holds `burst` and drains at `per_second`. What would spill is refused."""

    def __init__(self, per_second: float, burst: float) -> None:
        self.per_second, self._burst = per_second, burst
        self._buckets: OrderedDict[Hashable, tuple[float, float]] = OrderedDict()  # how full, and when

    def allows(self, now: float, sender: Hashable = None, cost: float = 1) -> bool:
        """Only what is allowed is charged."""
        level, then = self._buckets.pop(sender, (0.0, now))
        level = max(level - (now - then) * self.per_second, 0.0)
        fits = level + cost <= self._burst
        self._buckets[sender] = level + cost * fits, now
        if len(self._buckets) > MAX_SENDERS:
            self._buckets.popitem(last=False)
        return fits
