"""What the simulated visitor does in answer to the wall: catch a red packet, or pinch a target."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from water_wall_ros.base.model.catches import HOLD_S
from water_wall_ros.base.model.pointers import Grip
from water_wall_ros.base.model.state import Packet, PacketState
from water_wall_ros.sensing.visitor.arm import MAX_SPEED_M_S, Arm, Intent

# The band in which the visitor catches: above the pond, and with the whole hand in the picture.
CATCH_HEIGHTS_M = (0.75, 1.3)
# Closing the hand, and the way through the camera and the nodes, take about this long.
CLOSING_S = 0.45
FORESIGHT_S = 3.0
# A closed hand that has caught nothing for this long has missed.
MISS_S = 1.2
OPENING_S = 0.35

# A hand that closes this near to where a packet will be within this time is catching it.
CLEARANCE_M = 0.42
CLEARANCE_S = 1.7

# The visitor opens the hand and tries again when a target has not moved on after this long.
RETRY_S = 6.0


def in_the_way(packets: Sequence[Packet], position: NDArray[np.float64]) -> bool:
    """Whether a hand that closed here now would be taken to be catching, and so not draw or erase."""
    return any(
        math.dist(np.add(packet.position[:2], np.multiply(packet.velocity[:2], wait)), position) < CLEARANCE_M
        for packet in packets
        for wait in np.linspace(0.0, CLEARANCE_S, 5)
    )


class Catch:
    """Reaches into one packet's path, closes in good time, and holds on until it bursts."""

    def __init__(self, packet: int, position: NDArray[np.float64]) -> None:
        self._packet, self._position = packet, position
        self._closed_s = self._held_s = self._open_s = 0.0
        self.done = False

    @classmethod
    def plan(cls, arm: Arm, packets: Sequence[Packet]) -> "Catch | None":
        """The catch that can be made soonest."""
        plans = []
        for packet in packets:
            if packet.state is not PacketState.FALLING or packet.velocity[1] > -0.1:
                continue
            for wait in np.arange(CLOSING_S, FORESIGHT_S, 0.1):
                place = np.add(packet.position[:2], (0.0, wait * packet.velocity[1]))
                reach_s = math.dist(place, arm.position) / (0.8 * MAX_SPEED_M_S)
                if CATCH_HEIGHTS_M[0] <= place[1] <= CATCH_HEIGHTS_M[1] and reach_s + CLOSING_S <= wait:
                    plans.append((wait, cls(packet.id, place)))
                    break
        return min(plans, key=lambda plan: plan[0])[1] if plans else None

    def intent(self, packets: Sequence[Packet], seconds: float) -> Intent:
        packet = next((packet for packet in packets if packet.id == self._packet), None)
        holding = self._closed_s > 0.0 and any(
            other.state is PacketState.HELD and math.dist(other.position[:2], self._position) < 0.4
            for other in packets
        )
        if self._open_s == 0.0 and (holding or self._held_s) and self._held_s < HOLD_S + 0.3:
            self._held_s += seconds
            return Intent(self._position, Grip.FIST)
        if (
            packet is None
            or self._open_s
            or self._held_s
            or self._closed_s > MISS_S
            or packet.velocity[1] > -0.05
        ):
            self._open_s += seconds
            self.done = self._open_s > OPENING_S
            return Intent(self._position)
        self._position[0] = packet.position[0]
        if self._closed_s or packet.position[1] + CLOSING_S * packet.velocity[1] <= self._position[1] + 0.15:
            self._closed_s += seconds
        return Intent(self._position, Grip.FIST if self._closed_s else Grip.OPEN)


class TargetPinch:
    """Opens the hand, goes to a calibration target, and pinches it."""

    def __init__(self, position: tuple[float, float]) -> None:
        self.position = position
        self._age_s = self._there_s = 0.0

    def intent(self, arm: Arm, seconds: float) -> Intent:
        self._age_s += seconds
        if self._age_s < 0.25:
            return Intent(arm.position.copy(), by_tip=True)
        if math.dist(arm.position, self.position) < 0.01:
            self._there_s = (self._there_s + seconds) % RETRY_S
        grip = Grip.PINCH if 0.1 < self._there_s < RETRY_S - 1.0 else Grip.OPEN
        return Intent(np.array(self.position), grip, by_tip=True)
