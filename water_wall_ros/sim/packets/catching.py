"""Continuous catching: packets' paths swept against moving hands, in three dimensions."""

import numpy as np
from numpy.typing import NDArray

from water_wall_ros.base.kernels.compiling import compiled
from water_wall_ros.geometry.rays import MISS, swept_spheres
from water_wall_ros.geometry.vectors import Vec3, subtract3


@compiled
def first_touches(
    paths: NDArray[np.float64], palms: NDArray[np.float64], reach: NDArray[np.float64]
) -> NDArray[np.float64]:
    """The share of the step at which each packet first comes within each hand's reach: (packets, hands).

    `paths` is (legs + 1, packets, 3), evenly spaced in time. `palms` is (hands, 2, 3), where each hand starts
    and ends. A pair that never meets gets `MISS`.
    """
    legs = len(paths) - 1
    touches = np.full((paths.shape[1], len(palms)), MISS)
    for packet in range(paths.shape[1]):
        path = paths[:, packet]
        for hand, palm in enumerate(palms):
            for leg in range(legs):
                start, end = leg / legs, (leg + 1) / legs
                flight = _along(path, start), _along(path, end)
                sweep = _along(palm, start), _along(palm, end)
                share = swept_spheres(flight[0], flight[1], sweep[0], sweep[1], reach[hand])
                if share != MISS:
                    touches[packet, hand] = (leg + share) / legs
                    break
    return touches


@compiled
def contact_offset(
    paths: NDArray[np.float64], palms: NDArray[np.float64], packet: int, hand: int, share: float
) -> Vec3:
    """Where a packet is, relative to a palm, at `share` of the step."""
    return subtract3(_along(paths[:, packet], share), _along(palms[hand], share))


@compiled
def _along(path: NDArray[np.float64], share: float) -> Vec3:
    """The point `share` of the way, in time, along a path of evenly timed points."""
    place = share * (len(path) - 1)
    first = int(place)
    second, part = min(first + 1, len(path) - 1), place - first
    return (
        path[first, 0] + part * (path[second, 0] - path[first, 0]),
        path[first, 1] + part * (path[second, 1] - path[first, 1]),
        path[first, 2] + part * (path[second, 2] - path[first, 2]),
    )


def earliest_pairs(touches: NDArray[np.float64]) -> list[tuple[int, int]]:
    """Pairs (packet, hand) in order of touch, so that a hand gets one packet and a packet one hand."""
    pairs: list[tuple[int, int]] = []
    for packet, hand in sorted(np.argwhere(touches != MISS).tolist(), key=lambda pair: touches[tuple(pair)]):
        if all(packet != taken and hand != full for taken, full in pairs):
            pairs.append((packet, hand))
    return pairs
