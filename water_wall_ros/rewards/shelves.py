"""The named prizes in the ledger: what is on offer, what is left, and the draw."""

import json
import math
import sqlite3
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from water_wall_ros.base.model.text import Text
from water_wall_ros.rewards.prize_list import Listed

PICTURE = "SELECT picture FROM prizes WHERE name = ?"


class Shelf(NamedTuple):
    name: str
    names: Text
    odds: float
    stock: int  # for each day
    given: int  # on that day
    left_in_all: int | None  # of its total and its vouchers; None when it has neither
    digest: str

    @property
    def left(self) -> int:
        """For the rest of that day."""
        return max(
            min(self.stock - self.given, self.stock if self.left_in_all is None else self.left_in_all), 0
        )

    def has_one(self, share: float) -> bool:
        """When `share` of the day is over. The first is there from the start."""
        return self.left > 0 and self.given <= math.floor(self.stock * share)


def shelve(database: sqlite3.Connection, prize: Listed, place: int) -> None:
    names = json.dumps(prize.names.versions)
    row = (prize.name, names, prize.picture, prize.odds, prize.stock, prize.total, bool(prize.vouchers))
    database.execute("REPLACE INTO prizes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", (*row, prize.digest, place))
    vouchers = ((code, prize.name) for code in prize.vouchers)
    database.executemany("INSERT OR IGNORE INTO vouchers VALUES (?, ?, NULL)", vouchers)


def stock_of(database: sqlite3.Connection, today: date) -> tuple[date, int]:
    """The day whose stock is in use, and the cents spent of it."""
    day = max(today.isoformat(), database.execute("SELECT day FROM stock").fetchone()[0])
    spent = database.execute("SELECT total(value_cents) FROM coupons WHERE demo = 0 AND day = ?", (day,))
    return date.fromisoformat(day), int(spent.fetchone()[0])


def shelves(database: sqlite3.Connection, today: date) -> list[Shelf]:
    rows = database.execute(
        """SELECT name, names, odds, stock, digest,
            (SELECT count(*) FROM coupons WHERE prize = name AND day = ?),
            total - (SELECT count(*) FROM coupons WHERE prize = name),
            iif(has_vouchers, (SELECT count(*) FROM vouchers WHERE prize = name AND serial IS NULL), NULL)
        FROM prizes WHERE place IS NOT NULL ORDER BY place""",
        (stock_of(database, today)[0].isoformat(),),
    )
    return [
        Shelf(name, names_from(names), odds, stock, given, _least(of_total, of_vouchers), digest)
        for name, names, odds, stock, digest, given, of_total, of_vouchers in rows
    ]


def draw(offered: Sequence[Shelf], share: float, chance: float) -> Shelf | None:
    """`chance` is even from 0 to 1. A prize that has run out does not better the odds of the others."""
    for shelf in offered:
        if (chance := chance - shelf.odds) < 0:
            return shelf if shelf.has_one(share) else None
    return None


def give_voucher(database: sqlite3.Connection, name: str, serial: str) -> str:
    """The prize's next voucher, which is then that coupon's. Empty for a prize that has none."""
    first = "SELECT code FROM vouchers WHERE prize = ? AND serial IS NULL ORDER BY rowid LIMIT 1"
    (code,) = database.execute(first, (name,)).fetchone() or ("",)
    database.execute("UPDATE vouchers SET serial = ? WHERE code = ?", (serial, code))
    return str(code)


def names_from(stored: str | None) -> Text:
    return Text(tuple((language, name) for language, name in json.loads(stored or "[]")))


def _least(*counts: int | None) -> int | None:
    return min((max(count, 0) for count in counts if count is not None), default=None)
