import time
from datetime import datetime

import pytest

from water_wall_ros.errors import WallError
from water_wall_ros.venue.console.opening import Opening
from water_wall_ros.venue.show.settings import ShowSettings
from water_wall_ros.venue.show.staying import StayOpen

HOUR = 3600


@pytest.fixture(autouse=True)
def berlin(monkeypatch):
    """In 2027 its clocks go from 02:00 to 03:00 on Sunday 28 March, and from 03:00 to 02:00 on 31 October."""
    monkeypatch.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
    time.tzset()
    yield
    monkeypatch.undo()
    time.tzset()


def hours(written):
    return ShowSettings(opening_hours=written).hours


def at(text):
    return datetime.fromisoformat(text).timestamp()


@pytest.mark.parametrize(
    ("written", "plainly"),
    [
        ("Mon-Wed 9-17", "mo tu we 09:00-17:00"),
        ("Saturday to Monday: 9.30am \u2013 5 p.m.", "sa su mo 09:30-17:00"),
        (["Sat", "Sun 10:00-12:00", "1-5pm"], "sa su 10:00-12:00 13:00-17:00"),
        ({"Tues & Thurs": "noon-midnight", "weekends": ["0900-1000"]}, "tu th 12:00-24:00 sa su 09:00-10:00"),
        (["Mon closed", {"Sun": "10-16"}, "daily 9-17"], "tu-sa 09:00-17:00 su 10:00-16:00"),
        ("weekdays 9-17; Fri 7pm-1am", "mo-th 09:00-17:00 fr 09:00-17:00 19:00-01:00"),
        ("10:00-22:00", "mo-su 10:00-22:00"),
        ("Sundays all day", "su 00:00-00:00"),
        ("周二至周日 9\uff1a30\uff5e17\uff1a00\uff0c周三闭馆", "tu th-su 09:30-17:00"),
    ],
)
def test_hours_are_read_as_people_write_them(written, plainly):
    assert hours(written).spans
    assert hours(written) == hours(plainly)


@pytest.mark.parametrize(
    ("written", "cause"),
    [
        ("Mon 9-5", "by day or by night"),
        ("Mon 10:00-2:00", "by day or by night"),
        ("Mon 9:00-25:00", "not a time"),
        ("Mon 9:75-12:00", "not a time"),
        ("Munday 9-17", "at 'munday"),
        ("Mon 9:00", "at '9:00'"),
        ("9-17 Mon-Fri", "days that have no hours"),
        ("Mon closed", "never opens"),
        ("Mon 9-17 " * 500, "limit"),
    ],
)
def test_doubtful_hours_are_refused(written, cause):
    with pytest.raises(WallError, match=cause):
        hours(written)


@pytest.mark.parametrize(
    ("now", "closed_hours"),
    [
        ("2027-01-03 19:00", 1),
        ("2027-01-03 20:00", 0),
        ("2027-01-03 23:59:59", 0),
        ("2027-01-04 00:00", 0),
        ("2027-01-04 01:59:59", 0),
        ("2027-01-04 02:00", 6 * 24 + 18),
    ],
)
def test_sunday_night_runs_past_midnight_into_the_next_week(now, closed_hours):
    assert hours("Sun 20:00-02:00").closed_for(at(now)) == closed_hours * HOUR


def test_wall_with_no_hours_or_all_of_them_never_closes():
    minutes = range(round(at("2027-10-30 23:00")), round(at("2027-11-01 01:00")), 600)
    assert not any(hours(written).closed_for(now) for written in ((), "daily 0:00-24:00") for now in minutes)


def test_opening_time_follows_a_change_of_the_clocks():
    daily = hours("09:00-17:00")
    assert daily.closed_for(at("2027-03-27 17:00")) == 15 * HOUR
    assert daily.closed_for(at("2027-10-30 17:00")) == 17 * HOUR
    assert Opening(15 * HOUR).notice(at("2027-03-27 17:00")).endswith("opens tomorrow at 09:00")
    assert Opening(64 * HOUR - 0.3).notice(at("2027-01-02 17:00")).endswith("opens on Tuesday at 09:00")


@pytest.mark.parametrize("evening", ["2027-03-27 21:00", "2027-10-30 21:00"])
def test_wall_closes_once_at_a_time_that_is_skipped_or_comes_twice(evening):
    closed = [hours("Sat 20:00-02:30").closed_for(at(evening) + 600 * step) > 0 for step in range(60)]
    assert closed == [False] * 33 + [True] * 27


def test_staying_open_outlasts_a_restart_but_not_its_time_or_a_clock_that_is_lost(tmp_path):
    path, now = tmp_path / "stay_open.json", at("2027-01-01 18:00")
    StayOpen(path).set(now, 6 * HOUR)
    assert [StayOpen(path).seconds_left(then) for then in (now + HOUR, now + 7 * HOUR, 0)] == [5 * HOUR, 0, 0]
    path.write_text("{")
    assert StayOpen(path).seconds_left(now) == 0
