from dataclasses import replace

import numpy as np
import pytest
from support.packets import Table, hand
from support.pointing import frame, pointer

from water_wall_ros.base.inputs.presence import Presence
from water_wall_ros.base.model.players import PHONE_NUMBERS, WALL_NUMBERS, Phone, colour_of, name_of
from water_wall_ros.base.model.pointers import Grip, PointerFrame, PointerMove
from water_wall_ros.base.model.rounds import MAX_PLAYERS, Phase
from water_wall_ros.base.model.state import STEP_S
from water_wall_ros.errors import WallError
from water_wall_ros.scene.scene import Scene
from water_wall_ros.sim.packets.roster import RETURN_S, Roster
from water_wall_ros.sim.packets.rounds import RESULTS_S, Rounds
from water_wall_ros.sim.packets.settings import PacketSettings
from water_wall_ros.sim.world import Inputs, World

PHONES = [Phone(number, f"{number:016x}").source for number in range(30)]
QUICK = PacketSettings(round_countdown=0, round_length=10, round_rate=0.05, showers=False)


def move(source, number, x, camera=False):
    one = pointer(x, 1.0, number=number, skeleton=camera)
    return PointerMove((source, number), one, one)


def test_round_counts_down_pours_for_its_length_and_is_followed_by_a_whole_pause():
    table = Table(showers=True, first_shower=0, round_countdown=3, round_length=10, shower_pause=20)
    table.run(2)
    table.game.start_round()
    seen, drops, began = {packet.id for packet in table.game.packets()}, [], {}
    for step in range(round(45 / STEP_S)):
        table.step()
        began.setdefault(table.game.rounds.phase, step * STEP_S)
        drops += [step * STEP_S for packet in table.game.packets() if packet.id not in seen]
        seen |= {packet.id for packet in table.game.packets()}
        if 1 < step * STEP_S < 2.9 or 14 < step * STEP_S < 40:
            assert not table.game.packets()
    expected = {Phase.COUNTDOWN: 0, Phase.PLAYING: 3, Phase.RESULTS: 13, Phase.IDLE: 13 + RESULTS_S}
    assert began == pytest.approx(expected, abs=0.05)
    assert 17 <= sum(2.9 < at < 13 for at in drops) <= 26
    assert min(at for at in drops if at > 13) == pytest.approx(13 + RESULTS_S + 20, abs=0.1)


def test_round_is_refused_while_one_is_on_or_there_are_no_packets_but_may_follow_the_results():
    with pytest.raises(WallError, match="switched off"):
        Table(packets=False).game.start_round()
    table = Table(round_countdown=0, round_length=5)
    table.game.start_round()
    with pytest.raises(WallError, match="under way"):
        table.game.start_round()
    table.drop(1, 1)
    table.run(6, hand(1, 1))
    assert table.game.rounds.state().standings[0].score >= 1
    table.game.start_round()
    assert [item.score for item in table.game.rounds.state().standings] == [0]


def test_each_player_scores_their_own_catches_and_nobody_draws_even_across_a_change_of_scene():
    rounds = Rounds(np.random.default_rng(0))
    world = World(Scene(), packets=QUICK, rounds=rounds)
    world.start_round()
    for places in ([0.5, 2.5], [0.5]):
        for x in places:
            world.spawn_packet((x, 1.0, 0.0), (0.0, 0.0, 0.0))
        for step in range(40):
            hands = zip((PHONES[0], "camera", "mouse"), (0.5, 2.5, 1.2 + step / 100), strict=True)
            world.step(Inputs([frame(pointer(x, 1.0), source=source) for source, x in hands]))
        assert not world.strokes()
        world = World(Scene(), packets=QUICK, rounds=rounds)
    assert [(item.source, item.score) for item in world.round.standings] == [
        (PHONES[0], 2),
        ("camera", 1),
        ("mouse", 0),
    ]


def test_every_name_is_different_and_neighbours_differ_in_colour():
    numbers = [*PHONE_NUMBERS, *WALL_NUMBERS]
    assert len(set(map(name_of, numbers))) == len(numbers)
    assert len(set(map(colour_of, range(5, 17)))) == 12
    assert name_of(2**32 - 1)


def test_hand_that_is_lost_and_found_nearby_is_the_same_player_but_the_next_visitor_is_not():
    roster = Roster(np.random.default_rng(0))

    def players(now, *moves):
        roster.see((), now, keep_all=False)
        roster.see(moves, now, keep_all=False)
        return [roster.of(item.key) for item in moves]

    left, right = players(0, move("camera", 1, 1.0, True), move("camera", 2, 1.3, True))
    assert left is not right
    assert players(1, move("camera", 3, 0.9, True)) == [left]
    assert players(1.1, move("camera", 4, 3.0, True))[0] not in (left, right)
    assert players(1.2 + RETURN_S, move("camera", 5, 1.0, True))[0] not in (left, right)
    assert players(10, move("touch", 1, 0.2)) == players(11, move("touch", 2, 3.0))


def test_sources_that_come_by_the_thousand_leave_a_bounded_list():
    rounds = Rounds(np.random.default_rng(0))
    rounds.start(settings := replace(QUICK, round_length=600))
    for number in range(1000):
        rounds.step([move(f"s{number}", 1, 1.0)], settings)
        assert rounds.credit((f"s{number}", 1))
    assert len(rounds.state().standings) == MAX_PLAYERS


def test_phones_hands_in_one_place_never_merge_with_each_other_or_a_cameras():
    presence = Presence()
    for source in (*PHONES, "left", "right"):
        presence.report(PointerFrame(source, (pointer(1, 1, Grip.FIST),), live=True), 0.0)
    assert [source for source, _ in presence.latest()] == [*PHONES, "left"]
