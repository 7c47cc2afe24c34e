import math
from dataclasses import replace

import numpy as np
import pytest
import yaml
from support.scenes import bounds
from support.toys import block, wheel

from water_wall_ros.base.model.pointers import Grip, Pointer, PointerFrame
from water_wall_ros.base.model.scenery import Scenery
from water_wall_ros.base.model.shapes import Box, Circle, Line, Polygon
from water_wall_ros.base.model.state import Basin
from water_wall_ros.base.model.toys import Goal
from water_wall_ros.scene.file import load_scene, read_scene, shipped_scenes
from water_wall_ros.scene.fit import fit_scene
from water_wall_ros.scene.scene import Block, Emitter, Fountain, Scene, check_size
from water_wall_ros.scene.venue import VenueSettings
from water_wall_ros.scene.writing import scene_document
from water_wall_ros.sim.fluid.cost import check_live_cost, substeps_for
from water_wall_ros.sim.fluid.settings import FluidSettings
from water_wall_ros.sim.world import Inputs, World

SIZES = [(0.68, 1.21), (2.16, 3.84), (2.4, 1.8), (6.0, 2.5), (12.0, 3.0)]
WIDE, TALL = (7.2, 2.4), (2.16, 3.84)
POND = {"solid_edges": ("bottom",), "water": (Block((0, 0), (3.2, 0.3)),)}


def alone(name):
    """As a site's own scene would be: with one layout."""
    return replace(load_scene(name), other_layouts=())


def middle(emitter):
    return (emitter.start + emitter.end) / 2


def from_stream(scene, points):
    """Where they are from the first stream's mouth, in the file's own metres."""
    mouth = (middle(scene.emitters[0]), scene.size[1]) if scene.emitters else scene.fountains[0].at
    return np.subtract(points, mouth) / scene.growth


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("number", range(1, 7))
def test_puzzle_is_the_same_puzzle_at_another_scale(number, size):
    own = alone(f"puzzle_{number}")
    fitted = fit_scene(own, size)

    def places(scene):
        corners = [corner for basin in scene.basins for corner in (basin.min, basin.max)]
        lines = [*scene.solution, *(shape.points for shape in scene.obstacles)]
        return from_stream(scene, [*corners, *(point for line in lines for point in line)])

    assert places(fitted) == pytest.approx(places(own), abs=1e-5)
    assert (fitted.gravity, fitted.spacing) == (own.gravity, pytest.approx(own.spacing * fitted.growth))
    for old, new in zip(own.emitters + own.fountains, fitted.emitters + fitted.fountains, strict=True):
        assert new.speed == pytest.approx(old.speed * math.sqrt(fitted.growth))
    assert substeps_for(fitted) == pytest.approx(substeps_for(own) / math.sqrt(fitted.growth), rel=0.12)


def test_parts_with_water_of_their_own_spread_over_a_wide_wall():
    streams = Emitter(0.75, 0.85), Emitter(2.55, 2.65)
    own = Scene(emitters=streams, scenery=Scenery(toys=(wheel((0.6, 1)), wheel((2.4, 1)))))
    fitted = fit_scene(own, WIDE)
    for stream, toy in zip(fitted.emitters, fitted.scenery.toys, strict=True):
        assert (middle(stream) - toy.centre[0]) / toy.size[0] == pytest.approx(0.2 / 0.6)
    assert [toy.centre[0] / 7.2 for toy in fitted.scenery.toys] == pytest.approx([0.6 / 3.2, 0.75], abs=0.02)


def test_jar_that_a_ramp_throws_water_into_stays_with_the_ramp():
    ramp, jar = Line(((0.5, 1.4), (1.0, 1.1)), 0.012), Box((1.7, 0.4), (0.4, 0.2))
    fitted = fit_scene(Scene(emitters=(Emitter(0.55, 0.65),), obstacles=(ramp, jar)), WIDE)
    assert from_stream(fitted, fitted.obstacles[1].centre) == pytest.approx((1.1, -1.4))


