"""How soon a far hand, or a second near one, is found."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from benchmarks.hands.contenders import both
from benchmarks.hands.stage import FPS, HEIGHT, WIDTH, Actor, Hall, hand_at, simulated_hand

FAR_PALM = 0.028 * WIDTH
NEAR_PALM = 0.10 * WIDTH
# The near hand that is already in view keeps to the left of this, and the newcomer to the right.
_COMPANION_EDGE = 0.33 * WIDTH


@dataclass
class Arrivals:
    waits: list[float] = field(default_factory=list)  # seconds; infinite when not found within one
    held: list[bool] = field(default_factory=list)  # for each frame after the finding


def arrivals(
    actors: Sequence[Actor], size: float, trials: int, *, busy: bool = False, companion: bool = False
) -> dict[str, Arrivals]:
    """Hands appear one after another, at random places and moments. A far one stays for two seconds."""
    random = np.random.default_rng(1)
    hall = Hall(busy)
    stay = FPS if size < NEAR_PALM else 0
    with both(FPS) as contenders:
        results = {contender.name: Arrivals() for contender in contenders}
        number = 0
        for trial in range(trials):
            least_x = (_COMPANION_EDGE if companion else 0) + 1.5 * size
            place = (random.uniform(least_x, WIDTH - 1.5 * size), random.uniform(1.6 * size, HEIGHT - size))
            found: dict[str, int] = {}
            # The pause is long enough for the last hand to be forgotten.
            for age in range(-int(random.integers(15, 25)), FPS + 1 + stay):
                if not stay and len(found) == len(contenders):
                    break
                picture, number = hall.frame(number), number + 1
                if companion:
                    simulated_hand(picture, number, (0.15 * WIDTH, 0.5 * HEIGHT), NEAR_PALM)
                if age >= 0:
                    actors[trial % len(actors)](picture, age, place, size)
                for contender in contenders:
                    if age > FPS and contender.name not in found:
                        continue
                    seen = hand_at(contender.see(picture), place, size) is not None
                    if contender.name in found:
                        results[contender.name].held.append(seen)
                    elif seen and age >= 0:
                        found[contender.name] = age
            for name, result in results.items():
                result.waits.append(found.get(name, math.inf) / FPS)
    return results
