"""The recent unsmoothed path of every palm, and the record of a packet's opening that carries it."""

from collections import deque
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from water_wall_ros.model.pointers import Point3, Pointer, PointerFrame, PointerKey

# A trace is at most this long, in seconds and in samples. A source faster than 70 Hz is thinned.
TRACE_S = 1.5
MAX_SAMPLES = 64
MIN_INTERVAL_S = 0.014

# Far more pointers than a wall has room for. Beyond it, new ones leave no trace.
MAX_TRACES = 256

# The palm is midway between these joints: the base of the thumb and the index finger's knuckle.
PALM_JOINTS = (1, 5)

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


class Traces:
    """Remembers where palms have been."""

    def __init__(self) -> None:
        # A sample is (time received, the source's stamp, x, y, z).
        self._samples: dict[PointerKey, deque[tuple[float, ...]]] = {}

    def observe(self, frame: PointerFrame, now: float) -> None:
        self._samples = {
            key: kept for key, kept in self._samples.items() if 0 <= now - kept[-1][0] <= TRACE_S
        }
        for pointer in frame.pointers:
            key, sample = (frame.source, pointer.id), (now, frame.stamp, *_raw_palm(pointer))
            if samples := self._samples.get(key):
                if max(now - samples[-1][0], frame.stamp - samples[-1][1]) >= MIN_INTERVAL_S:
                    samples.append(sample)
            elif len(self._samples) < MAX_TRACES:
                self._samples[key] = deque([sample], MAX_SAMPLES)

    def take(self, key: PointerKey) -> Trace:
        """Returns a pointer's trace and starts it anew, so that no two catches share their evidence.

        Times are the source's own stamps where those keep rising, and else the times of receipt.
        """
        samples = np.array(self._samples.pop(key, ()), np.float64).reshape(-1, 5)
        times = samples[:, 1] if np.all(np.diff(samples[:, 1]) > 0) else samples[:, 0]
        trace = np.column_stack([times - times[-1:], samples[:, 2:]]).astype(np.float32)
        return trace[(trace[:, 0] >= -TRACE_S) & (np.diff(trace[:, 0], append=np.inf) > 0)]


def acceleration_at(trace: Trace, time: float) -> Point3:
    """The second divided difference of the three samples nearest to `time`. Zero if there are fewer."""
    if len(trace) < 3:
        return 0.0, 0.0, 0.0
    middle = 1 + int(np.argmin(np.abs(trace[1:-1, 0] - np.float32(time))))
    rows = trace[middle - 1 : middle + 2].astype(np.float64)
    before, after = np.diff(rows[:, 1:], axis=0) / np.diff(rows[:, :1], axis=0)
    x, y, z = (2 * (after - before) / (rows[2, 0] - rows[0, 0])).tolist()
    return x, y, z


def _raw_palm(pointer: Pointer) -> Point3:
    if pointer.joints is None:
        return pointer.palm
    thumb, index = (pointer.joints[joint].tolist() for joint in PALM_JOINTS)
    return (thumb[0] + index[0]) / 2, (thumb[1] + index[1]) / 2, pointer.palm[2]
