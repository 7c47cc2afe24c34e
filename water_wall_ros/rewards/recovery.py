"""Opening the ledger at a start, and going on after it or its mirror has been lost."""

import json
import os
import tempfile
from datetime import date, datetime, timedelta
from pathlib import Path

from water_wall_ros.base.files.paths import data_folder, user_path
from water_wall_ros.base.phrase import Phrase
from water_wall_ros.errors import WallError
from water_wall_ros.rewards.keys import KEY_FILES, copy_keys, ensure_keys, has_signed, keys_differ
from water_wall_ros.rewards.ledger import LEDGER_FILE, explained, move_lost_ledger, transaction
from water_wall_ros.rewards.mirror import (
    MIRROR_FILE,
    Database,
    default_place,
    point,
    pointed_place,
    pointer_of,
)
from water_wall_ros.rewards.shelves import day_from, next_vouchers, shelves


def open_ledger(folder: Path, mirror_folder: str) -> None:
    """A mirror is made only from a ledger that never had one, or that has just agreed with its last."""
    wanted = user_path(mirror_folder).absolute() if mirror_folder else default_place(folder)
    with explained(folder / LEDGER_FILE):
        for outer in (folder, data_folder()):
            if wanted.resolve().is_relative_to(outer.resolve()):
                problem = Phrase("'mirror_folder' is inside {path}; choose a folder elsewhere", path=outer)
                raise WallError(problem)
        last = pointed_place(folder)
        source = next((place for place in (last, wanted) if place and _has_mirror(place)), None)
        if last and not source and not has_signed(folder):
            advice = Phrase("plug its disk in again or, to void all coupons, run `water-wall coupon resume`")
            raise WallError(
                Phrase(
                    "the keys are gone, and so is the mirror in {path}; {advice}", path=last, advice=advice
                )
            )
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if source:
            copy_keys(source, folder)
        is_lost = not (folder / LEDGER_FILE).exists()
        create = not has_signed(folder) or bool(is_lost and source and not keys_differ(source, folder))
        # The ledger comes first, so that keys without one are never what an interrupted first start left.
        with transaction(folder, create=create, mirror=last or wanted) as database:
            ensure_keys(folder)
            if database.mirrored and database.place != wanted:
                database.distrust()
        if not database.trouble:
            with transaction(folder, mirror=wanted, renew=True):
                pass
        point(folder, wanted)


def resume(folder: Path, today: date, nothing_lost: bool = False) -> list[str]:
    """Lets a ledger that has lost its mirror give prizes again. Returns what to tell the person who asked."""
    with explained(folder / LEDGER_FILE):
        if not has_signed(folder):
            return _give_up_keys(folder)
        with transaction(folder) as database:
            place, was_lost, is_readable = database.place, bool(database.trouble), database.mirrored
        if was_lost and not is_readable:
            _move_aside(folder, place)
        with transaction(folder, write=True, mirror=place, renew=True) as database:
            database.execute("UPDATE mirroring SET resumed = 1")
            if nothing_lost and not was_lost:  # or a later, planned move would undo an earlier loss's care
                database.execute("UPDATE vouchers SET serial = NULL WHERE serial GLOB '-*'")
                database.execute("UPDATE prizes SET aside = 0, digest = '', vouchers_digest = ''")
            notes = _set_aside(database, today) if was_lost and not nothing_lost else []
            database.note_prizes()
        point(folder, place)
    if notes:
        notes.append(
            "These are set aside, and count against each total. "
            "`coupon export --table aside` lists the vouchers. "
            "If nothing was won after the copy was made, `coupon resume --nothing-lost` puts them back."
        )
    return [
        f"The ledger gives prizes, and its mirror is in {place}. Run no other copy of this wall.",
        "A genuine coupon that the ledger does not know is paid once. "
        "Today's stock, and what counts as redeemed, go on from what this copy of the ledger knows.",
        *notes,
    ]


def new_ledger(folder: Path, now: datetime) -> list[str]:
    """Replaces a lost ledger. Returns what to tell the person who asked."""
    with explained(folder / LEDGER_FILE):
        if place := pointed_place(folder):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            copy_keys(place, folder)
        if not has_signed(folder):
            raise WallError(f"{folder} holds no wall's keys; give the wall's --namespace or --folder")
        kept = move_lost_ledger(folder, now.strftime("lost-%Y%m%d-%H%M%S"))
        point(folder, place or default_place(folder))  # so that the new ledger is not taken for a first one
    with transaction(folder, create=True) as database:
        said = [
            "It knows nothing of earlier coupons, so take the vouchers that were given out of their files.",
            database.trouble,
        ]
        if database.mirrored:
            said[0] = "It has every real coupon, redemption and prize again, from the mirror."
    return [
        f"{folder} has a new ledger.",
        *filter(None, said),
        *([f"The old one is kept as {kept}."] if kept else []),
    ]


def _has_mirror(place: Path) -> bool:
    return os.path.exists(place / MIRROR_FILE)  # noqa: PTH110 (a dead share must not raise)


def _give_up_keys(folder: Path) -> list[str]:
    if not (place := pointed_place(folder)):
        raise WallError(f"{folder} holds no wall's keys; give the wall's --namespace or --folder")
    if _has_mirror(place):
        return [f"The mirror in {place} is there. Start the wall, which brings the keys and the ledger back."]
    pointer_of(folder).unlink()
    return [
        "The wall will make new keys and a new ledger. Earlier coupons are void, and vouchers start again."
    ]


def _move_aside(folder: Path, place: Path) -> None:
    """Keeps what is left of a mirror that cannot be used. On a stick or a share, it may be in use."""
    if place != default_place(folder) and keys_differ(folder, place):
        raise WallError(f"{place} holds another wall's mirror; give each wall a 'mirror_folder' of its own")
    names = (MIRROR_FILE, f"{MIRROR_FILE}-journal", *KEY_FILES)
    if left := [place / name for name in names if (place / name).exists()]:
        kept = Path(tempfile.mkdtemp(prefix="replaced-", dir=place))
        for file in left:
            file.rename(kept / file.name)


def _set_aside(database: Database, today: date) -> list[str]:
    """As many of each prize as its stock could have given since the ledger last ran. Vouchers go in order."""
    latest, seen = map(
        day_from, database.execute("SELECT nullif(day, '0001-01-01'), seen FROM stock").fetchone()
    )
    since, notes = max(filter(None, (latest, seen)), default=today), []
    later = [since + timedelta(days) for days in range(1, (today - since).days + 1)]
    for shelf in shelves(database, since):
        if count := min(shelf.left + sum(map(shelf.schedule.on, later)), shelf.left_in_all or 0):
            codes = json.dumps(next_vouchers(database, shelf.name, count))
            database.execute(
                "UPDATE vouchers SET serial = '-' || code WHERE code IN (SELECT value FROM json_each(?))",
                (codes,),
            )
            database.execute("UPDATE prizes SET aside = aside + ? WHERE name = ?", (count, shelf.name))
            name, left = shelf.names.pick("en"), (shelf.left_in_all or 0) - count
            notes.append(f"{name}: up to {count} may have been won since {since}, which leaves {left}.")
    return notes
