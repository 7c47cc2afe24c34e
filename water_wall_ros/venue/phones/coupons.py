"""A coupon as its winner's phone shows it."""

import base64
from pathlib import Path
from typing import Any

import segno

from water_wall_ros.base.languages.money import money
from water_wall_ros.base.phrase import Phrase
from water_wall_ros.errors import WallError
from water_wall_ros.rewards.coupons import CODE_LENGTH
from water_wall_ros.rewards.desk import Desk, Status
from water_wall_ros.rewards.wallets import Wallets

_STATES = {
    Status.VALID: Phrase("Show this at the desk"),
    Status.SPENT: Phrase("Already redeemed"),
    Status.DEMO: Phrase("A demo, with no prize"),
    Status.EXPIRED: Phrase("This coupon has expired"),
    Status.REHEARSAL: Phrase("Show this at the desk"),
    Status.UNKNOWN: Phrase("Ask at the desk"),
}
_UNREADABLE = Phrase("Coupons cannot be read just now. Try again later, or ask at the desk.")


def coupon_page(folder: Path, code: str, language: str, currency: str) -> dict[str, Any]:
    if not (page := _page(folder, code, language, currency)):
        raise WallError(Phrase("This is not a coupon of this wall. Scan it again."))
    return page


def wallet_page(folder: Path, player: str, language: str, currency: str) -> list[dict[str, Any]]:
    """It leaves out what was signed with a key that has been replaced."""
    try:
        codes = Wallets(folder).codes(player)
    except WallError:
        raise WallError(_UNREADABLE) from None
    return [page for code in codes if (page := _page(folder, code, language, currency))]


def _page(folder: Path, code: str, language: str, currency: str) -> dict[str, Any] | None:
    """Whoever has the code may know all this. What the desk says of the wall's files is left out."""
    # The desk would try other keyboard layouts on anything else, which a stranger could make a burden of.
    is_code = len(code) == CODE_LENGTH and code.isascii() and code.isalnum()
    try:
        answer = Desk(folder).check(code) if is_code else None
        picture = Wallets(folder).picture(answer.prize.name) if answer and answer.prize else b""
    except WallError:
        raise WallError(_UNREADABLE) from None
    if not (answer and (prize := answer.prize)):
        return None
    worth = money(prize.value_cents, currency) if prize.value_cents else ""
    return {
        "serial": prize.serial,
        "day": prize.day.isoformat(),
        "last_day": prize.expires.isoformat() if prize.expires else "",
        "rehearsal": prize.rehearsal,
        "title": prize.name.pick(language) or worth,
        "voucher": prize.voucher,
        "picture": f"data:image/webp;base64,{base64.b64encode(picture).decode()}" if picture else "",
        "status": answer.status.value,
        "state": _STATES[answer.status],
        "code": code,
        "qr": segno.make_qr(code, mask=2).png_data_uri(scale=6),
    }
