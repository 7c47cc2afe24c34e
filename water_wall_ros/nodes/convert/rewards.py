"""Claims and coupons to and from their messages."""

from typing import TYPE_CHECKING

import numpy as np
from std_msgs.msg import Header

from water_wall_ros.base.model.catches import Opened
from water_wall_ros.msg import Award, Catch, Coupon
from water_wall_ros.nodes.convert.common import from_point, to_message
from water_wall_ros.rewards.evidence import Claim

if TYPE_CHECKING:  # physics needs no cryptography
    from water_wall_ros.rewards.coupons import Prize


def catch_to_message(claim: Claim, header: Header) -> Catch:
    trace = dict(zip(("trace_t", "trace_x", "trace_y", "trace_z"), claim.catch.trace.T, strict=True))
    proof = {"sequence": claim.sequence, "nonce": claim.nonce, "signature": claim.signature}
    return to_message(Catch, claim.catch, header=header, **trace, **proof)


def claim_from_message(message: Catch) -> Claim:
    """Takes any message. Trace columns of unequal length give an empty trace, which no check accepts."""
    columns = (message.trace_t, message.trace_x, message.trace_y, message.trace_z)
    even = len(set(map(len, columns))) == 1
    catch = Opened(
        packet_id=message.packet_id,
        source=message.source,
        live=message.live,
        position=from_point(message.position),
        contact=from_point(message.contact),
        dwell=message.dwell,
        trace=np.array(columns, np.float32).T if even else np.zeros((0, 4), np.float32),
        acceleration=from_point(message.acceleration),
    )
    return Claim(catch, message.sequence, bytes(message.nonce), bytes(message.signature))


def coupon_to_message(prize: "Prize", code: str, catch: Opened, header: Header) -> Coupon:
    return to_message(Coupon, catch, header=header, value_cents=prize.value_cents, demo=prize.demo, code=code)


def award_to_message(coupon: Coupon, prize: "Prize", picture: bytes) -> Award:
    names = dict(prize.name.versions)
    return to_message(Award, prize, coupon=coupon, languages=names, names=names.values(), picture=picture)
