import copy
import itertools
import os
import subprocess
import sys
from types import SimpleNamespace

import numba
import numpy as np
import pytest
from support.fluid import cup, ink, make, run, tank

from water_wall_ros.base.model.shapes import Circle, Mover
from water_wall_ros.base.model.state import Basin
from water_wall_ros.errors import WallError
from water_wall_ros.scene.file import DEFAULT_SCENE, load_scene, shipped_scenes
from water_wall_ros.scene.scene import Block, Emitter, Scene
from water_wall_ros.sim.fluid import stepping
from water_wall_ros.sim.fluid.cost import substeps_for

FILLING = Scene(size=(1, 1), solid_edges=("left", "right", "bottom"), emitters=(Emitter(0.4, 0.6, 1.0),))


def play(seed, **settings):
    fluid = make(load_scene(DEFAULT_SCENE), seed, **settings)
    fluid.set_ink(ink(cup(1.6, 1.7)))
    return run(fluid, 0.3, [Mover(Circle((1.0, 0.2), 0.1), Circle((1.02, 0.2), 0.1))])


def same(first, second):
    return all(np.array_equal(a, b) for a, b in zip(first, second, strict=True))


def test_same_scene_and_seed_give_the_same_state_twice():
    assert same(play(1), play(1))
    assert not same(play(1), play(2))


@pytest.mark.parametrize(
    ("cores", "spacing", "asked", "threads"),
    [
        (16, 0.016, 0, 1),
        (4, 0.008, 0, 1),
        (6, 0.008, 0, 2),
        (16, 0.013, 0, 2),
        (16, 0.008, 0, 4),
        (2, 0.016, 3, 3),
    ],
)
def test_threads_are_chosen_for_fine_water_where_there_are_cores_to_spare(
    monkeypatch, cores, spacing, asked, threads
):
    monkeypatch.setattr("water_wall_ros.sim.fluid.cost.usable_cores", lambda: cores)
    assert make(Scene(spacing=spacing), threads=asked).threads == threads


@pytest.mark.slow
def test_two_threads_give_the_same_state_as_one():
    assert same(play(1), play(1, threads=2))


@pytest.mark.slow
def test_threads_give_way_to_one_while_their_steps_are_held_up(monkeypatch):
    fluid, clock, counts = make(tank(), threads=2), itertools.count(), []
    monkeypatch.setattr(
        stepping, "time", SimpleNamespace(perf_counter=lambda: 0.01 * next(clock), thread_time=float)
    )
    monkeypatch.setattr(stepping, "set_num_threads", counts.append)
    run(fluid, 3)
    assert counts.count(1) > 0.9 * len(counts)
    assert min(2, numba.config.NUMBA_NUM_THREADS) in counts[10:]


@pytest.mark.slow
def test_runs_on_a_processor_without_avx(tmp_path):
    code = "from support.fluid import *; print(run(make(tank()), 0.5).y.mean())"
    plain = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": "", "PYTHONPATH": os.pathsep.join(sys.path)}
    output = subprocess.check_output([sys.executable, "-c", code], env=os.environ | plain, cwd=tmp_path)
    assert float(output) == pytest.approx(run(make(tank()), 0.5).y.mean(), rel=0.002)


def test_water_is_a_copy_with_the_promised_types():
    fluid = make(tank())
    water = fluid.water()
    assert [column.dtype for column in water.columns.values()] == [np.float32] * 5 + [np.uint32]
    kept = [copy.copy(column) for column in water]
    run(fluid, 0.1)
    assert same(water, kept)


def test_ids_are_unique_follow_their_particles_and_wrap():
    fluid = make(FILLING)
    fluid._progress = fluid._progress._replace(next_id=2**32 - 100)
    before, after = run(fluid, 0.3), run(fluid, 1 / 60)
    assert len(set(after.id)) == len(after.id)
    assert after.id.min() == 0
    _, old, new = np.intersect1d(before.id, after.id, return_indices=True)
    assert len(old) == len(before.id)
    assert after.y[new] - before.y[old] == pytest.approx(after.vy[new] / 60, abs=0.01)


@pytest.mark.parametrize("speed", [0.3, 1.0, 6.0, 10.0])
def test_emitter_pours_its_width_times_its_speed(speed):
    fluid = make(Scene(size=(1, 1), emitters=(Emitter(0.4, 0.592, speed),)))
    water = run(fluid, 2)
    assert water.vx.std() < 0.3
    born = water.id.max() + 1
    assert born * Scene.spacing**2 == pytest.approx(0.192 * speed * 2, rel=0.05)


