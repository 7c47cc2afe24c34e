"""The budget on simulated computers, a second at a time."""

from itertools import pairwise

import pytest

from water_wall_ros.base.budget import FAR_PICTURE, HANDS, PICTURE, WATER, Load
from water_wall_ros.sim.detail import DetailChooser, memory_path, recall

GARDEN = 0.5  # its work


@pytest.fixture(autouse=True)
def _new_computer(tmp_path, monkeypatch):
    monkeypatch.setattr("water_wall_ros.sim.detail.user_state_path", lambda *_, **__: tmp_path)


def started(work=GARDEN):
    chooser = DetailChooser()
    chooser.open("garden", work)
    return chooser


def run(chooser, seconds, cores, water=0.2, hands=0.4, picture=0.3):
    """Each stage needs that share of a core, the water at detail 1. They are served in their order."""
    details = []
    for _ in range(seconds):
        left, loads = cores, []
        for need in (hands, water * chooser.detail**3, picture):
            speed = min(max(left, 0.01), 1.0)
            loads.append(Load(min(speed / need, 1.0), need / speed, need / speed - need))
            left -= min(need, speed)
        chooser.hear("hand_tracker", HANDS, loads[0]._replace(kept=1.0))
        chooser.hear("renderer", PICTURE, loads[2])
        chooser.judge(loads[1])
        details.append(chooser.detail)
    return details


def changes(details):
    return sum(a != b for a, b in pairwise(details))


def test_fast_computer_gets_finer_water_and_keeps_room_for_visitors_pools():
    assert run(started(), 200, cores=8, water=0.05)[-1] == 2
    memory_path().unlink()
    details = run(started(), 600, cores=4, water=0.15)
    assert (details[-1], changes(details)) == (1.4, 2)


@pytest.mark.parametrize(
    ("computer", "detail"),
    [
        ({"cores": 4, "water": 1.2}, 0.85),
        ({"cores": 1, "water": 0.4}, 0.7),
        ({"cores": 0.4, "water": 0.0001, "picture": 0.0001}, 0.5),
    ],
    ids=["real time", "the picture", "hands"],
)
def test_detail_goes_within_seconds_for_whichever_is_short(computer, detail):
    details = run(started(), 600, **computer)
    assert set(details[25:]) == {detail}


def test_cheap_water_is_not_spoilt_for_a_few_frames():
    assert run(started(), 60, cores=0.75, water=0.25)[-1] == 0.7


def test_stage_that_is_slow_by_itself_costs_no_detail():
    assert min(run(started(), 60, cores=4, hands=0.9, picture=1.5)) == 1


def test_start_up_and_stalls_cost_no_detail():
    chooser = started()
    details = run(chooser, 6, cores=0.2)
    for _ in range(20):
        details += run(chooser, 8, cores=1.1) + run(chooser, 2, cores=0.1)
    assert (set(details), chooser.short_stage) == ({1}, "")


def test_computer_that_is_busy_every_few_minutes_does_not_hunt():
    chooser, details = started(), []
    for _ in range(120):
        details += run(chooser, 100, cores=2) + run(chooser, 20, cores=1)
    assert changes(details[3600:]) <= 6


def test_detail_comes_back_when_the_other_program_has_gone():
    chooser = started()
    assert run(chooser, 60, cores=0.5, water=0.3)[-1] == 0.5
    assert run(chooser, 300, cores=2, water=0.3)[-1] == 1.2


def test_uneven_seconds_do_not_keep_a_computer_with_room_from_rising():
    chooser = started()
    for busy, waiting in [(0.2, 0.04), (0.28, 0.1), (0.22, 0.05), (0.45, 0.2)] * 10:
        chooser.hear("hand_tracker", HANDS, Load(1.0, 0.4, 0.1))
        chooser.judge(Load(1.0, busy, waiting))
    assert chooser.detail > 1


def test_level_is_remembered_for_the_next_start_and_for_other_scenes():
    run(started(), 60, cores=1, water=0.4)
    assert [started(work).detail for work in (GARDEN, GARDEN / 8, 3 * GARDEN)] == [0.7, 1.4, 0.5]
    assert recall()[1:] == (0.7, "garden")


def test_playlist_returns_to_each_scene_at_its_own_level():
    chooser = started()
    run(chooser, 60, cores=1, water=0.4)
    chooser.open("puzzle", 0.12)
    assert run(chooser, 200, cores=1, water=0.005)[-1] == 2
    chooser.open("garden", GARDEN)
    assert chooser.detail == 0.7


@pytest.mark.parametrize(
    "content", [b"", b"[1]", b'{"work": "x"}', b"\xff", b'{"work": NaN, "detail": 1, "scene": ""}']
)
def test_unknown_computer_starts_at_the_usual_detail_unless_the_scene_is_heavy(content):
    memory_path().write_bytes(content)
    assert [started(work).detail for work in (0.01, GARDEN, 8.0)] == [1, 1, 0.6]


def test_water_for_another_computer_stays_at_the_usual_detail():
    chooser = started()
    for _ in range(100):
        chooser.hear("left/renderer", FAR_PICTURE, Load())
        assert run(chooser, 1, cores=8, water=0.05) == [1]


@pytest.mark.parametrize(
    ("computer", "stage", "words"),
    [
        ({"cores": 1.1}, "", "keeps up with everything. The water's detail is 1,"),
        ({"cores": 1, "water": 0.4}, "", "given up some of the water's detail. The water's detail is 0.7,"),
        ({"cores": 0.55}, PICTURE, "drops some frames. The water's detail is 0.5,"),
        ({"cores": 4, "water": 12}, WATER, "the water runs slow"),
        ({"cores": 0.3}, HANDS, "lines may break"),
    ],
)
def test_it_says_what_it_holds_and_what_it_has_given_up(computer, stage, words):
    run(chooser := started(), 60, **computer)
    assert chooser.short_stage == stage
    assert words in chooser.in_words(chooser.detail, follows=True)
