"""Boils the world down to the few numbers that its sound is made from."""

import numpy as np

from water_wall_ros.base.model.sounds import STRIPS, Sounds
from water_wall_ros.sim.world import Events, World

STEPS_A_REPORT = 4

# Water hisses once it falls faster than this, in metres a second. A drop that did has landed once it is
# slower than the second.
_FALLING_M_S, _LANDED_M_S = 1.0, 0.5


class Listener:
    def __init__(self) -> None:
        self._steps = 0
        self._drops = np.zeros(0, np.uint32)
        self._knocks: list[float] = []
        self._catches: list[float] = []
        self._cheers: list[float] = []

    def hear(self, world: World, events: Events) -> Sounds | None:
        """Call it after every step. It answers after every few."""
        width = world.scene.size[0]
        self._knocks += [x / width for x in events.knocks]
        self._catches += [opened.position[0] / width for opened in events.opened]
        self._cheers += [(goal.min[0] + goal.max[0]) / 2 / width for goal in events.reached]
        self._steps += 1
        if self._steps % STEPS_A_REPORT:
            return None
        water, area = world.water(), world.spacing**2
        strip = np.clip(water.x * (STRIPS / width), 0, STRIPS - 1).astype(np.intp)
        falling = -water.vy > _FALLING_M_S
        landed = np.isin(water.id, self._drops) & (-water.vy < _LANDED_M_S)
        self._drops = water.id[falling & np.isin(water.id, world.lone_drops())]
        streams, splashes, drips = (
            tuple(np.bincount(strip, weights, STRIPS).tolist())
            for weights in (-water.vy * falling * area, water.foam * area, landed / world.detail**2)
        )
        knocks, catches, cheers = (tuple(places) for places in (self._knocks, self._catches, self._cheers))
        sounds = Sounds(streams, splashes, drips, knocks, catches, cheers, world.has_visitors)
        self._knocks, self._catches, self._cheers = [], [], []
        return sounds
