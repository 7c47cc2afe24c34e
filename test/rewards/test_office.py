from dataclasses import replace
from datetime import datetime, timedelta
from itertools import count

import pytest
from support.phones import write_prizes
from support.rewards import PRIZES, reach

from water_wall_ros.errors import WallError
from water_wall_ros.rewards.evidence import CatchSigner
from water_wall_ros.rewards.office import Office
from water_wall_ros.rewards.prize_list import watch_prizes
from water_wall_ros.rewards.switch import PRIZES_OFF_FILE, write_order
from water_wall_ros.rewards.wallets import Wallets

NOW = datetime(2030, 5, 17, 12)
SEEDS = count()


@pytest.fixture
def open_office(folder, tmp_path):
    return lambda **changes: Office(
        replace(PRIZES, **changes), folder, tmp_path / "console", tmp_path / "run"
    )


def claim(office, folder):
    (signer := CatchSigner(folder)).take_nonce(office.tick(0.0, NOW))
    return signer.sign(reach(next(SEEDS)))


def problems(office, now=NOW):
    for _ in range(2):  # a changed file is read once it has stayed the same
        office.tick(0.0, now)
    return {key: problem for key, problem in office.problems.items() if problem}


def left(folder):
    return [shelf.left for shelf in Wallets(folder).shelves(NOW.date())]


def test_an_order_on_the_disk_stops_the_very_next_payment(open_office, folder, tmp_path):
    office = open_office()
    first, second = claim(office, folder), claim(office, folder)
    assert not office.judge(first, 0.0, NOW, None).prize.demo
    write_order(tmp_path / "console" / PRIZES_OFF_FILE)
    assert office.judge(second, 0.0, NOW, None).prize.demo
    assert not office.gives_prizes


def test_off_outlasts_a_restart_if_it_was_switched_and_not_if_it_was_only_configured(open_office):
    assert not open_office(prizes=False).gives_prizes
    office = open_office()
    assert office.gives_prizes
    office.configure(replace(PRIZES, prizes=False), 0.0)
    assert not open_office().gives_prizes
    office.configure(PRIZES, 0.0)
    assert open_office().gives_prizes


def test_a_folder_that_cannot_be_used_is_reported_until_it_can(open_office, folder):
    folder.write_text("a file in the way")
    office = open_office()
    assert problems(office)["upkeep"].startswith("No coupons")
    folder.unlink()
    assert problems(office) == {}


def test_a_catch_that_fails_for_a_standing_cause_leaves_no_problem_behind(open_office, folder):
    office = open_office()
    waiting, kept = claim(office, folder), (folder / "ledger.sqlite").rename(folder / "kept")
    assert list(problems(office)) == ["upkeep"]
    assert office.judge(waiting, 0.0, NOW, None) is None
    kept.rename(folder / "ledger.sqlite")
    assert problems(office) == {}


def test_spent_stock_and_a_clock_that_is_set_back_are_told(open_office, folder):
    office = open_office(daily_stock_cents=150, prize_values_cents=(100,))
    office.judge(claim(office, folder), 0.0, NOW, None)
    assert (list(problems(office)), office.stock_left) == (["stock"], 50)
    assert list(problems(office, NOW - timedelta(days=1))) == ["stock", "clock"]
    assert problems(office, NOW + timedelta(days=1)) == {}


@pytest.mark.parametrize("file", ["prizes.yaml", "codes.csv"])
def test_list_is_followed_and_a_half_saved_one_changes_nothing(open_office, folder, tmp_path, file):
    office = open_office(prize_list=write_prizes(tmp_path, vouchers=5))
    assert (problems(office), left(folder)) == ({}, [5])
    (tmp_path / file).write_bytes((tmp_path / file).read_bytes()[:-3])
    for running in (office, open_office(prize_list=office.settings.prize_list)):
        assert (file in problems(running)["prize_list"], left(folder)) == (True, [5])
    write_prizes(tmp_path, vouchers=8)
    assert (problems(office), left(folder)) == ({}, [8])


def test_a_list_that_cannot_be_read_is_refused(open_office, tmp_path):
    with pytest.raises(WallError, match=r"stay as they were: .*none\.yaml"):
        (office := open_office()).configure(replace(PRIZES, prize_list=str(tmp_path / "none.yaml")), 0.0)
    assert office.settings == PRIZES


def test_ledger_with_an_older_voucher_file_is_restocked(open_office, booth, folder, tmp_path):
    office = open_office(prize_list=write_prizes(tmp_path, vouchers=5))
    office.tick(0.0, NOW)
    (listed,) = watch_prizes(tmp_path / "prizes.yaml").checked()
    booth.issuer.books.restock([replace(listed, vouchers=("old",))])  # as a backup would have it
    assert (problems(office), left(folder)) == ({}, [5])
