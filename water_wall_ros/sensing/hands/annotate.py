"""Draws what the tracker sees over the camera's picture."""

from collections.abc import Iterable, Mapping

import cv2
import numpy as np
from numpy.typing import NDArray

from water_wall_ros.base.model.figures import SOLID_LEVEL, Mask
from water_wall_ros.base.model.pointers import FINGER_BONES, PALM_BONES, Grip
from water_wall_ros.sensing.hands.hand import WRIST, Hand
from water_wall_ros.sensing.hands.settings import WHOLE_IMAGE

_BONES = np.array(FINGER_BONES + PALM_BONES)
_COLOURS = {Grip.OPEN: (90, 220, 255), Grip.PINCH: (110, 255, 110), Grip.FIST: (255, 120, 90)}
_REGION_COLOUR = (255, 220, 80)
_IDLE_COLOUR = (170, 170, 170)
_PEOPLE_COLOUR = (200, 140, 255)
_OUTLINE = (20, 20, 20)


def annotated(
    rgb: NDArray[np.uint8],
    hands: Iterable[Hand],
    *,
    grips: Mapping[int, Grip] | None = None,
    region: tuple[float, ...] = WHOLE_IMAGE,
    max_side: int | None = None,
    people: Mask | None = None,
) -> NDArray[np.uint8]:
    """A copy of the picture, at most `max_side` pixels each way, with each hand's skeleton, id and grip.

    An engaged hand is bold and coloured, and any other thin and grey.
    `people` is a mask over the whole picture, whose figures are tinted and outlined.
    """
    scale = min(max_side / max(rgb.shape[:2]), 1.0) if max_side else 1.0
    size = [max(round(length * scale), 1) for length in rgb.shape[1::-1]]
    picture = np.asarray(cv2.resize(rgb, size), np.uint8)
    stroke = max(round(max(size) / 400), 1)
    if people is not None:
        _mark_people(picture, people, stroke)
    if region != WHOLE_IMAGE:
        first, last = np.rint(np.reshape(region, (2, 2)) * size).astype(int).tolist()
        cv2.rectangle(picture, first, last, _REGION_COLOUR, stroke)
    for hand in hands:
        grip = grips.get(hand.id) if grips else None
        joints = np.rint(hand.landmarks[:, :2] * size).astype(np.int32)
        label = str(hand.id) if grip is None else f"{hand.id} {grip.name.lower()}"
        ink, width = _COLOURS[grip or Grip.OPEN], stroke + 1
        if not hand.engaged:
            ink, width, label = _IDLE_COLOUR, 1, f"{hand.id} idle"
        corner = np.clip(
            joints[WRIST] + 10 * stroke, 0, np.subtract(size, (60 * stroke, 4 * stroke))
        ).tolist()
        for colour, thickness in ((_OUTLINE, width + 2), (ink, width)):
            cv2.polylines(picture, list(joints[_BONES]), False, colour, thickness, cv2.LINE_AA)
        cv2.putText(picture, label, corner, cv2.FONT_HERSHEY_SIMPLEX, 0.4 * stroke, ink, stroke)
    return picture


def _mark_people(picture: NDArray[np.uint8], people: Mask, stroke: int) -> None:
    inside = (cv2.resize(people, picture.shape[1::-1]) >= SOLID_LEVEL).view(np.uint8)
    tinted = cv2.transform(picture, np.column_stack([0.7 * np.eye(3), np.multiply(0.3, _PEOPLE_COLOUR)]))
    cv2.copyTo(tinted, inside, picture)
    outlines, _ = cv2.findContours(inside, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    cv2.drawContours(picture, outlines, -1, _PEOPLE_COLOUR, stroke, cv2.LINE_AA)
