"""Scores grips against a clip's labels."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass
from itertools import groupby, pairwise

from benchmarks.hands.clips import Clip
from water_wall_ros.base.model.pointers import Grip
from water_wall_ros.sensing.hands.gestures import GestureTracker
from water_wall_ros.sensing.hands.hand import Hand, HandFrame
from water_wall_ros.sensing.hands.settings import GestureSettings

# The hands seen in one frame, each with its grip.
Reading = list[tuple[Hand, Grip]]

_OTHER_SIDE = {"": "", "image_left": "image_right", "image_right": "image_left"}


@dataclass
class Score:
    pinches: int = 0
    pinches_found: int = 0
    frames: int = 0
    frames_with_hand: int = 0
    frames_right: int = 0  # pinch or not, of those with a hand
    releases: int = 0  # inside a labelled pinch; losing the hand is one
    fist_frames: int = 0
    fist_frames_found: int = 0
    fist_frames_as_pinch: int = 0
    false_starts: int = 0  # pinches that touch no labelled one, in unlabelled frames too

    def __add__(self, other: "Score") -> "Score":
        return Score(*(mine + theirs for mine, theirs in zip(astuple(self), astuple(other), strict=True)))


def read_grips(frames: Sequence[HandFrame]) -> list[Reading]:
    """What `gesture` makes of a run of frames, with its default settings."""
    gestures = GestureTracker(GestureSettings())
    readings = []
    for frame in frames:
        grips = {pointer.id: pointer.grip for pointer in gestures.update(frame)[0].pointers}
        readings.append([(hand, grips.get(hand.id, Grip.OPEN)) for hand in frame.hands])
    return readings


def side_of(hand: Hand) -> str:
    return "image_left" if hand.palm[0] < 0.5 else "image_right"


def score_clip(clip: Clip, readings: Sequence[Reading], mirrored: bool = False) -> Score:
    score = Score()
    for side in {interval.side for interval in clip.intervals}:
        shown = _OTHER_SIDE[side] if mirrored else side
        grips = [{grip for hand, grip in reading if shown in ("", side_of(hand))} for reading in readings]
        pinching = [Grip.PINCH in frame for frame in grips]
        labelled_pinch: set[int] = set()
        for interval in (interval for interval in clip.intervals if interval.side == side):
            frames, is_pinch = interval.frames, interval.label == "pinch"
            score.frames += len(frames)
            score.frames_with_hand += sum(bool(grips[frame]) for frame in frames)
            score.frames_right += sum(bool(grips[frame]) and pinching[frame] == is_pinch for frame in frames)
            if is_pinch:
                labelled_pinch.update(frames)
                score.pinches += 1
                score.pinches_found += any(pinching[frame] for frame in frames)
                score.releases += sum(pinching[one] and not pinching[two] for one, two in pairwise(frames))
            elif interval.label == "fist":
                score.fist_frames += len(frames)
                score.fist_frames_found += sum(Grip.FIST in grips[frame] for frame in frames)
                score.fist_frames_as_pinch += sum(pinching[frame] for frame in frames)
        runs = groupby(range(len(pinching)), key=pinching.__getitem__)
        score.false_starts += sum(closed and labelled_pinch.isdisjoint(run) for closed, run in runs)
    return score
