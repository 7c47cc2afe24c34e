"""The shapes with which an open hand moves the water."""

import math

from water_wall_ros.base.model.pointers import FINGER_BONES, Pointer, PointerMove
from water_wall_ros.base.model.shapes import Circle, Line, Mover, Polygon, Shape

# A pointer with no skeleton is a disc about as wide as a palm, in metres.
DISC_RADIUS = 0.06

# Radii as shares of the palm's length, from the wrist to the middle finger's knuckle.
FINGER_SHARE = 0.11
PALM_SHARE = 0.19
# A shorter palm is seen end on, or badly tracked, and would let water between its bones.
MIN_PALM_M = 0.04

# Bones from the wrist to the knuckles, and across the thumb's web. They overlap, so the palm has no hole.
_PALM_BONES = ((0, 5), (0, 9), (0, 13), (0, 17), (0, 1), (1, 5))


def hand_movers(move: PointerMove, disc_scale: float = 1.0) -> list[Mover]:
    """The palm and fingers as capsules scaled to the skeleton, or a disc when there is no skeleton."""
    after = _shapes(move.after, disc_scale)
    before = _shapes(move.before, disc_scale)
    if len(before) != len(after):
        before = after
    return [Mover(*pair) for pair in zip(before, after, strict=True)]


def hand_outline(move: PointerMove, disc_scale: float = 1.0) -> Mover:
    """The whole hand as one shape, for what cannot slip between fingers. A polygon stands for its hull."""
    before, after = (
        Circle(pointer.palm[:2], DISC_RADIUS * disc_scale)
        if pointer.skeleton is None
        else Polygon(tuple((x, y) for x, y in pointer.skeleton.tolist()))
        for pointer in (move.before, move.after)
    )
    return Mover(before if type(before) is type(after) else after, after)


def _shapes(pointer: Pointer, disc_scale: float) -> list[Shape]:
    skeleton = pointer.skeleton
    if skeleton is None:
        return [Circle(pointer.palm[:2], DISC_RADIUS * disc_scale)]
    joints = [(x, y) for x, y in skeleton.tolist()]
    length = max(math.dist(joints[9], joints[0]), MIN_PALM_M)
    return [
        Line((joints[start], joints[end]), share * length)
        for bones, share in ((_PALM_BONES, PALM_SHARE), (FINGER_BONES, FINGER_SHARE))
        for start, end in bones
    ]
