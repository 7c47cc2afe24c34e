"""What the rewards node writes in the ledger: prizes from the day's stock, their traces, and refusals."""

import secrets
import sqlite3
from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from pathlib import Path

import numpy as np
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from water_wall_ros.base.model.catches import Opened
from water_wall_ros.base.model.limits import MAX_SOURCE_LENGTH
from water_wall_ros.base.model.players import phone_of
from water_wall_ros.rewards.copies import MEMORY, Path2, trace_path
from water_wall_ros.rewards.coupons import SERIAL_BYTES, Prize, encode
from water_wall_ros.rewards.evidence import Claim
from water_wall_ros.rewards.ledger import add_count, rows, transaction
from water_wall_ros.rewards.prize_list import Listed
from water_wall_ros.rewards.refusals import Refusal
from water_wall_ros.rewards.settings import RewardSettings
from water_wall_ros.rewards.shelves import PICTURE, draw, give_voucher, shelve, shelves, stock_of

# Only the latest demos and refusals are kept one by one. Real coupons and the daily counts stay for ever.
KEPT_DEMOS = 2000
KEPT_REFUSALS = 2000

# A clock that stays before the stock's day for this many seconds of running is right, and that day was wrong.
TRUST_CLOCK_AFTER_S = 24 * 3600


@dataclass(frozen=True)
class Issued:
    prize: Prize
    code: str
    picture: bytes = b""


class Books:
    """The stock's day never goes back with the clock, so setting a clock back brings no fresh stock."""

    def __init__(self, folder: Path, rng: np.random.Generator) -> None:
        self._folder, self._rng = folder, rng
        self._refusals: deque[tuple[str, str, str, int]] = deque(maxlen=KEPT_REFUSALS)
        self._refusal_counts: Counter[tuple[str, str]] = Counter()

    def issue(
        self,
        claim: Claim,
        for_prize: bool,
        settings: RewardSettings,
        now: datetime,
        key: Ed25519PrivateKey,
        share: float | None = None,
    ) -> Issued | None:
        """Commits a catch, and its coupon if it gets one. `share` is how much of the open time is over."""
        phone = phone_of(claim.catch.source)
        with transaction(self._folder, write=True) as database:
            day, spent = stock_of(database, now.date())
            points = trace_path(claim.catch.trace).astype("<f4").tobytes()
            database.execute("INSERT INTO traces VALUES (NULL, ?, ?)", (not for_prize, points))
            _keep_latest(database, "traces", "NOT demo" if for_prize else "demo", MEMORY)
            may_win = for_prize and not _has_won_enough(database, claim.player, day, settings)
            if for_prize and settings.prize_list:
                clock_share = (60 * now.hour + now.minute) / (24 * 60)
                prize = (
                    self._named(database, day, clock_share if share is None else share) if may_win else None
                )
            else:
                in_pace = share is None or spent <= share * settings.daily_stock_cents
                room = settings.daily_stock_cents - spent if may_win and in_pace else 0
                prize = self._money(database, day, room, settings)
            if not prize or (phone and prize.demo):
                add_count(database, day.isoformat(), "blanks")
                return None
            (picture,) = database.execute(PICTURE, (prize.name.pick("en"),)).fetchone() or (b"",)
            issued = Issued(prize, encode(prize, key), picture)
            _enter(database, issued, claim, now)
        return issued

    def restock(self, prizes: Sequence[Listed]) -> None:
        """Makes these the prizes on offer. A voucher that has been given stays given, whatever they say."""
        with transaction(self._folder, write=True) as database:
            database.execute("UPDATE prizes SET place = NULL")
            database.execute("DELETE FROM vouchers WHERE serial IS NULL")
            for place, prize in enumerate(prizes):
                shelve(database, prize, place)

    def refuse(self, catch: Opened, reason: Refusal, now: datetime) -> None:
        """Notes a refusal for `settle` to write, so that a flood costs one transaction a second."""
        self._refusals.append((now.isoformat(" ", "seconds"), reason.value, _label(catch), catch.packet_id))
        for name in ("refused", f"refused_{reason.value}"):
            self._refusal_counts[now.date().isoformat(), name] += 1

    def settle(self, today: date, elapsed: float) -> None:
        """Writes the noted refusals, and counts `elapsed` seconds against a stock day that lies ahead."""
        behind = self.stock(today)[0] > today
        if not (self._refusals or behind):
            return
        with transaction(self._folder, write=True) as database:
            database.executemany("INSERT INTO refusals VALUES (NULL, ?, ?, ?, ?)", self._refusals)
            _keep_latest(database, "refusals", "TRUE", KEPT_REFUSALS)
            for (day, name), count in self._refusal_counts.items():
                add_count(database, day, name, count)
            if behind:
                database.execute("UPDATE stock SET seconds_behind = seconds_behind + ?", (elapsed,))
                database.execute(
                    "UPDATE stock SET day = ?, seconds_behind = 0 WHERE seconds_behind >= ?",
                    (today.isoformat(), TRUST_CLOCK_AFTER_S),
                )
        self._refusals.clear()
        self._refusal_counts.clear()

    def stock(self, today: date) -> tuple[date, int]:
        with transaction(self._folder) as database:
            return stock_of(database, today)

    def traces(self, demo: bool) -> list[Path2]:
        """The remembered paths of accepted catches, oldest first."""
        stored = rows(self._folder, "SELECT points FROM traces WHERE demo = ? ORDER BY id", demo)
        return [np.frombuffer(points, "<f4").reshape(-1, 2) for (points,) in stored]

    def _named(self, database: sqlite3.Connection, day: date, share: float) -> Prize | None:
        if not (shelf := draw(shelves(database, day), share, self._rng.random())):
            return None
        serial = _new_serial(database)
        return Prize(serial, 0, False, day, shelf.names, give_voucher(database, shelf.name, serial))

    def _money(self, database: sqlite3.Connection, day: date, room: int, settings: RewardSettings) -> Prize:
        """A demo, unless `room` is enough for one of the values."""
        affordable = [value for value in settings.prize_values_cents if value <= room]
        values = affordable or settings.prize_values_cents
        odds = 1 / np.array(values)
        value = int(self._rng.choice(values, p=odds / odds.sum()))
        return Prize(_new_serial(database), value, not affordable, day)


