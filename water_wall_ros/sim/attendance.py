"""Tells visitors from recordings and the simulated visitor, which are not counted and win nothing."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from water_wall_ros.base.model.pointers import PointerFrame

# A bag may share its source's name with a real camera, in whose frames the tracker then carries a recorded
# hand on. This is longer than it does that for.
STAGED_S = 3.0


class Attendance:
    def __init__(self) -> None:
        self._staged: dict[str, float] = {}  # when each such source last showed a pointer
        self._counts: Counter[str] = Counter()

    def note_staged(self, source: str, now: float) -> None:
        self._staged[source] = now

    def admit(self, frame: PointerFrame, now: float) -> PointerFrame:
        """The frame, which is no longer `live` if its source is staged."""
        self._staged = {source: at for source, at in self._staged.items() if abs(now - at) < STAGED_S}
        if frame.from_camera and not frame.live:
            self.note_staged(frame.source, now)
        return replace(frame, live=False) if frame.source in self._staged else frame

    def count(self, name: str, sources: Iterable[str]) -> None:
        self._counts[name] += sum(source not in self._staged for source in sources)

    def take_counts(self) -> dict[str, int]:
        """Those since the last call."""
        counts, self._counts = self._counts, Counter()
        return dict(counts)
