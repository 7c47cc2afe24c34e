"""The ledger: one SQLite file of coupons, prizes, refusals and daily counts.

Every change is one transaction that holds the write lock from its start and is on the disk when it returns.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from itertools import chain
from pathlib import Path

from water_wall_ros.base.causes import system_cause
from water_wall_ros.base.phrase import Phrase
from water_wall_ros.errors import WallError
from water_wall_ros.rewards.stamps import Stamp, stamp

LEDGER_FILE = "ledger.sqlite"

# How long to wait for another process's transaction. The wall takes a node that blocks for 5 s as hung.
LOCK_WAIT_S = 3.0

RESTORE = Phrase("restore it from a backup, or give up its coupons with `water-wall coupon new-ledger`")

_VERSION_1 = (
    """CREATE TABLE coupons (
        id INTEGER PRIMARY KEY,
        serial TEXT NOT NULL UNIQUE,
        claim BLOB NOT NULL UNIQUE,
        day TEXT NOT NULL,
        issued_at TEXT NOT NULL,
        value_cents INTEGER NOT NULL,
        demo INTEGER NOT NULL,
        source TEXT NOT NULL,
        packet_id INTEGER NOT NULL,
        redeemed_at TEXT
    )""",
    "CREATE INDEX coupons_by_day ON coupons (demo, day)",
    "CREATE TABLE traces (id INTEGER PRIMARY KEY, demo INTEGER NOT NULL, points BLOB NOT NULL)",
    """CREATE TABLE refusals (
        id INTEGER PRIMARY KEY,
        refused_at TEXT NOT NULL,
        reason TEXT NOT NULL,
        source TEXT NOT NULL,
        packet_id INTEGER NOT NULL
    )""",
    """CREATE TABLE counts (
        day TEXT NOT NULL, name TEXT NOT NULL, count INTEGER NOT NULL, PRIMARY KEY (day, name)
    ) WITHOUT ROWID""",
    # One row: the latest real coupon's day, and how long the wall has run with its clock before that day.
    "CREATE TABLE stock (day TEXT NOT NULL, seconds_behind REAL NOT NULL)",
    "INSERT INTO stock VALUES ('0001-01-01', 0)",
)
_VERSION_2 = (
    "ALTER TABLE coupons ADD COLUMN prize TEXT",  # its name, or NULL for money
    "ALTER TABLE coupons ADD COLUMN player TEXT",
    "ALTER TABLE coupons ADD COLUMN code TEXT",  # only of a phone's, which may ask for it again
    "CREATE INDEX coupons_by_prize ON coupons (prize, day)",
    "CREATE INDEX coupons_by_player ON coupons (player, day)",
    # A prize that has left the list stays, for its coupons, with no place.
    """CREATE TABLE prizes (
        name TEXT PRIMARY KEY,
        names TEXT NOT NULL,
        picture BLOB NOT NULL,
        odds REAL NOT NULL,
        stock INTEGER NOT NULL,
        total INTEGER,
        has_vouchers INTEGER NOT NULL,
        digest TEXT NOT NULL,
        place INTEGER
    )""",
    "CREATE TABLE vouchers (code TEXT NOT NULL UNIQUE, prize TEXT NOT NULL, serial TEXT UNIQUE)",
    "CREATE INDEX vouchers_left ON vouchers (prize) WHERE serial IS NULL",
)
# Each step takes a ledger from one version to the next. A new one takes them all.
_STEPS = (_VERSION_1, _VERSION_2)
SCHEMA_VERSION = len(_STEPS)


class LostLedgerError(WallError):
    """The file is missing, empty or damaged, so waiting will not help."""


class Ledger:
    """Follows the file when it is restored. Any failure is a `WallError`, and changes nothing."""

    def __init__(self, folder: Path, create: bool = False) -> None:
        self.path = folder / LEDGER_FILE
        self._connection: sqlite3.Connection | None = None
        self._left_as: Stamp = None
        with self._explained():
            if create:
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                self.path.touch(0o600)
            self._open(create)

    @contextmanager
    def transaction(self, write: bool = False) -> Iterator[sqlite3.Connection]:
        with self._explained():
            # SQLite would keep to a file that has been replaced, or to its cache of one overwritten.
            found = stamp(self.path)
            connection = self._connection if self._connection and found == self._left_as else self._open()
            with _transaction(connection, write):
                yield connection

    def close(self) -> None:
        if self._connection:
            self._connection.close()
            self._connection = None

    def _open(self, create: bool = False) -> sqlite3.Connection:
        self.close()
        self._left_as = stamp(self.path)
        if self._left_as is None:
            advice = Phrase("if this is the folder of the wall's rewards node, {advice}", advice=RESTORE)
            raise LostLedgerError(Phrase("ledger {path}: missing; {advice}", path=self.path, advice=advice))
        address = f"{self.path.absolute().as_uri()}?mode=rw"
        self._connection = connection = sqlite3.connect(address, LOCK_WAIT_S, isolation_level=None, uri=True)
        # EXTRA also syncs the folder when the journal is removed, so a commit survives a power cut.
        connection.execute("PRAGMA synchronous = EXTRA")
        with _transaction(connection, write=create or 0 < _version(connection) < SCHEMA_VERSION):
            version = _version(connection)
            empty = version == 0 and not connection.execute("SELECT 1 FROM sqlite_master").fetchone()
            if (empty and create) or 0 < version < SCHEMA_VERSION:
                for statement in chain(*_STEPS[version:], [f"PRAGMA user_version = {SCHEMA_VERSION}"]):
                    connection.execute(statement)
            elif version > SCHEMA_VERSION:
                raise WallError(
                    Phrase("ledger {path}: from a newer version of the wall; update this one", path=self.path)
                )
            elif version != SCHEMA_VERSION:
                cause = Phrase("empty") if empty else Phrase("not a wall's ledger")
                raise LostLedgerError(
                    Phrase("ledger {path}: {cause}; {advice}", path=self.path, cause=cause, advice=RESTORE)
                )
        return connection

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (WallError, OSError, sqlite3.Error) as error:
            self.close()
            if isinstance(error, WallError):
                raise
            if isinstance(error, OSError):
                raise WallError(
                    Phrase("ledger {path}: {cause}; mend that", path=self.path, cause=system_cause(error))
                ) from None
            if isinstance(error, sqlite3.OperationalError):
                raise WallError(
                    Phrase(
                        "ledger {path}: {cause}; close any other program that has it open, "
                        "and check that the disk has room and that the folder can be written",
                        path=self.path,
                        cause=error,
                    )
                ) from None
            raise LostLedgerError(
                Phrase("ledger {path}: {cause}; {advice}", path=self.path, cause=error, advice=RESTORE)
            ) from None


def _version(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


@contextmanager
def _transaction(connection: sqlite3.Connection, write: bool) -> Iterator[None]:
    connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
    try:
        yield
        connection.execute("COMMIT")
    finally:
        connection.rollback()


def start_afresh(folder: Path, suffix: str) -> Path | None:
    """Makes a new ledger in place of a lost one. Returns where what was left of that is kept."""
    path = folder / LEDGER_FILE
    with suppress(LostLedgerError), closing(Ledger(folder)) as ledger, ledger.transaction() as database:
        if database.execute("PRAGMA quick_check(1)").fetchone() == ("ok",):
            raise WallError(
                Phrase("ledger {path}: it is sound, and is kept; move it away first to give it up", path=path)
            )
    kept = path.with_name(f"{LEDGER_FILE}.{suffix}")
    try:
        for ending in ("-journal", ""):
            with suppress(FileNotFoundError):
                Path(f"{path}{ending}").rename(f"{kept}{ending}")
    except OSError as error:
        raise WallError(
            Phrase("ledger {path}: {cause}; mend that", path=path, cause=system_cause(error))
        ) from None
    Ledger(folder, create=True).close()
    return kept if kept.exists() else None


def add_count(database: sqlite3.Connection, day: str, name: str, amount: int = 1) -> None:
    database.execute(
        "INSERT INTO counts VALUES (?, ?, ?)"
        " ON CONFLICT (day, name) DO UPDATE SET count = count + excluded.count",
        (day, name, amount),
    )
