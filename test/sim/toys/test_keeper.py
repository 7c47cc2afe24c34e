import numpy as np
import pytest
from support.figures import mask_of
from support.toys import TANK, block, pointing, run, track, wheel, world_with

from water_wall_ros.base.model.figures import Silhouette
from water_wall_ros.base.model.pointers import Grip
from water_wall_ros.base.model.shapes import Box, Circle
from water_wall_ros.base.model.state import STEP_S
from water_wall_ros.base.model.toys import Kind, Toy
from water_wall_ros.scene.scene import Block, Emitter
from water_wall_ros.sim.toys.keeper import AWAY_S, PATIENCE, STUCK_S
from water_wall_ros.sim.world import Inputs

# A pool on the left, and a dry bank on the right.
SHORE = TANK | {
    "size": (2.0, 1.0),
    "water": (Block((0, 0), (0.6, 0.16)),),
    "obstacles": (Box((1.3, 0.1), (1.4, 0.2)),),
    "detail": 0.5,
}


def rescues(world, seconds, inputs=None):
    return [tuple(rescue) for events in run(world, seconds, inputs) for rescue in events.rescued]


def stranded():
    """Its float has been afloat, and now lies on the bank."""
    world = world_with(block(centre=(0.3, 0.18), size=(0.2, 0.1)), **SHORE)
    run(world, 2)
    world._toys.motion[0, :2] = 0.9, 0.26
    return world


def test_float_that_leaves_the_wall_glides_back_from_the_edge():
    world = world_with(block(), size=(1.2, 1.0))
    while not (rescued := world.step().rescued):
        assert world.seconds < AWAY_S + 0.5
    assert rescued == [("block", "lost")]
    heights = track(world, 2.6)[:, 0, 1]
    assert heights[0] < -0.15
    assert heights.max() == pytest.approx(0.5)
    assert np.diff(heights).max() < 0.6 * STEP_S


def test_stranded_float_is_carried_back_gently_and_stays():
    world = stranded()
    assert rescues(world, STUCK_S + 0.2) == [("block", "jammed")]
    places = track(world, 3)[:, 0, :2]
    assert np.abs(np.diff(places, axis=0)).max() < 0.6 * STEP_S
    assert places[-1] == pytest.approx((0.3, 0.18), abs=0.05)
    assert not rescues(world, STUCK_S + 2)


@pytest.mark.parametrize(
    "visitor",
    [
        pointing((1.0, 0.45), Grip.OPEN),
        Inputs(silhouettes=[Silhouette("camera", mask_of((2.0, 1.0), ((1.25, 0), (1.25, 0.7), 0.12)))]),
    ],
    ids=["hand", "figure"],
)
@pytest.mark.slow
def test_toy_is_never_taken_from_a_visitor_who_is_at_it(visitor):
    world = stranded()
    assert not rescues(world, PATIENCE * STUCK_S + 2, visitor)
    assert rescues(world, STUCK_S + 1)


@pytest.mark.slow
def test_rescue_waits_longer_while_somebody_is_at_the_wall():
    world, elsewhere = stranded(), pointing((1.9, 0.9))
    assert not rescues(world, PATIENCE * STUCK_S - 1, elsewhere)
    assert rescues(world, 2, elsewhere)


def test_blocks_that_never_floated_or_cannot_float_are_left_alone():
    toys = block(centre=(1.2, 0.3)), block(2500, (0.3, 0.25), (0.1, 0.1), "stone")
    assert not rescues(world_with(*toys, **SHORE), STUCK_S + 3)


@pytest.mark.slow
def test_float_that_holds_a_wheel_is_taken_out_and_the_wheel_turns_again():
    stone, floor = block(5000, (1.1, 0.1), (0.12, 0.2)), Box((0.6, 0.0), (1.2, 0.02))
    stream = (Emitter(0.35, 0.41, 1.2),)
    world = world_with(wheel((0.6, 0.38)), stone, size=(1.2, 1.2), emitters=stream, obstacles=(floor,))
    world._toys.motion[1, :2] = 0.6, 0.11
    world._toys.motion[0, 2] = np.pi / 8
    assert not rescues(world, STUCK_S - 1)
    assert abs(world.toys()[0].spin) < 0.2
    assert rescues(world, 6) == [("block", "jammed")]
    assert world.toys()[0].spin > 1


def test_bucket_that_is_held_tipped_is_set_upright():
    bucket = Toy(Kind.BUCKET, "b", (0.6, 0.6), (0.25, 0.3))
    world = world_with(bucket, size=(1.2, 1.0), obstacles=(Circle((0.72, 0.7), 0.01),))
    world._toys.motion[0, 2] = -1.9
    assert rescues(world, STUCK_S + 2) == [("b", "jammed")]
    assert world.toys()[0].angle == pytest.approx(0, abs=0.05)
