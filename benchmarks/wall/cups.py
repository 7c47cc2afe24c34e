"""A film of a hand that draws the same cup again and again, and a count of those that came out whole."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from benchmarks.hands.stage import HEIGHT, WIDTH
from water_wall_ros.base.model.pose import pose_hand
from water_wall_ros.sensing.visitor.drawing import backdrop, draw_hands

CUPS = 10
RATE = 30
# The hand waits this long for the wall to start and settle, and afterwards for the count.
BEFORE_S, AFTER_S = 25.0, 30.0
# Each move: its seconds, how far round the cup the hand is at its end, and how far the fingers have closed.
_MOVES = (
    (0.3, 0, 0),
    (0.1, 0, 1),
    (0.2, 0, 1),
    (1.4, 1, 1),
    (0.25, 1, 1),
    (0.1, 1, 0),
    (0.15, 1, 0),
    (0.6, 0, 0),
)
CUP_S = sum(seconds for seconds, _, _ in _MOVES)
# In pixels.
_PALM, _RIM, _HALF_WIDTH, _DEPTH = 90.0, (640, 340), 110, 130
# A stroke is a whole cup if it is this share of the widest stroke's width.
_WHOLE = 0.9


def film_cups(folder: Path) -> Path:
    path, room = folder / "cups.avi", backdrop(WIDTH, HEIGHT)
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), RATE, (WIDTH, HEIGHT))
    for around, closed in _poses():
        angle = np.pi * around**2 * (3 - 2 * around)
        place = _RIM[0] + _HALF_WIDTH * np.cos(angle), _RIM[1] + _DEPTH * np.sin(angle)
        frame = room.copy()
        draw_hands(frame, [pose_hand(place, _PALM, pinch=closed)])
        writer.write(cv2.cvtColor(frame, cv2.COLOR_RGB2BGR))
    writer.release()
    return path


def count_cups(ink: Any) -> str:
    widths = [np.ptp(stroke.x) for stroke in ink.strokes]
    return f"{sum(width >= _WHOLE * max(widths) for width in widths)} of {CUPS}, in {len(widths)} strokes"


def _poses() -> Iterator[tuple[float, float]]:
    seconds, around, closed = np.array([(0, 0, 0), (BEFORE_S, 0, 0), *_MOVES * CUPS, (AFTER_S, 0, 0)]).T
    ends = np.cumsum(seconds)
    for time in np.arange(0, ends[-1], 1 / RATE):
        yield float(np.interp(time, ends, around)), float(np.interp(time, ends, closed))
