"""Turns the mouse, fingers and the on-wall buttons into pointers and commands."""

from collections import deque
from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

from water_wall_ros.limits import MAX_COORDINATE_M, MAX_POINTERS
from water_wall_ros.pointers import Grip, Pointer
from water_wall_ros.render.buttons import button_at
from water_wall_ros.render.canvas import ramp
from water_wall_ros.render.projection import Projection
from water_wall_ros.render.view import Buttons
from water_wall_ros.shapes import Point2

# A contact stays at its first place, and at its last, for this long. Physics samples pointers once a step,
# and so sees both ends of even a click or flick that began and ended within one frame.
DWELL_S = 0.03

# A mouse that has rested for this long is no longer an open hand in the water.
HOVER_S = 1.0

# After this long untouched, the buttons fade, and the next visitor starts with the pen.
UNUSED_S = 45.0

# A contact that lags the finger by more places than this skips to the newest of them.
_BACKLOG = 2


class Phase(Enum):
    DOWN = "down"
    MOVE = "move"
    UP = "up"


class Touch(NamedTuple):
    """An event of a finger or of the mouse."""

    phase: Phase
    finger: tuple[int, int] | None  # the device and the finger; None for the mouse
    pixel: Point2  # in the frame
    erases: bool = False  # the right button


@dataclass
class _Contact:
    id: int
    grip: Grip
    place: Point2
    ahead: deque[Point2] = field(default_factory=lambda: deque(maxlen=_BACKLOG))
    hold_until: float | None = None
    lifted: bool = False
    ending: bool = False

    def advance(self, now: float) -> bool:
        """Moves on by one frame. False once it is over."""
        if self.hold_until is None:
            self.hold_until = now + DWELL_S
        elif now > self.hold_until:
            if self.ending:
                return False
            if self.ahead:
                self.place = self.ahead.popleft()
            if self.lifted and not self.ahead:
                self.ending, self.hold_until = True, now + DWELL_S
        return True


class TouchInput:
    def __init__(self, buttons: str) -> None:
        """`buttons` is auto, always or never."""
        self._buttons, self._tool = buttons, "pen"
        self._down: dict[tuple[int, int] | None, _Contact] = {}
        self._contacts: list[_Contact] = []
        self._moved: dict[tuple[int, int] | None, Point2] = {}
        self._next_id = 1
        self._hover: Point2 = (0.0, 0.0)
        self._pressed = ""
        self._hover_at = self._used_at = self._pressed_at = -float("inf")

    def handle(self, touch: Touch, projection: Projection, now: float) -> str | None:
        """Returns "undo" or "clear" when that button is pressed."""
        place = tuple(projection.to_wall(touch.pixel)[0].clip(-MAX_COORDINATE_M, MAX_COORDINATE_M).tolist())
        shown = self.buttons(now) is not None
        if now - self._used_at > UNUSED_S:
            self._tool = "pen"
        self._used_at = now
        if touch.phase == Phase.DOWN:
            self._lift(touch.finger)
            if shown and (button := button_at(projection, place)):
                return self._press(button, now)
            self._begin(touch, place)
        elif touch.finger in self._down:
            self._moved[touch.finger] = place
            if touch.phase == Phase.UP:
                self._lift(touch.finger)
        elif touch.finger is None:
            self._hover, self._hover_at = place, now
        return None

    def pointers(self, now: float) -> tuple[Pointer, ...]:
        """Call once a frame."""
        for finger in list(self._moved):
            self._down[finger].ahead.append(self._moved.pop(finger))
        self._contacts = [contact for contact in self._contacts if contact.advance(now)]
        if self._contacts:
            self._hover_at = -float("inf")
        elif now - self._hover_at < HOVER_S:
            return (Pointer(0, Grip.OPEN, (*self._hover, 0.0), (*self._hover, 0.0)),)
        return tuple(Pointer(c.id, c.grip, (*c.place, 0.0), (*c.place, 0.0), 1.0) for c in self._contacts)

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
        if button in ("pen", "eraser"):
            self._tool = button
            return None
        self._pressed, self._pressed_at = button, now
        return button

    def _begin(self, touch: Touch, place: Point2) -> None:
        if len(self._contacts) < MAX_POINTERS:
            grip = Grip.FIST if touch.erases or self._tool == "eraser" else Grip.PINCH
            self._down[touch.finger] = _Contact(self._next_id, grip, place)
            self._contacts.append(self._down[touch.finger])
            self._next_id = self._next_id % (2**32 - 1) + 1

    def _lift(self, finger: tuple[int, int] | None) -> None:
        if contact := self._down.pop(finger, None):
            contact.lifted = True
            if finger in self._moved:
                contact.ahead.append(self._moved.pop(finger))
