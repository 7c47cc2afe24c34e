"""Finds a trace that repeats an earlier one, however it has been moved, scaled, turned, mirrored or retimed.

Two reaches for a packet can look alike, but their tremor differs. So a stretch is a copy when an earlier
stretch, fitted to it by an affine map, predicts it far better than its own preceding samples do.
"""

from collections import deque
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

# A palm's successive places on the wall: (n, 2).
Path2 = NDArray[np.float32]

# Paths remembered. The cost of a search is in proportion.
MEMORY = 2000

# The log likelihood ratio above which a stretch is a copy. Less would refuse honest catches once the memory
# is full, and more would let noisier copies through. `water-wall bench rewards` measures both.
EVIDENCE = 34.0

# Besides the whole path, its start and end are sought, in case a recording is cut at another moment.
PART_SAMPLES = 24
PART_SHARE = 0.8

# The variance, in m^2, of what rounding does to a position.
ROUNDING = 1e-10
# Numbers that the fit spends on each axis.
FITTED = 3


class PathMemory:
    """The latest paths, end to end in one array."""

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
            copy_evidence(stretches, stream) > EVIDENCE for stretches in ([path], [path[:part], path[-part:]])
        )


def copy_evidence(stretches: list[Path2], stream: NDArray[np.float64]) -> float:
    """The greatest (n - 3) ln(surprise / residual) of stretches of n samples, anywhere along `stream`, (2, m).

    The residual is the variance that the least-squares fit of stretch = A window + b leaves.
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
        residual = max(np.sum(stretch**2) - np.max(explained / determinant), 0.0) / (count - FITTED)
        best = max(best, (count - FITTED) * float(np.log(_surprise(stretch) / (residual + 2 * ROUNDING))))
    return best


def _surprise(stretch: NDArray[np.float64]) -> float:
    """The variance with which a sample defies the best of three guesses: the mean, no move, the same move.

    It is estimated from a geometric mean, so that one jerk does not count for the whole stretch.
    """
    squares = (np.sum(np.diff(stretch, order, axis=0) ** 2, axis=1) for order in range(3))
    return float(np.exp(min(np.mean(np.log(square + ROUNDING)) for square in squares) + np.euler_gamma))


def _window_sums(values: NDArray[np.float64], count: int) -> NDArray[np.float64]:
    totals = np.concatenate([[0.0], np.cumsum(values)])
    return totals[count:] - totals[:-count]


def _centred(path: Path2) -> NDArray[np.float64]:
    return path - path.mean(axis=0, dtype=np.float64)
