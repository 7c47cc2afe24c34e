from dataclasses import replace

import numpy as np
import pytest
from support.pointing import CUP, STREAM_SCENE, frame, held_in_cup, pointer

from water_wall_ros.base.model.limits import MAX_SOURCES
from water_wall_ros.base.model.pointers import Grip, Pointer, PointerFrame
from water_wall_ros.base.model.pose import pose_hand
from water_wall_ros.base.model.shapes import Circle, Line
from water_wall_ros.scene.file import load_scene
from water_wall_ros.sim.fluid.hands import hand_movers
from water_wall_ros.sim.packets.settings import PacketSettings
from water_wall_ros.sim.world import Command, Inputs, World


@pytest.fixture
def make_world(tmp_path):
    (tmp_path / "stream.yaml").write_text(STREAM_SCENE)
    scene = load_scene(str(tmp_path / "stream.yaml"))
    return lambda seed=0: World(scene, seed, packets=PacketSettings(showers=False))


@pytest.fixture
def world(make_world):
    return make_world()


def drag(world, points, grip=Grip.PINCH):
    for x, y in points:
        world.step(Inputs([frame(pointer(x, y, grip))]))
    world.step(Inputs([frame()]))


def wait(world, seconds):
    for _ in range(round(60 * seconds)):
        world.step()


def test_cup_drawn_in_two_strokes_holds_water(world):
    drag(world, CUP[:13])
    drag(world, CUP[12:])
    wait(world, 3)
    water = world.water()
    assert held_in_cup(water) > 120
    assert not np.any((np.abs(water.x - 0.8) < 0.08) & (water.y < 0.28) & (water.y > 0.2))


def test_same_seed_and_inputs_give_the_same_state(make_world):
    states = []
    for world in (make_world(5), make_world(5)):
        world.spawn_packet((0.8, 1.1, 0.0), (0.0, 0.0, 0.0))
        drag(world, CUP)
        drag(world, CUP, Grip.OPEN)
        states.append((np.concatenate(world.water()[:6]).tobytes(), world.packets()))
    assert states[0] == states[1]


def test_source_that_falls_silent_lets_go_after_three_tenths_of_a_second(world):
    for x, pause in ((0.1, 0.25), (0.2, 0.35), (0.4, 0), (0.5, 0)):
        world.step(Inputs([frame(pointer(x, 1))]))
        wait(world, pause)
    spans = [stroke.points[[0, -1], 0].tolist() for stroke in world.strokes()]
    assert spans == [pytest.approx([0.1, 0.2]), pytest.approx([0.4, 0.5])]


def test_whole_stroke_that_arrives_within_one_step_keeps_its_corners(world):
    corners = [(0.1, 0.1), (0.4, 0.1), (0.4, 0.4)]
    events = world.step(Inputs([*(frame(pointer(*corner)) for corner in corners), frame()]))
    assert events.ink_changed
    assert np.isclose(world.strokes()[0].points, corners[1]).all(axis=1).any()


def test_sources_that_use_the_same_id_draw_their_own_lines(world):
    for x in (0.1, 0.3):
        world.step(Inputs([frame(pointer(x, 1), source="a"), frame(pointer(x, 1.05), source="b")]))
    assert len(world.strokes()) == 2


def test_hand_that_crosses_from_one_camera_to_another_draws_one_line(world):
    counts = []
    for x in np.linspace(0.1, 1.5, 50):
        left = [pointer(x, 1.0, skeleton=True)] if x < 1.0 else []
        right = [pointer(x + 0.02, 1.01, number=7, skeleton=True)] if x > 0.6 else []
        world.step(Inputs([frame(*left, source="left"), frame(*right, source="right")]))
        counts.append(len(world.pointers))
    (stroke,) = world.strokes()
    assert stroke.points[[0, -1], 0] == pytest.approx([0.1, 1.52], abs=0.021)
    assert max(counts) == 1


def test_hand_that_closes_on_a_packet_catches_it_and_does_not_draw(world):
    world.spawn_packet((0.3, 0.9, 0.0), (0.0, 0.0, 0.0))
    steps = [world.step(Inputs([frame(pointer(0.3 + step / 200, 0.85))])) for step in range(40)]
    assert sum(len(events.opened) for events in steps) == 1
    assert not world.strokes()


def test_packet_does_not_cut_a_line_short(world):
    for step in range(60):
        if step == 10:
            world.spawn_packet((0.3, 0.9, 0.0), (0.0, 0.0, 0.0))
        assert not world.step(Inputs([frame(pointer(0.1 + step / 120, 0.85))])).opened
    (stroke,) = world.strokes()
    assert stroke.points[-1, 0] > 0.55


def test_open_hand_turns_the_stream(world):
    for _ in range(90):
        world.step(Inputs([frame(pointer(0.8, 0.8, Grip.OPEN))]))
    assert np.count_nonzero(np.abs(world.water().x - 0.8) > 0.15) > 20


def test_obstacle_glides_between_slow_reports_and_goes_with_its_source(world):
    speeds = []
    for step in range(30):
        report = [("arm", {1: Circle((0.2 + step / 100, 0.5), 0.05)})] if step % 3 == 0 else []
        world.step(Inputs(obstacles=report))
        speeds.append(world.movers[0].after.centre[0] - world.movers[0].before.centre[0])
    assert speeds[3:] == pytest.approx([0.01] * 27)
    world.step(Inputs(obstacles=[("arm", {1: Line(((0, 0), (1, 1)), 0.02)})]))
    assert world.movers[0].before == world.movers[0].after
    wait(world, 0.35)
    assert not world.movers


def test_sources_past_the_limit_are_refused_by_name(world):
    events = world.step(Inputs([frame(pointer(0.1, 0.1), source=f"s{n}") for n in range(MAX_SOURCES + 1)]))
    assert len(world.pointers) == MAX_SOURCES
    assert f"'s{MAX_SOURCES}'" in events.refusals[0]


def test_clear_is_one_step_of_undo(world):
    drag(world, CUP[:10])
    drag(world, CUP[12:])
    assert world.command(Command.CLEAR)
    assert world.step().ink_changed
    assert not world.strokes()
    assert world.command(Command.UNDO)
    assert len(world.strokes()) == 2


def test_hand_close_to_its_camera_splashes_no_farther_than_a_large_one(world):
    joints = pose_hand((0.3, 0.6), 1.0)[:, :2].astype(np.float32)
    giant = Pointer(1, Grip.OPEN, (0.3, 0.9, 0.0), (0.3, 0.6, 0.0), joints=joints)
    assert np.abs(joints - (0.3, 0.6)).max() > 1.0
    world.step(Inputs([frame(giant)]))
    ends = [point for mover in hand_movers(world.pointers[0]) for point in mover.after.points]
    assert 0.3 < np.abs(np.subtract(ends, (0.3, 0.6))).max() < 0.5


def test_stroke_that_passes_to_another_camera_beside_a_packet_goes_on(world):
    for step in range(40):
        x = 0.2 + 0.02 * step
        if step == 20:
            world.spawn_packet((x, 0.6, 0.0), (0.0, 0.0, 0.0))
        hand = pointer(x, 0.5, Grip.PINCH)
        hand = replace(hand, joints=pose_hand((x, 0.5), 0.05)[:, :2].astype(np.float32))
        sees = {"left": step < 20, "right": step >= 10}
        world.step(
            Inputs(
                [PointerFrame(source, (hand,) * seen, world.seconds, True) for source, seen in sees.items()]
            )
        )
    (stroke,) = world.strokes()
    assert stroke.points[-1, 0] > 0.9
