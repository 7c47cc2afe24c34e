"""Follows one hand through a moving crop."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from water_wall_ros.sensing.hands.carrying import Keyframe
from water_wall_ros.sensing.hands.crop import Crop
from water_wall_ros.sensing.hands.grips import GripTrigger
from water_wall_ros.sensing.hands.identity import apart
from water_wall_ros.sensing.hands.landmarker import Landmarker
from water_wall_ros.sensing.hands.settings import GestureSettings
from water_wall_ros.sensing.hands.sighting import Outlines, Sighting

# A crop's side in palm lengths. MediaPipe reads about four, and finds a palm of this share well.
CROP_PALMS = 4.5
# The share of a hand's last move that it is expected to repeat. At 1, landmark noise shakes the crop.
MOMENTUM = 0.6
# How far a frame may slide (in palm lengths) and zoom the crop under a hand without upsetting MediaPipe.
MAX_SLIDE = 0.1
MAX_ZOOM = 1.04
# Closing in also tightens MediaPipe's own box, in which a blurred fist then dwindles to nothing.
MAX_CLOSING = 1.01
# A new hand is not carried for this many looks, in which its joints settle and it may become engaged.
SETTLING_LOOKS = 12
# The side of a mirrored crop in palm lengths, for each try in turn.
MIRROR_PALMS = (6.0, 9.0, 4.5, 12.0)
# The mean distance between like joints of a hand and its mirror image, in palm lengths.
AGREEMENT_PALMS = 0.3


class Follower:
    """A landmarker for one hand, which so never pays for a palm search while it has that hand.

    MediaPipe looks for the hand at the same place in the crop as before. Moving the crop therefore
    steers it: the crop leads a moving hand, and creeps from the one in which the hand was found to one
    that is centred on it and fits it.

    Between looks the hand is carried by optical flow, unless its grip is changing or near to it.
    """

    def __init__(self, landmarker: Landmarker) -> None:
        self.landmarker = landmarker
        self._crop = Crop(0.0, 0.0, 1.0)
        self._move = np.zeros(2)
        self._trigger, self._looks = GripTrigger(), 0
        self._keyframe: Keyframe | None = None
        self._looked_at = 0.0
        self.hand: Sighting | None = None

    def search(self, rgb: NDArray[np.uint8], crop: Crop, covered: Outlines) -> Sighting | None:
        """Takes up the clearest hand in `crop` outside `covered`, if it bears a second look.

        That look, uncovered and aimed by the joints, drops most phantoms and gives truer joints.
        """
        self._crop, self._move = crop, np.zeros(2)
        self._trigger, self._looks, self._keyframe = GripTrigger(), 0, None
        self._look(rgb, covered)
        self._look_again(rgb)
        self._move = np.zeros(2)
        return self.hand

    def follow(self, rgb: NDArray[np.uint8], now: float, carry_s: float, grips: GestureSettings) -> None:
        """Finds its hand in the next frame, or loses it."""
        if self._keyframe and now - self._looked_at < carry_s and self._carry(self._keyframe, rgb):
            return
        self._look_again(rgb)
        self._keyframe, self._looked_at, self._looks = None, now, self._looks + 1
        if self.hand and carry_s:
            self._trigger.update(self.hand.posture, grips)
            if self._looks >= SETTLING_LOOKS and self._trigger.is_firm(grips):
                self._keyframe = Keyframe(rgb, self.hand)

    def bears_mirroring(self, rgb: NDArray[np.uint8], hand: Sighting, tries: int) -> bool:
        """For a spare follower: whether a fresh search of the mirrored picture finds the same joints.

        MediaPipe stays sure of a necktie or an ear that it follows, but rarely finds the same phantom twice.
        """
        x, y = hand.centre
        cutting = Crop(x, y, MIRROR_PALMS[tries % len(MIRROR_PALMS)] * hand.size).cut(rgb)
        if not (found := self.landmarker.detect(cutting.picture[:, ::-1])):
            return False
        self.landmarker.forget()
        unmirrored = (found[0].landmarks * (-1, 1, 1) + (1, 0, 0)).astype(np.float32)
        return apart(hand, Sighting(cutting.to_image(unmirrored))) < AGREEMENT_PALMS

    def let_go(self) -> None:
        self.landmarker.forget()
        self.hand = None

    def _carry(self, keyframe: Keyframe, rgb: NDArray[np.uint8]) -> bool:
        if not (self.hand and (carried := keyframe.carried_to(rgb))):
            return False
        self._move, self.hand = carried.centre - self.hand.centre, carried
        self._crop = replace(self._crop, x=self._crop.x + self._move[0], y=self._crop.y + self._move[1])
        return True

    def _look_again(self, rgb: NDArray[np.uint8]) -> None:
        if (before := self.hand) is None:
            return
        zoom = min(max(CROP_PALMS * before.size / self._crop.side, 1 / MAX_CLOSING), MAX_ZOOM)
        offset = zoom * (np.array([self._crop.x, self._crop.y]) - before.centre)
        offset *= 1 - min(MAX_SLIDE * before.size / max(float(np.hypot(*offset)), 1e-9), 0.2)
        x, y = before.centre + offset + MOMENTUM * self._move
        self._crop = Crop(x, y, zoom * self._crop.side)
        if after := self._look(rgb, ()):
            self._move = after.centre - before.centre

    def _look(self, rgb: NDArray[np.uint8], covered: Outlines) -> Sighting | None:
        cutting = self._crop.cut(rgb, covered)
        self.hand = None
        for found in self.landmarker.detect(cutting.picture)[:1]:
            self.hand = Sighting(cutting.to_image(found.landmarks), found.handedness, found.score)
        return self.hand
