"""Hands and grip events to and from their messages."""

import numpy as np
from std_msgs.msg import Header

from water_wall_ros import msg
from water_wall_ros.base.model.limits import MAX_POINTERS, check_source_name
from water_wall_ros.nodes.convert.common import stamp_seconds, to_point
from water_wall_ros.sensing.hands.gestures import GripEvent
from water_wall_ros.sensing.hands.hand import Hand, HandFrame


def hands_to_message(frame: HandFrame, header: Header) -> msg.HandArray:
    hands = [
        msg.Hand(
            id=int(hand.id),
            landmarks=np.asarray(hand.landmarks, np.float32).ravel(),
            handedness=hand.handedness,
            score=float(hand.score),
        )
        for hand in frame.hands
    ]
    return msg.HandArray(
        header=header,
        source=frame.source,
        live=bool(frame.live),
        width=int(frame.width),
        height=int(frame.height),
        hands=hands,
    )


def hands_from_message(message: msg.HandArray) -> HandFrame:
    """Raises `ValueError`, with the cause, for a message past the limits."""
    check_source_name(message.source)
    if len(message.hands) > MAX_POINTERS:
        raise ValueError(f"{len(message.hands)} hands are more than the limit of {MAX_POINTERS}")
    hands = tuple(
        Hand(hand.id, np.array(hand.landmarks, np.float32).reshape(-1, 3), hand.handedness, hand.score)
        for hand in message.hands
    )
    if len({hand.id for hand in hands}) < len(hands):
        raise ValueError("two hands have one id")
    stamp = stamp_seconds(message.header.stamp)
    return HandFrame(message.source, hands, message.width, message.height, stamp, bool(message.live))


def event_to_message(event: GripEvent, source: str, header: Header) -> msg.GestureEvent:
    return msg.GestureEvent(
        header=header,
        source=source,
        id=int(event.id),
        grip=int(event.grip),
        previous_grip=int(event.previous_grip),
        position=to_point(event.position),
    )
