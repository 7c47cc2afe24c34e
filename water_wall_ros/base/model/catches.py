"""A packet's opening, and the palm's path that goes with it as evidence."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from water_wall_ros.base.model.pointers import Point3

# A packet that is held for this long bursts open. Let go sooner, it is thrown.
HOLD_S = 0.4

# A trace is at most this long, in seconds and in samples.
TRACE_S = 1.5
MAX_SAMPLES = 64

# Rows of (t, x, y, z), oldest first. t is in seconds, and 0 in the last row.
Trace = NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class Opened:
    """A packet has burst open in a hand."""

    packet_id: int
    source: str
    live: bool
    position: Point3  # where it opened
    contact: Point3  # where it met the hand, relative to the palm
    dwell: float  # seconds that it was held
    trace: Trace
    acceleration: Point3  # of the palm, at the catch
    player: int = 0  # the player's tag, if it is known


def acceleration_at(trace: Trace, time: float) -> Point3:
    """The second divided difference of the three samples nearest to `time`. Zero if there are fewer."""
    if len(trace) < 3:
        return 0.0, 0.0, 0.0
    middle = 1 + int(np.argmin(np.abs(trace[1:-1, 0] - np.float32(time))))
    rows = trace[middle - 1 : middle + 2].astype(np.float64)
    before, after = np.diff(rows[:, 1:], axis=0) / np.diff(rows[:, :1], axis=0)
    x, y, z = (2 * (after - before) / (rows[2, 0] - rows[0, 0])).tolist()
    return x, y, z
