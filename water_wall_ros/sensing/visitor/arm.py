"""How the simulated hand moves: it follows an intent smoothly, and never quite holds still."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from water_wall_ros.base.model.pointers import Grip

# Of the critically damped spring that pulls the hand along. The hand trails its intent by 2 / this.
STIFFNESS_RAD_S = 20.0
# MediaPipe looks for a hand near where it was, and loses a faster one when frames are dropped.
MAX_SPEED_M_S = 2.6
SPRING_STEP_S = 0.005

GRIP_TIME_S = 0.14

# Drift and tremor: hertz, and metres on the wall.
_SWAY_HZ = np.array([0.31, 0.83, 1.9, 7.3])
_SWAY_M = np.array([0.004, 0.003, 0.0015, 0.0006])


@dataclass(frozen=True, eq=False)
class Intent:
    position: NDArray[np.float64]  # on the wall
    grip: Grip = Grip.OPEN
    by_tip: bool = False  # `position` is for the point where a pinch would close, not for the palm


class Arm:
    def __init__(self, position: NDArray[np.float64], rng: np.random.Generator) -> None:
        self.position = position.copy()
        self.velocity = np.zeros(2)
        self.pinch = self.fist = self.by_tip = 0.0  # each eases from 0 to 1
        self._phases = rng.uniform(0.0, math.tau, (3, len(_SWAY_HZ)))
        self._lean = 0.0

    def follow(self, intent: Intent, seconds: float) -> None:
        steps = max(math.ceil(seconds / SPRING_STEP_S), 1)
        step = seconds / steps
        for _ in range(steps):
            pull = STIFFNESS_RAD_S * (intent.position - self.position) - 2.0 * self.velocity
            self.velocity += STIFFNESS_RAD_S * pull * step
            self.velocity *= MAX_SPEED_M_S / max(math.hypot(*self.velocity), MAX_SPEED_M_S)
            self.position += self.velocity * step
        self.pinch = _toward(self.pinch, intent.grip is Grip.PINCH, seconds / GRIP_TIME_S)
        self.fist = _toward(self.fist, intent.grip is Grip.FIST, seconds / GRIP_TIME_S)
        self.by_tip = _toward(self.by_tip, intent.by_tip, seconds / (2.0 * GRIP_TIME_S))
        self._lean += (0.16 * self.velocity[0] - self._lean) * (1.0 - math.exp(-seconds / 0.15))
        self._phases = (self._phases + math.tau * _SWAY_HZ * seconds) % math.tau

    @property
    def place(self) -> NDArray[np.float64]:
        """The position with its drift and tremor."""
        return self.position + np.sin(self._phases[:2]) @ _SWAY_M

    @property
    def roll(self) -> float:
        """Radians, clockwise on the wall. The forearm leans into a sideways move."""
        return float(self._lean + 8.0 * np.sin(self._phases[2]) @ _SWAY_M)


def _toward(value: float, goal: float, step: float) -> float:
    return value + min(max(goal - value, -step), step)
