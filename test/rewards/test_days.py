"""Opening days, pacing, the clock, a campaign's dates, and rehearsals."""

import io
import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import date, datetime, timedelta

import pytest
from support.rewards import Stall, prize

from water_wall_ros.rewards import desk as desk_module
from water_wall_ros.rewards.clock import StockClock
from water_wall_ros.rewards.desk import Desk, Status
from water_wall_ros.rewards.results import results
from water_wall_ros.venue.show.hours import OpeningHours
from water_wall_ros.venue.show.hours_text import parse_hours

FRIDAY, DAY_S = date(2030, 5, 17), 24 * 3600
NOON = Stall.NOON.timestamp()


def wins_between(stall, start, minutes, every):
    won = []
    for minute in range(0, minutes, every):
        stall.now = start + timedelta(minutes=minute)
        won += stall.win(1)
    return won


def test_evening_that_runs_past_midnight_has_one_stock(folder):
    stall = Stall(folder, prize("Tea", stock=21))
    stall.hours = parse_hours(["Fri 19:00-01:00"])
    won = wins_between(stall, datetime(2030, 5, 17, 19), 360, 8)
    assert [each.prize.day for each in won] == [FRIDAY] * 21


@pytest.mark.parametrize("hour", [0, 12, 22])
def test_money_is_paced_with_no_hours_and_a_first_trial_wins(folder, hour):
    stall = Stall(folder, daily_stock_cents=2000, prize_values_cents=(100,))
    stall.hours, start, minutes = OpeningHours(), datetime(2030, 5, 17, hour), 60 * (24 - hour)
    assert len(wins_between(stall, start, 6, 1)) == 3
    assert len(wins_between(stall, start, minutes // 2, minutes // 24)) == 8
    assert len(wins_between(stall, start + timedelta(minutes=minutes // 2), minutes // 2, minutes // 24)) == 9


def test_clock_that_jumps_ahead_is_not_followed_even_by_a_restarted_node(tmp_path):
    clock = StockClock(tmp_path)
    assert clock.time(NOON, 5) == NOON
    for running in (clock, StockClock(tmp_path)):
        assert (running.time(NOON + DAY_S + 60, 65), running.jumped) == (NOON + 60, True)
    assert (clock.time(NOON + 120, 125), clock.jumped) == (NOON + 120, False)


def test_clock_is_followed_through_weeks_a_suspend_and_corrections():
    clock = StockClock(None)
    steps = [(day * (DAY_S + 5), day * DAY_S) for day in range(30)]
    steps += [(0, 30 * DAY_S), (30 * DAY_S + 200, 30 * DAY_S + 1)]
    assert [clock.time(NOON + now, seconds) - NOON for now, seconds in steps] == [now for now, _ in steps]


def test_jump_is_believed_after_a_day_or_when_the_clock_started_before_the_ledgers_day():
    clock, unset = StockClock(None), StockClock(None)
    clock.time(NOON, 0)
    for seconds, jumped in ((1, True), (DAY_S, True), (DAY_S + 1, False)):
        clock.time(NOON + 9 * DAY_S + seconds, seconds)
        assert clock.jumped is jumped
    unset.time(DAY_S, 0, FRIDAY)
    assert unset.time(NOON, 30, FRIDAY) == NOON


def test_campaign_keeps_to_its_dates_and_each_days_stock(folder):
    saturday, monday = FRIDAY + timedelta(1), FRIDAY + timedelta(3)
    stock = {"Fri": 9, "Sat": 3, "Sun": 9, "2030-05-19": 2, "Tue": 9}
    stall, wins = Stall(folder, prize("Tea", stock=stock, first=saturday, last=monday)), []
    for _ in range(5):
        wins.append(len(stall.win(4)))
        stall.now += timedelta(days=1)
    assert wins == [0, 3, 2, 0, 0]


def test_coupon_expires_after_its_last_day_which_the_list_can_extend_but_not_shorten(folder):
    tea = prize("Tea", expires=FRIDAY + timedelta(1))
    first, second = (stall := Stall(folder, tea)).win(2)
    stall.books.restock([replace(tea, expires=FRIDAY)])
    stall.now += timedelta(days=1)
    assert stall.redeem(first) is Status.REDEEMED
    stall.now += timedelta(days=1)
    assert [stall.redeem(first), stall.redeem(second)] == [Status.SPENT, Status.EXPIRED]
    assert stall.desk.check(second.code, stall.now).status is Status.EXPIRED
    stall.books.restock([replace(tea, expires=stall.now.date())])
    assert stall.redeem(second) is Status.REDEEMED


@pytest.mark.parametrize(
    "prizes", [[], [prize("Tea", stock=1, vouchers=("A1",), first=FRIDAY + timedelta(1))]]
)
def test_rehearsal_reaches_the_desk_and_leaves_no_trace(folder, tmp_path, prizes):
    stall = Stall(folder, *prizes, rehearsal=True)
    before, tried = results(folder, FRIDAY), [stall.catch() for _ in range(3)]
    assert {(each.prize.rehearsal, each.prize.demo) for each in tried} == {(True, True)}
    assert {each.prize.voucher for each in tried} == {"REHEARSAL" if prizes else ""}
    assert stall.desk.verify(tried[0].code).status is Status.REHEARSAL
    assert [stall.redeem(tried[0]) for _ in range(2)] == [Status.REHEARSAL, Status.SPENT]
    assert Desk(tmp_path / "till", folder / "coupon.pub").verify(tried[1].code).status is Status.DEMO
    assert (results(folder, FRIDAY), stall.desk.daily_counts()) == (before, {})
    assert [len("".join(stall.desk.lines(table)).splitlines()) for table in ("coupons", "prizes")] == [1, 1]
    stall.settings, stall.now = replace(stall.settings, rehearsal=False), stall.now + timedelta(days=1)
    assert [won.prize.voucher for won in stall.win(1)] == ["A1" if prizes else ""]


def test_results_agree_with_the_coupons(folder):
    stall = Stall(folder, prize("Tea", stock=2, total=5))
    won = stall.win(3)
    stall.catch(live=False)
    stall.now += timedelta(days=1)
    stall.redeem(won[0])
    found = results(folder, stall.now.date())
    assert found.plays == {FRIDAY: 3}
    assert [(row.day.day, row.won, row.redeemed) for row in found.tallies] == [(17, 2, 0), (18, 0, 1)]
    assert [(shelf.left, shelf.left_in_all) for shelf in found.shelves] == [(2, 3)]


@pytest.mark.parametrize("count", [2, 3, 6, 7])
def test_export_comes_in_pieces_and_holds_no_lock_between_them(folder, monkeypatch, count):
    monkeypatch.setattr(desk_module, "EXPORT_ROWS", 3)
    won, text = (stall := Stall(folder)).win(count), io.StringIO()
    for piece in stall.desk.lines("coupons"):
        assert text.write(piece) < 400
        with closing(sqlite3.connect(folder / "ledger.sqlite", timeout=0)) as database:
            database.execute("BEGIN EXCLUSIVE")
    assert [line.split(",")[0] for line in text.getvalue().splitlines()[1:]] == [w.prize.serial for w in won]
