"""Notices pixels that are not what a driver's label says."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

# About this many rows and columns are looked at.
_SAMPLES = 24
# In a real picture brightness varies at least this many times as much as colour.
_BRIGHTNESS_FACTOR = 1.5


def luma_and_chroma_are_swapped(rows: NDArray[Any], luma_first: bool) -> bool:
    """For rows of YUV 4:2:2. Read the wrong way round, any scene is green and purple at one brightness.

    Its U and V are then two neighbours' brightness: alike, and far more varied than what is taken for Y.
    """
    groups = rows[:: max(len(rows) // _SAMPLES, 1)].reshape(-1, 4)
    groups = groups[:: max(len(groups) // _SAMPLES**2, 1) | 1] - 128.0
    even, odd = groups[:, 0::2], groups[:, 1::2]
    luma, chroma = (even, odd) if luma_first else (odd, even)
    alike = np.abs(chroma[:, 0] - chroma[:, 1]).mean() < np.abs(chroma).mean() / 2
    return bool(alike and chroma.std(axis=0).mean() > _BRIGHTNESS_FACTOR * luma.std(axis=0).mean() + 1)


def other_pixel_size(width: int, step: int, pixel_bytes: int) -> int:
    """The bytes a pixel that fill the rows exactly, if that is more than the label's. Otherwise 0."""
    size, padding = divmod(step, width)
    is_aligned = step % 256 == 0 and step - width * pixel_bytes < 256
    return size if not padding and pixel_bytes < size <= 8 and not is_aligned else 0
