"""Helps a float on its way where water made of particles would hold it.

Particles at rest interlock and bear a small load, as sand does, so a small stone would hang in mid-water. And
none can get under a cork that lies on the floor, so it would stay there like a suction cup.
"""

import math

import numpy as np

from water_wall_ros.base.model.state import STEP_S
from water_wall_ros.sim.fluid.fluid import Fluid
from water_wall_ros.sim.fluid.rigid_bodies import WATER_DENSITY, Body, Motion

# A float has stalled while it rises or sinks at less than this share of the speed of a fall of its own reach.
# For one that sinks, the share grows by up to the second, as the square root of its excess density.
_STALLED, _SINKING = 0.05, 0.25
# The help then grows by this many times the float's buoyancy in a second, up to a limit.
_GROWTH, _MOST = 4.0, 20.0
# Otherwise this share of it is left after a step, and none once the float is well under way.
_KEPT = 0.85
_STEPS_A_LOOK = 6


class Nudge:
    def __init__(self, body: Body, density: float, gravity: float) -> None:
        self._share = density / WATER_DENSITY
        self._corners = np.concatenate(body.outline.rings) @ (1, 1j)
        self._buoyancy = body.mass / self._share * gravity
        self._fall = math.sqrt(2 * gravity * body.reach)
        self._stalled = self._fall * (_STALLED + _SINKING * math.sqrt(min(max(self._share - 1, 0), 1)))
        self._help, self._steps, self._too_deep = 0.0, 0, False

    def load(self, motion: Motion, fluid: Fluid, pressed: bool) -> tuple[float, float]:
        """The upward force for the next step, and `Motion.settling`. Toys or hands may have it `pressed`."""
        self._steps += 1
        sinks, stalled = self._share > 1, motion.wet > 0 and abs(motion.vy) < self._stalled
        if self._share < 1 and stalled and self._steps % _STEPS_A_LOOK == 0:
            self._too_deep = self._is_too_deep(motion, fluid)
        if sinks:
            held = motion.propped < (self._share - 1) * self._buoyancy / 2
        else:
            held = self._too_deep and not pressed and motion.propped >= 0
        if stalled and held:
            self._help = min(self._help + _GROWTH * STEP_S, _MOST)
        else:
            self._help *= _KEPT if abs(motion.vy) < 3 * self._stalled else 0.0
        settles = sinks or (self._too_deep and pressed)
        return self._help * (-self._buoyancy if sinks else self._buoyancy), settles * _STALLED * self._fall

    def _is_too_deep(self, motion: Motion, fluid: Fluid) -> bool:
        """Whether calm water stands on top of it, or well above its waterline on both sides."""
        corners, gap = self._corners * np.exp(1j * motion.angle), 1.3 * fluid.spacing
        right, low, high = np.abs(corners.real).max() + gap, corners.imag.min(), corners.imag.max()
        height = low + self._share * (high - low) + gap
        places = np.array([(-right, height), (right, height), (0.0, high + gap)]) + motion[:2]
        wet, velocity = fluid.flow_at(places, gap)
        left, right, top = (wet > (0.6, 0.6, 0.35)) & (np.hypot(*velocity.T) < 8 * self._stalled)
        return bool(top or (left and right))
