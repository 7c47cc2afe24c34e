"""Decides when and where to pay for a palm search."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from water_wall_ros.hands.settings import TrackerSettings
from water_wall_ros.hands.window import Sighting, Window, cover, limbs

# MediaPipe finds nine palms in ten that are this share of the picture that it is shown.
EASY_PALM_SHARE = 0.07
# A tile's side and its least overlap with the next, as shares of the image's longer side: 3 x 2 at 16:9.
TILE_SIDE = 0.37
TILE_OVERLAP = 0.05

# Between searches while a hand is followed or nothing stirs: every fifth frame at 30 Hz. Otherwise every
# frame is searched, which costs about as much as one hand.
THRIFTY_INTERVAL_S = 0.155
# The whole region is searched again once it is this stale, which bounds the wait for a near hand.
WHOLE_INTERVAL_S = 0.3
WHOLE_INTERVAL_EAGER_S = 0.09
# How long after the last change in the picture the search stays eager.
EAGER_S = 1.0

# Change is judged on a grey thumbnail, in which a far hand covers about ten pixels.
THUMBNAIL_WIDTH = 80
CHANGED_LEVELS = 14
CHANGED_PIXELS = 3
# A tile that has changed since its last search goes stale this many times as fast.
CHANGED_WEIGHT = 4.0


@dataclass(eq=False)
class _View:
    window: Window
    searched_at: float = -math.inf
    changed: bool = True


def tiles(left: float, top: float, right: float, bottom: float, longer_side: float) -> list[Window]:
    """Overlapping squares that cover a box."""
    side, overlap = TILE_SIDE * longer_side, TILE_OVERLAP * longer_side

    def centres(low: float, high: float) -> list[float]:
        count = math.ceil((high - low - overlap) / (side - overlap))
        return (
            np.linspace(low + side / 2, high - side / 2, count).tolist() if count > 1 else [(low + high) / 2]
        )

    return [Window(x, y, side) for y in centres(top, bottom) for x in centres(left, right)]


class SearchPlan:
    """Takes turns between the whole region, for near hands, and its tiles, those that changed first."""

    def __init__(self, settings: TrackerSettings, aspect: float) -> None:
        """`aspect` is the image's height over its width."""
        left, top, right, bottom = np.array(settings.region) * (1.0, aspect, 1.0, aspect)
        side = max(right - left, bottom - top)
        self._whole = _View(Window((left + right) / 2, (top + bottom) / 2, side))
        parts = tiles(left, top, right, bottom, max(1.0, aspect))
        wanted = settings.far_search and settings.min_hand_size < EASY_PALM_SHARE * side and len(parts) > 1
        self._tiles = [_View(window) for window in parts] if wanted else []
        self._thumbnail_size = (THUMBNAIL_WIDTH, max(round(THUMBNAIL_WIDTH * aspect), 1))
        self._thumbnail: NDArray[np.uint8] | None = None
        self._last = self._whole
        self._again = False
        self._changed_at = -math.inf

    def next(self, rgb: NDArray[np.uint8], hands: Sequence[Sighting], now: float) -> Window | None:
        """The window to search in this frame, if any, given the hands that are already followed."""
        if self._again:
            self._again = False
            return self._last.window
        due = now - self._last.searched_at >= THRIFTY_INTERVAL_S
        if hands and not due:
            return None
        self._note_changes(rgb, hands, now)
        eager = not hands and now - self._changed_at < EAGER_S
        if not due and not eager:
            return None
        if not self._tiles or now - self._whole.searched_at >= (
            WHOLE_INTERVAL_EAGER_S if eager else WHOLE_INTERVAL_S
        ):
            self._last = self._whole
        else:
            self._last = max(
                self._tiles,
                key=lambda tile: (now - tile.searched_at) * (CHANGED_WEIGHT if tile.changed else 1),
            )
        self._last.searched_at, self._last.changed = now, False
        return self._last.window

    def found(self) -> None:
        """A search finds one hand at most, so the same window is tried again in the next frame."""
        self._again = True

    def _note_changes(self, rgb: NDArray[np.uint8], hands: Sequence[Sighting], now: float) -> None:
        width, height = self._thumbnail_size
        sampled = cv2.resize(rgb, (3 * width, 3 * height), interpolation=cv2.INTER_NEAREST)
        grey = cv2.resize(
            cv2.cvtColor(sampled, cv2.COLOR_RGB2GRAY), (width, height), interpolation=cv2.INTER_AREA
        )
        before, self._thumbnail = self._thumbnail, grey
        if before is None:
            self._changed_at = now
            return
        known = np.zeros_like(grey)
        cover(known, limbs(hands), width)
        rows, columns = np.nonzero((cv2.absdiff(grey, before) > CHANGED_LEVELS) & (known == 0))
        for view in (self._whole, *self._tiles):
            window = view.window
            outward = np.maximum(abs(columns / width - window.x), abs(rows / width - window.y))
            if np.count_nonzero(outward <= window.side / 2) >= CHANGED_PIXELS:
                view.changed, self._changed_at = True, now
