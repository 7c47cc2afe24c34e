"""Turns the mouse, fingers and the on-wall buttons into pointers and commands."""

import math
from dataclasses import replace
from enum import Enum
from typing import NamedTuple

from water_wall_ros.base.model.easing import ramp
from water_wall_ros.base.model.limits import MAX_COORDINATE_M, MAX_POINTERS
from water_wall_ros.base.model.pointers import Grip, Point3, Pointer
from water_wall_ros.base.model.shapes import Point2
from water_wall_ros.output.painters.buttons import button_at
from water_wall_ros.output.projection import Projection
from water_wall_ros.output.stage.view import Buttons

# A mouse that has rested for this long is no longer an open hand in the water.
HOVER_S = 1.0

# After this long untouched, the buttons fade, and the next visitor starts with the pen.
UNUSED_S = 45.0

# Between two frames, a path keeps a point about this often, in metres, up to this many reports.
_PATH_STEP_M = 0.02
_MAX_REPORTS = 32

_TOOLS = {"pen": Grip.PINCH, "eraser": Grip.FIST, "splash": Grip.OPEN}

# The device and the finger; None for the mouse.
Finger = tuple[int, int] | None


class Phase(Enum):
    DOWN = "down"
    MOVE = "move"
    UP = "up"


class Touch(NamedTuple):
    """An event of a finger or of the mouse."""

    phase: Phase
    finger: Finger
    pixel: Point2  # in the frame
    erases: bool = False  # the right button


class TouchInput:
    """Reports each press, release and stretch of path, so a click or flick within one frame is not lost."""

    def __init__(self, buttons: str) -> None:
        """`buttons` is auto, always or never."""
        self._buttons, self._tool = buttons, "pen"
        self._down: dict[Finger, Pointer] = {}
        self._reported: dict[Finger, Pointer] = {}
        self._reports: list[tuple[Pointer, ...]] = []
        self._active = False
        self._next_id = 1
        self._hover = Pointer(0, Grip.OPEN, (0.0, 0.0, 0.0), (0.0, 0.0, 0.0))
        self._pressed = ""
        self._hover_at = self._used_at = self._pressed_at = -math.inf

    def handle(self, touch: Touch, projection: Projection, now: float) -> str | None:
        """Returns "undo", "redo" or "clear" when that button is pressed."""
        x, y = projection.to_wall(touch.pixel)[0].clip(-MAX_COORDINATE_M, MAX_COORDINATE_M).tolist()
        place, shown = (x, y, 0.0), self.buttons(now) is not None
        if now - self._used_at > UNUSED_S:
            self._tool = "pen"
        self._used_at = now
        if touch.phase == Phase.DOWN:
            self._hover_at = -math.inf
            self._lift(touch.finger)
            if shown and (button := button_at(projection, (x, y))):
                return self._press(button, now)
            self._begin(touch, place)
        elif touch.finger in self._down:
            self._move(touch.finger, place)
            if touch.phase == Phase.UP:
                self._lift(touch.finger)
        elif touch.finger is None and touch.phase == Phase.MOVE:
            self._hover, self._hover_at = replace(self._hover, tip=place, palm=place), now
        return None

    def take_reports(self, now: float) -> list[tuple[Pointer, ...]]:
        """What to publish this frame, oldest first. Each report lists all pointers."""
        present = tuple(self._down.values()) or ((self._hover,) if now - self._hover_at < HOVER_S else ())
        reports, self._reports, self._reported = self._reports, [], dict(self._down)
        if reports or present or self._active:
            reports.append(present)
        self._active = bool(present)
        return reports

    def release_all(self) -> None:
        for finger in list(self._down):
            self._lift(finger)

    def buttons(self, now: float) -> Buttons | None:
        unused = now - self._used_at
        opacity = 1.0 if self._buttons == "always" else 1 - ramp(unused, UNUSED_S - 1, UNUSED_S)
        if self._buttons == "never" or not opacity:
            return None
        lit = {self._tool if unused <= UNUSED_S else "pen"}
        return Buttons(frozenset(lit | {self._pressed} if now - self._pressed_at < 0.4 else lit), opacity)

    def _press(self, button: str, now: float) -> str | None:
        if button in _TOOLS:
            self._tool = button
            return None
        self._pressed, self._pressed_at = button, now
        return button

    def _begin(self, touch: Touch, place: Point3) -> None:
        if len(self._down) < MAX_POINTERS:
            grip = Grip.FIST if touch.erases else _TOOLS[self._tool]
            self._down[touch.finger] = Pointer(
                self._next_id, grip, place, place, closure=float(grip != Grip.OPEN)
            )
            self._next_id = self._next_id % (2**32 - 1) + 1
            self._report()

    def _move(self, finger: Finger, place: Point3) -> None:
        pointer = self._down[finger]
        unreported = math.dist(pointer.tip, self._reported[finger].tip)
        if unreported >= _PATH_STEP_M and len(self._reports) < _MAX_REPORTS:
            self._report()
        self._down[finger] = replace(pointer, tip=place, palm=place)

    def _lift(self, finger: Finger) -> None:
        if finger in self._down:
            if self._down[finger].tip != self._reported[finger].tip:
                self._report()
            del self._down[finger]

    def _report(self) -> None:
        self._reports.append(tuple(self._down.values()))
        self._reported = dict(self._down)
