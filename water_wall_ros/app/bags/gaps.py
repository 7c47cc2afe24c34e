"""Closes the gaps that a jump of the recorder's clock leaves in a bag's times."""

import math
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate, chain, pairwise

from water_wall_ros.app.bags.storage import Part

# No wall is silent for so long: the clock was set, or the machine slept.
MAX_SILENCE_NS = 3600 * 10**9
# Under simulated time, what is recorded before the first /clock has the time 0.
MAX_SILENCE_AFTER_ZERO_NS = 10 * 10**9
# What is left of a gap.
BRIDGE_NS = 10**9 // 30


class Gaps:
    """The longest stretch keeps its times, which match its messages' stamps. The others move up to it."""

    def __init__(self, parts: Sequence[Part]) -> None:
        first, end = min(part.ends[0] for part in parts), max(part.ends[1] for part in parts)
        whole = end - first <= (MAX_SILENCE_NS if first else MAX_SILENCE_AFTER_ZERO_NS)
        stretches = [[first, end]] if whole else _stretches(parts)
        self.lengths_ns = [after[0] - before[1] for before, after in pairwise(stretches)]
        skipped = [0, *accumulate(length - BRIDGE_NS for length in self.lengths_ns)]
        longest = max(range(len(stretches)), key=lambda index: stretches[index][1] - stretches[index][0])
        self._starts = [start for start, _ in stretches[1:]]
        self._shifts = [skipped[longest] - before for before in skipped]
        self.start_ns, self.end_ns = self.closed(first), self.closed(end)

    def closed(self, time_ns: int) -> int:
        return time_ns + self._shifts[bisect_right(self._starts, time_ns)]


def _stretches(parts: Sequence[Part]) -> list[list[int]]:
    """Each part's spans are joined as they come, since a long bag has millions."""
    spans = (_joined(part.spans(MAX_SILENCE_AFTER_ZERO_NS)) for part in parts)
    return _joined(sorted(chain.from_iterable(spans)))


def _joined(spans: Iterable[Sequence[int]]) -> list[list[int]]:
    stretches: list[list[int]] = []
    for start, end in spans:
        since, reached = stretches[-1] if stretches else (math.inf, 0)
        if since <= start <= reached + (MAX_SILENCE_NS if reached else MAX_SILENCE_AFTER_ZERO_NS):
            stretches[-1][1] = max(reached, end)
        else:
            stretches.append([start, end])
    return stretches
