"""A rewards issuer on a scratch folder, and the ways of cheating it that are measured."""

import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from unittest.mock import patch

import numpy as np
from numpy.typing import NDArray

from water_wall_ros.base.model.catches import Opened, acceleration_at
from water_wall_ros.rewards.books import Issued
from water_wall_ros.rewards.evidence import CatchSigner, Claim
from water_wall_ros.rewards.issuer import Issuer
from water_wall_ros.rewards.refusals import Refusal
from water_wall_ros.rewards.settings import RewardSettings
from water_wall_ros.venue.show.hours import OpeningHours

Places = NDArray[np.float64]  # (n, 2)
Forgery = Callable[[NDArray[np.float64], Places, np.random.Generator], Places]


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A rewards folder whose mirror is thrown away with it."""
    with tempfile.TemporaryDirectory() as folder, patch.dict(os.environ, XDG_STATE_HOME=folder):
        yield Path(folder, "rewards")


class Booth:
    """An issuer and a signer that share a key. The steady clock gains two seconds with each claim."""

    def __init__(self, folder: Path, settings: RewardSettings) -> None:
        self.issuer = Issuer(folder, settings, np.random.default_rng(0))
        self.signer = CatchSigner(folder)
        self.seconds = 0.0
        self.now = datetime(2030, 5, 17, 12)
        self.hours = OpeningHours()

    def claim(self, catch: Opened) -> Claim:
        self.seconds += 2.0
        self.signer.take_nonce(self.issuer.challenge(self.seconds))
        return self.signer.sign(catch)

    def judge(self, claim: Claim) -> Issued | Refusal | None:
        return self.issuer.judge(claim, self.seconds, self.now, self.hours.stock_day(self.now.timestamp()))

    def play(self, catch: Opened) -> Issued | Refusal | None:
        return self.judge(self.claim(catch))


def forged(catch: Opened, forgery: Forgery, rng: np.random.Generator) -> Opened:
    """The catch as `physics` would report it had the pointer followed the forged path."""
    trace = catch.trace.copy()
    trace[:, 1:3] = forgery(trace[:, 0].astype(np.float64), trace[:, 1:3].astype(np.float64), rng)
    return replace(catch, trace=trace, acceleration=acceleration_at(trace, -catch.dwell))


def _heading(rng: np.random.Generator) -> NDArray[np.float64]:
    angle = rng.uniform(0, 2 * np.pi)
    return np.array([np.cos(angle), np.sin(angle)])


def _teleporting(t: NDArray[np.float64], places: Places, rng: np.random.Generator) -> Places:
    return places + np.outer(t >= t[rng.integers(1, len(t))], rng.uniform(1.0, 2.0) * _heading(rng))


def _circle(t: NDArray[np.float64], places: Places, rng: np.random.Generator) -> Places:
    turn = rng.uniform(1, 5) * t
    return places[0] + rng.uniform(0.05, 0.3) * np.column_stack([np.cos(turn), np.sin(turn)])


def _moved(t: NDArray[np.float64], places: Places, rng: np.random.Generator) -> Places:
    (cos, sin), mirror = _heading(rng), rng.choice([-1, 1])
    return places @ np.array([[cos, sin], [-sin, cos]]) * (mirror, 1) * rng.uniform(0.5, 1.5) + _heading(rng)


def _noisy(metres: float) -> Forgery:
    def forgery(t: NDArray[np.float64], places: Places, rng: np.random.Generator) -> Places:
        return _moved(t, places + rng.normal(0, metres, places.shape), rng)

    return forgery


FORGERIES: dict[str, Forgery] = {
    "still": lambda t, places, rng: places[:1] + 0 * places,
    "straight line": lambda t, places, rng: places[0] + np.outer(t, rng.uniform(0.05, 3) * _heading(rng)),
    "smooth curve": _circle,
    "teleporting": _teleporting,
    "copied": lambda t, places, rng: places,
    "copied, moved": _moved,
}
NOISY_COPIES = {f"copied, moved, {mm:g} mm noise": _noisy(mm / 1000) for mm in (0.2, 0.5, 1, 2)}