@pytest.mark.parametrize("spacings", [0.31, 0.6, 1.4, 1.6, 2.5])
def test_thin_emitter_pours_its_width_too(spacings):
    spacing = Scene.spacing
    emitter = Emitter(0.5, 0.5 + spacings * spacing)
    fluid = make(Scene(solid_edges=("left", "right", "bottom"), emitters=(emitter,)))
    assert len(run(fluid, 3).x) == pytest.approx(3 * spacings / spacing, rel=0.06)


@pytest.mark.parametrize("limit", [0, 2000], ids=["whole", "at the site's limit"])
def test_wide_emitter_falls_as_an_even_sheet_all_the_way_down(limit):
    fluid = make(Scene(size=(1, 1.8), emitters=(Emitter(0, 1, 1.2),)), max_particles=limit)
    water = run(fluid, 3)
    counts = np.histogram2d(water.x, water.y, (8, 3), ((0, 1), (0, 1.2)))[0]
    assert (counts > 0.5 * counts.mean()).all()
    assert not water.foam.any()
    assert len(water.x) <= (limit or 4000)


def test_water_leaves_through_open_edges():
    fluid = make(Scene(size=(1, 1), water=(Block((0.2, 0.2), (0.6, 0.6)),)))
    assert len(run(fluid, 0.6).x) == 0
    assert len(run(fluid, 0.1).x) == 0


def test_overlapping_blocks_hold_water_once():
    blocks = (Block((0, 0), (0.48, 0.32)), Block((0.24, 0), (0.8, 0.32)))
    assert make(Scene(water=blocks)).count == 50 * 20


def test_scene_with_more_water_than_the_cap_is_refused():
    with pytest.raises(WallError, match=r"1,425 particles.*max_particles is 1,000"):
        make(tank(), max_particles=1000)


def test_at_the_cap_the_stream_narrows_and_standing_water_drains():
    fluid = make(FILLING, max_particles=600)
    run(fluid, 2)
    for _ in range(30):
        newest = fluid.water().id.max()
        water = run(fluid, 0.1)
        assert 550 < fluid.count <= 600
        assert 10 < water.id.max() - newest < 50


def test_flow_at_tells_wet_from_dry_and_gives_the_current():
    fluid = make(Scene(water=(Block((1.0, 1.0), (1.8, 1.6)),)))
    run(fluid, 0.1)
    wet, velocity = fluid.flow_at(np.array([[1.4, 1.25], [1.0, 1.25], [2.5, 0.5], [-50.0, 1e9]]), 0.08)
    assert wet == pytest.approx([1, 0.5, 0, 0], abs=0.08)
    assert velocity == pytest.approx(np.array([[0, -0.981], [0, -0.981], [0, 0], [0, 0]]), abs=0.06)
    assert fluid.flow_at(np.empty((0, 2)), 0.08)[1].shape == (0, 2)


def test_basin_fill_is_the_share_under_water():
    fluid = make(tank(depth=0.304))
    run(fluid, 0.5)
    fills = [fluid.fill(Basin("b", (0.2, bottom), (0.8, bottom + 0.2))) for bottom in (0.0, 0.2, 0.4)]
    assert fills == pytest.approx([1, 0.5, 0], abs=0.05)


def test_substeps_follow_spacing_and_gravity():
    assert substeps_for(Scene()) == 15
    assert substeps_for(Scene(spacing=0.008)) == substeps_for(Scene(gravity=4 * 9.81)) == 30
    assert substeps_for(Scene(substeps=5)) == 5


def test_default_scene_holds_6000_particles_and_fills_a_cup_in_the_middle():
    fluid = make(load_scene(DEFAULT_SCENE))
    run(fluid, 3)
    assert all(6000 <= len(run(fluid, 1).x) <= 8000 for _ in range(4))
    fluid.set_ink(ink(cup(1.6, 1.1)))
    water = run(fluid, 4)
    assert fluid.fill(Basin("cup", (1.42, 0.88), (1.78, 1.1))) > 0.85
    assert np.count_nonzero((np.abs(np.abs(water.x - 1.6) - 0.4) < 0.1) & (np.abs(water.y - 0.9) < 0.2)) > 20


@pytest.mark.parametrize("name", shipped_scenes())
def test_shipped_scene_flows_and_stays_light(name):
    fluid = make(load_scene(name))
    least = 200 if name.startswith(("puzzle", "lesson")) else 3000
    assert least < len(run(fluid, 4).x) < 9000
