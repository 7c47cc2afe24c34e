"""All that the `rewards` node does, from a catch to its coupon."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import date, datetime
from pathlib import Path

import numpy as np

from water_wall_ros.base.files.paths import user_path
from water_wall_ros.base.files.watched import WatchedFile
from water_wall_ros.base.phrase import Phrase, then
from water_wall_ros.errors import WallError
from water_wall_ros.rewards.books import Books, Issued
from water_wall_ros.rewards.evidence import Claim
from water_wall_ros.rewards.issuer import NONCE_PERIOD_S, Issuer
from water_wall_ros.rewards.keys import current_keys
from water_wall_ros.rewards.prize_list import Listed, watch_prizes
from water_wall_ros.rewards.refusals import Refusal
from water_wall_ros.rewards.settings import RewardSettings
from water_wall_ros.rewards.switch import PrizeSwitch
from water_wall_ros.rewards.wallets import Wallets

# The keys of the problems that are errors. The others are warnings.
GRAVE = ("switch", "upkeep", "catch")


class Office:
    """While its disk fails it gives no coupons, says why in `problems`, and keeps trying.

    `seconds` is a steady clock, and `now` the calendar.
    """

    def __init__(
        self, settings: RewardSettings, folder: Path, console_folder: Path, run_folder: Path | None
    ) -> None:
        self.settings, self._folder, self._run_folder = settings, folder, run_folder
        self.switch = PrizeSwitch(folder, console_folder)
        self.problems: dict[str, str] = {}  # an empty one has passed
        self.stock_left = self.issued = 0
        self.refusals: Counter[Refusal] = Counter()
        self._list = self._open_list(settings)
        self._issuer: Issuer | None = None

    @property
    def gives_prizes(self) -> bool:
        return self.settings.prizes and not self.switch.is_off and bool(self.settings.prize_sources)

    def configure(self, settings: RewardSettings, seconds: float) -> None:
        """Refuses with a `WallError`."""
        if settings.prize_list != self.settings.prize_list:
            if (listing := self._open_list(settings)) and listing.cause:
                raise WallError(_kept_prizes(listing))
            self._list = listing
        if settings.prizes and not self.settings.prizes:
            self.switch.turn_on(seconds)
        elif self.settings.prizes and not settings.prizes:
            self.switch.turn_off()
        self.settings = settings

    def tick(self, seconds: float, now: datetime) -> bytes:
        """Call it every `NONCE_PERIOD_S`. Returns the next nonce, if there can be one."""
        self._check_switch(seconds)
        if self._list:
            self._list.poll()
        self.problems["prize_list"] = _kept_prizes(self._list)
        nonce = b""
        with self._reporting("upkeep"):
            self._issuer = self._issuer or Issuer(self._folder, self.settings, np.random.default_rng())
            nonce = self._issuer.challenge(seconds)
            self._issuer.books.settle(now.date(), NONCE_PERIOD_S)
            current_keys(self._folder)  # so that their loss is told before a catch comes
            self._take_stock(self._issuer.books, now.date())
        return nonce

    def judge(self, claim: Claim, seconds: float, now: datetime, share: float | None) -> Issued | None:
        if not self._issuer:
            return None
        self.switch.poll(seconds)
        self._issuer.settings = replace(self.settings, prizes=False) if self.switch.is_off else self.settings
        with self._reporting("catch"):
            verdict = self._issuer.judge(claim, seconds, now, share)
            self._note(
                "site_key",
                verdict in (Refusal.UNSIGNED, Refusal.BAD_SIGNATURE),
                Phrase("The last catch was not signed with the site's key"),
                Phrase("Call the technician to give the physics node this node's site.key."),
            )
            if isinstance(verdict, Issued):
                self.issued += 1
                return verdict
            if verdict:
                self.refusals[verdict] += 1
        return None

    def close(self, now: datetime) -> None:
        if self._issuer:
            with self._reporting("upkeep"):
                self._issuer.books.settle(now.date(), 0.0)

    def _open_list(self, settings: RewardSettings) -> WatchedFile[list[Listed]] | None:
        return watch_prizes(user_path(settings.prize_list), self._run_folder) if settings.prize_list else None

    def _check_switch(self, seconds: float) -> None:
        self.switch.poll(seconds)
        self._note(
            "switch",
            self.switch.problem,
            Phrase("Prizes are off, but a restart would switch them on: {cause}", cause=self.switch.problem),
            Phrase("Call the technician to check the disk."),
        )
        self._note(
            "switch_file",
            damaged := " and ".join(map(str, self.switch.damaged_files())),
            Phrase("Prizes stay off, though {path} cannot be read", path=damaged),
            Phrase("Switch Prizes on to clear this, and off again if they should be off."),
        )

    def _take_stock(self, books: Books, today: date) -> None:
        """The ledger may be a new one, or a backup from before the list. It keeps an unread list's prizes."""
        offered, listed = Wallets(self._folder).shelves(today), self._list.value if self._list else []
        if listed is not None and [prize.digest for prize in listed] != [shelf.digest for shelf in offered]:
            books.restock(listed)
            offered = Wallets(self._folder).shelves(today)
        day, cents = books.stock(today)
        self.stock_left = max(self.settings.daily_stock_cents - cents, 0)
        if self._list:
            spent = bool(offered) and not any(shelf.left for shelf in offered)
            meanwhile = Phrase("Nothing need be done: catches still score.")
        else:
            spent = self.stock_left < min(self.settings.prize_values_cents)
            meanwhile = Phrase("Nothing need be done: coupons are demos until tomorrow.")
        self._note("stock", spent and self.gives_prizes, Phrase("Today's stock is spent"), meanwhile)
        self._note(
            "clock",
            day > today and self.gives_prizes,
            Phrase("The clock has been set back"),
            Phrase("Check the computer's date."),
        )

    def _note(self, key: str, stands: object, cause: str, next_step: str) -> None:
        self.problems[key] = then(cause, next_step) if stands else ""

    @contextmanager
    def _reporting(self, task: str) -> Iterator[None]:
        """Makes a failure a problem until the same task succeeds."""
        failure = ""
        try:
            yield
        except WallError as error:
            failure = Phrase("No coupons: {cause}", cause=error)
        self._note(task, failure, failure, Phrase("Call the technician."))
        if self.problems.get("upkeep"):  # or a catch that fails for that cause would outlast its mending
            self.problems["catch"] = ""


def _kept_prizes(listing: WatchedFile[list[Listed]] | None) -> str:
    cause = listing.cause if listing else ""
    return cause and Phrase("The prizes stay as they were: {cause}", cause=cause)
