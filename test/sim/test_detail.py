"""Changes of detail in mid-run."""

import numpy as np
import pytest
from support.fluid import cup, inside, rms_speed, tank

from water_wall_ros.base.model.scenery import Scenery
from water_wall_ros.base.model.shapes import Line
from water_wall_ros.base.model.state import Stroke
from water_wall_ros.base.model.toys import Kind, Toy
from water_wall_ros.scene.file import load_scene
from water_wall_ros.scene.scene import EDGES, Block, Scene
from water_wall_ros.sim.fluid.settings import FluidSettings
from water_wall_ros.sim.simulation import NO_PACKETS, Simulation
from water_wall_ros.sim.world import World


def world_of(scene, detail, **settings):
    return World(scene, fluid=FluidSettings(detail=detail, **settings), packets=NO_PACKETS)


def run(world, seconds):
    for _ in range(round(60 * seconds)):
        world.step()
    return world.water()


def draw(world, points, radius=0.012):
    world.restore_stroke(Stroke(1, np.asarray(points, np.float32), radius, 60.0), 0.0)


@pytest.mark.parametrize(
    ("before", "after"), [(1.0, 0.7), (0.7, 0.85), (0.6, 0.5), pytest.param(1.0, 1.2, marks=pytest.mark.slow)]
)
def test_deep_pool_keeps_its_area_and_level_and_does_not_burst(before, after):
    world = world_of(tank(0.8, 0.6), before)
    level, area = 2 * run(world, 1).y.mean(), world.water_area
    world.set_detail(after)
    assert (world.spacing, world.water_area) == pytest.approx((0.016 / after, area), rel=0.002)
    for _ in range(10):
        water = run(world, 1 / 30)
        assert 2 * water.y.mean() == pytest.approx(level, abs=0.01)
        assert rms_speed(water) < 0.2
        assert water.foam.mean() < 0.005


@pytest.mark.parametrize("seed", range(3))
def test_no_water_passes_thin_ink_or_an_obstacle_at_any_change(seed):
    rng = np.random.default_rng(seed)
    left, right = rng.uniform(0.15, 0.25, 2), rng.uniform(0.6, 0.7, 2)
    pen = [(left[0], -0.1), (left[1], 1.1), (right[1], 1.1), (right[0], -0.1)]
    water = (Block((0.28, 0), (0.57, 0.7)),)
    scene = Scene(size=(0.9, 1), solid_edges=EDGES, water=water, obstacles=(Line(tuple(pen[2:]), 0.002),))
    world = world_of(scene, 1.0)
    draw(world, np.linspace(pen[0], pen[1], 40), radius=0.004)
    area = world.water_area
    for detail in rng.choice([0.5, 0.6, 0.85, 1.0, 1.4], 8).tolist():
        run(world, 0.15)
        world.set_detail(detail)
        assert inside(world.water(), pen).all()
    assert inside(run(world, 0.3), pen).all()
    assert world.water_area == pytest.approx(area, rel=0.02)


@pytest.mark.slow
def test_cup_keeps_its_own_water_and_each_pool_its_dye():
    blocks = Block((0, 0), (1.2, 0.2), "#ff0000"), Block((0.42, 0.62), (0.78, 0.9), "#0000ff")
    world = world_of(Scene(size=(1.2, 1.2), solid_edges=EDGES, water=blocks), 1.0)
    draw(world, cup(0.6, 0.8))
    held = (run(world, 1.5).y > 0.45).sum() * world.spacing**2
    for detail in (0.7, 0.5, 0.7, 1.0):
        world.set_detail(detail)
        water = run(world, 0.2)
        assert (water.y > 0.45).sum() * world.spacing**2 == pytest.approx(held, rel=0.05)
        assert set(water.rgb[water.y > 0.45]) == {0x0000FF}
        assert water.dye()[water.y < 0.1].mean(axis=0) == pytest.approx([255, 0, 0], abs=10)  # some splashed


@pytest.mark.parametrize("detail", [0.5, 0.85])
def test_all_but_the_particles_carries_over_and_those_that_stay_keep_their_ids(detail):
    simulation = Simulation(world := world_of(load_scene("mill"), 0.7))
    draw(world, cup(1.6, 1.4))
    before, first = run(world, 1.5), simulation.snapshot()
    simulation.set_detail(detail)
    after, second = world.water(), simulation.snapshot()
    assert (second.toys, second.goals, len(world.strokes())) == (first.toys, first.goals, 1)
    assert (second.layout.spacing, second.layout.scenery) == (world.spacing, first.layout.scenery)
    _, old, new = np.intersect1d(before.id, after.id, return_indices=True)
    assert len(set(after.id)) == len(after.id)
    assert len(old) > 0.99 * min(len(before.id), len(after.id))
    assert np.hypot(after.x[new] - before.x[old], after.y[new] - before.y[old]).mean() < 0.5 * world.spacing
    assert after.vy[new] == pytest.approx(before.vy[old], abs=1e-4)
    assert np.array_equal(after.foam[new], before.foam[old])


@pytest.mark.slow
@pytest.mark.parametrize(("before", "after"), [(1.0, 0.7), (0.6, 0.85)])
def test_floats_ride_through_a_change(before, after):
    raft = Toy(Kind.FLOAT, "raft", (0.3, 0.3), (0.24, 0.1))
    stone = Toy(Kind.FLOAT, "stone", (0.8, 0.06), (0.1, 0.1), density=2500.0)
    world = world_of(tank(scenery=Scenery(toys=(raft, stone))), before)
    run(world, 4)
    heights = [toy.y for toy in world.toys()]
    world.set_detail(after)
    for _ in range(15):
        run(world, 0.1)
        assert [toy.y for toy in world.toys()] == pytest.approx(heights, abs=0.015)


def test_dry_wall_and_one_at_the_sites_limit_change_too():
    for world in (world_of(Scene(), 1.0), world_of(tank(), 1.0, max_particles=1425)):
        area = world.water_area
        for detail in (0.6, 2.0):
            world.set_detail(detail)
            assert world.water_area == pytest.approx(area, rel=0.002)
