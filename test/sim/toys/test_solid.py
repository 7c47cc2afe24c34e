"""Toys keep out of solids and of each other, and go where their density sends them, at every detail."""

import numpy as np
import pytest
import shapely
from support.toys import TANK, block, draw, pointing, run, track, world_with

from water_wall_ros.base.model.shapes import Box, Line
from water_wall_ros.scene.scene import Block, Emitter, Scene
from water_wall_ros.sim.world import Command

SPACING = Scene.spacing
DETAILS = [0.5, *(pytest.param(detail, marks=pytest.mark.slow) for detail in (1, 2))]
POOL = {"size": (0.8, 0.6), "solid_edges": TANK["solid_edges"], "water": (Block((0, 0), (0.8, 0.3)),)}


def deepest(world, states, solids):
    """The furthest that a block is ever in another, or in one of `solids`: the width of what they share."""
    depth = 0.0
    for poses in states:
        shapes = [
            shapely.Polygon(Box((x, y), toy.size, angle).points)
            for toy, (x, y, angle, *_) in zip(world.scene.scenery.toys, poses, strict=True)
        ]
        for index, shape in enumerate(shapes):
            for shared in shapely.intersection(shape, [*shapes[:index], *solids]):
                depth = max(depth, shapely.minimum_clearance(shared.oriented_envelope) if shared.area else 0)
    return depth


@pytest.mark.parametrize("detail", DETAILS)
def test_steel_takes_a_raft_down_to_the_floor_and_no_further(detail):
    raft, steel = block(500, (0.4, 0.32), (0.5, 0.1)), block(7800, (0.4, 0.45), (0.1, 0.1), "steel")
    heights = track(world_with(raft, steel, detail=detail, **POOL), 4)[..., 1]
    assert heights[-1] == pytest.approx([0.05, 0.15], abs=0.003)
    assert heights.min(axis=0) == pytest.approx([0.05, 0.15], abs=0.003)


@pytest.mark.parametrize("detail", DETAILS)
def test_small_blocks_that_are_a_little_denser_than_water_sink(detail):
    kinds = [(0.04, 1100), (0.04, 1300), (0.06, 1100), (0.1, 1100)]
    toys = [block(rho, (0.2 + 0.4 * n, 0.35), (side, side), f"b{n}") for n, (side, rho) in enumerate(kinds)]
    # It is wide, so that none lands on another.
    pool = POOL | {"size": (1.6, 0.6), "water": (Block((0, 0), (1.6, 0.3)),)}
    world = world_with(*toys, detail=detail, **pool)
    run(world, 6)
    assert [toy.y for toy in world.toys()] == pytest.approx([side / 2 for side, _ in kinds], abs=0.01)


@pytest.mark.parametrize("scale", [0.3, 1, 3])
@pytest.mark.parametrize(("foam", "gold"), [((0.4, 0.05), (0.1, 0.1)), ((0.06, 0.06), (0.3, 0.3))])
def test_falling_gold_is_stopped_by_foam(scale, foam, gold):
    toys = (
        block(193, (0.6 * scale, foam[1] * scale / 2), tuple(np.multiply(foam, scale))),
        block(19_300, (0.6 * scale, 1.6 * scale), tuple(np.multiply(gold, scale)), "gold"),
    )
    wall = {"size": (1.2 * scale, 1.8 * scale), "spacing": SPACING * scale, "solid_edges": ("bottom",)}
    lowest = track(world_with(*toys, **wall), 1.5)[..., 1].min(axis=0) / scale
    assert lowest == pytest.approx([foam[1] / 2, foam[1] + gold[1] / 2], abs=SPACING / 2)


@pytest.mark.parametrize("seed", range(3))
def test_heap_of_light_and_heavy_blocks_stays_out_of_itself_the_floor_and_the_ink(seed):
    rng = np.random.default_rng(seed)
    toys = [
        block(
            rng.choice([190, 19_000]),
            (rng.uniform(0.4, 0.8), 2 + 0.2 * n),
            tuple(rng.uniform(0.04, 0.19, 2)),
            f"b{n}",
        )
        for n in range(10)
    ]
    world = world_with(*toys, size=(1.2, 4.0), solid_edges=TANK["solid_edges"], detail=0.5)
    draw(world, [(0.3, 0.55), (0.6, 0.4)])
    ink = [shapely.LineString([row[:2], row[2:4]]).buffer(row[4]) for row in world.ink_capsules()]
    assert (
        deepest(world, track(world, 2.5)[::2], [shapely.box(-1, -1, 2, 0), shapely.union_all(ink)]) < SPACING
    )


