"""The ledger: one SQLite file of coupons, prizes, refusals and daily counts.

Every change is one transaction that holds the write lock from its start and is on the disk when it returns.
It covers the mirror too, so a kill leaves the change in both files or in neither.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import Any

from water_wall_ros.base.causes import system_cause
from water_wall_ros.base.phrase import Phrase
from water_wall_ros.errors import WallError
from water_wall_ros.rewards.mirror import Database
from water_wall_ros.rewards.schema import STEPS

LEDGER_FILE = "ledger.sqlite"

# How long to wait for another process's transaction. The wall takes a node that blocks for 5 s as hung.
LOCK_WAIT_S = 3.0

RESTORE = Phrase("restore it from a backup, or make it again with `water-wall coupon new-ledger`")

SCHEMA_VERSION = len(STEPS)


class LostLedgerError(WallError):
    """The file is missing, empty or damaged, so waiting will not help."""


@contextmanager
def transaction(
    folder: Path, write: bool = False, create: bool = False, mirror: Path | None = None, renew: bool = False
) -> Iterator[Database]:
    """Any failure is a `WallError`, and changes nothing. The last two arguments are for `Database.begin`.

    Each opens the file for itself, since SQLite would keep to one that has been replaced by a backup.
    """
    with explained(path := folder / LEDGER_FILE):
        if create:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.touch(0o600)
        path.stat()  # SQLite would not say why it cannot open it
        address = f"{path.absolute().as_uri()}?mode=rw"
        database = sqlite3.connect(address, LOCK_WAIT_S, isolation_level=None, uri=True, factory=Database)
        with closing(database):
            # EXTRA also syncs the folder when the journal is removed, so a commit survives a power cut.
            database.execute("PRAGMA synchronous = EXTRA")
            if _version(database) != SCHEMA_VERSION:
                _migrate(database, path, create)
            database.begin(path, write, mirror, renew)
            yield database
            database.finish()


def _migrate(database: sqlite3.Connection, path: Path, create: bool) -> None:
    database.execute("BEGIN IMMEDIATE")
    if (version := _version(database)) > SCHEMA_VERSION:
        raise WallError(Phrase("ledger {path}: from a newer version of the wall; update this one", path=path))
    empty = version == 0 and not database.execute("SELECT 1 FROM sqlite_master").fetchone()
    if version < 1 and not (empty and create):
        raise LostLedgerError(_trouble(path, Phrase("empty") if empty else Phrase("not a wall's ledger")))
    for statement in chain(*STEPS[version:], [f"PRAGMA user_version = {SCHEMA_VERSION}", "COMMIT"]):
        database.execute(statement)


def _version(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


@contextmanager
def explained(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        advice = Phrase("if this is the folder of the wall's rewards node, {advice}", advice=RESTORE)
        raise LostLedgerError(_trouble(path, Phrase("missing"), advice)) from None
    except OSError as error:
        raise WallError(_trouble(path, system_cause(error), Phrase("mend that"))) from None
    except sqlite3.OperationalError as error:
        advice = Phrase(
            "close any other program that has it open, "
            "and check that the disk has room and that the folder can be written, and the mirror's too"
        )
        raise WallError(_trouble(path, error, advice)) from None
    except sqlite3.Error as error:
        raise LostLedgerError(_trouble(path, error)) from None


def _trouble(path: Path, cause: object, advice: str = RESTORE) -> Phrase:
    return Phrase("ledger {path}: {cause}; {advice}", path=path, cause=cause, advice=advice)


def move_lost_ledger(folder: Path, suffix: str) -> Path | None:
    """Moves a lost ledger out of the way. Returns where what was left of it is kept."""
    path, kept = folder / LEDGER_FILE, folder / f"{LEDGER_FILE}.{suffix}"
    with suppress(LostLedgerError), transaction(folder) as database:
        if database.execute("PRAGMA quick_check(1)").fetchone() == ("ok",):
            raise WallError(
                Phrase("ledger {path}: it is sound, and is kept; move it away first to give it up", path=path)
            )
    for ending in ("-journal", ""):
        with explained(path), suppress(FileNotFoundError):
            Path(f"{path}{ending}").rename(f"{kept}{ending}")
    return kept if kept.exists() else None


def rows(folder: Path, query: str, *values: object) -> list[Any]:
    """A wall that has no ledger yet has none."""
    if not (folder / LEDGER_FILE).exists():
        return []
    with transaction(folder) as database:
        return database.execute(query, values).fetchall()


def add_count(database: sqlite3.Connection, day: str, name: str, amount: int = 1) -> None:
    database.execute(
        "INSERT INTO counts VALUES (?, ?, ?)"
        " ON CONFLICT (day, name) DO UPDATE SET count = count + excluded.count",
        (day, name, amount),
    )
