"""Time for tracking and smoothing, from stamps that cannot be trusted."""

# No camera is quicker than this, so a shorter step is a repeated stamp.
SHORTEST_FRAME_S = 1e-3
# A longer step is a stall or a clock being set, and counts as this much. Whoever receives the hands times
# a silence by its own clock.
LONGEST_FRAME_S = 0.5
# Time alone does not show that a hand has gone, since a busy machine may not have looked. So every timeout
# on a hand also waits until it has been missed in this many frames, which at 30 Hz is sooner.
FEWEST_MISSES = 3


class FrameClock:
    """Always moves forward. A stamp that repeats or runs backwards counts as one usual frame."""

    def __init__(self) -> None:
        self._stamp: float | None = None
        self._now = 0.0
        self._usual_frame = 1 / 30

    def advance(self, stamp: float) -> float:
        """Returns the time of the frame with this stamp, in seconds."""
        step = 0.0 if self._stamp is None else stamp - self._stamp
        self._stamp = stamp
        if not step >= SHORTEST_FRAME_S:
            step = self._usual_frame
        elif step < LONGEST_FRAME_S:
            self._usual_frame += 0.1 * (step - self._usual_frame)
        self._now += min(step, LONGEST_FRAME_S)
        return self._now
