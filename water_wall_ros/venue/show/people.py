"""Counts the people in silhouettes."""

from collections.abc import Iterable

import cv2
import numpy as np

from water_wall_ros.base.model.figures import SHOWN_LEVEL, Mask

_GRID = (192, 108)
# A speck that covers fewer of the grid's cells is nobody.
_LEAST_CELLS = 20


def count_people(masks: Iterable[Mask]) -> int:
    """People who touch are one, and so is someone whom two cameras see."""
    covered = np.zeros(_GRID[::-1], np.uint8)
    for mask in masks:
        if mask.size:
            covered |= cv2.resize(mask, _GRID, interpolation=cv2.INTER_NEAREST) >= SHOWN_LEVEL
    areas = cv2.connectedComponentsWithStats(covered)[2][1:, cv2.CC_STAT_AREA]
    return int(np.count_nonzero(areas >= _LEAST_CELLS))
