"""What the `World` shows of itself: all that a renderer or another exhibit needs."""

import math
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from water_wall_ros.base.model.pointers import Point3
from water_wall_ros.base.model.scenery import Scenery
from water_wall_ros.base.model.shapes import Obstacle

# The fixed step. The fluid's stiffness derives from it, so it is never stretched.
STEP_S = 1 / 60
# At a start the other nodes are still loading for about this long, which is no reason to shed anything.
SETTLING_S = 6.0


class Water(NamedTuple):
    """Particles, in no lasting order. An id lasts for its particle's life, and wraps at 2**32."""

    x: NDArray[np.float32]
    y: NDArray[np.float32]
    vx: NDArray[np.float32]
    vy: NDArray[np.float32]
    foam: NDArray[np.float32]  # 0 to 1
    id: NDArray[np.uint32]
    rgb: NDArray[np.uint32] | None = None  # 0xRRGGBB, in a scene with dye

    @property
    def columns(self) -> dict[str, NDArray[Any]]:
        """Those that it has, by name."""
        return {name: values for name, values in self._asdict().items() if values is not None}

    def dye(self) -> NDArray[np.uint8]:
        """Rows of red, green and blue. It has none without dye."""
        packed = np.ascontiguousarray(() if self.rgb is None else self.rgb, "<u4")
        return packed.view(np.uint8).reshape(-1, 4)[:, 2::-1]


@dataclass(frozen=True, eq=False)
class Stroke:
    """An unbroken piece of ink."""

    id: int
    points: NDArray[np.float32]  # (n, 2), n >= 2
    radius: float
    seconds_left: float
    colour: int = 0  # counts up with each stroke drawn; the pieces of a split stroke share it


class PacketState(IntEnum):
    FALLING = 0
    HELD = 1


@dataclass(frozen=True)
class Packet:
    id: int
    state: PacketState
    position: Point3
    velocity: Point3
    angle: float
    radius: float  # centre to corner
    opening: float = 0.0  # rises from 0 to 1 while it is held


# A packet's width over its height.
PACKET_ASPECT = 0.68
# Half the height of a packet of radius 1.
PACKET_HALF_HEIGHT = 1 / math.hypot(1, PACKET_ASPECT)


@dataclass(frozen=True)
class Basin:
    """A named region whose fill other exhibits can follow."""

    name: str
    min: tuple[float, float]
    max: tuple[float, float]


@dataclass(frozen=True)
class Layout:
    """The part of a scene that can be seen without the solver."""

    size: tuple[float, float] = (3.2, 1.8)
    spacing: float = 0.016
    obstacles: tuple[Obstacle, ...] = ()
    basins: tuple[Basin, ...] = ()
    name: str = ""
    scenery: Scenery = field(default_factory=Scenery)
