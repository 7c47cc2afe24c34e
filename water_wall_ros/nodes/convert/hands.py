"""Hands to and from their messages."""

import numpy as np
from std_msgs.msg import Header

from water_wall_ros import msg
from water_wall_ros.base.model.limits import MAX_POINTERS, check_source_name
from water_wall_ros.nodes.convert.common import check_count, stamp_seconds, to_message
from water_wall_ros.sensing.hands.hand import Hand, HandFrame


def hands_to_message(frame: HandFrame, header: Header) -> msg.HandArray:
    return to_message(msg.HandArray, frame, header=header)


def hands_from_message(message: msg.HandArray) -> HandFrame:
    """Raises `ValueError`, with the cause, for a message past the limits."""
    check_source_name(message.source)
    check_count("hands", len(message.hands), MAX_POINTERS)
    hands = tuple(
        Hand(hand.id, np.array(hand.landmarks, np.float32).reshape(-1, 3), hand.handedness, hand.score)
        for hand in message.hands
    )
    if len({hand.id for hand in hands}) < len(hands):
        raise ValueError("two hands have one id")
    stamp = stamp_seconds(message.header.stamp)
    return HandFrame(message.source, hands, message.width, message.height, stamp, bool(message.live))