def _has_won_enough(database: sqlite3.Connection, player: str, day: date, settings: RewardSettings) -> bool:
    wins = "SELECT count(*) FROM coupons WHERE player = ? AND day = ? AND NOT demo"
    return 0 < settings.wins_per_player <= database.execute(wins, (player, day.isoformat())).fetchone()[0]


def _enter(database: sqlite3.Connection, issued: Issued, claim: Claim, now: datetime) -> None:
    prize, catch, day = issued.prize, claim.catch, issued.prize.day.isoformat()
    database.execute(
        "INSERT INTO coupons VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, NULL, ?, ?, ?)",
        (
            *(prize.serial, claim.signature, day, now.isoformat(" ", "seconds"), prize.value_cents),
            *(prize.demo, _label(catch), catch.packet_id, prize.name.pick("en") or None, claim.player),
            issued.code if phone_of(catch.source) else None,
        ),
    )
    add_count(database, day, "demos" if prize.demo else "coupons")
    if prize.demo:
        _keep_latest(database, "coupons", "demo", KEPT_DEMOS)
    else:
        add_count(database, day, "coupons_cents", prize.value_cents)
        database.execute("UPDATE stock SET day = ?, seconds_behind = 0 WHERE day < ?", (day, day))


def _new_serial(database: sqlite3.Connection) -> str:
    """Random, so that a ledger restored from a backup repeats none. A spreadsheet reads none as a number."""
    while True:
        serial = secrets.token_hex(SERIAL_BYTES).upper()
        used = database.execute("SELECT 1 FROM coupons WHERE serial = ?", (serial,)).fetchone()
        if not used and set(serial) & set("ABCDF"):
            return serial


def _keep_latest(database: sqlite3.Connection, table: str, which: str, count: int) -> None:
    newest_dropped = f"SELECT id FROM {table} WHERE {which} ORDER BY id DESC LIMIT 1 OFFSET {count}"
    database.execute(f"DELETE FROM {table} WHERE {which} AND id <= ({newest_dropped})")


def _label(catch: Opened) -> str:
    return "".join(letter if letter.isprintable() else "?" for letter in catch.source[:MAX_SOURCE_LENGTH])
