"""Which of the ledger's prizes each entry of a list is, so that a prize's counts outlast its name."""

import json
import sqlite3
from collections.abc import Callable, Sequence
from typing import NamedTuple

from water_wall_ros.base.phrase import Phrase
from water_wall_ros.errors import WallError
from water_wall_ros.rewards.prize_list import Listed

# This many of an entry's vouchers, spread over its file, are looked for in the ledger.
_SAMPLE = 200


class ListError(WallError):
    """The list can be read, but does not agree with the ledger, which keeps its prizes."""


class _Known(NamedTuple):
    key: str
    id: str | None
    title: str
    names: str
    picture: bytes
    odds: float
    schedule: str
    total: int | None
    listed: bool
    gone: int

    def shares_name(self, prize: Listed) -> bool:
        return any(_plain(a) == _plain(b) for _, a in json.loads(self.names) for _, b in prize.names.versions)

    def shared_terms(self, prize: Listed) -> list[bool]:
        """Of the odds, the stock, the total and the picture, those that either has."""
        ours = self.odds, json.loads(self.schedule)[0], self.total, self.picture
        theirs = prize.odds, prize.stock, prize.total, prize.picture
        return [one == other for one, other in zip(ours, theirs, strict=True) if one or other]


def identify(database: sqlite3.Connection, prizes: Sequence[Listed]) -> list[str]:
    """The key of each. The surest sign counts first, and only where it points one way."""
    columns = "name, id, title, names, picture, odds, schedule, total, place NOTNULL, given + aside"
    free = [_Known(*row) for row in database.execute(f"SELECT {columns} FROM prizes")]
    used, keys = {"?", *(known.key for known in free)}, dict[int, str]()
    owners: dict[int, set[str]] = {}

    def shares_vouchers(known: _Known, prize: Listed) -> bool:
        if id(prize) not in owners:
            sample = json.dumps(prize.vouchers[:: len(prize.vouchers) // _SAMPLE + 1])
            found = "SELECT prize FROM vouchers WHERE code IN (SELECT value FROM json_each(?))"
            owners[id(prize)] = {key for (key,) in database.execute(found, (sample,))}
        return known.key in owners[id(prize)]

    signs: list[Callable[[_Known, Listed], bool]] = [
        lambda known, prize: prize.id == known.id,
        lambda known, prize: prize.id in (_plain(known.key), _plain(known.title)),
        lambda known, prize: known.listed and known.title == prize.name,
        lambda known, prize: _plain(known.title) == _plain(prize.name),
        _Known.shares_name,
        shares_vouchers,
        lambda known, prize: _plain(known.key) == _plain(prize.name),
        lambda known, prize: known.listed and not prize.id and all(known.shared_terms(prize)),
    ]
    for sign in signs:
        pairs = [
            (index, known)
            for index, prize in enumerate(prizes)
            for known in free
            if index not in keys
            and (not (prize.id and known.id) or prize.id == known.id)
            and sign(known, prize)
        ]
        for index, known in pairs:
            if sum(index == other or known is another for other, another in pairs) == 1:
                keys[index] = known.key
                free.remove(known)
    for index, prize in enumerate(prizes):
        if index in keys:
            continue
        for known in () if prize.id else free:
            alike = (any if known.listed else all)(known.shared_terms(prize))
            if known.gone and (alike or any(sign(known, prize) for sign in signs)):
                raise ListError(_ambiguous(prize, known))
        keys[index] = prize.name
        while keys[index] in used:
            keys[index] += "+"
        used.add(keys[index])
    return [keys[index] for index in range(len(prizes))]


def _ambiguous(prize: Listed, known: _Known) -> str:
    return Phrase(
        "'{name}' may be the earlier prize '{earlier}'; if it is, give it the id '{id}', "
        "and if it is new, any other id",
        name=prize.name,
        earlier=known.title,
        id=known.id or _plain(known.title),
    )


def _plain(name: str) -> str:
    return " ".join(name.lower().split())
