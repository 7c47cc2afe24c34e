"""The demo's choreography, in metres on the default wall with the default scene."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from water_wall_ros.base.model.pointers import Grip
from water_wall_ros.sensing.visitor.arm import Intent

SHOW_S = 20.0
HOME = (1.15, 1.2)


class Move(NamedTuple):
    seconds: float
    path: ArrayLike  # (n, 2); the hand goes on from where the last move ended
    grip: Grip = Grip.OPEN
    by_tip: bool = False


def _bowl(centre: float, rim: float, width: float, depth: float) -> NDArray[np.float64]:
    """From the left rim to the right: half a superellipse, so that its sides are steep."""
    angles = np.linspace(np.pi, 0.0, 40)
    across = np.sign(np.cos(angles)) * np.abs(np.cos(angles)) ** 0.75
    return np.column_stack([centre + width / 2 * across, rim - depth * np.abs(np.sin(angles)) ** 0.75])


def _slide(top: tuple[float, float], end: tuple[float, float], sag: float) -> NDArray[np.float64]:
    share = np.linspace(0.0, 1.0, 20)
    return np.linspace(top, end, len(share)) - np.outer(4.0 * share * (1.0 - share), (0.0, sag))


def _drawn(path: NDArray[np.float64], approach_s: float, seconds: float) -> list[Move]:
    """The hand rests at each end, as people do, while its fingers close and open."""
    return [
        Move(approach_s, path[:1], by_tip=True),
        Move(0.12, path[:1], by_tip=True),
        Move(0.3, path[:1], Grip.PINCH, by_tip=True),
        Move(seconds, path, Grip.PINCH, by_tip=True),
        Move(0.25, path[-1:], Grip.PINCH, by_tip=True),
        Move(0.22, path[-1:], by_tip=True),
    ]


_CUP = _bowl(centre=1.6, rim=1.08, width=0.62, depth=0.36)
# It steers the next stream into the jar beside it.
_RAMP = _slide(top=(2.14, 1.66), end=(2.54, 1.39), sag=0.035)

_MOVES = (
    Move(0.5, [HOME]),
    Move(0.5, [(1.0, 1.24), (0.85, 1.22)]),
    Move(0.8, [(1.25, 1.1), (1.6, 1.18), (1.7, 1.15)]),
    *_drawn(_CUP, 0.55, 1.4),
    *_drawn(_RAMP, 0.55, 0.6),
    # It waits for the jar to fill, well above the pond, where it could push the boat under.
    Move(0.7, [(2.25, 1.2), (2.08, 1.15)]),
    Move(1.3, [(2.05, 1.1)]),
    # The fist knocks the bottom out of the cup, and then clears up for the next loop.
    Move(0.55, [(2.08, 0.9)]),
    Move(0.25, [(2.08, 0.9)], Grip.FIST),
    Move(1.1, [(1.85, 0.76), *_CUP[28::-1]], Grip.FIST),
    Move(0.9, [(1.8, 0.8), *_CUP[30:]], Grip.FIST),
    Move(0.45, _RAMP[:1], Grip.FIST),
    Move(0.45, _RAMP, Grip.FIST),
    Move(0.15, _RAMP[-1:], Grip.FIST),
    Move(0.45, [(2.2, 1.15)]),
)
# After this the visitor is free to catch red packets.
SCRIPT_S = sum(move.seconds for move in _MOVES)

_ACROSS = np.linspace(2.2, 0.6, 40)
_WAVES = np.column_stack([_ACROSS, 1.15 + 0.15 * np.sin(9.0 * (_ACROSS - _ACROSS[0]))])
_WITHOUT_PACKETS = (Move(SHOW_S - SCRIPT_S - 1.0, _WAVES), Move(1.0, [HOME]))


def scripted(time: float) -> Intent:
    """What the hand means to do `time` seconds into the show, when there is no packet to go for."""
    start = np.array(HOME)
    for move in (*_MOVES, *_WITHOUT_PACKETS):
        path = np.vstack([start, move.path])
        if time <= move.seconds:
            break
        time, start = time - move.seconds, path[-1]
    share = min(time / move.seconds, 1.0)
    lengths = np.append(0.0, np.cumsum(np.linalg.norm(np.diff(path, axis=0), axis=1)))
    travelled = lengths[-1] * share * share * (3.0 - 2.0 * share)
    return Intent(np.array([np.interp(travelled, lengths, axis) for axis in path.T]), move.grip, move.by_tip)
