import json

import cv2
import pytest

from water_wall_ros.cli.main import main

WALL = "size: [1.2, 0.9]\nspacing: 0.02\n"
STREAM = "emitters: [{from: 0.26, to: 0.34, speed: 1.2}]\n"
JAR = """
obstacles: [{line: [[0.6, 0.35], [0.6, 0.1], [0.9, 0.1], [0.9, 0.45]]}]
basins: [{name: jar, min: [0.62, 0.12], max: [0.88, 0.35], goal: 0.7}]
"""
RAMP = "solution: [[[0.2, 0.7], [0.6, 0.42]]]\n"


@pytest.fixture
def check(tmp_path, capsys):
    def run(scene, *options):
        path, report = tmp_path / "mine.yaml", tmp_path / "report.json"
        path.write_text(WALL + scene)
        (tmp_path / "site.yaml").write_text("physics: {ros__parameters: {ink_lifetime: 8.0}}")
        params = ["--params", str(tmp_path / "site.yaml")]
        status = main(["check", str(path), "--json", str(report), *params, *options])
        *sentences, verdict = capsys.readouterr().out.splitlines()
        found = json.loads(report.read_text())
        assert [finding["text"] for finding in found["findings"]] == sentences
        assert status == bool(sentences) == (not found["ok"]) == ("does not work" in verdict)
        return sentences, found

    return run


def test_a_puzzle_that_its_solution_solves_works(check):
    sentences, found = check(STREAM + JAR + RAMP)
    assert sentences == []
    assert (found["untouched"]["goals_reached"], found["solved"]["goals_reached"]) == ([], ["jar"])


def test_a_wrong_solution_names_the_goal_and_how_full_it_got(check):
    sentences, found = check(STREAM + JAR + "solution: [[[0.45, 0.7], [0.6, 0.42]]]")
    assert sentences == ["The solution does not reach the goal 'jar': the basin fills to 0%, and needs 70%."]
    assert (found["findings"][0]["kind"], found["findings"][0]["thing"]) == ("unsolved", "jar")


def test_a_solution_that_brings_the_wrong_colour_says_so(check):
    pink = STREAM.replace("}]", ", dye: '#ff3d9a'}]")
    [sentence], _ = check(pink + JAR.replace("goal: 0.7", "goal: 0.7, colour: '#19b5ff'") + RAMP)
    assert sentence.endswith("'jar': the basin fills, but its water is not #19b5ff.")


def test_goals_with_no_solution_are_not_proved(check):
    [sentence], _ = check(STREAM + JAR)
    assert "has goals and no 'solution'" in sentence


@pytest.mark.parametrize(
    ("scene", "cause"),
    [
        ("", "it has neither 'emitters' nor 'water'"),
        ("water: [{min: [0.2, 0.2], max: [0.6, 0.5]}]", "has run off, because it has no emitter"),
        (
            "emitters: [{at: [0.01, 0.01], width: 0.04, angle_deg: -90, speed: 3}]",
            "blocked or pour off the wall",
        ),
    ],
)
def test_a_scene_with_no_water_says_why(check, scene, cause):
    [sentence], _ = check(scene)
    assert sentence.startswith("The scene has no water")
    assert cause in sentence


def test_a_closed_scene_floods(check):
    [sentence], _ = check(STREAM + "solid_edges: [left, right, bottom, top]")
    assert "floods" in sentence
    assert "faster than it can leave" in sentence


def test_a_jar_that_only_a_trickle_fills_is_watched_until_it_solves_itself(check):
    trickle = "emitters: [{from: 0.74, to: 0.76, speed: 0.12}]\n"
    [sentence], found = check(trickle + JAR + RAMP)
    assert sentence.startswith("The goal 'jar' is reached by itself after")
    assert found["untouched"]["seconds"] > 15


def test_a_wheel_must_turn_either_untouched_or_once_solved(check):
    wheel = "toys: [{wheel: {name: mill, centre: [0.85, 0.25], radius: 0.2}}]\n"
    [sentence], _ = check(STREAM + wheel)
    assert sentence.startswith("The wheel 'mill' stands still")
    goal = "basins: [{name: race, min: [0.5, 0], max: [1.2, 0.5], goal: 0.01}]\n"
    assert check(STREAM + wheel + goal + "solution: [[[0.2, 0.8], [0.6, 0.55]]]")[0] == []


def test_a_float_that_falls_off_the_wall_is_lost(check):
    [sentence], _ = check(STREAM + "toys: [{float: {name: raft, centre: [0.8, 0.5], size: [0.2, 0.1]}}]")
    assert sentence.startswith("The toy 'raft' is lost")


def test_a_float_that_a_leaking_pond_leaves_aground_is_jammed(check):
    pond = """
water: [{min: [0.52, 0.12], max: [1.08, 0.4]}]
obstacles: [{line: [[0.5, 0.5], [0.5, 0.16]]}, {line: [[0.5, 0.1], [1.1, 0.1], [1.1, 0.5]]}]
toys: [{float: {name: raft, centre: [0.85, 0.41], size: [0.2, 0.1]}}]
"""
    [sentence], _ = check(STREAM + pond)
    assert sentence.startswith("The toy 'raft' is jammed")


def test_the_walls_size_can_be_given(check):
    assert check(STREAM, "--size", "2.4", "1.2")[1]["size"] == [2.4, 1.2]


@pytest.mark.slow
def test_the_video_is_as_long_as_both_runs(check, tmp_path):
    _, found = check(STREAM + JAR + RAMP, "--video", str(tmp_path / "run.mp4"), "--resolution", "160x120")
    frames = cv2.VideoCapture(str(tmp_path / "run.mp4")).get(cv2.CAP_PROP_FRAME_COUNT)
    assert frames == round(60 * (found["untouched"]["seconds"] + found["solved"]["seconds"]))


@pytest.mark.parametrize(
    ("options", "cause"),
    [(["--json", "nowhere/out.json"], "a folder that exists"), (["--size", "0", "2"], "wall_size")],
)
def test_a_mistaken_option_is_refused_before_the_run(options, cause, capsys):
    assert main(["check", "garden", *options]) == 1
    assert cause in capsys.readouterr().err
