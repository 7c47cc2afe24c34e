"""Checks what a promotion needs: its prizes, and a way in for phones."""

from collections.abc import Iterator
from ipaddress import ip_address

from water_wall_ros.app.doctor.findings import Finding, fail, note, ok
from water_wall_ros.app.doctor.site import Site
from water_wall_ros.app.graph.checks import check_rewards
from water_wall_ros.venue.phones.certificate import CertificateFiles
from water_wall_ros.venue.phones.library import check_library, library_path
from water_wall_ros.venue.phones.settings import PhoneSettings


def check_prizes(site: Site) -> Iterator[Finding]:
    if not (vouchers := check_rewards(site.values("rewards"))):
        return
    yield ok(f"{len(vouchers)} prize(s) and {sum(vouchers)} voucher(s) are listed")
    if not site.values("rewards").get("opening_hours"):
        yield note("the stock is spread over all 24 hours", "set 'opening_hours' under show")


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
