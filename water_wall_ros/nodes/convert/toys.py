"""Toys, goals and the ghost hand, to and from their messages. A bad one raises `ValueError`."""

import math
from collections.abc import Sequence

from sensor_msgs.msg import JointState
from std_msgs.msg import Header

from water_wall_ros import msg
from water_wall_ros.base.model.ghost import Ghost
from water_wall_ros.base.model.limits import are_lengths, check_coordinates
from water_wall_ros.base.model.scenery import checked_colour
from water_wall_ros.base.model.toys import MAX_TOYS, Goal, GoalState, Toy, ToyState
from water_wall_ros.nodes.convert.common import to_point
from water_wall_ros.scene.file import MAX_BASINS


def toys_to_message(states: Sequence[ToyState], header: Header) -> msg.ToyArray:
    return msg.ToyArray(header=header, toys=[msg.Toy(**state._asdict()) for state in states])


def toys_from_message(message: msg.ToyArray) -> list[ToyState]:
    states = [ToyState(t.name, t.x, t.y, t.angle, t.vx, t.vy, t.spin) for t in message.toys[:MAX_TOYS]]
    if not all(math.isfinite(sum(state[1:])) for state in states):
        raise ValueError("a toy's place or speed is not a number")
    return states


def joints_to_message(toys: Sequence[Toy], states: Sequence[ToyState], header: Header) -> JointState:
    hinged = [state for toy, state in zip(toys, states, strict=True) if toy.is_hinged]
    return JointState(
        header=header,
        name=[state.name for state in hinged],
        position=[state.angle for state in hinged],
        velocity=[state.spin for state in hinged],
    )


def goals_to_message(states: Sequence[GoalState], header: Header) -> msg.GoalArray:
    goals = [
        msg.Goal(
            basin=msg.Basin(name=state.goal.basin, min=to_point(state.min), max=to_point(state.max)),
            level=float(state.goal.level),
            colour=state.goal.colour,
            progress=float(state.progress),
            reached=bool(state.reached),
        )
        for state in states
    ]
    return msg.GoalArray(header=header, goals=goals)


def goals_from_message(message: msg.GoalArray) -> list[GoalState]:
    return [_goal(goal) for goal in message.goals[:MAX_BASINS]]


def _goal(message: msg.Goal) -> GoalState:
    low, high = ((corner.x, corner.y) for corner in (message.basin.min, message.basin.max))
    check_coordinates((*low, *high))
    if not (0 <= message.level <= 1 and 0 <= message.progress <= 1):
        raise ValueError("a goal's level and progress must be from 0 to 1")
    goal = Goal(message.basin.name, message.level, message.colour and checked_colour(message.colour))
    return GoalState(goal, low, high, message.progress, message.reached)


def ghost_to_message(ghost: Ghost, header: Header) -> msg.Ghost:
    return msg.Ghost(
        header=header, seconds=float(ghost.seconds), centre=to_point(ghost.centre), size=float(ghost.size)
    )


def ghost_from_message(message: msg.Ghost) -> Ghost:
    check_coordinates(centre := (message.centre.x, message.centre.y))
    if not (are_lengths(message.size) and 0 <= message.seconds < math.inf):
        raise ValueError("its size or its time is out of range")
    return Ghost(message.seconds, centre, message.size)
