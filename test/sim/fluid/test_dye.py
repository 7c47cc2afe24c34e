import math

import numpy as np
import pytest
from support.toys import pointing, quiet_world, run

from water_wall_ros.scene.scene import Block, Emitter, Fountain, Scene

RED, BLUE = "#ff0000", "#0000ff"
CLOSED = ("left", "right", "bottom", "top")
SIDE_BY_SIDE = Scene(
    size=(0.8, 0.8),
    solid_edges=CLOSED,
    water=(Block((0, 0), (0.4, 0.32), RED), Block((0.4, 0), (0.8, 0.32), BLUE)),
)


def mixed_share(world):
    return np.mean(world.water().dye()[:, [0, 2]].min(axis=1) > 40)


@pytest.mark.slow
def test_still_water_of_two_colours_stays_apart_for_a_minute():
    world = quiet_world(SIDE_BY_SIDE)
    run(world, 5)
    settled = mixed_share(world)
    assert settled <= 2 / 50  # the two columns that meet, which settling has stirred
    run(world, 55)
    water = world.water()
    assert mixed_share(world) == settled
    assert water.dye()[water.x < 0.35, 0].min() > 240 < water.dye()[water.x > 0.45, 2].min()


def test_stirring_mixes_the_colours_and_keeps_the_total_of_each():
    world = quiet_world(SIDE_BY_SIDE)
    before = world.water().dye().sum(axis=0)
    for turn in np.linspace(0, 20 * math.pi, 600):
        world.step(pointing((0.4 + 0.28 * math.sin(turn), 0.17 + 0.1 * math.cos(turn))))
    after = world.water().dye().sum(axis=0)
    print(after / np.maximum(before, 1))
    assert mixed_share(world) > 0.95
    assert after == pytest.approx(before, rel=0.01)


def test_each_stream_carries_its_own_colour_and_undyed_water_the_walls():
    world = quiet_world(Scene(size=(1, 1), emitters=(Emitter(0.2, 0.3, dye=RED), Emitter(0.7, 0.8))))
    run(world, 1)
    water = world.water()
    assert (set(water.rgb[water.x < 0.5]), set(water.rgb[water.x > 0.5])) == ({0xFF0000}, {0x1CB8EE})


def test_scene_without_dye_has_no_colours():
    assert quiet_world(Scene(water=(Block((0, 0), (0.1, 0.1)),))).water().rgb is None


@pytest.mark.parametrize("degrees", [0, 60, 135, 200, 270])
def test_fountain_pours_its_amount_along_its_parabola(degrees):
    way = np.exp(1j * math.radians(degrees))
    world = quiet_world(Scene(size=(4, 4), fountains=(Fountain((2, 2), 0.048, math.radians(degrees), 3.0),)))
    run(world, 0.4)
    water = world.water()
    assert world.particles * 0.016**2 == pytest.approx(0.048 * 3 * 0.4, rel=0.12)
    middle = 2 + 2j + 3 * way * 0.2 - 9.81j * 0.4**2 / 6
    assert abs(water.x.mean() + 1j * water.y.mean() - middle) < 0.05
