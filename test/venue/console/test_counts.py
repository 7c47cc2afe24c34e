import csv
import json
from datetime import datetime, timedelta

import pytest

from water_wall_ros.venue.console.counts import MAX_DAYS, DailyCounts, as_csv, merged

NOON = datetime(2026, 3, 1, 12)
DAY = "2026-03-01"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "counts.json"


def test_counts_go_on_after_a_restart(path):
    for _ in range(2):
        counts = DailyCounts(path)
        counts.add("catches", 2, NOON)
        counts.save()
    assert DailyCounts(path).days() == {DAY: {"catches": 4}}


def test_each_minute_counts_once_and_midnight_starts_a_new_day(path):
    counts = DailyCounts(path)
    for seconds in range(0, 300, 7):
        counts.note_minute("minutes_on", datetime(2026, 3, 1, 23, 58) + timedelta(seconds=seconds))
    assert counts.days() == {DAY: {"minutes_on": 2}, "2026-03-02": {"minutes_on": 3}}


def test_a_minute_counts_once_through_restarts(path):
    for seconds in (0, 20, 40, 60):
        counts = DailyCounts(path)
        counts.note_minute("minutes_on", NOON + timedelta(seconds=seconds))
        counts.save()
    assert DailyCounts(path).days() == {DAY: {"minutes_on": 2}}


def test_a_hand_that_stays_counts_once_for_each_camera(path):
    counts = DailyCounts(path)
    for in_view in (0, 1, 1, 2, 2, 0, 1):
        counts.note_hands("left", in_view, NOON)
        counts.note_hands("right", 1, NOON)
    assert counts.days()[DAY]["hands"] == 4


def test_only_the_latest_ten_years_are_kept(path):
    counts = DailyCounts(path)
    for day in range(MAX_DAYS + 5):
        counts.add("hands", 1, NOON + timedelta(day))
    counts.save()
    days = DailyCounts(path).days()
    assert (len(days), min(days)) == (MAX_DAYS, "2026-03-06")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "damaged"),
        ("[1]", "damaged"),
        ('{"version": 1, "counts": {"=1+1": {"hands": 1}}}', "damaged"),
        ('{"version": 1, "counts": {"2026-03-01": {"hands": "many"}}}', "damaged"),
        ('{"version": 2}', "newer version"),
    ],
)
def test_a_file_that_cannot_be_read_is_kept_and_counts_wait_for_its_repair(path, content, cause):
    path.write_text(content)
    counts = DailyCounts(path)
    counts.add("hands", 1, NOON)
    counts.save()
    assert cause in counts.problem
    assert path.read_text() == content
    path.write_text(json.dumps({"version": 1, "counts": {DAY: {"hands": 5}}}), "utf-8-sig")
    counts.save()
    assert (counts.problem, DailyCounts(path).days()) == ("", {DAY: {"hands": 6}})


def test_the_csv_has_one_full_row_for_each_day_of_either_source():
    days = merged(
        {DAY: {"hands": 3}}, {DAY: {"coupons": 1}, "2026-02-28": {"redeemed": 2, "refused_stale": 1}}
    )
    rows = [
        (row["day"], row["hands"], row["coupons"], row["redeemed"])
        for row in csv.DictReader(as_csv(days).splitlines())
    ]
    assert rows == [("2026-02-28", "0", "0", "2"), (DAY, "3", "1", "0")]
