import pytest
from support.toys import pointing, quiet_world, run

from water_wall_ros.base.model.ghost import DRAW, ERASE
from water_wall_ros.base.model.state import Basin
from water_wall_ros.scene.file import load_scene
from water_wall_ros.scene.scene import Emitter, Scene


def held(world, ghost):
    x, y = ghost.centre
    return world.fill(Basin("", (x - 0.15, y - 0.25), (x + 0.15, y - 0.05)))


@pytest.mark.parametrize("name", ["garden", "mill", "puzzle_1"])
def test_ghosts_cup_fills_and_is_gone_at_once_when_a_visitor_comes(name):
    world = quiet_world(load_scene(name), idle_seconds=1)
    run(world, 0.9)
    assert world.ghost is None
    events, ghost = run(world, DRAW[1] + 2.5), world.ghost
    assert held(world, ghost) > 0.8
    assert not (world.strokes() or any(step.ink_changed for step in events))
    world.step(pointing((0.05, 1.7)))
    assert world.ghost is None
    run(world, 0.8)
    assert held(world, ghost) < 0.3


def test_ghost_erases_its_cup_and_never_plays_unless_it_is_asked_to():
    scene = Scene(emitters=(Emitter(2.4, 2.46),))
    world, never = quiet_world(scene, idle_seconds=0.1), quiet_world(scene)
    run(world, ERASE[0])
    assert world.ghost.centre[0] == pytest.approx(2.43)
    assert held(world, world.ghost) > 0.8
    run(world, ERASE[1] - ERASE[0] + 1)
    assert held(world, world.ghost) < 0.2
    run(never, 25)
    assert never.ghost is None
