"""Checks what a promotion needs: its prizes, and a way in for phones."""

from collections.abc import Iterator
from datetime import date
from ipaddress import ip_address

from water_wall_ros.app.doctor.findings import Finding, fail, note, ok
from water_wall_ros.app.doctor.site import Site
from water_wall_ros.base.files.paths import user_path
from water_wall_ros.rewards.identity import identify
from water_wall_ros.rewards.ledger import LEDGER_FILE, transaction
from water_wall_ros.rewards.prize_list import Listed, watch_prizes
from water_wall_ros.rewards.settings import RewardSettings
from water_wall_ros.venue.phones.certificate import CertificateFiles
from water_wall_ros.venue.phones.library import check_library, library_path
from water_wall_ros.venue.phones.settings import PhoneSettings


def check_prizes(site: Site) -> Iterator[Finding]:
    settings, prizes = site.settings("rewards", RewardSettings), []
    if settings.prize_list:
        prizes = watch_prizes(user_path(settings.prize_list)).checked()
        yield ok(
            f"{len(prizes)} prize(s) and {sum(len(each.vouchers) for each in prizes)} voucher(s) are listed"
        )
        yield from judge_dates(prizes, date.today())
        if not site.values("rewards").get("opening_hours"):
            yield note("the stock is spread over all 24 hours", "set 'opening_hours' under show")
    if ((folder := settings.folder(site.namespace)) / LEDGER_FILE).exists():
        with transaction(folder) as database:
            if database.trouble:
                yield fail(*database.trouble.rsplit(". ", 1))
            elif database.mirrored:
                yield ok(f"the ledger agrees with its mirror in {database.place}")
            identify(database, prizes)  # which refuses a list that the wall would


def judge_dates(prizes: list[Listed], today: date) -> Iterator[Finding]:
    first = min(prize.first or date.min for prize in prizes)
    last = max(prize.last or date.max for prize in prizes)
    fix = "if that is wrong, check the list with `water-wall coupon prizes`, and this computer's date"
    if today < first:
        yield note(f"the campaign has not begun, and nothing is won before {first}", fix)
    elif today > last:
        yield note(f"the campaign is over, and nothing is won after {last}", fix)
    elif not any(prize.schedule.on(today) for prize in prizes):
        yield note(f"no prize has stock today, {today:%a %Y-%m-%d}", fix)


def check_phones(site: Site) -> Iterator[Finding]:
    settings = site.settings("console", PhoneSettings)
    if not settings.phones:
        return
    if ip_address(settings.phone_address).is_loopback and not settings.phone_url:
        yield note("only this computer can open the game", "set 'phone_host' to 0.0.0.0")
    if not settings.certificate:
        if not settings.phone_url.startswith("https:"):
            yield note("without HTTPS, phones play with a finger only", "set 'certificate'")
    elif problem := CertificateFiles(*settings.certificate_files).poll():
        yield fail(problem, "see docs/rounds.md")
    if not site.runs("rewards"):
        yield note("phones get their coupons from the ledger", "run console and rewards on one machine")
    check_library()
    yield ok(f"{library_path()} is sound")
