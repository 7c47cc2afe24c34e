"""Nothing crosses a line or enters a solid, and nothing that a visitor or a robot does blows the water up."""

import math
from itertools import pairwise

import numpy as np
import pytest
from support.fluid import INK_RADIUS, TOP_SPEED, cup, ink, inside, make, rms_speed, run, speeds, tank

from benchmarks.fluid.scaling import scribbles
from water_wall_ros.base.model.shapes import Box, Circle, Line, Mover, Polygon
from water_wall_ros.scene.scene import Block, Emitter, Scene
from water_wall_ros.sim.fluid.constants import MAX_SPEED
from water_wall_ros.sim.fluid.tables import VX, VY


def closed_drawing(rng):
    """A star round (0.6, 0.6), with needle-sharp corners, tiny segments and repeated points."""
    corners = int(rng.integers(5, 40))
    angles = np.sort((np.arange(corners) + rng.uniform(-0.7, 0.7, corners)) * 2 * np.pi / corners)
    points = 0.6 + rng.uniform(0.1, 0.5, (corners, 1)) * np.column_stack([np.cos(angles), np.sin(angles)])
    points = np.repeat(points, rng.integers(1, 4, corners), axis=0)
    return (points + rng.normal(size=points.shape) * rng.choice([0, 1e-6, 1e-3], (len(points), 1))).astype(
        "f4"
    )


def stir(fluid, rng):
    """Sends every particle off at top speed: all one way, or each its own."""
    angles = rng.uniform(0, 2 * np.pi, rng.choice([1, fluid.count]))
    fluid._particles[VX], fluid._particles[VY] = MAX_SPEED * np.cos(angles), MAX_SPEED * np.sin(angles)


@pytest.mark.parametrize("seed", range(24))
def test_closed_drawing_stirred_at_top_speed_lets_nothing_in_or_out(seed):
    rng = np.random.default_rng(seed)
    corners = closed_drawing(rng)
    fluid = make(tank(width=1.2, depth=0.8, height=1.2))
    fluid.set_ink(ink([*corners, corners[0]], radius=rng.choice([0.0, 0.003, INK_RADIUS])))
    start = fluid.water()
    hand = Circle((0.6, 0.6), 0.08)
    for _ in range(25):
        stir(fluid, rng)
        moved = Circle(tuple(np.clip(hand.centre + rng.uniform(-0.2, 0.2, 2), 0.1, 1.1)), 0.08)
        fluid.step([Mover(hand, moved)])
        hand = moved
    end = fluid.water()
    assert len(end.id) == len(start.id)
    assert set(end.id[inside(end, corners)]) == set(start.id[inside(start, corners)]) != set()
    assert speeds(end).max() < TOP_SPEED


def test_cup_drawn_in_two_strokes_holds_water():
    fluid = make(Scene(size=(1, 1), water=(Block((0.38, 0.25), (0.62, 0.35)),)))
    count = fluid.count
    points = cup(0.5, 0.5)
    fluid.set_ink(np.concatenate([ink(points[:16]), ink(points[15:] + np.array([0.02, 0]))]))
    run(fluid, 3)
    assert fluid.count == count
    fluid.set_ink(np.empty((0, 5), np.float32))
    run(fluid, 0.6)
    assert fluid.count == 0


def test_line_drawn_through_a_pool_parts_it_gently():
    fluid = make(tank())
    count = len(run(fluid, 1).x)
    fluid.set_ink(ink([(0.1, 0.1), (1.1, 0.2)]))
    assert max(speeds(run(fluid, 1 / 60)).max() for _ in range(60)) < 4
    water = run(fluid, 1)
    under_line = (np.abs(water.y - (0.09 + 0.1 * water.x)) < 0.9 * INK_RADIUS) & (np.abs(water.x - 0.6) < 0.5)
    assert not under_line.any()
    assert fluid.count == count


def test_scribbling_a_pool_full_of_ink_does_not_blow_it_up():
    fluid = make(tank())
    count = fluid.count
    segments = scribbles(900, (1.2, 0.3))
    for drawn in range(10, 901, 10):
        fluid.set_ink(segments[:drawn])
        assert rms_speed(run(fluid, 1 / 60)) < 1.5
    assert rms_speed(run(fluid, 2)) < 0.6
    assert fluid.count == count


def test_repeated_and_zero_length_segments_count_once():
    states = []
    for repeats in (1, 20):
        fluid = make(tank())
        fluid.set_ink(np.tile(ink([(0.2, 0.1), (0.2, 0.1), (0.8, 0.2), (0.8, 0.2)]), (repeats, 1)))
        states.append(run(fluid, 0.3))
    assert np.array_equal(states[0].x, states[1].x)


def test_ink_and_movers_that_are_not_finite_are_left_out():
    clean, fluid = make(tank()), make(tank())
    fluid.set_ink(
        np.array([[np.nan, 0, 1, 1, 0.01], [0, 0.1, np.inf, 0.1, 0.01], [0, 0, 1e30, 1, 0.01]], "f4")
    )
    movers = [Mover(Circle((0.5, 0.1), 0.1), Circle((bad, 0.1), 0.1)) for bad in (math.nan, math.inf, 1e30)]
    assert np.sort(run(fluid, 0.2, movers).y) == pytest.approx(np.sort(run(clean, 0.2).y), abs=1e-3)


