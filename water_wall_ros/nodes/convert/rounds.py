"""Rounds to and from their message."""

import math

from std_msgs.msg import Header

from water_wall_ros import msg
from water_wall_ros.base.model.players import colour_of, name_of
from water_wall_ros.base.model.rounds import MAX_PLAYERS, Phase, Round, Standing
from water_wall_ros.nodes.convert.common import to_message


def round_to_message(state: Round, header: Header) -> msg.Round:
    players = [
        to_message(msg.Player, item, name=name_of(item.number), colour=colour_of(item.number))
        for item in state.standings
    ]
    return to_message(msg.Round, state, header=header, players=players)


def round_from_message(message: msg.Round) -> Round:
    """Raises `ValueError`, with the cause. Names and colours are made anew, so no other text is shown."""
    if not 0 <= message.seconds_left < math.inf:
        raise ValueError(f"{message.seconds_left} is not a number of seconds")
    players = message.players[:MAX_PLAYERS]
    standings = (Standing(item.number, item.source, item.pointer_id, item.score) for item in players)
    return Round(Phase(message.phase), message.seconds_left, tuple(standings))
