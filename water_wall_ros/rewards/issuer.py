"""Judges claims, trusting nothing in them, and turns the good ones into coupons."""

import hmac
import secrets
from collections import Counter, deque
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

import numpy as np

from water_wall_ros.base.model.players import phone_of
from water_wall_ros.base.phrase import Phrase
from water_wall_ros.errors import WallError
from water_wall_ros.rewards.books import Books, Issued
from water_wall_ros.rewards.copies import PathMemory, trace_path
from water_wall_ros.rewards.evidence import NONCE_BYTES, Claim
from water_wall_ros.rewards.keys import ensure_keys, has_signed, key_stamps
from water_wall_ros.rewards.ledger import Ledger
from water_wall_ros.rewards.motion import judge_motion
from water_wall_ros.rewards.prize_list import Listed
from water_wall_ros.rewards.refusals import Refusal
from water_wall_ros.rewards.settings import RewardSettings
from water_wall_ros.rewards.shelves import Shelf

# A new nonce goes out this often, and each is good for this long: a claim may be 5 s late on its way.
NONCE_PERIOD_S = 1.0
NONCE_LIFE_S = 6.0

RATE_WINDOW_S = 60.0


class _Pool:
    """Prizes, demos and each phone are counted apart, so that a flood costs nobody else a prize."""

    def __init__(self, memory: PathMemory) -> None:
        self.memory = memory
        self.accepted: deque[tuple[float, str]] = deque()  # when, and from which phone if any

    def count(self, seconds: float, phone: str) -> int:
        while self.accepted and self.accepted[0][0] <= seconds - RATE_WINDOW_S:
            self.accepted.popleft()
        return sum(sender == phone for _, sender in self.accepted)


class Issuer:
    """`seconds` is always a steady clock, and `now` the calendar, which may jump.

    A failure of the disk is a `WallError`. It gives no coupon, and the next call may well succeed.
    """

    def __init__(self, folder: Path, settings: RewardSettings, rng: np.random.Generator) -> None:
        self.settings = settings
        self.refusals: Counter[Refusal] = Counter()
        self._folder = folder
        # The ledger comes first, so that keys without one are never what an interrupted first start left.
        self._ledger = Ledger(folder, create=not has_signed(folder))
        self._books = Books(self._ledger, rng)
        try:
            self._keys, self._key_stamps = ensure_keys(folder), key_stamps(folder)
            self._prizes, self._demos = (
                _Pool(PathMemory(self._books.traces(demo))) for demo in (False, True)
            )
        except WallError:
            self.close()
            raise
        # For each nonce: when it went out, and the sequence numbers seen with it.
        self._nonces: dict[bytes, tuple[float, set[int]]] = {}

    def challenge(self, seconds: float) -> bytes:
        """Returns a new nonce. None outlives this object, so no claim can be replayed across a restart."""
        self._nonces = {
            key: entry for key, entry in self._nonces.items() if seconds - entry[0] <= NONCE_LIFE_S
        }
        nonce = secrets.token_bytes(NONCE_BYTES)
        self._nonces[nonce] = seconds, set()
        return nonce

    def judge(
        self, claim: Claim, seconds: float, now: datetime, share: float | None = None
    ) -> Issued | Refusal | None:
        """A coupon is in the ledger, and on the disk, before it is returned. None is a catch with no luck.

        `share` is how much of today's opening hours is over, on a wall that has any.
        """
        self._follow_keys()
        catch, settings = claim.catch, self.settings
        for_prize = catch.live and settings.may_win(catch.source)
        phone = claim.player if phone_of(catch.source) else ""
        if phone and not for_prize:
            return None
        pool = self._prizes if for_prize else self._demos
        refusal = self._authenticate(claim, seconds) or judge_motion(catch, settings)
        if not refusal and pool.count(seconds, phone) >= settings.catches_per_minute:
            refusal = Refusal.TOO_OFTEN
        if not refusal and any(
            p.memory.holds_copy_of(trace_path(catch.trace)) for p in (self._prizes, self._demos)
        ):
            refusal = Refusal.COPIED
        if refusal:
            self.refusals[refusal] += 1
            self._books.refuse(catch, refusal, now)
            return refusal
        issued = self._books.issue(claim, for_prize, settings, now, self._keys.coupon, share)
        pool.memory.add(trace_path(catch.trace))
        pool.accepted.append((seconds, phone))
        return issued

    def restock(self, prizes: Sequence[Listed]) -> None:
        self._books.restock(prizes)

    def shelves(self, now: datetime) -> list[Shelf]:
        return self._books.shelves(now.date())

    def settle(self, now: datetime, elapsed: float) -> None:
        """Writes the latest refusals. Call it every second or so, with the seconds since the last call."""
        self._books.settle(now.date(), elapsed)
        self._follow_keys()

    def stock(self, now: datetime) -> tuple[int, bool]:
        """The cents left today, and whether the clock has been set back to before the stock's day."""
        day, spent = self._books.stock(now.date())
        return max(self.settings.daily_stock_cents - spent, 0), day > now.date()

    def close(self) -> None:
        self._ledger.close()

    def _follow_keys(self) -> None:
        """A coupon signed with a key that has since been replaced would be refused at the desk."""
        if key_stamps(self._folder) != self._key_stamps:
            if not has_signed(self._folder):
                raise WallError(
                    Phrase(
                        "keys in {folder}: gone; restore them, or restart the wall for new ones",
                        folder=self._folder,
                    )
                )
            self._keys, self._key_stamps = ensure_keys(self._folder), key_stamps(self._folder)

    def _authenticate(self, claim: Claim, seconds: float) -> Refusal | None:
        if not claim.signature:
            return Refusal.UNSIGNED
        if not hmac.compare_digest(claim.signature, claim.digest(self._keys.site)):
            return Refusal.BAD_SIGNATURE
        sent_at, seen = self._nonces.get(claim.nonce, (-np.inf, set()))
        if seconds - sent_at > NONCE_LIFE_S:
            return Refusal.STALE
        if claim.sequence in seen:
            return Refusal.REPLAYED
        seen.add(claim.sequence)
        return None