OBSTACLES = {
    "circle": Circle((0.5, 0.4), 0.15),
    "box": Box((0.5, 0.4), (0.4, 0.15), 0.4),
    "polygon": Polygon(((0.3, 0.3), (0.7, 0.35), (0.5, 0.55))),
}


def within(water, shape):
    if isinstance(shape, Circle):
        return np.hypot(water.x - shape.centre[0], water.y - shape.centre[1]) < shape.radius
    if isinstance(shape, Line):
        (x, bottom), (_, top) = shape.points
        return np.hypot(water.x - x, water.y - np.clip(water.y, bottom, top)) < shape.radius
    return inside(water, shape.points)


@pytest.mark.parametrize("shape", OBSTACLES.values(), ids=OBSTACLES)
def test_obstacle_stays_dry_in_stirred_water(shape):
    fluid = make(tank(width=1.0, depth=0.7, obstacles=(shape,)))
    rng = np.random.default_rng(0)
    for _ in range(30):
        assert not within(fluid.water(), shape).any()
        stir(fluid, rng)
        fluid.step()


def test_paper_thin_box_is_a_watertight_shelf():
    shelf = Box((0.5, 0.3), (2.0, 0.001), 0.1)
    scene = Scene(
        (1, 1), solid_edges=("left", "right", "top"), water=(Block((0, 0.5), (1, 0.8)),), obstacles=(shelf,)
    )
    fluid = make(scene)
    count, rng = fluid.count, np.random.default_rng(0)
    for _ in range(40):
        stir(fluid, rng)
        fluid.step()
    assert fluid.count == count


MOVERS = {
    "circle": lambda x: Circle((x, 0.2), 0.12),
    "capsule": lambda x: Line(((x, 0.1), (x, 0.6)), 0.04),
    "turning box": lambda x: Box((x, 0.25), (0.3, 0.15), x),
    "box on the floor": lambda x: Box((x, 0.1), (0.3, 0.3)),
    "polygon": lambda x: Polygon(((x - 0.1, 0.08), (x + 0.15, 0.2), (x - 0.1, 0.35))),
}


@pytest.mark.parametrize("speed", [2, 6, 10, 40])
@pytest.mark.parametrize("shape_at", MOVERS.values(), ids=MOVERS)
def test_fast_obstacle_through_a_pool_leaves_no_water_inside_it_and_no_explosion(shape_at, speed):
    fluid = make(tank(width=2.4, depth=0.4, height=1.8))
    count = fluid.count
    places = np.arange(-0.3, 1.9, speed / 60).tolist()
    for before, after in pairwise(places):
        water = run(fluid, 1 / 60, [Mover(shape_at(before), shape_at(after))])
        assert not within(water, shape_at(after)).any()
        assert speeds(water).max() < TOP_SPEED
    assert 0.1 < rms_speed(water) < min(speed, 10)
    assert rms_speed(run(fluid, 2)) < 2
    assert fluid.count == count


@pytest.mark.parametrize(
    "shape",
    [Box((0.6, 0.0), (0.4, 0.3)), Circle((0.6, 0.05), 0.15), Circle((0.584, 0.05), 0.15)],
    ids=["box", "circle", "circle over a column of particles"],
)
def test_obstacle_that_appears_across_the_floor_is_soon_dry(shape):
    fluid = make(tank())
    assert not within(run(fluid, 0.3, [Mover(shape, shape)]), shape).any()


def test_hand_that_jumps_about_a_pool_does_not_blow_it_up():
    fluid = make(tank(width=2.4))
    here, there = Circle((0.4, 0.15), 0.06), Circle((2.0, 0.15), 0.06)
    for _ in range(30):
        assert rms_speed(run(fluid, 1 / 60, [Mover(here, there)])) < 1.5
        here, there = there, here


def test_piston_cannot_press_water_through_ink():
    fluid = make(Scene(size=(1, 1), water=(Block((0.32, 0.22), (0.68, 0.5)),)))
    walls = [(0.3, 0.2), (0.7, 0.2), (0.7, 0.9), (0.3, 0.9)]
    fluid.set_ink(ink(walls + walls[:1]))
    count = fluid.count
    for y in np.arange(0.8, 0.0, -0.02).tolist():
        water = run(fluid, 1 / 60, [Mover(Box((0.5, y + 0.02), (0.8, 0.2)), Box((0.5, y), (0.8, 0.2)))])
    assert inside(water, walls).sum() == count
    assert rms_speed(run(fluid, 3)) < 0.3


@pytest.mark.parametrize("edges", [(), ("top",)], ids=["open top", "solid top"])
def test_boxed_in_emitter_stops_without_building_pressure(edges):
    fluid = make(Scene(size=(1, 1), solid_edges=edges, emitters=(Emitter(0.4, 0.6, 2.0),)))
    box = [(0.3, 1.2), (0.3, 0.7), (0.7, 0.7), (0.7, 1.2)]
    fluid.set_ink(ink(box))
    water = run(fluid, 4)
    assert inside(water, box).all()
    assert 400 < fluid.count < 1.1 * 0.4 * 0.38 / Scene.spacing**2
    assert speeds(water).max() < 4
    assert np.mean([rms_speed(run(fluid, 0.1)) for _ in range(10)]) < 0.3
