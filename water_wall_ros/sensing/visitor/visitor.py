"""The simulated visitor, as a camera sees it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from water_wall_ros.base.model.pointers import Grip
from water_wall_ros.base.model.pose import Joints, pose_hand
from water_wall_ros.base.model.state import Layout, Packet
from water_wall_ros.sensing.calibration.camera_map import default_map, project
from water_wall_ros.sensing.camera.settings import CameraSettings
from water_wall_ros.sensing.hands.hand import THUMB_TIP
from water_wall_ros.sensing.hands.settings import GestureSettings
from water_wall_ros.sensing.visitor import show
from water_wall_ros.sensing.visitor.arm import Arm, Intent
from water_wall_ros.sensing.visitor.drawing import backdrop, draw_hands
from water_wall_ros.sensing.visitor.errands import Catch, TargetPinch, in_the_way
from water_wall_ros.sensing.visitor.passer_by import draw_passer_by
from water_wall_ros.sensing.visitor.viewpoint import Viewpoint

# The wall's own shape, so that the hand is not stretched on it. More pixels would only cost more.
IMAGE_SIZE = (640, 360)
# 7% of the width: the smallest that MediaPipe finds at once.
PALM_PIXELS = 45.0

# The visitor plans on a wall of this size, and is stretched to the real one.
STAGE = Layout().size

# The longest that the show waits for red packets to get out of the way of a line or the eraser.
MAX_HESITATION_S = 3.0
# The longest that it puts off its next loop to go on catching. A shower would spoil the drawing anyway.
MAX_OVERTIME_S = 15.0


class Visitor:
    """Plays the show for ever, and breaks off for a calibration target.

    The caller keeps `wall_size`, `packets` and `target` up to date, in the real wall's metres.
    """

    def __init__(self, settings: CameraSettings) -> None:
        self.rate = settings.rate
        self.waiting = False  # the show then stays at its start, with the hand held up
        self.wall_size = STAGE
        self.packets: Sequence[Packet] = ()
        self.target: tuple[float, float] | None = None
        self.time = 0.0  # into the show
        self._held_up_s = 0.0
        self._view = Viewpoint(IMAGE_SIZE, settings.sim_mirror, settings.sim_tilt, settings.sim_distortion)
        self._passer_by = settings.sim_passer_by
        self._arm = Arm(np.array(show.HOME), np.random.default_rng(0))
        self._catch: Catch | None = None
        self._pinch: TargetPinch | None = None
        self._backdrop = backdrop(*IMAGE_SIZE)
        to_wall = default_map(STAGE, True, GestureSettings().margin).homography
        self._to_image = np.asarray(np.linalg.inv(to_wall), np.float64)
        self.picture()  # compiles

    def advance(self, seconds: float) -> NDArray[np.uint8]:
        self.move(seconds)
        return self.picture()

    def close(self) -> None:
        """It holds nothing open."""

    def move(self, seconds: float) -> None:
        if self.target:
            intent = self._at_target(self.target, seconds)
        else:
            self._pinch = None
            intent = show.scripted(0.0) if self.waiting else self._in_show(seconds)
        self._arm.follow(intent, seconds)

    def joints(self) -> Joints:
        """The hand in the ideal camera's pixels. That camera faces the visitor, so rolls are reversed."""
        arm = self._arm
        place = project(self._to_image, arm.place[None])[0] * IMAGE_SIZE
        tip = pose_hand((0.0, 0.0), PALM_PIXELS, pinch=1.0, roll=-arm.roll)[THUMB_TIP, :2]
        x, y = place - arm.by_tip * tip
        return pose_hand((x, y), PALM_PIXELS, pinch=arm.pinch, fist=arm.fist, roll=-arm.roll)

    def picture(self) -> NDArray[np.uint8]:
        frame = self._backdrop.copy()
        if self._passer_by:
            draw_passer_by(frame, self._to_image[:2] * np.reshape(IMAGE_SIZE, (2, 1)), self.time)
        draw_hands(frame, [self.joints()])
        return self._view.show(frame)

    def _at_target(self, target: tuple[float, float], seconds: float) -> Intent:
        self.time, self._catch = 0.0, None
        position = self._on_stage(target)
        if self._pinch is None or self._pinch.position != position:
            self._pinch = TargetPinch(position)
        return self._pinch.intent(self._arm, seconds)

    def _in_show(self, seconds: float) -> Intent:
        packets = [
            replace(
                packet,
                position=(*self._on_stage(packet.position), 0.0),
                velocity=(*self._on_stage(packet.velocity), 0.0),
            )
            for packet in self.packets
        ]
        if self.time >= show.SCRIPT_S and (self._catch is None or self._catch.done):
            self._catch = Catch.plan(self._arm, packets) if self._held_up_s < MAX_OVERTIME_S else None
        later = (self.time + seconds) % show.SHOW_S
        now, then = show.scripted(self.time), show.scripted(later)
        closing = now.grip is Grip.OPEN and then.grip is not Grip.OPEN
        hesitating = closing and self._held_up_s < MAX_HESITATION_S and in_the_way(packets, then.position)
        if hesitating or (self._catch and later < self.time):
            self._held_up_s += seconds
        else:
            self.time, self._held_up_s, now = later, 0.0, then
        return self._catch.intent(packets, seconds) if self._catch else now

    def _on_stage(self, point: Sequence[float]) -> tuple[float, float]:
        return point[0] * STAGE[0] / self.wall_size[0], point[1] * STAGE[1] / self.wall_size[1]
