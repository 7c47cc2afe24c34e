"""The `rewards` node."""

import time
from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

import numpy as np
from rclpy.parameter import Parameter

from water_wall_ros import msg
from water_wall_ros.app.graph import topics
from water_wall_ros.app.graph.settings import PacingSettings
from water_wall_ros.base.files.last_good import LastGood
from water_wall_ros.base.model.catches import Opened
from water_wall_ros.base.model.players import phone_of
from water_wall_ros.base.phrase import Phrase
from water_wall_ros.errors import WallError
from water_wall_ros.nodes.convert.rewards import award_to_message, claim_from_message, coupon_to_message
from water_wall_ros.nodes.rewards.awards import Awards
from water_wall_ros.nodes.shell.base import Health, Level, WallNode
from water_wall_ros.nodes.shell.process import run_node
from water_wall_ros.rewards.books import Issued
from water_wall_ros.rewards.issuer import NONCE_PERIOD_S, Issuer
from water_wall_ros.rewards.refusals import Refusal
from water_wall_ros.rewards.settings import RewardSettings
from water_wall_ros.rewards.shelves import Shelf
from water_wall_ros.rewards.stockist import Stockist
from water_wall_ros.rewards.switch import PrizeSwitch
from water_wall_ros.venue.console.settings import console_folder

# Refusals that mean a fault in the installation, not in a visitor's hand.
KEY_TROUBLE = (Refusal.UNSIGNED, Refusal.BAD_SIGNATURE)


