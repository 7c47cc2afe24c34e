"""The site's file of named prizes."""

import hashlib
import re
import unicodedata
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from water_wall_ros.base.files.last_good import LastGood
from water_wall_ros.base.files.watched import WatchedFile
from water_wall_ros.base.files.yaml_file import read_yaml
from water_wall_ros.base.model.text import Text
from water_wall_ros.base.phrase import Phrase
from water_wall_ros.rewards.vouchers import read_vouchers
from water_wall_ros.scene.entry import Entry

FORMAT_VERSION = 1
MAX_PRIZES = 50
MAX_NAME_LENGTH = 40
PICTURE_SIDE = 256

_KIND = Phrase("prize list")
_COUNTS = (0, 1e9)
_NUMBER = r"\s*(\d+(?:[.,]\d+)?|\.\d+)\s*"
_ODDS = re.compile(rf"{_NUMBER}(?:(%)|(?:in|/|:){_NUMBER})?")


@dataclass(frozen=True)
class Listed:
    names: Text
    odds: float  # that one catch wins it
    stock: int  # for each day
    total: int | None = None  # for all days together
    picture: bytes = b""  # WebP
    vouchers: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        """What the ledger knows it by."""
        return self.names.pick("en")

    @cached_property
    def digest(self) -> str:
        """By which the ledger's copy is known to be of this very entry."""
        return hashlib.sha256(ascii(self).encode()).hexdigest()


def watch_prizes(path: Path, run_folder: Path | None = None) -> WatchedFile[list[Listed]]:
    reader = PrizeFile(path, LastGood(run_folder))
    return WatchedFile(path, reader._read, run_folder, edited=True, named=lambda: reader.files)


class PrizeFile:
    def __init__(self, path: Path, last_good: LastGood | None = None) -> None:
        self.path = path
        self.files = [path]  # all that the last reading came to, whether or not it went well
        self._last_good = last_good or LastGood(None)

    def read(self) -> list[Listed]:
        """Raises `WallError` for a mistake in it, or in a file that it names."""
        self.files = [self.path]
        return self._last_good.read(self.path, self._read)

    def _read(self, path: Path) -> list[Listed]:
        keys = Entry(read_yaml(path, _KIND), path, kind=_KIND).keys(["prizes"], ["version"])
        if "version" in keys and keys["version"].whole_number((1, 1e9)) > FORMAT_VERSION:
            raise keys["version"].error(Phrase("is newer than this wall knows; update the wall"))
        entries = keys["prizes"].items()
        if not 0 < len(entries) <= MAX_PRIZES:
            raise keys["prizes"].error(Phrase("must list 1 to {limit} prizes", limit=MAX_PRIZES))
        prizes: list[Listed] = []
        for entry in entries:
            prizes.append(self._prize(entry, prizes))
        if sum(prize.odds for prize in prizes) > 1 + 1e-9:
            raise keys["prizes"].error(Phrase("have odds that add up to over 100%; lower some"))
        return prizes

    def _prize(self, entry: Entry, earlier: list[Listed]) -> Listed:
        keys = entry.keys(["name", "odds", "stock"], ["total", "picture", "vouchers"])
        prize = Listed(_names(keys["name"]), _odds(keys["odds"]), keys["stock"].whole_number(_COUNTS))
        if any(prize.name == other.name for other in earlier):
            raise keys["name"].error(Phrase("is also an earlier prize's; give each its own"))
        if "total" in keys:
            prize = replace(prize, total=keys["total"].whole_number(_COUNTS))
        if "picture" in keys:
            from water_wall_ros.scene.artwork.images import small_picture  # Pillow, and the fonts

            path = self._file(keys["picture"])
            with keys["picture"].blamed():
                prize = replace(prize, picture=small_picture(path, PICTURE_SIDE))
        if "vouchers" in keys:
            prize = replace(prize, vouchers=self._vouchers(keys["vouchers"], earlier))
        return prize

    def _vouchers(self, entry: Entry, earlier: list[Listed]) -> tuple[str, ...]:
        path = self._file(entry)
        with entry.blamed():
            codes = self._last_good.read(path, read_vouchers)
        for other in earlier:
            if not set(codes).isdisjoint(other.vouchers):
                raise entry.error(
                    Phrase("has codes that '{name}' has too; give each its own", name=other.name)
                )
        return codes

    def _file(self, entry: Entry) -> Path:
        self.files.append(entry.path(self.path.parent))
        return self.files[-1]


def _names(entry: Entry) -> Text:
    names = entry.text()
    if any(len(name) > MAX_NAME_LENGTH or len(name.splitlines()) > 1 for _, name in names.versions):
        raise entry.error(Phrase("must be one line of at most {limit} characters", limit=MAX_NAME_LENGTH))
    return names


def _odds(entry: Entry) -> float:
    text = f"{entry.value:.12f}" if isinstance(entry.value, float) else str(entry.value)
    found = _ODDS.fullmatch(unicodedata.normalize("NFKC", text).lower())
    # Whether "1 in 1,000" has a decimal comma cannot be told.
    if found and not re.search(r"[.,]", found[3] or ""):
        part, whole = float(found[1].replace(",", ".")), 100 if found[2] else int(found[3] or 1)
        if whole and part <= whole:
            return part / whole
    raise entry.error(
        Phrase("cannot be {value}; write a chance such as 5%, 0.05 or 1 in 20", value=entry.shown)
    )