@pytest.mark.parametrize("size", SIZES)
def test_floor_pond_and_curtain_reach_both_sides(size):
    floor, crate = Line(((0, 0.1), (3.2, 0.1)), 0.012), Box((1.0, 0.2), (0.2, 0.2))
    fitted = fit_scene(Scene(**POND, emitters=(Emitter(0, 3.2),), obstacles=(floor, crate)), size)
    (floor, crate), (pond,), (curtain,) = fitted.obstacles, fitted.water, fitted.emitters
    for ends in ([x for x, _ in floor.points], (pond.min[0], pond.max[0]), (curtain.start, curtain.end)):
        assert ends == pytest.approx([0, size[0]])
    assert (pond.min[1], pond.max[1]) == pytest.approx((0, 0.3 * fitted.growth))
    assert crate.size[0] == crate.size[1]
    assert crate.centre[1] - crate.size[1] / 2 == pytest.approx(floor.points[0][1])


def test_curtain_of_two_colours_reaches_both_sides():
    fitted = fit_scene(Scene(emitters=(Emitter(0, 1.6, dye="#ff0000"), Emitter(1.6, 3.2))), WIDE)
    assert [end for each in fitted.emitters for end in (each.start, each.end)] == pytest.approx(
        [0, 3.6, 3.6, 7.2]
    )


def test_scene_in_one_piece_from_edge_to_edge_keeps_its_slopes_and_reaches_the_edges():
    ramp, bank = Line(((0, 1.4), (1.7, 0.9)), 0.012), Polygon(((1.5, 0), (3.2, 0), (3.2, 0.5)))
    fitted = fit_scene(Scene(emitters=(Emitter(0, 0.06), Emitter(1, 1.1)), obstacles=(ramp, bank)), WIDE)
    ramp, bank = fitted.obstacles
    (ax, ay), (bx, by) = ramp.points[-2:]
    assert (by - ay) / (bx - ax) == pytest.approx(-0.5 / 1.7)
    assert ax < middle(fitted.emitters[1]) < bx
    assert (ramp.points[0][0], np.max(bounds(bank))) == pytest.approx((0, 7.2))
    assert fitted.emitters[0].end - fitted.emitters[0].start == pytest.approx(0.06 * fitted.growth)


def test_on_a_tall_wall_a_wheel_keeps_its_fall_and_a_boat_stays_on_the_pond():
    toys = wheel((0.8, 1.1)), block(centre=(2.0, 0.4))
    fitted = fit_scene(Scene(**POND, emitters=(Emitter(0.95, 1.05),), scenery=Scenery(toys=toys)), TALL)
    assert from_stream(fitted, fitted.scenery.toys[0].centre) == pytest.approx((-0.2, -0.7))
    assert fitted.scenery.toys[1].centre[1] == pytest.approx(0.4 * fitted.growth)


def test_on_a_tall_wall_a_pipe_brings_the_stream_down_to_a_goal_on_the_floor():
    jar = {"basins": (Basin("jar", (1.6, 0), (2.0, 0.4)),), "goals": (Goal("jar", 0.5),)}
    fitted = fit_scene(Scene(**jar, emitters=(Emitter(0.95, 1.05, 1.2, "#ff0000"),)), TALL)
    (tap,), (pipe,) = fitted.fountains, fitted.obstacles
    assert (fitted.emitters, tap.angle, tap.dye) == ((), -math.pi / 2, "#ff0000")
    assert from_stream(fitted, fitted.basins[0].min) == pytest.approx((0.6, -1.8))
    assert 0 < pipe.points[0][1] - tap.at[1] < 2 * fitted.spacing
    assert pipe.points[-1][1] >= TALL[1]


def test_logo_is_in_the_middle_of_a_tall_wall():
    fitted = fit_scene(alone("lobby"), TALL)
    logo, name = (finish.decal.centre for finish in fitted.scenery.finishes[:2])
    assert np.add(logo, name) / 2 == pytest.approx(np.divide(TALL, 2), abs=0.05)


def test_long_pond_takes_larger_particles_and_not_many_more():
    own = Scene(water=(Block((0, 0), (3.2, 1.2)),), substeps=15)
    fitted = fit_scene(own, (12.0, 3.0))
    assert fitted.starting_particles == pytest.approx(own.starting_particles, rel=0.02)
    assert fitted.substeps == round(15 * math.sqrt(fitted.growth) * own.spacing / fitted.spacing)


