"""Hands in an image to pointers on the wall."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from water_wall_ros.base.model.pointers import Grip, Point3, Pointer, PointerFrame
from water_wall_ros.base.model.state import Layout
from water_wall_ros.sensing.calibration.camera_map import CameraMap, default_map
from water_wall_ros.sensing.hands.clock import FEWEST_MISSES, FrameClock
from water_wall_ros.sensing.hands.cursor import Cursor
from water_wall_ros.sensing.hands.hand import Hand, HandFrame, Size, posture_of
from water_wall_ros.sensing.hands.settings import GestureSettings

# The share of a phone's image, on each side, that lies beyond the wall's edge. The fingers need the room.
PHONE_MARGIN = 0.22


@dataclass(frozen=True)
class GripEvent:
    """A hand's grip has changed. A hand that leaves while closed changes to `OPEN`."""

    id: int
    grip: Grip
    previous_grip: Grip
    position: Point3
    source: str


class GestureTracker:
    """Classifies, smooths and maps the hands of one camera. The same frames give the same pointers.

    `settings`, `wall_size` and `calibration` may be replaced between frames.
    """

    def __init__(
        self,
        settings: GestureSettings,
        wall_size: tuple[float, float] = Layout.size,
        calibration: CameraMap | None = None,
    ) -> None:
        self.settings = settings
        self.wall_size = wall_size
        self.calibration = calibration
        self._clock, self._source = FrameClock(), ""
        self._cursors: dict[int, Cursor] = {}
        self._pointers: dict[int, Pointer] = {}

    @property
    def camera_map(self) -> CameraMap:
        return self.calibration or default_map(self.wall_size, self.settings.mirror, self.settings.margin)

    def update(self, frame: HandFrame) -> tuple[PointerFrame, list[GripEvent]]:
        """Returns the frame's pointers, and the grips that changed.

        A hand that is briefly out of sight stays as it last was, joints included: none are made up.
        """
        now, self._source = self._clock.advance(frame.stamp), frame.source
        seen = {hand.id: hand for hand in frame.hands if _usable(hand)}
        events: list[GripEvent] = []
        for number, cursor in list(self._cursors.items()):
            if number in seen:
                gone = cursor.leaps_to(_in_widths(seen[number], frame.size))
            else:
                cursor.misses, coast_s = cursor.misses + 1, self.settings.coast_time
                gone = now - cursor.seen_at > coast_s and (cursor.misses > FEWEST_MISSES or not coast_s)
            if gone:
                del self._cursors[number]
                events += self._drop(number)
                # One frame without the id ends its stroke, whatever the newcomer's grip.
                seen.pop(number, None)
        for hand in seen.values():
            before = self._pointers[hand.id].grip if hand.id in self._pointers else Grip.OPEN
            pointer = self._pointers[hand.id] = self._pointer(hand, frame.size, now)
            if pointer.grip is not before:
                events.append(self._event(pointer, before))
        return PointerFrame(frame.source, tuple(self._pointers.values()), frame.stamp, frame.live), events

    def release(self) -> list[GripEvent]:
        """Lets go of every hand, as when the camera falls silent.

        A hand that is shown again, and has kept its grip meanwhile, has that grip at once.
        """
        return [event for number in list(self._pointers) for event in self._drop(number)]

    def _drop(self, number: int) -> list[GripEvent]:
        if (last := self._pointers.pop(number, None)) is None or last.grip is Grip.OPEN:
            return []
        return [self._event(replace(last, grip=Grip.OPEN), last.grip)]

    def _event(self, pointer: Pointer, previous: Grip) -> GripEvent:
        position = pointer.palm if Grip.FIST in (pointer.grip, previous) else pointer.tip
        return GripEvent(pointer.id, pointer.grip, previous, position, self._source)

    def _pointer(self, hand: Hand, size: Size, now: float) -> Pointer:
        points = _in_widths(hand, size)
        if hand.id not in self._cursors:
            self._cursors[hand.id] = Cursor(points, now)
        cursor = self._cursors[hand.id]
        cursor.trigger.update(posture_of(hand.pixels(size)), self.settings)
        if hand.id not in self._pointers and cursor.trigger.shape is not cursor.trigger.grip:
            cursor.trigger.grip = Grip.OPEN  # it has changed during a silence
        places = cursor.move(points, now, self.settings) * (1.0, size[0] / size[1])
        return self._on_wall(hand, cursor, places)

    def _on_wall(self, hand: Hand, cursor: Cursor, places: NDArray[np.float64]) -> Pointer:
        """`places` are the smoothed drawing point and palm."""
        on_wall = self.camera_map.to_wall(np.vstack([places, hand.landmarks[:, :2]]))
        (tip_x, tip_y), (palm_x, palm_y) = on_wall[:2].tolist()
        return Pointer(
            hand.id,
            cursor.grip,
            tip=(tip_x, tip_y, 0.0),
            palm=(palm_x, palm_y, 0.0),
            closure=cursor.closure,
            joints=on_wall[2:].astype(np.float32),
        )


class PhoneGestures(GestureTracker):
    """A hand is so near a phone that its skeleton would span the wall, so it is one point, the palm.

    The pointer's tip is that point smoothed, and its palm the same unsmoothed, as the evidence of a catch.
    """

    def _on_wall(self, hand: Hand, cursor: Cursor, places: NDArray[np.float64]) -> Pointer:
        on_wall = default_map(self.wall_size, True, PHONE_MARGIN).to_wall([places[1], hand.palm])
        tip, palm = ((x, y, 0.0) for x, y in on_wall.tolist())
        return Pointer(hand.id, cursor.grip, tip, palm, cursor.closure)


def _in_widths(hand: Hand, size: Size) -> NDArray[np.float64]:
    return hand.pixels(size) / size[0]


def _usable(hand: Hand) -> bool:
    """False for landmarks that are not numbers, far off the image, or all in one place."""
    return bool((np.abs(hand.landmarks) < 10).all() and np.ptp(hand.landmarks[:, 0]) > 1e-5)
