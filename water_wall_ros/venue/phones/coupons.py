"""A coupon as its winner's phone shows it."""

import base64
from contextlib import suppress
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
    Status.UNKNOWN: Phrase("Ask at the desk"),
}


class NotOursError(WallError):
    pass


def coupon_page(folder: Path, code: str, language: str, currency: str) -> dict[str, Any]:
    """Whoever has the code may know all this. What the desk says of the wall's files is left out."""
    # The desk would try other keyboard layouts on anything else, which a stranger could make a burden of.
    is_code = len(code) == CODE_LENGTH and code.isascii() and code.isalnum()
    try:
        answer = Desk(folder).check(code) if is_code else None
        picture = Wallets(folder).picture(answer.prize.name) if answer and answer.prize else b""
    except WallError:
        raise WallError(
            Phrase("Coupons cannot be read just now. Try again later, or ask at the desk.")
        ) from None
    if not (answer and (prize := answer.prize)):
        raise NotOursError(Phrase("This is not a coupon of this wall. Scan it again."))
    return {
        "serial": prize.serial,
        "day": prize.day.isoformat(),
        "title": prize.name.pick(language)
        or (prize.value_cents and money(prize.value_cents, currency))
        or "",
        "voucher": prize.voucher,
        "picture": f"data:image/webp;base64,{base64.b64encode(picture).decode()}" if picture else "",
        "status": answer.status.value,
        "state": _STATES[answer.status],
        "code": code,
        "qr": segno.make_qr(code, mask=2).png_data_uri(scale=6),
    }


def wallet_page(folder: Path, player: str, language: str, currency: str) -> list[dict[str, Any]]:
    try:
        codes = Wallets(folder).codes(player)
    except WallError:
        raise WallError(
            Phrase("Coupons cannot be read just now. Try again later, or ask at the desk.")
        ) from None
    pages = []
    for code in codes:
        with suppress(NotOursError):  # it was signed with a key that has been replaced
            pages.append(coupon_page(folder, code, language, currency))
    return pages
