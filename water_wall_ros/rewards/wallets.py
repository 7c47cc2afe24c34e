"""What the console reads in the ledger for visitors: phones' coupons, and prizes' pictures and stock."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import date
from pathlib import Path

from water_wall_ros.base.model.text import Text
from water_wall_ros.rewards.books import stock_of
from water_wall_ros.rewards.ledger import LEDGER_FILE, Ledger
from water_wall_ros.rewards.shelves import Shelf, picture_of, shelves

# Of one phone, the latest.
MAX_COUPONS = 20


class Wallets:
    """Any thread may call. A wall with no ledger has nothing. Other failures are `WallError`s."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def codes(self, player: str) -> list[str]:
        """The newest first."""
        own = "SELECT code FROM coupons WHERE player = ? AND code IS NOT NULL ORDER BY id DESC LIMIT ?"
        with self._reading() as database:
            return [code for (code,) in database.execute(own, (player, MAX_COUPONS))] if database else []

    def counts(self, players: list[str]) -> dict[str, int]:
        own = "SELECT count(code) FROM coupons WHERE player = ?"
        with self._reading() as database:
            return (
                {name: database.execute(own, (name,)).fetchone()[0] for name in players} if database else {}
            )

    def picture(self, names: Text) -> bytes:
        with self._reading() as database:
            return picture_of(database, names) if database else b""

    def shelves(self, today: date) -> list[Shelf]:
        with self._reading() as database:
            return shelves(database, stock_of(database, today)[0].isoformat()) if database else []

    @contextmanager
    def _reading(self) -> Iterator[sqlite3.Connection | None]:
        if not (self._folder / LEDGER_FILE).exists():
            yield None
            return
        with closing(Ledger(self._folder)) as ledger, ledger.transaction() as database:
            yield database
