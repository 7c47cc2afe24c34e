"""Pointers and drawings for tests of the world and of the running wall."""

import math

import numpy as np

from water_wall_ros.base.model.pointers import Grip, Pointer, PointerFrame

# One stream down the middle of a small wall with no floor.
STREAM_SCENE = "size: [1.6, 1.2]\nemitters: [{from: 0.72, to: 0.88, speed: 1.0}]\n"
CUP = [(0.8 - 0.25 * math.cos(angle), 0.6 - 0.3 * math.sin(angle)) for angle in np.linspace(0, math.pi, 24)]


def pointer(x, y, grip=Grip.PINCH, number=1, skeleton=False):
    joints = np.full((21, 2), (x, y), np.float32) if skeleton else None
    return Pointer(number, grip, (x, y, 0.0), (x, y, 0.0), joints=joints)


def frame(*pointers, source="test"):
    return PointerFrame(source, pointers)


def held_in_cup(water):
    """Particles in the cup, beside the stream that would pass through it anyway."""
    inside = np.hypot((water.x - 0.8) / 0.25, (water.y - 0.6) / 0.3) < 1
    return int(np.count_nonzero(inside & (water.y < 0.6) & (np.abs(water.x - 0.8) > 0.1)))
