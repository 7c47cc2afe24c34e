"""What the staff's desk does: check a coupon, redeem it once, and read the books.

Each call opens the ledger for itself, so any thread or process may make it. Failures are `WallError`s.
"""

import csv
import re
import sqlite3
from dataclasses import dataclass, replace
from datetime import datetime
from enum import Enum
from pathlib import Path
from typing import TextIO

from water_wall_ros.base.phrase import Phrase
from water_wall_ros.errors import WallError
from water_wall_ros.rewards.coupons import Prize, decode
from water_wall_ros.rewards.keys import PRIVATE_KEY_FILE, PUBLIC_KEY_FILE, read_public_key
from water_wall_ros.rewards.ledger import LEDGER_FILE, add_count, rows, transaction
from water_wall_ros.rewards.shelves import names_from

__all__ = ["Answer", "Desk", "Status"]

# For this long, an attempt whose answer was lost may ask again.
REPEAT_S = 600

EXPORTS = {
    "coupons": "SELECT serial, day, issued_at, value_cents, iif(demo, 'true', 'false') AS demo, source,"
    " packet_id, redeemed_at FROM coupons ORDER BY id",
    "prizes": "SELECT serial, day, issued_at, coupons.prize, vouchers.code AS voucher, redeemed_at"
    " FROM coupons LEFT JOIN vouchers USING (serial) WHERE coupons.prize IS NOT NULL ORDER BY id",
    "refusals": "SELECT refused_at, reason, source, packet_id FROM refusals ORDER BY id",
    "days": "SELECT day, name, count FROM counts ORDER BY day, name",
}


class Status(Enum):
    VALID = "valid"  # genuine and, as far as this desk knows, unspent
    DEMO = "demo"  # genuine, and worth nothing
    REDEEMED = "redeemed"  # by this very call: hand the prize over
    SPENT = "spent"  # redeemed before
    UNKNOWN = "unknown"  # genuine, but not in this ledger
    INVALID = "invalid"


@dataclass(frozen=True)
class Answer:
    status: Status
    message: str  # one line for the staff
    prize: Prize | None = None


class Desk:
    def __init__(self, folder: Path, public_key: Path | None = None) -> None:
        """`folder` is the rewards node's. To verify, a `public_key` file alone will do."""
        self._folder = folder
        self._public_key = public_key or folder / PUBLIC_KEY_FILE

    def verify(self, code: str) -> Answer:
        """Checks the signature and, where the coupon's own ledger is at hand, whether it can be redeemed."""
        answer = self._read(code)
        return self.check(code) if answer.status is Status.VALID and self._has_own_ledger() else answer

    def check(self, code: str) -> Answer:
        """Gives `VALID` only where `redeem` would give `REDEEMED`, and spends nothing."""
        answer = self._read(code)
        if answer.status is not Status.VALID or not (prize := answer.prize):
            return answer
        with transaction(self._folder) as database:
            return _look_up(database, prize, self._folder)

    def redeem(self, code: str, now: datetime, attempt: str = "") -> Answer:
        """Gives `REDEEMED` exactly once for each real coupon.

        A caller that may lose the answer makes up an `attempt`. With the same one it gets it again.
        """
        answer = self._read(code)
        if answer.status is not Status.VALID or not (prize := answer.prize):
            return answer
        with transaction(self._folder, write=True) as database:
            found = _look_up(database, prize, self._folder)
            done = _about(Status.REDEEMED, found.prize or prize, Phrase("hand over the prize"))
            if attempt:
                database.execute(_ATTEMPTS)
                database.execute("DELETE FROM attempts WHERE abs(at - ?) > ?", (now.timestamp(), REPEAT_S))
                known = "SELECT 1 FROM attempts WHERE serial = ? AND attempt = ?"
                if database.execute(known, (prize.serial, attempt)).fetchone():
                    return done
            if found.status is not Status.VALID:
                return found
            when, day = now.isoformat(" ", "seconds"), now.date().isoformat()
            database.execute("UPDATE coupons SET redeemed_at = ? WHERE serial = ?", (when, prize.serial))
            add_count(database, day, "redeemed")
            add_count(database, day, "redeemed_cents", prize.value_cents)
            if attempt:
                database.execute(
                    "INSERT INTO attempts VALUES (?, ?, ?)", (prize.serial, attempt, now.timestamp())
                )
        return done

    def daily_counts(self) -> dict[str, dict[str, int]]:
        """Anonymous counts for each ISO day, oldest first. Empty when there is no ledger yet.

        The names are `coupons`, `coupons_cents`, `demos`, `blanks`, `redeemed`, `redeemed_cents`, `refused`,
        and `refused_REASON`. One that is missing counts 0.
        """
        days: dict[str, dict[str, int]] = {}
        for day, name, count in rows(self._folder, EXPORTS["days"]):
            days.setdefault(day, {})[name] = count
        return days

    def export(self, table: str, file: TextIO) -> None:
        """Writes one of `EXPORTS` as CSV. None holds a coupon's code, but `prizes` has the vouchers."""
        with transaction(self._folder) as database:  # `file` may be slow, and must not hold the ledger up
            cursor = database.execute(EXPORTS[table])
            lines = [[column[0] for column in cursor.description], *cursor]
        csv.writer(file).writerows(map(_as_text, line) for line in lines)

    def _has_own_ledger(self) -> bool:
        """Or ought to have. A till has only the public key, which may be another wall's than the folder's."""
        if not any((self._folder / name).exists() for name in (LEDGER_FILE, PRIVATE_KEY_FILE)):
            return False
        try:
            own = read_public_key(self._folder / PUBLIC_KEY_FILE)
        except WallError:
            return (self._folder / LEDGER_FILE).exists()
        return own == read_public_key(self._public_key)

    def _read(self, code: str) -> Answer:
        key = read_public_key(self._public_key)
        try:
            prize = decode(code, key)
        except WallError as error:
            return _answer(Status.INVALID, str(error))
        if prize.demo:
            return _about(Status.DEMO, prize, Phrase("genuine, but a demo cannot be redeemed"))
        remark = Phrase("genuine; only its wall's ledger knows if it has been redeemed")
        return _about(Status.VALID, prize, remark)