class RewardsNode(WallNode):
    """Turns catches into coupons. While its disk fails it gives none, says why, and keeps trying."""

    def __init__(self) -> None:
        super().__init__("rewards")
        self._settings = self.settings(RewardSettings, self._on_settings)
        self._hours = self.settings(PacingSettings, self._on_pacing).hours
        self._stockist = self._new_stockist(self._settings)
        self._folder = self._settings.folder(self.get_namespace())
        self._issuer: Issuer | None = None
        self._switch = PrizeSwitch(self._folder, console_folder(self.get_namespace()))
        self._stock_left = 0
        self._issued = 0
        self._challenges = self.publisher(topics.CHALLENGE)
        self._coupons = self.publisher(topics.COUPONS)
        self._awards = Awards(self)
        self.subscribe(topics.CATCHES, self._on_catch)
        self.every(NONCE_PERIOD_S, self._tick)
        if self._switch.is_off:
            self._keep_off()
        self._tick()

    def health(self) -> Health:
        refusals = self._issuer.refusals if self._issuer else {}
        values: dict[str, float | int | str] = {
            "stock_left_cents": self._stock_left,
            "coupons": self._issued,
            "refusals": sum(refusals.values()),
            **{f"refused_{reason.value}": count for reason, count in refusals.items()},
        }
        return Health(
            Phrase("Giving prizes") if self._gives_prizes else Phrase("Giving demo coupons only"), values
        )

    def close(self) -> None:
        if self._issuer:
            with self._reporting("upkeep"):
                self._issuer.settle(_calendar(), 0.0)
            self._issuer.close()

    @property
    def _gives_prizes(self) -> bool:
        return self._settings.prizes and bool(self._settings.prize_sources)

    def _new_stockist(self, settings: RewardSettings) -> Stockist:
        stockist = Stockist(settings.prize_list, LastGood(self.run_folder), self.expect_delay)
        stockist.read()
        return stockist

    def _on_pacing(self, settings: PacingSettings) -> None:
        self._hours = settings.hours

    def _on_settings(self, settings: RewardSettings) -> None:
        if settings.prize_list != self._settings.prize_list:
            if (stockist := self._new_stockist(settings)).problem:
                raise WallError(stockist.problem)
            self._stockist = stockist
        if settings.prizes and not self._settings.prizes:
            self._switch.turn_on()
            self.faults.clear("switch")
        elif not settings.prizes and (self._settings.prizes or self._switch.is_off):
            self._keep_off()
        self._settings = settings
        if self._issuer:
            self._issuer.settings = settings

    def _keep_off(self) -> None:
        try:
            self._switch.turn_off()
        except WallError as error:
            cause = Phrase("Prizes are off, but a restart would switch them on: {cause}", cause=error)
            self.faults.set("switch", cause, Phrase("Call the technician to check the disk."), Level.ERROR)
        else:
            self.faults.clear("switch")

    def _heed_switch(self) -> None:
        if self._settings.prizes and self._switch.is_off:
            self.set_parameters([Parameter("prizes", value=False)])
            self.get_logger().info("Prizes are off, as the staff left them")

    def _tick(self) -> None:
        self._heed_switch()
        if "switch" in self.faults:
            self._keep_off()
        damaged = " and ".join(map(str, self._switch.damaged_files()))
        self.faults.set(
            "switch_file",
            damaged and Phrase("Prizes stay off, though {path} cannot be read", path=damaged),
            Phrase("Switch Prizes on to clear this, and off again if they should be off."),
        )
        if self._stockist.is_outdated():
            self._stockist.read()
        self.faults.set("prize_list", self._stockist.problem)
        with self._reporting("upkeep"):
            self._issuer = self._issuer or Issuer(self._folder, self._settings, np.random.default_rng())
            nonce = self._issuer.challenge(time.monotonic())
            self._challenges.publish(msg.Challenge(header=self.header(""), nonce=array("B", nonce)))
            self._issuer.settle(_calendar(), NONCE_PERIOD_S)
            self._stockist.supply(self._issuer, offered := self._issuer.shelves(_calendar()))
            self._note_stock(*self._issuer.stock(_calendar()), offered)

    def _note_stock(self, left: int, clock_behind: bool, offered: list[Shelf]) -> None:
        self._stock_left = left
        if self._settings.prize_list:
            spent = bool(offered) and not any(shelf.left for shelf in offered)
            meanwhile = Phrase("Nothing need be done: catches still score.")
        else:
            spent = left < min(self._settings.prize_values_cents)
            meanwhile = Phrase("Nothing need be done: coupons are demos until tomorrow.")
        for key, stands, cause, next_step in (
            (
                "clock",
                clock_behind,
                Phrase("The clock has been set back"),
                Phrase("Check the computer's date."),
            ),
            ("stock", spent, Phrase("Today's stock is spent"), meanwhile),
        ):
            self.faults.set(key, cause if stands and self._gives_prizes else "", next_step)

    def _on_catch(self, message: msg.Catch) -> None:
        if not self._issuer:
            return
        self._heed_switch()
        claim = claim_from_message(message)
        with self._reporting("catch"):
            share = self._hours.share_passed(time.time())
            verdict = self._issuer.judge(claim, time.monotonic(), _calendar(), share)
            self.faults.set(
                "site_key",
                Phrase("The last catch was not signed with the site's key") if verdict in KEY_TROUBLE else "",
                Phrase("Call the technician to give the physics node this node's site.key."),
            )
            if isinstance(verdict, Issued):
                self._issued += 1
                if not phone_of(claim.catch.source):  # the console reads a phone's in the ledger
                    self._show(verdict, claim.catch)

    def _show(self, issued: Issued, catch: Opened) -> None:
        coupon = coupon_to_message(issued.prize, self._settings.qr_text(issued.code), catch, self.header())
        self._coupons.publish(coupon)
        if not issued.prize.demo:
            self._awards.add(award_to_message(coupon, issued.prize, issued.picture))

    @contextmanager
    def _reporting(self, task: str) -> Iterator[None]:
        """Shows a failure in the node's health until the same task succeeds."""
        try:
            yield
        except WallError as error:
            # A catch that fails for the standing cause must not keep it on show once it is mended.
            if task == "upkeep" or "upkeep" not in self.faults:
                self.faults.set(
                    task,
                    Phrase("No coupons: {cause}", cause=error),
                    Phrase("Call the technician."),
                    Level.ERROR,
                )
            if task == "upkeep":
                self.faults.clear("catch")
        else:
            self.faults.clear(task)


def _calendar() -> datetime:
    return datetime.now().astimezone()


def main() -> int:
    return run_node(RewardsNode)
