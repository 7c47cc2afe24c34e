import pytest

from water_wall_ros.output.stage.coupon_board import MAX_WAITING, CouponBoard
from water_wall_ros.output.stage.view import CouponCard

PLACES = [0.3, 1.6, 2.9]


def board_with(*cards):
    board = CouponBoard(20.0)
    for card in cards:
        board.add(card)
        board.advance(0.0, PLACES)
    return board


def card(code, x=1.5, demo=False):
    return CouponCard(code, 100, demo, origin=(x, 1.0))


def test_real_coupon_stands_nearest_its_winner_and_demos_keep_to_the_ends():
    board = board_with(card("real"), card("real"), card("demo", 1.7, demo=True))
    assert {item.code: item.place for item in board.cards} == {"real": 1, "demo": 2}


def test_every_real_coupon_gets_its_full_time_however_many_come():
    board, shown = (
        board_with(*(card(str(number)) for number in range(8))),
        dict.fromkeys(map(str, range(8)), 0),
    )
    for _ in range(100):
        for item in board.cards:
            shown[item.code] += 1
        board.advance(1.0, PLACES)
    assert set(shown.values()) == {20}


def test_demos_give_way_to_real_coupons_and_never_queue():
    board = board_with(
        *(card(f"demo{n}", demo=True) for n in range(5)), *(card(f"real{n}") for n in range(3))
    )
    assert not any(item.demo for item in board.cards)
    assert not board.waiting


def test_queue_has_a_limit():
    with pytest.raises(ValueError, match="already wait"):
        board_with(*(card(str(number)) for number in range(MAX_WAITING + 4)))


def test_real_coupon_whose_place_goes_with_a_narrower_scene_waits_for_another():
    board = board_with(card("left", 0.3), card("right", 2.9))
    board.advance(1.0, PLACES[:1])
    assert [item.code for item in board.cards] == ["left"]
    board.advance(19.0, PLACES[:1])
    assert [(item.code, item.place, item.seconds_left) for item in board.cards] == [("right", 0, 20)]


def test_a_demo_gives_way_to_the_award_with_its_code():
    board = board_with(card("same", demo=True), card("other", demo=True))
    board.drop_demo("same")
    board.add(card("same"))
    board.advance(0.0, PLACES)
    assert {(item.code, item.demo) for item in board.cards} == {("same", False), ("other", True)}
