import math

import numpy as np
import pytest
from support.figures import mask_of
from support.toys import TANK, block, draw, pointing, quiet_world, run, track, world_with

from water_wall_ros.base.model.figures import Silhouette
from water_wall_ros.base.model.shapes import Box, Circle
from water_wall_ros.scene.file import load_scene
from water_wall_ros.sim.world import Command, Inputs

FLOOR = {"size": (1.2, 1.0), "solid_edges": ("bottom",)}


def level_beside(world, toy):
    """The top of the highest particle in each column that is clear of the float."""
    water, spacing = world.water(), world.scene.spacing
    lefts = [x for x in np.arange(0, 1.19, 2 * spacing) if abs(x - toy.x) > 0.22]
    return (
        np.median([water.y[(water.x >= x) & (water.x < x + 2 * spacing)].max() for x in lefts]) + spacing / 2
    )


@pytest.mark.parametrize("density", [300, 500, 800])
def test_float_comes_to_rest_with_its_share_of_its_height_under_water(density):
    world = world_with(block(density), **TANK)
    run(world, 10)
    later, (toy,) = track(world, 3)[:, 0], world.toys()
    share = (level_beside(world, toy) - toy.y) / 0.12 + 0.5
    print(f"{density} kg/m3: {share:.3f}")
    assert share == pytest.approx(density / 1000, abs=0.05)
    assert np.ptp(later[:, :2], axis=0).max() < 0.004
    assert np.abs(later[:, 2]).max() < 0.05


def test_dense_float_sinks_and_lies_still():
    world = world_with(block(2000), **TANK)
    run(world, 8)
    later = track(world, 2)[:, 0]
    assert later[-1, 1] == pytest.approx(0.06, abs=0.002)
    assert np.ptp(later[:, :3], axis=0).max() < 0.002


@pytest.mark.parametrize(
    ("density", "size"), [(50, (0.032, 0.032)), (50, (0.8, 0.032)), (20_000, (0.05, 0.3))]
)
def test_the_lightest_and_heaviest_floats_do_not_shake_the_pool_apart(density, size):
    world = world_with(block(density, (0.6, 0.58), size), **TANK)
    run(world, 8)
    water = world.water()
    assert np.percentile(np.hypot(water.vx, water.vy), 99) < 0.25
    assert (world.toys()[0].y > 0.35) == (density < 1000)


def test_lessons_blocks_float_in_order_and_its_duck_upright():
    world = quiet_world(load_scene("lesson_floating"))
    run(world, 7)
    heights = {toy.name: toy.y for toy in world.toys()}
    assert heights["cork"] > heights["wood"] > heights["ice"] > 0.4 > 0.15 > heights["stone"]
    assert heights["duck"] > heights["wood"]
    assert abs(world.toys()[-1].angle) < 0.4


def test_float_rests_on_a_gentle_slope_and_on_another_float_without_creeping():
    slope = Box((0.6, 0.2), (1.0, 0.1), math.radians(10))
    world = world_with(block(), block(centre=(0.6, 0.7), name="upper"), obstacles=(slope,), **FLOOR)
    run(world, 2)
    later = track(world, 3)
    assert np.ptp(later[..., :3], axis=0).max() < 0.003
    assert later[-1, :, 1] == pytest.approx([0.31, 0.43], abs=0.025)


def test_falling_float_is_caught_by_ink_and_falls_again_when_it_is_cleared():
    world = world_with(block(centre=(0.6, 2.9)), size=(1.2, 3.0), solid_edges=("bottom",))
    draw(world, [(0.3, 0.5), (0.9, 0.5)])
    run(world, 2)
    assert world.toys()[0].y == pytest.approx(0.572, abs=0.01)
    world.command(Command.CLEAR)
    run(world, 1)
    assert world.toys()[0].y == pytest.approx(0.06, abs=0.01)


@pytest.mark.parametrize("pusher", ["hand", "robot", "person"])
def test_float_is_pushed_along(pusher):
    world = world_with(block(centre=(0.45, 0.06)), **FLOOR)
    for x in np.linspace(0.1, 0.6, 90):
        inputs = {
            "hand": lambda x=x: pointing((x, 0.07)),
            "robot": lambda x=x: Inputs(obstacles=[("arm", {1: Circle((x, 0.07), 0.06)})]),
            "person": lambda x=x: Inputs(
                silhouettes=[Silhouette("camera", mask_of((1.2, 1.0), ((x - 0.1, 0), (x - 0.1, 0.7), 0.16)))]
            ),
        }
        world.step(inputs[pusher]())
    assert world.toys()[0].x > 0.72
