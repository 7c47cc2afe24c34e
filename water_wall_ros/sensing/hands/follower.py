"""Takes up one hand, and follows it from frame to frame."""

import numpy as np
from numpy.typing import NDArray

from water_wall_ros.base.model.pointers import Grip
from water_wall_ros.sensing.hands.carrying import Keyframe
from water_wall_ros.sensing.hands.crop import Crop
from water_wall_ros.sensing.hands.grips import GripTrigger
from water_wall_ros.sensing.hands.identity import apart
from water_wall_ros.sensing.hands.landmarker import LEAST_PRESENCE, Aim, Landmarker, aim_at
from water_wall_ros.sensing.hands.settings import GestureSettings
from water_wall_ros.sensing.hands.sighting import Outlines, Sighting

# The share of its speed that a hand is expected to keep. At 1, landmark noise shakes the aim.
MOMENTUM = 0.6
# Blur or grain can make the network doubt a hand for one look. After a look that was sure, this will do.
SURE_PRESENCE, DOUBTFUL_PRESENCE = 0.8, 0.1
# A distinct pinch is no phantom, so in poor light its line goes on for as long as this is reached.
PINCH_PRESENCE = 0.15
# After so long a hand may be half out of the aim, and misread. Unless the look is sure, it is sought anew.
LATE_S = 0.2
# Joints that are found this share of the aim's side off its centre, as after a late frame, are read again.
MISAIMED = 0.15
# A new hand is not carried for this many looks, in which its joints settle and it may become engaged.
SETTLING_LOOKS = 12
# The side of a mirrored crop in palm lengths, for each try in turn.
MIRROR_PALMS = (6.0, 9.0, 4.5, 12.0)
# The mean distance between like joints of a hand and its mirror image, in palm lengths.
AGREEMENT_PALMS = 0.3


def find_hand(
    landmarker: Landmarker, rgb: NDArray[np.uint8], crop: Crop, covered: Outlines
) -> Sighting | None:
    """The clearest hand in `crop` outside `covered`, if it bears a second look.

    That look, uncovered and aimed by the joints, drops most phantoms and gives truer joints.
    """
    hand = landmarker.search(crop.cut(rgb, covered))
    return hand and landmarker.look(rgb, aim_at(hand))


def bears_mirroring(landmarker: Landmarker, rgb: NDArray[np.uint8], hand: Sighting, tries: int) -> bool:
    """Whether a fresh search of the mirrored picture finds the same joints.

    The network stays sure of a necktie or an ear that it follows, but rarely finds the same phantom twice.
    """
    x, y = hand.centre
    cutting = Crop(x, y, MIRROR_PALMS[tries % len(MIRROR_PALMS)] * hand.size).cut(rgb)
    if not (found := landmarker.search(cutting._replace(picture=cutting.picture[:, ::-1]))):
        return False
    unmirrored = found.points * (-1, 1, 1) + (2 * cutting.corner[0] + cutting.side, 0, 0)
    return apart(hand, Sighting(unmirrored)) < AGREEMENT_PALMS


class Follower:
    """Aims the network a little ahead of its hand, and so never pays for a palm search.

    Between looks the hand is carried by optical flow, unless its grip is changing or near to it.
    """

    def __init__(self, landmarker: Landmarker, hand: Sighting, now: float) -> None:
        self.hand = hand
        self._landmarker = landmarker
        self._velocity = 0j
        self._trigger, self._looks = GripTrigger(), 0
        self._keyframe: Keyframe | None = None
        self._seen_at = self._looked_at = now

    def follow(self, rgb: NDArray[np.uint8], now: float, carry_s: float, grips: GestureSettings) -> bool:
        """Returns whether it has found its hand in the next frame."""
        elapsed = now - self._seen_at
        hand = self._keyframe.carried_to(rgb) if self._keyframe and now - self._looked_at < carry_s else None
        if hand is None:
            if (hand := self._look(rgb, elapsed)) is None:
                return False
            self._trigger.update(hand.posture, grips)
            self._looked_at, self._looks = now, self._looks + 1
            firm = carry_s and self._looks >= SETTLING_LOOKS and self._trigger.is_firm(grips)
            self._keyframe = Keyframe(rgb, hand) if firm else None
        self._velocity = complex(*(hand.centre - self.hand.centre)) / elapsed
        self.hand, self._seen_at = hand, now
        return True

    def _look(self, rgb: NDArray[np.uint8], elapsed: float) -> Sighting | None:
        centre, across = aim_at(self.hand)
        centre += MOMENTUM * self._velocity * elapsed
        least = DOUBTFUL_PRESENCE if self.hand.presence > SURE_PRESENCE else LEAST_PRESENCE
        if self._trigger.shape is Grip.PINCH and self.hand.posture.distinct:
            least = min(least, PINCH_PRESENCE)
        hand = self._landmarker.look(rgb, Aim(centre, across), SURE_PRESENCE if elapsed > LATE_S else least)
        if hand and abs((truer := aim_at(hand)).centre - centre) > MISAIMED * abs(across):
            return self._landmarker.look(rgb, truer)
        return hand
