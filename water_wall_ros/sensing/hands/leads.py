"""Where a far hand is likely to be: in something small that has just moved, or about a person's head."""

import math
from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from water_wall_ros.sensing.hands.crop import Crop, cover
from water_wall_ros.sensing.hands.sighting import Sighting, limbs

# Change is judged on a grey thumbnail, in which a far hand covers about ten pixels.
THUMBNAIL_SIDE = 80
SAMPLES_PER_SIDE = 5
CHANGED_PIXELS = 3
# A pixel has changed by this share of the picture's white, but by no fewer or more levels than these.
CHANGED_SHARE = 0.12
CHANGED_LEVELS = (5, 14)
# How long something that has moved stays a lead.
MOVED_S = 0.5

# A lead's side: as a multiple of the width of what it shows, and its limits as shares of the image's longer
# side. In the least, a child's palm at 3.5 m is as large as the network needs.
LEAD_MARGIN = 1.5
LEAST_SIDE, GREATEST_SIDE = 0.18, 0.42
# Figures that have merged into a row are searched in parts of this side.
ROW_SIDE = 0.28
# This share of a figure's lead lies above its head.
HEADROOM = 0.15

_AROUND = np.ones((3, 3), np.uint8)


class Changes:
    """What has moved in the picture, apart from the hands that are followed."""

    def __init__(self, aspect: float) -> None:
        self._longer = max(1.0, aspect)
        self._size = [max(round(THUMBNAIL_SIDE * part / self._longer), 1) for part in (1, aspect)]
        self._thumbnail: NDArray[np.uint8] | None = None
        self.news_at = -math.inf  # when something last changed by more than the shift of an edge
        self._moved_at = np.full(self._size[::-1], -math.inf)

    def note(self, rgb: NDArray[np.uint8], hands: Sequence[Sighting], now: float) -> NDArray[np.float64]:
        """Returns the places that changed since the last call, as (n, 2) in image widths. At first, all."""
        width, height = self._size
        fine = (SAMPLES_PER_SIDE * width, SAMPLES_PER_SIDE * height)
        sampled = cv2.cvtColor(cv2.resize(rgb, fine, interpolation=cv2.INTER_NEAREST), cv2.COLOR_RGB2GRAY)
        grey = np.asarray(cv2.resize(sampled, (width, height), interpolation=cv2.INTER_AREA), np.uint8)
        before, self._thumbnail = self._thumbnail, grey
        if before is None:
            self.news_at = now
            return np.argwhere(np.ones_like(grey))[:, ::-1] / width
        known = np.zeros_like(grey)
        cover(known, limbs(hands), width)
        levels = np.clip(CHANGED_SHARE * int(grey.max()), *CHANGED_LEVELS)
        changed = (cv2.absdiff(grey, before) > levels) & (known == 0)
        self._moved_at[changed] = now
        # Someone who sways, or a camera that shakes, only brings each pixel what its neighbours had.
        beyond = cv2.absdiff(grey, np.clip(grey, cv2.erode(before, _AROUND), cv2.dilate(before, _AROUND)))
        if np.count_nonzero(changed & (beyond > levels)) >= CHANGED_PIXELS:
            self.news_at = now
        return np.argwhere(changed)[:, ::-1] / width

    def leads(self, now: float) -> list[Crop]:
        """A crop for each patch of movement that fits in one. The latest come first."""
        moved = now - self._moved_at < MOVED_S
        joined = cv2.dilate(moved.view(np.uint8), _AROUND)
        _, labels, boxes, _ = cv2.connectedComponentsWithStats(joined)
        found = []
        for label, (left, top, width, height) in enumerate(boxes[1:, :4] / self._size[0], 1):
            times, extent = self._moved_at[moved & (labels == label)], max(width, height) / self._longer
            if len(times) >= CHANGED_PIXELS and extent <= GREATEST_SIDE:
                side = self._longer * min(max(extent, LEAST_SIDE), GREATEST_SIDE)
                found.append((times.max(), Crop(left + width / 2, top + height / 2, side)))
        return [crop for _, crop in sorted(found, key=lambda lead: -lead[0])]


def figure_leads(people: NDArray[np.bool_]) -> list[Crop]:
    """Crops of each figure from above its head downward, which is where a raised hand is."""
    longer = max(people.shape) / people.shape[1]
    boxes = cv2.connectedComponentsWithStats(people.view(np.uint8))[2][1:, :4] / people.shape[1]
    crops = []
    for left, top, width, height in boxes.tolist():
        if width <= GREATEST_SIDE * longer:
            side = min(max(LEAD_MARGIN * width, LEAST_SIDE * longer), GREATEST_SIDE * longer)
            centres = [left + width / 2]
        else:
            side = ROW_SIDE * longer
            count = math.ceil(LEAD_MARGIN * width / side)
            centres = np.linspace(left + side / 4, left + width - side / 4, count).tolist()
        for x in centres:  # in a row, a child's head is lower than the others
            bounds = np.array([top, top + height, max(x - side / 4, left), x + side / 4]) * people.shape[1]
            first, end, start, stop = np.rint(bounds).astype(int)
            lower = people[first:end, start : stop + 1].any(axis=1).argmax() if len(centres) > 1 else 0
            crops.append(Crop(x, top + int(lower) / people.shape[1] + (0.5 - HEADROOM) * side, side))
    return crops