_FIND = """SELECT redeemed_at, names, vouchers.code FROM coupons LEFT JOIN prizes ON name = coupons.prize
    LEFT JOIN vouchers USING (serial) WHERE serial = ? AND NOT demo"""
# Made when first needed, and holds minutes' worth. A ledger means the same with it or without.
_ATTEMPTS = "CREATE TABLE IF NOT EXISTS attempts (serial TEXT, attempt TEXT, at REAL)"


def _about(status: Status, prize: Prize, remark: str) -> Answer:
    text = Phrase(
        "coupon {serial} of {day} for {worth}; {remark}",
        serial=prize.serial,
        day=prize.day,
        worth=_worth(prize),
        remark=remark,
    )
    return _answer(status, text, prize)


def _worth(prize: Prize) -> str:
    if prize.value_cents:
        return Phrase("{cents} cents", cents=prize.value_cents)
    name = prize.name.pick("en") or Phrase("a named prize")
    return Phrase("{name} (voucher {code})", name=name, code=prize.voucher) if prize.voucher else name


def _answer(status: Status, text: str, prize: Prize | None = None) -> Answer:
    return Answer(status, Phrase("{subject}: {text}", subject=status.value, text=text), prize)


def _look_up(database: sqlite3.Connection, prize: Prize, folder: Path) -> Answer:
    if not (row := database.execute(_FIND, (prize.serial,)).fetchone()):
        remark = Phrase("not in {path}; use the ledger that issued it", path=folder / LEDGER_FILE)
        return _about(Status.UNKNOWN, prize, remark)
    redeemed_at, names, voucher = row
    prize = replace(prize, name=names_from(names), voucher=voucher or "")
    if redeemed_at:
        return _about(Status.SPENT, prize, Phrase("already redeemed at {time}", time=redeemed_at))
    return _about(Status.VALID, prize, Phrase("not yet redeemed"))


def _as_text(cell: object) -> object:
    """Keeps a spreadsheet from running a name as a formula, and from making a number of a voucher."""
    risky = isinstance(cell, str) and re.match(r"\s*[=+@-]|(0\d+|\d{12,}|\d+[eE]\d+)$", cell)
    return f"'{cell}" if risky else cell