@pytest.mark.parametrize("seed", range(40))
def test_any_scene_on_any_wall_keeps_its_things_apart_and_on_the_wall(seed, tmp_path):
    rng = np.random.default_rng(seed)
    places = [tuple(place) for place in rng.uniform(0.25, (2.95, 1.55), (8, 2)).tolist()]
    circles = tuple(Circle(place, rng.uniform(0.02, 0.2)) for place in places[: rng.integers(1, 8)])
    ends = np.sort(rng.uniform(0, 3.2, 2 * rng.integers(3))).reshape(-1, 2).tolist()
    own = Scene(
        **(POND if seed % 2 else {}),
        obstacles=circles,
        emitters=tuple(Emitter(*pair) for pair in ends),
        fountains=(Fountain(places[-1], 0.05, rng.uniform(0, 6), 3),) * (seed % 3 == 0),
    )
    size = tuple(np.exp(rng.uniform(math.log(0.1), math.log(100), 2)).tolist())
    fitted = fit_scene(own, size)

    def overlaps(shapes):
        return [math.dist(a.centre, b.centre) < a.radius + b.radius for a in shapes for b in shapes]

    assert overlaps(fitted.obstacles) == overlaps(circles)
    for circle in fitted.obstacles:
        assert min(*circle.centre, *np.subtract(size, circle.centre)) > circle.radius
    check_size(size, fitted.spacing)
    (tmp_path / "saved.yaml").write_text(yaml.safe_dump(scene_document(fitted)))
    assert read_scene(tmp_path / "saved.yaml").emitters == fitted.emitters


@pytest.mark.parametrize("name", shipped_scenes())
def test_shipped_scene_can_run_live_on_any_wall_with_the_same_topics(name):
    def topics(scene):
        return {thing.name for thing in (*scene.basins, *scene.scenery.toys)}

    own = load_scene(name)
    for size in SIZES:
        fitted = fit_scene(own, size)
        check_live_cost(fitted, FluidSettings())
        assert fitted.starting_particles < 13_000
        assert (fitted.size, fitted.goals) == (size, own.goals)
        assert topics(fitted) >= topics(own)


def test_pen_and_packets_follow_the_wall_whatever_size_the_scene_was_made_for():
    for own in (Scene(), Scene(size=(6.4, 3.6), spacing=0.032)):
        world = World(fit_scene(own, (6.4, 3.6)))
        world.spawn_packet((5.0, 3.0, 0.0), (0.0, 0.0, 0.0))
        for x in (1.0, 1.1, 1.2, 1.3):
            pen = Pointer(1, Grip.PINCH, (x, 1.0, 0.0), (x, 1.0, 0.0))
            world.step(Inputs([PointerFrame("touch", (pen,))]))
        assert world.strokes()[0].radius == pytest.approx(0.024)
        assert world.packets()[0].radius == pytest.approx(0.2)


def test_scene_without_a_wall_size_is_left_as_it_is():
    scene = Scene(size=(6.0, 2.5), emitters=(Emitter(1, 2),))
    assert replace(fit_scene(scene, scene.size), scenery=scene.scenery) == scene
    assert substeps_for(fit_scene(scene, scene.size)) == substeps_for(scene)
    assert load_scene("garden").scenery.scale == 1


def test_fitted_scene_can_be_written_and_read_again(tmp_path):
    fitted = load_scene("lobby", VenueSettings(wall_size=(6.0, 2.5)))
    (tmp_path / "saved.yaml").write_text(yaml.safe_dump(scene_document(fitted)))
    saved = read_scene(tmp_path / "saved.yaml")
    assert (saved.size, saved.title, saved.emitters, saved.water) == (
        fitted.size,
        fitted.title,
        fitted.emitters,
        fitted.water,
    )
    assert saved.scenery.look == fitted.scenery.look
    for before, after in zip(fitted.obstacles, saved.obstacles, strict=True):
        assert bounds(after) == pytest.approx(bounds(before), abs=0.005)
