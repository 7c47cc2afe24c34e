import numpy as np
import pytest
from support.fluid import make, run, tank

from water_wall_ros.base.model.pointers import Grip, Pointer, PointerMove
from water_wall_ros.base.model.shapes import Circle, Mover
from water_wall_ros.scene.scene import Emitter, Scene
from water_wall_ros.sim.fluid.hands import DISC_RADIUS, hand_movers


def hand(x, y, palm=0.15):
    """An open hand with its wrist at (x, y) and its fingers fanned upward."""
    reaches = {0: (0.35, 0.65, 0.9, 1.1)}
    joints = [(0.0, 0.0)] + [
        (reach * np.sin(angle), reach * np.cos(angle))
        for finger, angle in enumerate((-0.9, -0.26, 0.0, 0.24, 0.48))
        for reach in reaches.get(finger, (1.0, 1.4, 1.65, 1.85))
    ]
    return Pointer(1, Grip.OPEN, (x, y, 0), (x, y, 0), joints=(palm * np.array(joints) + (x, y)).astype("f4"))


def disc(x, y):
    return Pointer(1, Grip.OPEN, (0, 0, 0), (x, y, 0))


def movers(before, after):
    return hand_movers(PointerMove(("camera", 1), before, after))


def test_pointer_without_a_skeleton_is_a_disc_at_its_palm():
    assert movers(disc(1, 1), disc(2, 1)) == [Mover(Circle((1, 1), DISC_RADIUS), Circle((2, 1), DISC_RADIUS))]


def test_capsules_scale_with_the_skeleton():
    small, large = (
        [mover.after.radius for mover in movers(h, h)] for h in (hand(1, 1, 0.1), hand(1, 1, 0.3))
    )
    assert large == pytest.approx(3 * np.array(small))


def test_hand_that_gains_or_loses_its_skeleton_starts_afresh():
    for before, after in ((disc(1, 1), hand(1, 1)), (hand(1, 1), disc(1, 1))):
        assert all(mover.before == mover.after for mover in movers(before, after))


def test_open_hand_splits_a_stream_and_keeps_its_palm_dry():
    fluid = make(Scene(size=(1.4, 1.4), emitters=(Emitter(0.65, 0.75),)))
    water = run(fluid, 2, movers(hand(0.7, 0.5), hand(0.7, 0.5)))
    assert water.x[water.y < 0.5].std() > 0.15
    assert np.hypot(water.x - 0.7, water.y - 0.59).min() > 0.04
    assert water.foam.max() > 0.3


def test_hand_swept_through_a_pool_carries_water_with_it():
    fluid = make(tank())
    for x in np.arange(0.2, 0.7, 0.03).tolist():
        water = run(fluid, 1 / 60, movers(hand(x, 0.1), hand(x + 0.03, 0.1)))
    assert water.vx.mean() > 0.05
    assert water.y.max() > 0.45
