from dataclasses import replace

import pytest
from support.toys import TANK, draw, pointing, quiet_world, run

from water_wall_ros.base.model.ghost import ERASE
from water_wall_ros.base.model.state import Basin
from water_wall_ros.base.model.toys import Goal
from water_wall_ros.scene.file import load_scene, shipped_scenes
from water_wall_ros.scene.scene import Block, Scene
from water_wall_ros.sim.toys.goals import CELEBRATION_S, DESERTED_S

PUZZLES = [name for name in shipped_scenes() if name.startswith("puzzle")]
PUDDLE = Scene(
    **TANK | {"water": (Block((0, 0), (1.2, 0.048), "#ff0000"),)},
    basins=(Basin("jar", (0, 0), (1.2, 0.1)),),
    name="puddle",
)


def changes(events):
    return [step.next_scene for step in events if step.next_scene]


def test_ladder_goes_through_every_puzzle_and_round_again():
    scenes = [load_scene(name) for name in PUZZLES]
    assert [scene.next for scene in scenes] == [*PUZZLES[1:], PUZZLES[0]]
    assert {(scene.start_again, scene.scenery.captions) for scene in scenes} == {(PUZZLES[0], ())}


@pytest.mark.parametrize("name", PUZZLES)
def test_puzzle_is_solved_by_a_drawing_and_then_asks_for_the_next(name):
    world = quiet_world(load_scene(name))
    for line in world.scene.solution:
        draw(world, line)
    events = run(world, 10 + CELEBRATION_S)
    assert changes(events) == [world.scene.next], world.goals()


@pytest.mark.parametrize("name", PUZZLES)
def test_ghost_does_not_solve_a_puzzle_for_the_visitor_who_interrupts_it(name):
    world = quiet_world(load_scene(name), idle_seconds=0.1)
    events = run(world, ERASE[0]) + run(world, 6, pointing((3.1, 0.1)))
    assert not any(step.reached for step in events)


@pytest.mark.parametrize(
    ("goal", "progress"),
    [
        (Goal("jar", 0.4), 1),
        (Goal("jar", 0.96), 0.5),
        (Goal("jar", 0.4, "#f01010"), 1),
        (Goal("jar", 0.4, "#ff8000"), 0),
    ],
)
def test_goal_counts_the_water_of_its_colour_and_is_reached_once(goal, progress):
    world = quiet_world(replace(PUDDLE, goals=(goal,)))
    reached = [state for events in run(world, 3) for state in events.reached]
    assert world.goals()[0].progress == pytest.approx(progress, abs=0.02)
    assert len(reached) == (progress == 1) == world.goals()[0].reached


def test_nothing_is_won_while_the_ghost_plays():
    world = quiet_world(replace(PUDDLE, goals=(Goal("jar", 0.4),)), idle_seconds=0.1)
    assert not any(events.reached for events in run(world, 2))


def test_ladder_starts_again_once_people_have_left_but_leaves_an_untouched_first_rung():
    dry = Scene(size=(0.2, 0.2), name="second", start_again="/site/first.yaml")
    second, first = quiet_world(dry), quiet_world(replace(dry, name="first"))
    assert changes(run(second, DESERTED_S + 1, pointing((0.1, 0.1)))) == []
    assert changes(run(second, DESERTED_S + 2)) == ["/site/first.yaml"]
    assert changes(run(first, DESERTED_S + 1)) == []
    first.step(pointing((0.1, 0.1)))
    assert changes(run(first, DESERTED_S + 2)) == ["/site/first.yaml"]
