"""The adapter around MediaPipe's selfie segmentation."""

from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from water_wall_ros.sensing.camera.encodings import RgbImage
from water_wall_ros.sensing.camera.light import balanced
from water_wall_ros.sensing.camera.vision import BaseOptions, mediapipe, native_log_silenced, vision

# The width and height that the network reads.
SIZE = (256, 144)


class Segmenter:
    def __init__(self, model: Path) -> None:
        options = vision.ImageSegmenterOptions(base_options=BaseOptions(model_asset_path=str(model)))
        with native_log_silenced():
            self._task = vision.ImageSegmenter.create_from_options(options)
            self.confidence(np.zeros((*SIZE[::-1], 3), np.uint8))  # The network loads until a first picture.

    def confidence(self, rgb: RgbImage) -> NDArray[np.float32]:
        """From 0 to 1, that a person is at each pixel of the picture, stretched to `SIZE`."""
        # Halving is the one averaging that OpenCV does quickly.
        twice = cv2.resize(rgb, (2 * SIZE[0], 2 * SIZE[1]))
        small = cv2.resize(twice, SIZE, interpolation=cv2.INTER_AREA)
        image = mediapipe.Image(mediapipe.ImageFormat.SRGB, balanced(np.asarray(small, np.uint8)))
        return np.array(self._task.segment(image).confidence_masks[0].numpy_view()).reshape(SIZE[::-1])

    def close(self) -> None:
        self._task.close()
