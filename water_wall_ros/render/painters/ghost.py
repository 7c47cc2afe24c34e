"""The idle show: a ghost hand pinches to draw, makes a fist to erase, and catches. It is only paint."""

import math

import numpy as np

from water_wall_ros.hands.visitor.pose import pose_hand
from water_wall_ros.model.pointers import Grip, Pointer
from water_wall_ros.model.state import Layout, Packet, PacketState
from water_wall_ros.render.canvas import Canvas, Pen, chain, ramp
from water_wall_ros.render.painters.artwork import NIGHT
from water_wall_ros.render.painters.cursors import BONES, paint_cursor
from water_wall_ros.render.painters.packets import paint_burst, paint_packets
from water_wall_ros.render.stage.view import Burst

LOOP_S = 19.0

# The times of each act within the loop.
_DRAW, _ERASE, _FALL, _HOLD = (2.5, 5.5), (8.3, 10.8), (11.6, 13.6), (13.6, 14.2)

# Places are in shorter sides of the wall, from its middle.
_CATCH = (0.02, 0.08)
_PALM_LENGTH = 0.13
_SKIN = (196, 230, 255)
# Fills the palm with lines from the wrist and the thumb's root to each knuckle.
_PALM = np.array([(root, knuckle) for root in (0, 1, 2) for knuckle in (5, 9, 13, 17)])
# Without packets, the hand fades here instead of going on to catch one.
_END, _EARLY_END = 15.5, 11.6


def _cup(share: np.ndarray) -> np.ndarray:
    angle = math.pi * (0.08 + 0.84 * share)
    return np.stack([-0.27 * np.cos(angle), 0.2 - 0.24 * np.sin(angle)], axis=-1)


def _place(seconds: float) -> np.ndarray:
    along = ramp(seconds, *_DRAW) - ramp(seconds, *_ERASE)
    place = _cup(np.array(along)) + np.multiply((-0.1, -0.1), 1 - ramp(seconds, 0.0, 1.5))
    return place + (_CATCH - place) * ramp(seconds, 11.6, 13.0)


def _closed(seconds: float, act: tuple[float, float], lead: float) -> float:
    return ramp(seconds, act[0] - lead, act[0]) - ramp(seconds, act[1] + 0.1, act[1] + 0.6)


def paint_ghost(canvas: Canvas, idle_seconds: float, packets: bool) -> None:
    seconds, end = idle_seconds % LOOP_S, _END if packets else _EARLY_END
    opacity = ramp(seconds, 0.0, 1.0) - ramp(seconds, end, end + 1)
    if opacity <= 0:
        return
    middle, unit = np.divide(canvas.projection.wall_size, 2), min(canvas.projection.wall_size)
    drawn = ramp(seconds, *_DRAW) - ramp(seconds, *_ERASE)
    if drawn > 0:
        line = middle + unit * _cup(np.linspace(0, drawn, 32))
        canvas.lines(chain(line), Pen(_SKIN, 0.005 * unit, 0.016 * unit), 0.85)

    pinch = _closed(seconds, _DRAW, 0.9)
    fist = _closed(seconds, _ERASE, 0.9) + _closed(seconds, _HOLD, 0.35)
    joints = pose_hand((0, 0), _PALM_LENGTH * unit, pinch=pinch, fist=fist, roll=-0.2, left=True)[:, :2] * (
        1,
        -1,
    )
    tip, palm = (joints[4] + joints[8]) / 2, joints[[0, 5, 9, 13, 17]].mean(axis=0)
    shift = middle + unit * _place(seconds) - tip - (palm - tip) * ramp(seconds, 6.2, 7.4)
    joints, tip, palm = joints + shift, tip + shift, palm + shift
    flesh = joints[np.concatenate([BONES, _PALM])]
    canvas.lines(flesh, Pen(NIGHT, 0.018 * unit), 0.5 * opacity)  # sets it off from bright water
    canvas.lines(flesh, Pen(_SKIN, 0.015 * unit, hollow=True), opacity)

    grip = Grip.PINCH if pinch > 0.9 else Grip.FIST if fist > 0.9 and seconds < _FALL[0] else Grip.OPEN
    pointer = Pointer(
        0, grip, (tip[0], tip[1], 0.0), (palm[0], palm[1], 0.0), max(pinch, fist), joints.astype(np.float32)
    )
    paint_cursor(canvas, pointer, 0.1 * unit, unit / min(Layout.size), opacity)
    if packets:
        _paint_catch(canvas, seconds, middle + unit * np.array(_CATCH), unit)


def _paint_catch(canvas: Canvas, seconds: float, catch: np.ndarray, unit: float) -> None:
    x, y = catch.tolist()
    if _FALL[0] <= seconds < _HOLD[1]:
        to_fall = max(_FALL[1] - seconds, 0.0) / (_FALL[1] - _FALL[0])
        opening = max(seconds - _HOLD[0], 0.0) / (_HOLD[1] - _HOLD[0])
        position = (x, y + to_fall * (canvas.projection.wall_size[1] + 0.07 * unit - y), 0.0)
        state = PacketState.HELD if opening else PacketState.FALLING
        packet = Packet(0, state, position, (0, 0, 0), 0.5 * math.sin(5 * to_fall), 0.045 * unit, opening)
        paint_packets(canvas, [packet], seconds)
    paint_burst(canvas, Burst(0, (x, y), seconds - _HOLD[1]))
