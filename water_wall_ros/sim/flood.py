"""When the wall is flooded, and how it drains. All goes by area, so it is the same on every computer."""

from water_wall_ros.base.model.state import STEP_S
from water_wall_ros.sim.fluid.fluid import Fluid

# Standing water is a flood once it covers this share of what the scene leaves dry at its start,
FLOOD_SHARE = 0.6
# and then falls to this share,
EBB_SHARE = 0.3
# by this share a second, however much pours in.
FALL_SHARE = 0.04


class Flood:
    def __init__(self, wall_area: float, starting_area: float) -> None:
        self._start, self._dry = starting_area, max(wall_area - starting_area, 0.05 * wall_area)
        self._share = FLOOD_SHARE  # that may stand now

    @property
    def is_draining(self) -> bool:
        return self._share < FLOOD_SHARE

    def step(self, fluid: Fluid) -> None:
        drained = fluid.drain_to(self._start + self._share * self._dry)
        if drained or self.is_draining:
            self._share -= FALL_SHARE * STEP_S
        if self._share < EBB_SHARE:
            self._share = FLOOD_SHARE
