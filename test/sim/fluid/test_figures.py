"""People in the water."""

import numpy as np
import pytest
from support.figures import mask_of, person, share_inside
from support.fluid import ink, inside, make, rms_speed, speeds, tank

from water_wall_ros.base.inputs.crowd import Crowd
from water_wall_ros.base.model.figures import Silhouette
from water_wall_ros.scene.scene import Block, Emitter, Scene

SIZE = (1.6, 1.5)


def watch(fluid, mask_at, seconds, percentile=100):
    """Steps the water with masks at 12 Hz. Returns the highest that a percentile of its speeds reached."""
    crowd, fastest = Crowd(SIZE), 0.0
    for step in range(round(60 * seconds)):
        if step % 5 == 0:
            crowd.report(Silhouette("camera", mask_at(step / 60)), step / 60)
        fluid.step((), crowd.figures(step / 60))
        fastest = max(fastest, np.percentile(np.append(speeds(fluid.water()), 0), percentile))
    return fastest


def pool():
    return make(tank(width=SIZE[0], depth=0.3, height=SIZE[1]))


def test_person_parts_a_curtain_and_stays_dry():
    fluid, mask = make(Scene(size=SIZE, emitters=(Emitter(0.3, 1.3),))), mask_of(SIZE, *person(0.8))
    watch(fluid, lambda _: mask, 2)
    water = fluid.water()
    assert share_inside(water, mask, SIZE) < 0.002
    assert np.mean((np.abs(water.x - 0.8) < 0.45) & (water.y < 0.7)) < 0.01


def test_cupped_arms_hold_water_still():
    fluid = make(Scene(size=SIZE, water=(Block((0.7, 0.7), (0.9, 0.95)),)))
    arms = mask_of(SIZE, ((0.4, 1.0), (0.8, 0.5), 0.05), ((0.8, 0.5), (1.2, 1.0), 0.05))
    count = fluid.count
    watch(fluid, lambda _: arms, 8)
    assert fluid.count > 0.9 * count
    assert rms_speed(fluid.water()) < 0.05


@pytest.mark.parametrize("speed", [1.0, 2.5])
def test_thin_arm_throws_water_the_way_that_it_sweeps(speed):
    fluid = make(Scene(size=SIZE, gravity=0, water=(Block((0.6, 0.6), (0.8, 0.8)),)))
    watch(
        fluid, lambda t: mask_of(SIZE, ((0.1 + speed * t, 0.3), (0.1 + speed * t, 1.1), 0.04)), 0.85 / speed
    )
    assert 0.6 * speed < fluid.water().vx.mean() < 1.6 * speed


def test_body_that_appears_in_a_pool_eases_the_water_out():
    fluid, mask = pool(), mask_of(SIZE, ((0.8, -0.2), (0.8, 1.0), 0.25))
    count = fluid.count
    assert watch(fluid, lambda _: mask, 2) < 4
    assert fluid.count == count
    assert share_inside(fluid.water(), mask, SIZE) < 0.01


def blotches(seconds):
    coarse = np.random.default_rng(round(60 * seconds)).random((6, 6)) < 0.5
    return np.kron(coarse, np.full((20, 20), 255)).astype(np.uint8)


TROUBLE = {
    "fills the wall": lambda t: np.full((9, 9), 255, np.uint8),
    "flickers": lambda t: mask_of(SIZE, *person(0.8), level=255 * (round(12 * t) % 2)),
    "jumps about": lambda t: mask_of(SIZE, *person(0.3 + round(12 * t) * 0.37 % 1)),
    "wades": lambda t: mask_of(SIZE, ((0.8 + 0.7 * np.sin(2 * t), 0), (0.8, 1.0), 0.2)),
    "presses down": lambda t: mask_of(SIZE, ((-1, 1.0 - 0.5 * t), (3, 1.0 - 0.5 * t), 0.4)),
    "blotches": blotches,
}


@pytest.mark.parametrize("trouble", TROUBLE)
def test_no_mask_explodes_a_pool_or_pushes_it_through_ink(trouble):
    fluid, pen = pool(), [(0.5, -0.1), (0.55, 0.6), (1.0, 0.5), (1.1, -0.1)]
    fluid.set_ink(ink(pen))
    before = fluid.water()
    fastest = watch(fluid, TROUBLE[trouble], 2, 99.9)  # the very fastest drop differs from CPU to CPU
    after = fluid.water()
    assert set(after.id[inside(after, pen)]) == set(before.id[inside(before, pen)])
    assert len(after.id) == len(before.id)
    assert rms_speed(after) < 2
    assert fastest < 11  # an arm at its top speed throws drops at twice that
