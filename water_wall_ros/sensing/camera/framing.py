"""Shrinks and turns a picture as the camera's settings say."""

from typing import Any

import cv2

from water_wall_ros.sensing.camera.encodings import RgbImage
from water_wall_ros.sensing.camera.settings import CameraSettings

_TURNS = {90: cv2.ROTATE_90_CLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_COUNTERCLOCKWISE}


def as_set(picture: RgbImage, settings: CameraSettings) -> RgbImage:
    return rotated(scaled_to_fit(picture, settings.width, settings.height), settings.rotation)


def scaled_to_fit(picture: RgbImage, width: int, height: int) -> RgbImage:
    """Shrinks a picture to fit the size, turned whichever way suits it. Never enlarges."""
    scale = min(max(width, height) / max(picture.shape[:2]), min(width, height) / min(picture.shape[:2]))
    if scale >= 1.0:
        return picture
    size = max(round(picture.shape[1] * scale), 1), max(round(picture.shape[0] * scale), 1)
    # Averaging is several times slower, and matters only where bilinear would skip pixels.
    scaled: Any = cv2.resize(picture, size, interpolation=cv2.INTER_AREA if scale < 0.5 else cv2.INTER_LINEAR)
    return scaled


def rotated(picture: RgbImage, degrees: int) -> RgbImage:
    turned: Any = cv2.rotate(picture, _TURNS[degrees]) if degrees else picture
    return turned
