"""The adapter around MediaPipe's hands."""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from water_wall_ros.base.phrase import Phrase
from water_wall_ros.errors import WallError
from water_wall_ros.sensing.camera.vision import BaseOptions, mediapipe, native_log_silenced, vision
from water_wall_ros.sensing.hands.hand import Hand

_BLANK = np.zeros((32, 32, 3), np.uint8)


class Landmarker:
    """MediaPipe's HandLandmarker on a run of pictures.

    It looks for each hand where that hand was in the picture before. While it holds fewer than `hands`, it
    also searches the whole picture for palms, which costs more than a hand does.
    """

    def __init__(self, model: Path, hands: int = 1, least_palm_score: float = 0.5) -> None:
        options = vision.HandLandmarkerOptions(
            base_options=BaseOptions(model_asset_path=str(model)),
            running_mode=vision.RunningMode.VIDEO,
            num_hands=hands,
            min_hand_detection_confidence=least_palm_score,
        )
        self._pictures = 0
        try:
            with native_log_silenced():
                self._task = vision.HandLandmarker.create_from_options(options)
                self.forget()  # The networks load in the background, until the first picture.
        except (RuntimeError, ValueError) as error:
            cause = str(error).partition("\n")[0]
            raise WallError(
                Phrase(
                    "hand model {model}: MediaPipe cannot run it ({cause}); "
                    "name another, or leave 'model' empty",
                    model=model,
                    cause=cause,
                )
            ) from None

    def detect(self, rgb: NDArray[np.uint8]) -> list[Hand]:
        """The hands in the next picture, with no ids."""
        # MediaPipe misreads an array with gaps, and uses time only to insist that it rises.
        image = mediapipe.Image(mediapipe.ImageFormat.SRGB, np.ascontiguousarray(rgb))
        self._pictures += 1
        result = self._task.detect_for_video(image, self._pictures)
        return [
            Hand(
                0,
                np.array([(joint.x, joint.y, joint.z) for joint in joints], np.float32),
                sides[0].category_name.lower(),
                sides[0].score,
            )
            for joints, sides in zip(result.hand_landmarks, result.handedness, strict=True)
        ]

    def forget(self) -> None:
        """Lets go of the hands that it holds."""
        self.detect(_BLANK)

    def close(self) -> None:
        self._task.close()


@cache
def spend_first_warning(model: Path) -> None:
    """MediaPipe prints a harmless warning at a process's first palm. This shows it one out of sight."""
    Landmarker(model, least_palm_score=1e-6).close()
