"""Whatever visitors, robots and designers do, toys stay finite and near the wall."""

import numpy as np
import pytest
from support.toys import TANK, block, draw, quiet_world, run, track, wheel, world_with

from water_wall_ros.base.model.figures import Silhouette
from water_wall_ros.base.model.pointers import Grip, Pointer, PointerFrame
from water_wall_ros.base.model.shapes import Box, Circle, Line
from water_wall_ros.base.model.toys import MAX_TOYS
from water_wall_ros.scene.file import load_scene
from water_wall_ros.scene.scene import Block
from water_wall_ros.scene.venue import VenueSettings
from water_wall_ros.sim.world import Inputs


def assert_sound(world):
    states = np.array([toy[1:] for toy in world.toys()])
    assert np.isfinite(states).all()
    assert np.abs(states[:, :2]).max() < 4 * max(world.scene.size) + 10
    assert np.isfinite(world.water()[:5]).all()


def mischief(rng, toys):
    """All of it on top of some toy: hands with collapsed skeletons, scribbles, huge shapes and blotches."""

    def near():
        toy = toys[rng.integers(len(toys))]
        x, y = np.array([toy.x, toy.y]) + rng.normal(0, 0.1, 2) * rng.integers(2)
        return float(x), float(y)

    pointers = []
    for number in range(4):
        place = near()
        spread = rng.normal(0, 0.08, (21, 2)) * rng.integers(2, size=2)
        joints = (place + spread).astype(np.float32) if number % 2 else None
        pointers.append(Pointer(number, Grip(number // 2), (*place, 0.0), (*place, 0.0), 0.0, joints))
    dot = near()
    shapes = [
        Circle(near(), 50.0),
        Line((dot, dot, near()), 0.01),
        Box(near(), (0.5, 1e-3)),
        Circle(dot, 1e-6),
    ]
    mask = np.kron(rng.random((5, 5)) < 0.4, np.full((8, 8), 255)).astype(np.uint8)
    return Inputs(
        [PointerFrame("a", tuple(pointers))], [("b", {1: shapes[rng.integers(4)]})], [Silhouette("c", mask)]
    )


@pytest.mark.parametrize("name", ["mill", "lesson_power"])
@pytest.mark.slow
def test_toys_survive_mischief(name):
    world, rng = quiet_world(load_scene(name)), np.random.default_rng(0)
    for _ in range(120):
        run(world, 0.05, mischief(rng, world.toys()))
        assert_sound(world)
    assert all(
        state[1:3] == toy.centre
        for toy, state in zip(world.scene.scenery.toys, world.toys(), strict=True)
        if toy.is_hinged
    )


@pytest.mark.parametrize("gravity", [0, 100])
def test_as_many_toys_as_may_be_all_in_one_place_and_inside_an_obstacle(gravity):
    toys = [wheel(), *(block(name=f"b{number}") for number in range(MAX_TOYS - 1))]
    scene = {"obstacles": (Circle((0.6, 0.5), 0.1),), "water": (Block((0.2, 0.2), (1.0, 0.7)),)}
    world = world_with(*toys, size=(1.2, 1.0), gravity=gravity, **scene)
    run(world, 2)
    assert_sound(world)


@pytest.mark.parametrize("size", [(0.1, 12.0), (12.0, 0.1)])
def test_toys_are_fitted_to_the_narrowest_walls(size):
    world = quiet_world(load_scene("mill", VenueSettings(wall_size=size)))
    run(world, 0.3)
    assert_sound(world)


@pytest.mark.parametrize("seed", range(3))
def test_toys_that_are_scribbled_over_do_not_shake(seed):
    world = world_with(wheel((0.4, 0.7)), block(500, (0.9, 0.42)), detail=0.5, **TANK)
    draw(world, np.random.default_rng(seed).uniform((0.1, 0.3), (1.15, 0.95), (14, 2)))
    run(world, 1)
    assert np.abs(np.diff(track(world, 0.5)[..., :3], 2, axis=0)).mean() < 3e-4


@pytest.mark.slow
def test_dense_scribble_on_one_toy_leaves_the_others_solid():
    world = world_with(wheel((0.4, 0.6)), block(centre=(1.0, 0.1)), size=(1.2, 1.0), solid_edges=("bottom",))
    draw(world, np.random.default_rng(0).uniform((0.15, 0.35), (0.65, 0.85), (90, 2)))
    assert len(world.ink_capsules()) > 500
    assert world.toys()[1].y == pytest.approx(0.06, abs=0.002)
