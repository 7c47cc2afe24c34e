"""Drawn people, as masks over a wall."""

import cv2
import numpy as np

from water_wall_ros.base.model.figures import Silhouette


def mask_of(size, *limbs, pixels_a_metre=100, level=255):
    """Each limb is a start, an end and a radius, in metres."""
    width, height = (round(side * pixels_a_metre) for side in size)
    mask = np.zeros((height, width), np.uint8)
    for start, end, radius in limbs:
        a, b = ((round(x * pixels_a_metre), round(height - y * pixels_a_metre)) for x, y in (start, end))
        cv2.line(mask, a, b, level, round(2 * radius * pixels_a_metre))
    return mask


def person(x, height=1.3):
    """Limbs: a head, a trunk, two legs and two arms held out."""
    parts = [((0, 0.92), (0, 0.93), 0.07), ((0, 0.5), (0, 0.72), 0.12)]
    for side in (-1, 1):
        parts += [((0.06 * side, 0.45), (0.12 * side, 0), 0.05), ((0, 0.78), (0.42 * side, 0.68), 0.04)]
    return [
        ((x + a * height, b * height), (x + c * height, d * height), r * height)
        for (a, b), (c, d), r in parts
    ]


def seen(size, *limbs, source="camera", **options):
    return Silhouette(source, mask_of(size, *limbs, **options))


def share_inside(water, mask, size):
    rows = np.clip((1 - water.y / size[1]) * mask.shape[0], 0, mask.shape[0] - 1).astype(int)
    columns = np.clip(water.x / size[0] * mask.shape[1], 0, mask.shape[1] - 1).astype(int)
    return float((mask[rows, columns] >= 128).mean())


def depth_room(x=None, noise=0.01):
    """Metres, for a floor, a back wall at 5 m, and a person at 3 m who is `x` across an image 4 m wide."""
    below_horizon = np.maximum(np.linspace(-0.5, 0.5, 225), 1e-3)[:, None]
    metres = np.minimum(1.1 / below_horizon, 5.0) * np.ones(400)
    if x is not None:
        body = np.roll(mask_of((4.0, 2.25), *person(x, 1.5)), -30, axis=0) > 0
        metres[body] = np.minimum(metres[body], 3.0)
    rng = np.random.default_rng(0)
    return ((metres + rng.normal(0, noise, metres.shape)) * (rng.random(metres.shape) > 0.01)).astype(
        np.float32
    )
