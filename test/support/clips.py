"""Real clips, and simulated hands as landmarks or pictures."""

import numpy as np
import pytest

from benchmarks.hands.clips import CLIPS_VARIABLE, find_clips
from water_wall_ros.base.model.pose import pose_hand
from water_wall_ros.sensing.hands.hand import Hand, HandFrame
from water_wall_ros.sensing.visitor.drawing import backdrop, draw_hands

SIZE = (640, 360)
FPS = 30


def real_clip(name):
    """The clip of that name, with `path`, `fps`, `intervals` and `frames()`. Skips the test without it."""
    for clip in find_clips():
        if clip.path.stem == name:
            return clip
    return pytest.skip(f"needs the real clip {name}.mp4 in the folder that {CLIPS_VARIABLE} names")


def joints(x=0.5, y=0.55, size=0.1, image=SIZE, **pose):
    """In pixels. The palm's place is in 0..1, its size a share of the width, and `pose` is `pose_hand`'s."""
    return pose_hand((x * image[0], y * image[1]), size * image[0], **pose)


def as_hand(points, number=1, image=SIZE):
    return Hand(number, (points / (image[0], image[1], image[0])).astype(np.float32))


def hand(number=1, **placing):
    return as_hand(joints(**placing), number)


def hand_frame(number, *hands):
    return HandFrame("camera", hands, *SIZE, stamp=number / FPS)


def picture(*hands, image=SIZE):
    """An RGB frame that shows the hands from `joints`."""
    frame = backdrop(*image)
    draw_hands(frame, hands)
    return frame
