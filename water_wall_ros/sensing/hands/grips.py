"""Tells an open hand from a pinch and a fist."""

from water_wall_ros.base.model.pointers import Grip
from water_wall_ros.sensing.hands.hand import Posture
from water_wall_ros.sensing.hands.settings import GestureSettings

# Thumb and index also meet, or seem to, as a fist closes or opens and as a flat hand turns edge on. A pinch
# that is not distinct must close to this share of the threshold, and last one frame more.
INDISTINCT_GAP_SHARE = 0.7
# It must also keep its posture: the count starts again when the fist ratio moves by this much.
STEADY_RATIO = 0.06
# An index finger that reaches less far than this past its knuckle is tucked into the palm, not pinching,
# unless the middle finger stands up beside it.
TUCKED_REACH = 0.17
STANDING_REACH = 0.55
# With all fingers on the thumb a pinch can be as short as a fist, but it leaves a hole: 0.2 to 0.45 square
# palm lengths, where a fist leaves under 0.15. One that has begun may shrink to the second figure.
RING_AREA = 0.19
HELD_RING_AREA = 0.15
STEADY_RING_RATIO = 0.1
# A thumb that stands this far out makes a thumbs-up or down, not a fist. The second figure ends a fist.
THUMB_OUT = 0.36
HELD_THUMB_OUT = 0.5
# While thumb and index touch, a fist must be tighter by this much. Many people pinch with the other fingers
# curled, and must not erase when they meant to draw.
TOUCHING_FIST_MARGIN = 0.17
# The gap and the ratio of a relaxed open hand, at which `closure` is 0.
RELAXED_GAP = 0.8
RELAXED_RATIO = 1.75
# An open hand with less closure than this is more than a frame's small move from a grip.
FIRM_CLOSURE = 0.75


class GripTrigger:
    """Schmitt triggers for one hand's pinch and fist. A change must last to count."""

    def __init__(self) -> None:
        self.grip = Grip.OPEN
        self.closure = 0.0
        self.gap = RELAXED_GAP
        self.shape = Grip.OPEN  # what the last frame alone speaks for
        self._frames = 0
        self._distinct_frames = 0
        self._first_ratio = 0.0

    def update(self, posture: Posture, settings: GestureSettings) -> None:
        wanted = self._read(posture, settings)
        leeway = STEADY_RING_RATIO if posture.ring > RING_AREA else STEADY_RATIO
        unsteady = wanted is Grip.PINCH and abs(posture.fist_ratio - self._first_ratio) > leeway
        if wanted is not self.shape:
            self._distinct_frames = 0
        if wanted is not self.shape or unsteady:
            self.shape, self._frames, self._first_ratio = wanted, 0, posture.fist_ratio
        self._frames += 1
        self._distinct_frames = (
            self._distinct_frames + 1 if wanted is not Grip.PINCH or posture.distinct else 0
        )
        if self._distinct_frames >= settings.confirm_frames or self._frames > settings.confirm_frames:
            self.grip = wanted
        self.gap = posture.pinch_gap
        nearness = max(
            _progress(posture.pinch_gap, RELAXED_GAP, settings.pinch_close),
            _progress(posture.fist_ratio, RELAXED_RATIO, settings.fist_close),
        )
        self.closure = nearness if self.grip is Grip.OPEN else 1.0

    def is_firm(self, settings: GestureSettings) -> bool:
        """Whether the grip is neither changing nor near to it."""
        if self.grip is Grip.PINCH:
            return self.shape is self.grip and self.gap < settings.pinch_close
        return self.shape is self.grip and (self.grip is Grip.FIST or self.closure < FIRM_CLOSURE)

    def _read(self, posture: Posture, settings: GestureSettings) -> Grip:
        """The grip that this frame alone speaks for."""
        touching = posture.pinch_gap < INDISTINCT_GAP_SHARE * settings.pinch_close
        if self.grip is Grip.PINCH:
            pinched = touching = posture.pinch_gap < settings.pinch_open
            if pinched and posture.ring > HELD_RING_AREA:
                return Grip.PINCH
        elif posture.ring > RING_AREA and posture.pinch_gap < settings.pinch_close:
            return Grip.PINCH
        elif posture.index_reach < TUCKED_REACH and posture.middle_reach < STANDING_REACH:
            pinched = False
        else:
            pinched = posture.pinch_gap < settings.pinch_close if posture.distinct else touching
        if self.grip is Grip.FIST:
            fist_limit, thumb_limit = settings.fist_open, HELD_THUMB_OUT
        else:
            fist_limit = settings.fist_close - (TOUCHING_FIST_MARGIN if touching else 0.0)
            thumb_limit = THUMB_OUT
        if posture.fist_ratio < fist_limit and posture.thumb_out < thumb_limit:
            return Grip.FIST
        return Grip.PINCH if pinched else Grip.OPEN


def _progress(value: float, relaxed: float, closed: float) -> float:
    return min(max(1.0 - (value - closed) / max(relaxed - closed, 0.1), 0.0), 1.0)
