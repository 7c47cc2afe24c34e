"""The One Euro filter (Casiez, Roussel and Vogel, 2012): steady when slow, and quick when fast."""

import math

import numpy as np
from numpy.typing import NDArray

# Cut-off of the filter on speed. The paper's 1 Hz is slow to notice that a stroke has begun.
SPEED_CUTOFF_HZ = 2.0


def _share(cutoff_hz: float, elapsed: float) -> float:
    """How much of a new sample a first-order low-pass filter takes."""
    return 1.0 / (1.0 + 1.0 / (math.tau * cutoff_hz * elapsed))


class OneEuro:
    """Filters one point. Both axes share a cut-off, so that diagonal lines stay straight."""

    def __init__(self, start: NDArray[np.float64]) -> None:
        self.value = start
        self._sample = start
        self._velocity = np.zeros_like(start)

    def update(self, sample: NDArray[np.float64], elapsed: float, cutoff_hz: float, beta: float) -> None:
        """The cut-off rises by `beta` Hz for each unit a second of speed."""
        velocity = (sample - self._sample) / elapsed
        self._velocity += _share(SPEED_CUTOFF_HZ, elapsed) * (velocity - self._velocity)
        share = _share(cutoff_hz + beta * math.hypot(*self._velocity), elapsed)
        self.value, self._sample = self.value + share * (sample - self.value), sample
