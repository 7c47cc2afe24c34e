"""What a campaign has come to, in one reading of the ledger. It counts no rehearsal or simulated visitor."""

from datetime import date
from pathlib import Path
from typing import NamedTuple

from water_wall_ros.base.model.text import Text
from water_wall_ros.rewards.ledger import transaction
from water_wall_ros.rewards.shelves import Shelf, names_from, shelves

_PLAYS = "SELECT day, sum(count) FROM counts WHERE name IN ('coupons', 'blanks', 'demos') GROUP BY day"
_TALLIES = """SELECT day, prize, names,
    sum(count * won), sum(cents * won), sum(count * NOT won), sum(cents * NOT won)
    FROM (SELECT *, name = 'coupons' AS won FROM tallies WHERE count) LEFT JOIN prizes ON prizes.name = prize
    GROUP BY day, prize"""


class Tally(NamedTuple):
    day: date
    prize: str  # as `Shelf.name`; "" for money, and "?" for one that was won on a computer that is lost
    names: Text
    won: int
    won_cents: int
    redeemed: int  # on that day, whenever they were won
    redeemed_cents: int


class Results(NamedTuple):
    plays: dict[date, int]
    tallies: list[Tally]
    shelves: list[Shelf]


def results(folder: Path, today: date) -> Results:
    with transaction(folder) as database:
        plays = {date.fromisoformat(day): count for day, count in database.execute(_PLAYS)}
        tallies = [
            Tally(date.fromisoformat(day), prize, names_from(names), *counts)
            for day, prize, names, *counts in database.execute(_TALLIES)
        ]
        return Results(plays, tallies, shelves(database, today))
