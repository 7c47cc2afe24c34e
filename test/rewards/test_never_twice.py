"""Mishaps in a seeded order, judged by what visitors were shown and what the desk handed over."""

import os
import pickle
import random
import shutil
import signal
import time
from collections import Counter
from dataclasses import replace
from datetime import datetime

import pytest
from support.rewards import Stall, prize

from water_wall_ros.rewards.clock import StockClock
from water_wall_ros.rewards.desk import Status

DAY_S = 24 * 3600
PRIZES = (
    prize("Tea", 0.6, 4, total=16, vouchers=tuple(f"{number:03d}" for number in range(40))),
    prize("Cake", 0.4, 3, total=14),
)


class Campaign:
    def __init__(self, home, seed):
        self.home, self.rng, self.prizes = home, random.Random(seed), list(PRIZES)
        self.seconds = self.jump = 0
        self.won, self.paid, self.copies = [], Counter(), []  # a win is the true day, and the coupon
        self.start()
        self.copy()

    def start(self):
        self.stall = Stall(self.home / "rewards", *self.prizes, seed=self.rng.getrandbits(32))
        self.clock = StockClock(self.home)
        self.tick()

    def tick(self):
        now = Stall.NOON.timestamp() + self.seconds
        self.today = datetime.fromtimestamp(now).date()
        self.stall.now = datetime.fromtimestamp(self.clock.time(now + self.jump, self.seconds))

    def catch(self):
        self.won += [(self.today, each) for each in self.stall.win(1)]

    def redeem(self):
        if self.won:
            self.hand_over(self.rng.choice(self.won)[1])

    def hand_over(self, issued, attempt=""):
        answer = self.stall.desk.redeem(issued.code, self.stall.now, attempt)
        assert answer.status is (Status.SPENT if self.paid[issued.code] else Status.REDEEMED)
        assert answer.prize.voucher == issued.prize.voucher
        self.paid[issued.code] += answer.status is Status.REDEEMED

    def kill(self):
        """In the middle of a catch or a redemption. The desk then asks again, as the console's page does."""
        unpaid = [each for _, each in self.won if not self.paid[each.code]][: self.rng.randrange(2)]
        shown, show = os.pipe()
        if (child := os.fork()) == 0:
            try:
                os.write(show, b".")
                for each in unpaid:
                    self.stall.desk.redeem(each.code, self.stall.now, "again")
                os.write(show, pickle.dumps(self.stall.win(1)))
            finally:
                os._exit(0)
        os.close(show)
        with os.fdopen(shown, "rb") as pipe:
            pipe.read(1)
            time.sleep(self.rng.uniform(0, 0.015))
            os.kill(child, signal.SIGKILL)
            os.waitpid(child, 0)
            self.won += [(self.today, each) for each in pickle.loads(pipe.read() or pickle.dumps([]))]
        self.start()
        for each in unpaid:
            self.hand_over(each, "again")

    def copy(self):
        self.copies.append(shutil.copytree(self.stall.folder, self.home / f"copy-{len(self.copies)}"))

    def restore(self):
        if self.rng.random() < 0.5:
            shutil.rmtree(self.stall.folder)
        shutil.copytree(self.rng.choice(self.copies), self.stall.folder, dirs_exist_ok=True)
        if self.rng.random() < 0.5:
            self.start()

    def delete(self):
        shutil.rmtree(self.stall.folder)
        self.start()

    def rename(self):
        which = self.rng.randrange(2)
        names = prize(f"{PRIZES[which].name} {self.rng.randrange(5)}").names
        self.prizes[which] = replace(self.prizes[which], names=names)
        self.stall.books.restock(self.prizes)

    def move_clock(self):
        self.jump = self.rng.choice([0, DAY_S, 40 * DAY_S])

    def night(self):
        self.jump = 0
        self.tick()
        self.seconds += DAY_S


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(5))
def test_nothing_goes_twice_no_limit_is_passed_and_every_winner_is_paid(tmp_path, seed):
    run = Campaign(tmp_path, seed)
    steps = [
        *[run.catch] * 12,
        *[run.redeem, run.kill, run.restore] * 3,
        run.copy,
        run.rename,
        run.move_clock,
    ]
    for _ in range(6):
        for step in (*run.rng.sample([*steps, run.delete], len(steps) + 1), run.night):
            step()
            run.tick()
    for _, each in run.won:
        run.hand_over(each)
    assert set(run.paid.values()) == {1}
    for listed in PRIZES:
        won = [
            (day, each.prize) for day, each in run.won if each.prize.name.pick("en").startswith(listed.name)
        ]
        assert listed.total - 5 <= len(won) <= listed.total
        assert max(Counter(day for day, _ in won).values()) == listed.stock
        assert all(day == each.day for day, each in won)
        assert len({each.voucher for _, each in won}) == (len(won) if listed.vouchers else 1)
