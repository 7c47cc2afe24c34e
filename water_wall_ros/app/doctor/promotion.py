"""Checks what a promotion needs: its prizes, and a way in for phones."""

from collections.abc import Iterator
from ipaddress import ip_address

from water_wall_ros.app.doctor.findings import Finding, fail, note, ok
from water_wall_ros.app.doctor.site import Site
from water_wall_ros.app.graph.settings import PacingSettings
from water_wall_ros.base.files.paths import user_path
from water_wall_ros.rewards.prize_list import PrizeFile
from water_wall_ros.rewards.settings import RewardSettings
from water_wall_ros.venue.phones.certificate import CertificateFiles
from water_wall_ros.venue.phones.library import check_library, library_path
from water_wall_ros.venue.phones.settings import PhoneSettings


def check_prizes(site: Site) -> Iterator[Finding]:
    prizes = PrizeFile(user_path(site.settings("rewards", RewardSettings).prize_list)).read()
    yield ok(
        f"{len(prizes)} prize(s) and {sum(len(prize.vouchers) for prize in prizes)} voucher(s) are listed"
    )
    if not site.settings("rewards", PacingSettings).opening_hours:
        yield note("the stock is spread over all 24 hours", "set 'opening_hours' under show")


def check_phones(site: Site) -> Iterator[Finding]:
    settings = site.settings("console", PhoneSettings)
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