@pytest.mark.parametrize("density", [50, 20_000])
def test_hand_cannot_press_a_block_through_a_line(density):
    shelf = Line(((0.1, 0.4), (1.1, 0.4)), 0.002)
    world = world_with(block(density, (0.6, 0.43), (0.3, 0.05)), size=(1.2, 1.0), obstacles=(shelf,))
    for y in np.linspace(0.7, 0.2, 30):
        world.step(pointing((0.6, y)))
        assert world.toys()[0].y > 0.427 - SPACING / 2


@pytest.mark.parametrize("detail", DETAILS)
@pytest.mark.parametrize("density", [300, 800])
def test_float_rests_at_its_depth_at_any_detail(detail, density):
    world = world_with(block(density, (0.4, 0.37 - 0.12 * density / 1000)), detail=detail, **POOL)
    run(world, 3)
    (x, y), water, width = track(world, 1.5)[:, 0, :2].mean(axis=0), world.water(), 2 * world.spacing
    middles = [middle for middle in np.arange(width / 2, 0.8, width) if abs(middle - x) > 0.2]
    level = np.median([water.y[abs(water.x - middle) < width / 2].max() for middle in middles]) + width / 4
    assert (level - y) / 0.12 + 0.5 == pytest.approx(density / 1000, abs=0.05)


@pytest.mark.slow
def test_small_floats_do_not_tremble():
    toys = block(100, (0.2, 0.33), (0.1, 0.06)), block(500, (0.6, 0.31), (0.1, 0.05), "wood")
    world = world_with(*toys, **POOL)
    run(world, 8)  # the cork rocks until then
    assert np.diff(track(world, 1)[..., 2], 2, axis=0).std(axis=0).max() < 3e-4


@pytest.mark.parametrize("detail", DETAILS[:2])
def test_float_that_lies_flat_on_the_bottom_comes_up(detail):
    world = world_with(block(500, (0.4, 0.06)), detail=detail, **POOL)
    assert not any(events.rescued for events in run(world, 5))
    assert world.toys()[0].y > 0.25


@pytest.mark.slow
@pytest.mark.parametrize(("scale", "gravity"), [(0.3, 9.81), (0.3, 3.0), (2.5, 9.81), (2.5, 25.0)])
def test_blocks_sink_and_float_on_a_wall_of_another_scale(scale, gravity):
    def scaled(*lengths):
        return tuple(scale * length for length in lengths)

    stone = block(1100, scaled(0.15, 0.35), scaled(0.04, 0.04), "stone")
    wall = {"size": scaled(0.8, 0.6), "spacing": SPACING * scale, "gravity": gravity}
    pool = POOL | wall | {"water": (Block((0, 0), scaled(0.8, 0.3)),)}
    world = world_with(stone, block(500, scaled(0.55, 0.37), scaled(0.3, 0.12)), **pool)
    heights = track(world, 6 * (scale * 9.81 / gravity) ** 0.5)[-60:, :, 1].mean(axis=0) / scale
    level = (world.water_area / scale**2 + 0.04**2 + 0.3 * 0.06) / 0.8
    assert heights == pytest.approx([0.02, level], abs=0.008)


@pytest.mark.slow
def test_float_does_not_wedge_in_a_spillway():
    slot = Box((0.9, 0.15), (0.08, 0.3)), Line(((0.9, 0.41), (0.9, 0.8)), 0.012)
    pond = {"water": (Block((0, 0), (0.86, 0.32)),), "emitters": (Emitter(0.1, 0.15),), "obstacles": slot}
    toy = block(800, (0.7, 0.34), (0.26, 0.12))
    world = world_with(toy, size=(1.0, 0.9), solid_edges=("left", "bottom"), **pond)
    assert not any(events.rescued for events in run(world, 12))
    assert world.water_area < 0.86 * 0.5


def test_float_that_ink_held_under_rises_no_faster_than_its_buoyancy_makes_it():
    world = world_with(block(500, (0.4, 0.1), (0.2, 0.08)), detail=0.5, **POOL)
    draw(world, [(0.1, 0.2), (0.7, 0.2)])
    run(world, 4)
    assert 0.148 - world.spacing < world.toys()[0].y < 0.15
    world.command(Command.CLEAR)
    assert track(world, 1.5)[:, 0, 4].max() < 0.8
