"""Verifies and redeems coupons, and exports the ledger. Needs no ROS."""

import argparse
import io
import sys
from collections.abc import Iterable, Iterator
from datetime import date, datetime, timedelta
from itertools import groupby
from pathlib import Path

from water_wall_ros.app.graph.arguments import Arguments
from water_wall_ros.base.files.paths import user_path, write_atomically
from water_wall_ros.errors import WallError
from water_wall_ros.rewards.dates import WEEKDAYS, days_between, read_date
from water_wall_ros.rewards.desk import EXPORTS, Desk, Status
from water_wall_ros.rewards.keys import has_signed
from water_wall_ros.rewards.ledger import start_afresh
from water_wall_ros.rewards.prize_list import Listed, watch_prizes
from water_wall_ros.rewards.settings import KeySettings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True)
    verify = actions.add_parser("verify", help="check that a coupon is genuine; needs only the public key")
    redeem = actions.add_parser("redeem", help="spend a real coupon; succeeds once")
    export = actions.add_parser("export", help="write the ledger as CSV")
    listing = actions.add_parser("prizes", help="read a prize list and its vouchers, and say what is in them")
    listing.add_argument("list", type=Path, metavar="LIST", help="a .yaml, .xlsx or .csv file")
    renew = actions.add_parser("new-ledger", help="give up a lost ledger, and start an empty one")
    for action in (verify, redeem):
        action.add_argument(
            "code",
            nargs="*",
            metavar="CODE",
            help="left out, codes are read a line at a time, as from a scanner",
        )
    verify.add_argument("--public-key", type=Path, metavar="FILE", help="a copy of the wall's coupon.pub")
    export.add_argument("out", nargs="?", type=Path, metavar="OUT.csv", help="left out, standard output")
    export.add_argument(
        "--table", choices=EXPORTS, default="coupons", help="what to write (default: coupons)"
    )
    for action in (verify, redeem, export, renew):
        action.add_argument(
            "--namespace", default=Arguments().namespace, help="the wall's, if not the default"
        )
        action.add_argument("--folder", default="", help="the wall's rewards_folder, if it sets one")


def run(arguments: argparse.Namespace) -> int:
    if arguments.action == "prizes":
        prizes = watch_prizes(user_path(arguments.list)).checked()
        print(*map(_described, prizes), *_calendar(prizes, date.today()), sep="\n")
        return 0
    folder = KeySettings(rewards_folder=arguments.folder).folder(arguments.namespace)
    desk = Desk(folder, getattr(arguments, "public_key", None))
    if arguments.action == "export":
        _export(desk, arguments.table, arguments.out)
        return 0
    if arguments.action == "new-ledger":
        _renew(folder)
        return 0
    good = (Status.VALID, Status.DEMO) if arguments.action == "verify" else (Status.REDEEMED,)
    outcomes = []
    for code in _codes(arguments.code):
        answer = (
            desk.verify(code)
            if arguments.action == "verify"
            else desk.redeem(code, datetime.now().astimezone())
        )
        print(answer.message, flush=True)
        outcomes.append(answer.status in good)
    if not outcomes:
        raise WallError(
            f"coupon {arguments.action}: no code was given; scan one, or put it after the command"
        )
    return 0 if all(outcomes) else 1


def _described(prize: Listed) -> str:
    names = " / ".join(name for _, name in prize.names.versions)
    facts = {
        f"id {prize.id}": prize.id,
        f"{100 * prize.odds:.3g}% of catches": True,
        f"{prize.stock} a day": isinstance(prize.stock, int),
        f"{prize.total} in all": prize.total is not None,
        f"from {prize.first}": prize.first,
        f"until {prize.last}": prize.last,
        f"expires after {prize.expires}": prize.expires,
    }
    if codes := prize.vouchers:
        facts[f"{len(codes)} vouchers, from {codes[0]} to {codes[-1]}"] = True
    return f"{names}: {'; '.join(fact for fact, given in facts.items() if given)}"


def _calendar(prizes: list[Listed], today: date) -> Iterator[str]:
    """Every day that the list names, with a week for each end that is open. Days alike share a line."""
    named = [day for prize in prizes for day in (prize.first, prize.last) if day]
    named += [read_date(day) for prize in prizes for day in prize.schedule.by_day if day not in WEEKDAYS]
    days, form = days_between(date(2024, 1, 1), date(2024, 1, 7)), "%a"  # from a Monday
    if named:
        first = min(named if all(prize.first for prize in prizes) else [*named, today])
        last = max(named) + timedelta(0 if all(prize.last for prize in prizes) else 7)
        days, form = days_between(first, last), "%a %Y-%m-%d"
    yield ""
    for stocks, alike in groupby(days, lambda day: [prize.schedule.on(day) for prize in prizes]):
        run = [day.strftime(form) for day in alike]
        given = [f"{stock} x {prize.name}" for prize, stock in zip(prizes, stocks, strict=True) if stock]
        yield f"{run[0]}{f' to {run[-1]}' * (len(run) > 1)}: {', '.join(given) or 'nothing'}"
    if not all(prize.last for prize in prizes):
        yield "It goes on like this every week, with no last day."


def _codes(words: list[str]) -> Iterable[str]:
    """A code typed with spaces arrives as several words."""
    if words and words != ["-"]:
        return [" ".join(words)]
    lines = (line.decode(errors="ignore").replace("\0", "") for line in sys.stdin.buffer)
    return (line for line in lines if line.strip())


def _renew(folder: Path) -> None:
    if not has_signed(folder):
        raise WallError(f"{folder} holds no wall's keys; give the wall's --namespace or --folder")
    kept = start_afresh(folder, datetime.now().strftime("lost-%Y%m%d-%H%M%S"))
    print(f"{folder} has a new ledger. Earlier coupons cannot be redeemed, and today's stock is whole again.")
    print("Vouchers and totals start again too, so take the codes that were given out of their files.")
    if kept:
        print(f"What was left of the old one is in {kept}.")


def _export(desk: Desk, table: str, out: Path | None) -> None:
    text = io.StringIO()
    desk.export(table, text)
    if out is None:
        sys.stdout.write(text.getvalue())
        return
    if out.suffix.lower() != ".csv" and out.exists():
        raise WallError(f"export {out}: exists and is not a .csv file; choose another name")
    try:
        # Without a byte order mark, Excel garbles names that are not in English.
        write_atomically(out, text.getvalue().encode("utf-8-sig" if table == "prizes" else "utf-8"))
    except OSError as error:
        raise WallError(f"export {out}: {error.strerror}; choose another place") from None
