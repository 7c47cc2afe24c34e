"""Draws what each pointer is doing, and how near it is to closing."""

import numpy as np

from water_wall_ros.pointers import FINGER_BONES, PALM_BONES, Grip, Pointer
from water_wall_ros.render.canvas import WHITE, Canvas, Pen, arc

BONES = np.array(FINGER_BONES + PALM_BONES)

_SKELETON = Pen((214, 236, 255), 0.0035)
_JOINT = Pen((214, 236, 255), 0.008)
_RING = Pen((170, 226, 255), 0.003, 0.012)
_NIB = Pen((255, 226, 140), 0.016, 0.05)
_ERASER = (255, 170, 190)

# The ring's radius when the hand is wide open, and when it is about to close.
_OPEN_M, _CLOSED_M = 0.062, 0.018


def paint_cursor(canvas: Canvas, pointer: Pointer, eraser_radius: float, opacity: float = 1.0) -> None:
    if pointer.joints is not None:
        canvas.lines(pointer.joints[BONES], _SKELETON, 0.3 * opacity)
        canvas.lines(pointer.joints[4::4].repeat(2, axis=0), _JOINT, 0.45 * opacity)
    if pointer.grip == Grip.PINCH:
        canvas.dot(pointer.tip, _NIB, opacity)
    elif pointer.grip == Grip.FIST:
        canvas.dot(pointer.palm, Pen(_ERASER, eraser_radius, hollow=True), opacity)
    else:
        closure = min(1.0, max(0.0, pointer.closure))
        radius = _OPEN_M + (_CLOSED_M - _OPEN_M) * closure
        canvas.lines(arc(pointer.tip, radius), _RING, (0.65 + 0.35 * closure) * opacity)
        canvas.dot(pointer.tip, Pen(WHITE, 0.005), 0.9 * opacity)
