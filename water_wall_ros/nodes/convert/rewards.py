"""Claims and coupons to and from their messages."""

from array import array
from typing import TYPE_CHECKING

import numpy as np
from std_msgs.msg import Header

from water_wall_ros.base.model.catches import Opened
from water_wall_ros.msg import Award, Catch, Coupon
from water_wall_ros.nodes.convert.common import from_point, to_floats, to_point, to_vector
from water_wall_ros.rewards.evidence import Claim

if TYPE_CHECKING:  # physics needs no cryptography
    from water_wall_ros.rewards.coupons import Prize


def catch_to_message(claim: Claim, header: Header) -> Catch:
    catch = claim.catch
    return Catch(
        header=header,
        packet_id=int(catch.packet_id),
        source=catch.source,
        live=bool(catch.live),
        position=to_point(catch.position),
        contact=to_vector(catch.contact),
        dwell=float(catch.dwell),
        trace_t=to_floats(catch.trace[:, 0]),
        trace_x=to_floats(catch.trace[:, 1]),
        trace_y=to_floats(catch.trace[:, 2]),
        trace_z=to_floats(catch.trace[:, 3]),
        acceleration=to_vector(catch.acceleration),
        sequence=claim.sequence,
        nonce=array("B", claim.nonce),
        signature=array("B", claim.signature),
    )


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
    return Coupon(
        header=header,
        packet_id=catch.packet_id,
        value_cents=prize.value_cents,
        demo=prize.demo,
        code=code,
        position=to_point(catch.position),
    )


def award_to_message(coupon: Coupon, prize: "Prize", picture: bytes) -> Award:
    return Award(
        coupon=coupon,
        serial=prize.serial,
        languages=[language for language, _ in prize.name.versions],
        names=[name for _, name in prize.name.versions],
        picture=array("B", picture),
    )
