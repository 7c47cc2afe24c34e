"""How the motion checks treat real hands that come by way of a phone."""

from collections import Counter
from contextlib import closing

from benchmarks.hands.clips import Clip, find_clips
from benchmarks.rewards.catches import catches_from
from benchmarks.rewards.cheats import Booth, scratch_folder
from water_wall_ros.rewards.refusals import Refusal
from water_wall_ros.rewards.settings import RewardSettings
from water_wall_ros.sensing.hands.gestures import PhoneGestures
from water_wall_ros.sensing.hands.hand import HandFrame
from water_wall_ros.sensing.hands.settings import GestureSettings, TrackerSettings
from water_wall_ros.sensing.hands.tracker import HandTracker
from water_wall_ros.venue.phones.library import MODEL


def print_verdicts() -> None:
    """The wall's own tracker stands in for the browser's, with the same network."""
    clips = [_hands(clip) for clip in find_clips() if clip.hands == 1]
    for stride in (1, 2, 3) if clips else ():
        first: Counter[str] = Counter()
        again: Counter[str] = Counter()
        with scratch_folder() as folder:
            booth = Booth(folder, RewardSettings())
            for counts in (first, again):
                for frames in clips:
                    gestures = PhoneGestures(GestureSettings())
                    pointers = [gestures.update(frame)[0] for frame in frames[::stride]]
                    for verdict in map(booth.play, catches_from(pointers, 2.0)):
                        counts[verdict.value if isinstance(verdict, Refusal) else "accepted"] += 1
        print(
            f"real hands, {30 // stride} frames a second: {dict(first)}; replayed: {dict(again)}", flush=True
        )


def _hands(clip: Clip) -> list[HandFrame]:
    frames = []
    with closing(HandTracker(TrackerSettings(model=MODEL, max_hands=1, far_search=False))) as tracker:
        for number, picture in enumerate(clip.frames()):
            stamp, (height, width) = 1 + number / clip.fps, picture.shape[:2]
            frames.append(HandFrame("clip", tracker.track(picture, stamp), width, height, stamp))
    return frames
