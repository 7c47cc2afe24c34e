"""The recent unsmoothed path of every palm."""

from collections import deque

import numpy as np

from water_wall_ros.base.model.catches import MAX_SAMPLES, TRACE_S, Trace
from water_wall_ros.base.model.pointers import Point3, Pointer, PointerFrame, PointerKey

# A source faster than 70 Hz is thinned.
MIN_INTERVAL_S = 0.014

# Far more pointers than a wall has room for. Beyond it, new ones leave no trace.
MAX_TRACES = 256

# The palm is midway between these joints: the base of the thumb and the index finger's knuckle.
PALM_JOINTS = (1, 5)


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


def _raw_palm(pointer: Pointer) -> Point3:
    if pointer.joints is None:
        return pointer.palm
    thumb, index = (pointer.joints[joint].tolist() for joint in PALM_JOINTS)
    return (thumb[0] + index[0]) / 2, (thumb[1] + index[1]) / 2, pointer.palm[2]
