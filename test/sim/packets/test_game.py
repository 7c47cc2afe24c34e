import math
from dataclasses import replace

import numpy as np
import pytest
from support.packets import AT_REST, Table, hand

from water_wall_ros.base.model.pointers import CLENCHING, Grip
from water_wall_ros.base.model.state import STEP_S, PacketState
from water_wall_ros.errors import WallError

KEY = ("test", 1)


def test_packet_held_for_long_enough_bursts_and_scores():
    table = Table()
    number = table.drop(1.65, 0.9)
    table.run(0.4, hand(1.6, 0.9))
    assert (table.packet.state, table.packet.opening, table.opened) == (PacketState.HELD, 1, [])
    table.step(hand(1.6, 0.9))
    (opened,) = table.opened
    assert (opened.packet_id, opened.source, opened.dwell) == (number, "test", pytest.approx(0.4))
    assert opened.contact == pytest.approx((0.05, 0, 0))
    assert len(opened.trace) == 25
    assert (table.game.score, table.game.packets(), table.game.catching) == (1, [], {KEY})


@pytest.mark.parametrize("afterwards", [(hand(1.4, 1.1, Grip.OPEN),), ()], ids=["opens", "vanishes"])
def test_packet_let_go_sooner_leaves_with_the_hands_velocity(afterwards):
    table = Table()
    table.drop(1.0, 0.9)
    for step in range(12):
        table.step(hand(1.0 + 2 * step * STEP_S, 0.9 + step * STEP_S))
    table.step(*afterwards)
    assert table.packet.state is PacketState.FALLING
    assert table.packet.velocity == pytest.approx((2, 1, 0), rel=0.06)
    assert not table.opened
    assert not table.game.catching


def test_open_hand_catches_nothing_until_it_closes():
    table = Table(gravity=0)
    table.drop(1.6, 0.9)
    table.run(0.5, hand(1.6, 0.9, Grip.OPEN))
    assert table.packet.state is PacketState.FALLING
    table.step(hand(1.6, 0.9, Grip.PINCH))
    assert table.packet.state is PacketState.HELD


def test_hand_that_has_closed_catches_before_its_grip_may_erase():
    table = Table(gravity=0)
    table.drop(1.6, 0.9)
    table.step(replace(hand(1.6, 0.9, Grip.OPEN), closure=1.0))
    assert table.packet.state is PacketState.FALLING
    table.step(replace(hand(1.6, 0.9, Grip.OPEN), closure=CLENCHING))
    assert table.packet.state is PacketState.HELD


def test_hand_in_front_of_the_wall_misses():
    table = Table()
    table.drop(1.6, 1.2)
    table.run(2, hand(1.6, 0.9, z=0.5))
    assert not table.opened


def test_earliest_hand_wins():
    table = Table()
    table.drop(0.2, 0.9, (150.0, 0.0, 0.0))
    table.run(0.5, hand(2.0, 0.9, id=1), hand(1.0, 0.9, id=2))
    assert [opened.position[0] for opened in table.opened] == [1.0]


def test_hand_holds_one_packet_and_must_grab_again_for_the_next():
    table = Table(gravity=0)
    table.drop(1.5, 0.9)
    table.drop(1.7, 0.9)
    table.run(1.5, hand(1.6, 0.9))
    assert len(table.opened) == 1
    table.step(hand(1.6, 0.9, Grip.OPEN))
    table.run(0.5, hand(1.6, 0.9))
    assert len(table.opened) == 2


def test_hand_that_closes_in_a_packets_path_is_catching_even_if_it_misses():
    table = Table()
    table.drop(1.6, 1.5, (0.0, -0.55, 0.0))
    table.step(hand(1.6, 0.9))
    table.run(4, hand(2.8, 0.9))
    assert (table.game.catching, table.opened, table.game.packets()) == ({KEY}, [], [])
    table.step(hand(2.8, 0.9, Grip.OPEN))
    assert not table.game.catching


def test_hand_that_closes_far_from_any_packet_may_draw_but_catches_while_it_waits():
    table = Table()
    table.drop(0.4, 1.5)
    table.step(hand(1.6, 0.9))
    assert not table.game.catching
    table.drop(1.6, 1.3)
    table.run(2, hand(1.6, 0.9))
    assert len(table.opened) == 1


def test_hand_that_is_drawing_never_catches():
    table = Table()
    table.busy = {KEY}
    table.drop(1.6, 1.0)
    table.run(1, hand(1.6, 0.9, Grip.PINCH))
    assert not table.opened
    assert not table.game.catching


def test_large_hand_reaches_as_far_as_its_fingertips():
    table = Table(gravity=0)
    table.drop(1.6, 1.18)
    table.step(replace(hand(1.6, 0.9), tip=(1.6, 1.1, 0.0), joints=np.zeros((21, 2), np.float32)))
    assert table.packet.state is PacketState.HELD


def test_showers_come_at_twelve_seconds_and_repeat_with_a_new_score():
    table = Table(showers=True)
    table.run(11.9)
    assert not table.game.packets()
    table.run(8, hand(1.6, 0.9))
    assert len(table.game.packets()) > 2
    table.run(51)
    assert not table.game.packets()
    assert table.game.score > 0
    table.run(2)
    assert table.game.packets()
    assert table.game.score == 0


def test_endless_shower_into_a_cup_stays_bounded_and_clears():
    table = Table(showers=True, first_shower=0, shower_pause=0, shower_rate=20, edges=("left", "right"))
    table.draw((0, 0.8), (1.6, 0.1), (3.2, 0.8))
    table.run(10)
    assert len(table.game.packets()) == table.game.settings.max_packets
    assert all(math.hypot(*packet.velocity) < 2 for packet in table.game.packets())
    table.game.settings = replace(table.game.settings, showers=False)
    table.run(14.1)
    assert not table.game.packets()


def test_switching_packets_off_empties_wall_and_hands():
    table = Table(showers=True, first_shower=0)
    table.drop(1.6, 0.9)
    table.step(hand(1.6, 0.9))
    table.game.settings = replace(table.game.settings, packets=False)
    table.run(1, hand(1.6, 0.9))
    assert (table.game.packets(), table.opened) == ([], [])
    with pytest.raises(WallError, match="switched off"):
        table.drop(1.6, 0.9)


@pytest.mark.parametrize(
    ("position", "velocity", "cause"),
    [
        ((math.nan, 1.0, 0.0), AT_REST, "position"),
        ((1.0, 1e9, 0.0), AT_REST, "position"),
        ((1.0, 1.0, 0.0), (0.0, math.nan, 0.0), "velocity"),
        ((1.0, 1.0, 0.0), (1e4, 0.0, 0.0), "velocity"),
    ],
)
def test_impossible_packet_is_refused(position, velocity, cause):
    with pytest.raises(WallError, match=cause):
        Table().game.spawn(position, velocity)


def test_spawning_stops_at_the_cap():
    table = Table(max_packets=1)
    table.drop(1.0, 1.0)
    with pytest.raises(WallError, match="max_packets"):
        table.drop(2.0, 1.0)


def test_same_seed_gives_the_same_game():
    tables = [
        Table(showers=True, first_shower=0, shower_rate=8, edges=("bottom",), seed=seed) for seed in (1, 1, 2)
    ]
    for table in tables:
        table.run(5, hand(1.6, 0.9))
    assert tables[0].game.packets() == tables[1].game.packets() != tables[2].game.packets()
