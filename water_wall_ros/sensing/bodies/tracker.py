"""Camera images to a steady mask of the people in them."""

import math
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from water_wall_ros.base.model.figures import SOLID_LEVEL, Mask
from water_wall_ros.sensing.bodies.depth import upright_within
from water_wall_ros.sensing.bodies.model import ensure_body_model
from water_wall_ros.sensing.bodies.settings import BodySettings
from water_wall_ros.sensing.bodies.stillness import Stillness
from water_wall_ros.sensing.camera.encodings import RgbImage, halved
from water_wall_ros.sensing.camera.inference import Inference
from water_wall_ros.sensing.camera.light import balanced

Field = NDArray[np.float32]

# The width and height that the network reads.
NETWORK_SIZE = (256, 144)
# The longer side of the mask, and how many times smaller the thumbnail is in which movement is judged.
MASK_SIDE = 256
THUMBNAIL_SHRINK = 4

# The network sees a far person whole only when they fill more of its picture, even stretched. So it is shown
# the columns that hold people or have just moved, with this share of the width to spare on each side,
STRIP_MARGIN = 0.08
# but never a strip narrower than this share of the image's height.
NARROWEST_STRIP = 0.85
STIRRING_S = 0.7
STIRRING_PIXELS = 3
# While nothing moves, the network is run only this often.
RESTING_S = 0.5

# The share of a new confidence that is taken where the picture has not moved. The rest is the last one.
STEADY_SHARE = 0.3
# The mean confidence that a figure needs: one that was there before, a new one, and a new one that is still.
STAYING, ENTERING, ENTERING_STILL = 0.65, 0.85, 0.92
# A figure that is scenery in more than this share of its pixels is not a person.
SCENERY_SHARE = 0.95


