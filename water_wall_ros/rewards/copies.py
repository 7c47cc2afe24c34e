"""Finds a trace that repeats an earlier one, however it has been moved, scaled, turned, mirrored or retimed.

Two reaches for a packet can look alike, but their tremor differs. So a stretch is a copy when an earlier
stretch, fitted to it by an affine map, predicts it far better than its own preceding samples do.
"""

from collections import deque
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from water_wall_ros.base.model.catches import Trace

# A palm's successive places on the wall: (n, 2).
Path2 = NDArray[np.float32]

# Paths remembered. The cost of a search is in proportion.
MEMORY = 2000

# The log likelihood ratio above which a stretch is a copy. Less would refuse honest catches once the memory
# is full, and more would let noisier copies through. `water-wall bench rewards` measures both.
EVIDENCE = 33.0

# The log likelihood ratio that the tremor alone must give. The same gesture made afresh has its own tremor.
TREMOR_EVIDENCE = 12.0

# Besides the whole path, its start and end are sought, in case a recording is cut at another moment.
PART_SAMPLES = 24
PART_SHARE = 0.8

# The variance, in m^2, of what rounding does to a position.
ROUNDING = 1e-10
# Numbers that the fit spends on each axis.
FITTED = 3


def trace_path(trace: Trace) -> Path2:
    """What is compared. It has no times, so a copy cannot hide by changing them."""
    return trace[:, 1:3]


class PathMemory:
    """The latest paths. They are searched end to end, as one stream."""

    def __init__(self, paths: Iterable[Path2]) -> None:
        self._paths = deque(map(_centred, paths), MEMORY)

    def add(self, path: Path2) -> None:
        self._paths.append(_centred(path))

    def holds_copy_of(self, path: Path2) -> bool:
        if not self._paths:
            return False
        stream = np.concatenate(self._paths).T.copy()
        part = min(PART_SAMPLES, round(PART_SHARE * len(path)))
        return any(
            _copy_evidence(stretches, stream) > EVIDENCE
            for stretches in ([path], [path[:part], path[-part:]])
        )


def _copy_evidence(stretches: list[Path2], stream: NDArray[np.float64]) -> float:
    """The best evidence that one of `stretches`, all of one length, comes from `stream`, which is (2, m).

    Running sums give the least-squares fit of stretch = A window + b at every window at once.
    """
    count = len(stretches[0])
    if not FITTED < count <= stream.shape[1]:
        return 0.0
    x, y = stream
    sum_x, sum_y = _window_sums(x, count), _window_sums(y, count)
    # The added ROUNDING keeps a window that is a line or a point from making the fit singular.
    xx = _window_sums(x * x, count) - sum_x * sum_x / count + ROUNDING
    yy = _window_sums(y * y, count) - sum_y * sum_y / count + ROUNDING
    xy = _window_sums(x * y, count) - sum_x * sum_y / count
    determinant = np.maximum(xx * yy - xy * xy, ROUNDING**2)
    best = 0.0
    for stretch in map(_centred, stretches):
        explained = np.zeros_like(xx)
        for axis in stretch.T:
            along_x, along_y = np.correlate(x, axis), np.correlate(y, axis)
            explained += along_x * (yy * along_x - 2 * xy * along_y) + xx * along_y * along_y
        start = int(np.argmax(explained / determinant))
        best = max(best, _evidence(stretch, _centred(stream[:, start : start + count].T)))
    return best


def _evidence(stretch: NDArray[np.float64], window: NDArray[np.float64]) -> float:
    """(n - 3) ln(surprise / residual variance), or 0 when the window does not explain the tremor."""
    residual = stretch - window @ np.linalg.lstsq(window, stretch, rcond=None)[0]
    free = len(stretch) - FITTED
    if _tremor(residual) >= np.exp(-TREMOR_EVIDENCE / free) * _tremor(stretch):
        return 0.0
    return free * float(np.log(_surprise(stretch) / (np.sum(residual**2) / free + 2 * ROUNDING)))


def _tremor(places: NDArray[np.float64]) -> float:
    return float(np.sum(np.diff(places, 3, axis=0) ** 2))


def _surprise(stretch: NDArray[np.float64]) -> float:
    """The variance with which a sample defies the best of three guesses: the mean, no move, the same move.

    It is estimated from a geometric mean, so that one jerk does not count for the whole stretch.
    """
    squares = (np.sum(np.diff(stretch, order, axis=0) ** 2, axis=1) for order in range(3))
    return float(np.exp(min(np.mean(np.log(square + ROUNDING)) for square in squares) + np.euler_gamma))


def _window_sums(values: NDArray[np.float64], count: int) -> NDArray[np.float64]:
    totals = np.concatenate([[0.0], np.cumsum(values)])
    return totals[count:] - totals[:-count]


def _centred(path: NDArray[np.floating]) -> NDArray[np.float64]:
    return path - path.mean(axis=0, dtype=np.float64)
