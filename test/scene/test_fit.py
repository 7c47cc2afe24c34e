import math
from dataclasses import replace

import numpy as np
import pytest
import yaml
from support.scenes import bounds

from water_wall_ros.base.model.pointers import Grip, Pointer, PointerFrame
from water_wall_ros.base.model.shapes import Box, Circle, Line, Region
from water_wall_ros.scene.file import load_scene, read_scene, shipped_scenes
from water_wall_ros.scene.fit import fit_scene
from water_wall_ros.scene.scene import Emitter, Scene
from water_wall_ros.scene.venue import VenueSettings
from water_wall_ros.scene.writing import scene_document
from water_wall_ros.sim.fluid.cost import check_live_cost
from water_wall_ros.sim.fluid.settings import FluidSettings
from water_wall_ros.sim.world import Inputs, World

SIZES = [(0.68, 1.21), (6.0, 2.5), (12.0, 3.0)]


def extent(shape):
    if isinstance(shape, Circle):
        return np.full(2, 2 * shape.radius)
    return np.ptp(np.concatenate(shape.rings) if isinstance(shape, Region) else shape.points, axis=0)


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("name", shipped_scenes())
def test_shipped_scene_fills_the_wall_with_its_shapes_in_proportion(name, size):
    own, fitted = load_scene(name), load_scene(name, VenueSettings(wall_size=size))
    assert fitted.size == size
    assert math.prod(size) / fitted.spacing**2 == pytest.approx(math.prod(own.size) / own.spacing**2)
    pairs = [(extent(old), extent(new)) for old, new in zip(own.obstacles, fitted.obstacles, strict=True)]
    pairs = pairs[4:] if name == "mill" else pairs  # its pond stretches from edge to edge
    pairs += [
        np.array([old.size, new.size]) for old, new in zip(own.scenery.toys, fitted.scenery.toys, strict=True)
    ]
    growths = [growth for old, new in pairs for growth in new[old > 0] / old[old > 0]]
    assert not growths or np.ptp(growths) < 1e-9
    for old, new in zip(own.emitters, fitted.emitters, strict=True):
        assert (new.start / size[0], new.dye) == (pytest.approx(old.start / own.size[0], abs=0.2), old.dye)
    check_live_cost(fitted, FluidSettings())


@pytest.mark.parametrize("size", SIZES)
def test_what_belongs_together_stays_together(size):
    own = load_scene("garden")
    fitted = fit_scene(own, size)
    left_bank, _, boulder, _, _, _, jar_left, jar_right, *_ = fitted.obstacles
    growth = boulder.radius / own.obstacles[2].radius
    assert math.dist(jar_left.points[-1], jar_right.points[-1]) == pytest.approx(0.056 * growth)
    assert jar_left.points[0][0] < fitted.basins[0].min[0] < fitted.basins[0].max[0] < jar_right.points[0][0]
    assert (fitted.emitters[0].start + fitted.emitters[0].end) / 2 == pytest.approx(boulder.centre[0])
    assert fitted.emitters[0].end < jar_left.points[0][0]
    assert np.min(left_bank.points, axis=0) == pytest.approx((-0.1 * growth, 0))
    assert fitted.water[0].max[0] == pytest.approx(size[0])


def test_floor_still_reaches_both_sides_and_what_stands_on_it_keeps_its_shape():
    floor, crate = Line(((0, 0.5), (3.2, 0.5)), 0.012), Box((1.0, 0.6), (0.2, 0.2))
    floor, crate = fit_scene(Scene(obstacles=(floor, crate)), (12.0, 3.0)).obstacles
    assert [x for x, _ in floor.points] == pytest.approx([0, 12])
    assert crate.size[0] == crate.size[1]
    assert crate.centre[1] - crate.size[1] / 2 == pytest.approx(floor.points[0][1])


@pytest.mark.parametrize("seed", range(10))
def test_shapes_that_were_apart_stay_apart_and_on_the_wall(seed):
    rng = np.random.default_rng(seed)
    circles = [Circle(tuple(rng.uniform(0.25, (2.95, 1.55))), rng.uniform(0.02, 0.2)) for _ in range(8)]
    size = tuple(rng.uniform(0.6, 12, 2))
    fitted = fit_scene(Scene(obstacles=tuple(circles)), size).obstacles

    def overlaps(shapes):
        return [math.dist(a.centre, b.centre) < a.radius + b.radius for a in shapes for b in shapes]

    assert overlaps(fitted) == overlaps(circles)
    for circle in fitted:
        assert min(*circle.centre, *np.subtract(size, circle.centre)) > circle.radius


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