class BodyTracker:
    """The same images and stamps give the same masks. `settings` may be replaced."""

    def __init__(self, settings: BodySettings) -> None:
        self.settings = settings
        self.people: Mask = np.zeros((1, 1), np.uint8)  # over the whole unmirrored image
        self.count = 0  # of figures; people who touch are one
        self._network = None if settings.depth_topic else Inference(ensure_body_model().read_bytes())
        self._confidence: Field = np.zeros((1, 1), np.float32)
        self._stillness = Stillness(self._confidence, 0.0)
        self._strip = (0.0, 1.0)
        self._now = self._due = self._looked_at = -math.inf

    def is_due(self, seconds: float) -> bool:
        """For a caller that has every frame: says yes `body_rate` times a second."""
        period = 1 / self.settings.body_rate
        if self._due - period <= seconds < self._due - 1e-6:
            return False
        self._due = (self._due if abs(seconds - self._due) < period else seconds) + period
        return True

    def see(self, pixels: NDArray[Any], seconds: float) -> None:
        """Brings `people` up to date, from colours or from metres. `seconds` may repeat or run backwards."""
        if self._network:
            self._see_colours(self._network, halved(pixels), seconds)
        else:
            self._see_depth(pixels, seconds)

    def _see_colours(self, network: Inference, rgb: RgbImage, seconds: float) -> None:
        small = cv2.resize(rgb, _mask_size(rgb))
        moved = self._note_movement(small, seconds)
        if moved.sum() < STIRRING_PIXELS and seconds - self._looked_at < RESTING_S:
            return
        self._looked_at = seconds
        height, width = small.shape[:2]
        first, end = (round(share * width) for share in self._choose_strip(height / width))
        scale = rgb.shape[1] / width
        seen = _segmented(network, rgb[:, round(first * scale) : math.ceil(end * scale)])
        confidence = np.zeros_like(self._confidence)
        confidence[:, first:end] = cv2.resize(seen, (end - first, height))
        self._settle(confidence, moved)

    def _see_depth(self, metres: Field, seconds: float) -> None:
        near, far = self.settings.depth_near, self.settings.depth_far
        small = np.asarray(
            cv2.resize(metres, _mask_size(metres), interpolation=cv2.INTER_NEAREST), np.float32
        )
        confidence = upright_within(small, near, far)
        self._settle(confidence, self._note_movement(100 * small * confidence, seconds))

    def _note_movement(self, small: NDArray[Any], seconds: float) -> NDArray[np.bool_]:
        """Returns what has moved since the last look, as a thumbnail."""
        size = [max(side // THUMBNAIL_SHRINK, 1) for side in small.shape[1::-1]]
        thumbnail = np.atleast_3d(cv2.resize(small, size, interpolation=cv2.INTER_AREA)).astype(np.float32)
        if (shape := small.shape[:2]) != self._confidence.shape or seconds < self._now:
            self._confidence, self.people = np.zeros(shape, np.float32), np.zeros(shape, np.uint8)
            self._stillness, self._looked_at, self.count = Stillness(thumbnail, seconds), -math.inf, 0
        self._now = seconds
        self._stillness.note(thumbnail, seconds)
        return self._stillness.moved_since(seconds)

    def _choose_strip(self, aspect: float) -> tuple[float, float]:
        """As shares of the width. It stays put while it will do, because each change shakes the outlines."""
        stirring = self._stillness.moved_since(self._now - STIRRING_S).sum(axis=0) >= STIRRING_PIXELS
        present = self.people.max(axis=0) >= SOLID_LEVEL
        shares = [(np.flatnonzero(used) + 0.5) / len(used) for used in (stirring, present)]
        if not len(wanted := np.concatenate(shares)):
            self._strip = (0.0, 1.0)
            return self._strip
        low, high = max(wanted.min() - STRIP_MARGIN / 2, 0.0), min(wanted.max() + STRIP_MARGIN / 2, 1.0)
        width = min(max(high - low + STRIP_MARGIN, NARROWEST_STRIP * aspect), 1.0)
        left, right = self._strip
        if not (left <= low and high <= right and right - left < 1.3 * width):
            left = min(max((low + high - width) / 2, 0.0), 1.0 - width)
            self._strip = (left, left + width)
        return self._strip

    def _settle(self, confidence: Field, moved: NDArray[np.bool_]) -> None:
        """Blends the new confidence in, and keeps the figures that are large, sure and alive."""
        size = confidence.shape[::-1]
        moving = cv2.resize(cv2.dilate(moved.astype(np.float32), np.ones((3, 3), np.uint8)), size)
        share = STEADY_SHARE + (1 - STEADY_SHARE) * moving if self.count else 1.0
        self._confidence += share * (confidence - self._confidence)

        count, labels, boxes, _ = cv2.connectedComponentsWithStats((self._confidence > 0.5).view(np.uint8))
        scenery = cv2.resize(self._stillness.scenery().view(np.uint8), size, interpolation=cv2.INTER_NEAREST)
        measures = (self._confidence, (self.people >= SOLID_LEVEL).view(np.uint8), moving, scenery)
        kept, self.count = np.zeros_like(self.people), 0
        for label in range(1, count):
            if boxes[label, cv2.CC_STAT_AREA] < self.settings.min_body_size * kept.size:
                continue
            figure = (labels == label).view(np.uint8)
            sure, known, lively, dead = (cv2.mean(values, figure)[0] for values in measures)
            least = STAYING if known > 0.2 else ENTERING if lively > 0.05 else ENTERING_STILL
            if sure > least and dead < SCENERY_SHARE:
                kept, self.count = kept | figure, self.count + 1
        # The ramp just outside a figure stays, since it places the outline between pixels.
        near = cv2.dilate(kept, np.ones((3, 3), np.uint8))
        ramp = np.clip(cv2.GaussianBlur(self._confidence, (3, 3), 0.7) * 510 - 127, 0, 255)
        self.people = np.asarray(ramp.astype(np.uint8) * near, np.uint8)


def _segmented(network: Inference, rgb: RgbImage) -> Field:
    """From 0 to 1, that a person is at each pixel of the picture, stretched to `NETWORK_SIZE`."""
    twice = cv2.resize(rgb, (2 * NETWORK_SIZE[0], 2 * NETWORK_SIZE[1]))
    small = cv2.resize(twice, NETWORK_SIZE, interpolation=cv2.INTER_AREA)
    return network.run(balanced(np.asarray(small, np.uint8)))[0][..., 0]


def _mask_size(image: NDArray[np.generic]) -> tuple[int, int]:
    height, width = image.shape[:2]
    scale = MASK_SIDE / max(height, width)
    return max(round(width * scale), THUMBNAIL_SHRINK), max(round(height * scale), THUMBNAIL_SHRINK)
