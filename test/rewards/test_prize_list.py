from pathlib import Path

import pytest
from support.phones import write_prizes

from water_wall_ros.cli.main import main
from water_wall_ros.errors import WallError
from water_wall_ros.rewards.prize_list import watch_prizes


@pytest.fixture
def read(tmp_path):
    write_prizes(tmp_path)

    def from_entries(*entries, head=""):
        (tmp_path / "list.yaml").write_text(
            head + "prizes:\n" + "".join(f"- {{{x}}}\n" for x in entries), "utf-8"
        )
        return watch_prizes(tmp_path / "list.yaml").checked()

    return from_entries


@pytest.mark.parametrize(
    "odds", ["5%", "'5,0 %'", "5\N{FULLWIDTH PERCENT SIGN}", "0.05", "1 in 20", "1/20", "1:20"]
)
def test_odds_are_read_as_people_write_them(read, odds):
    assert read(f"name: Tea, stock: 1, odds: {odds}")[0].odds == pytest.approx(0.05)


@pytest.mark.parametrize(
    ("entries", "cause"),
    [
        (["name: Tea, stock: 1, odds: 5"], r"prizes\[0\].odds cannot be 5; write a chance"),
        (["name: Tea, stock: 1, odds: '1 in 1,000'"], "write a chance"),
        (["name: Tea, stock: 1, odds: 1 in 0"], "write a chance"),
        (["name: Tea, odds: 5%"], "needs the key 'stock'"),
        (["name: Tea, stock: 1, odds: 5%, pictrue: a.png"], "did you mean 'picture'"),
        (["name: Tea, stock: 1, odds: 5%, picture: no.png"], "no.png: there is no such file"),
        (["name: Tea, stock: 1, odds: 5%, vouchers: no.csv"], "no.csv: No such file"),
        ([f"name: {'x' * 41}, stock: 1, odds: 5%"], "at most 40"),
        (["name: Tea, stock: 1, odds: 5%"] * 2, "earlier prize"),
        ([f"name: {name}, stock: 1, odds: 60%" for name in "AB"], "over 100%"),
        ([f"name: {name}, stock: 1, odds: 5%, vouchers: codes.csv" for name in "AB"], "that 'A' has too"),
    ],
)
def test_mistake_is_named(read, entries, cause):
    with pytest.raises(WallError, match=f"^prize list .*{cause}"):
        read(*entries)


def test_newer_format_is_refused(read):
    with pytest.raises(WallError, match="update the wall"):
        read("name: Tea, stock: 1, odds: 5%", head="version: 3\n")


@pytest.mark.parametrize("name", ["prizes.yaml", "codes.csv"])
def test_list_or_voucher_file_that_is_cut_short_is_refused_even_after_a_restart(tmp_path, name):
    path, run = Path(write_prizes(tmp_path)), tmp_path / "run"
    watched = watch_prizes(path, run)
    prizes, whole = watched.checked(), (tmp_path / name).read_bytes()
    (tmp_path / name).write_bytes(whole[:-3])
    assert [watched.poll(), watched.poll()] == [False, True]
    assert (watched.value, f"{name} has been cut short" in watched.cause) == (prizes, True)
    assert f"{name} has been cut short" in watch_prizes(path, run).cause


def test_voucher_file_may_lose_whole_lines(tmp_path):
    watched = watch_prizes(Path(write_prizes(tmp_path)), tmp_path / "run")
    codes = tmp_path / "codes.csv"
    codes.write_bytes(b"".join(codes.read_bytes().splitlines(keepends=True)[:-1]))
    watched.read()
    assert len(watched.checked()[0].vouchers) == 39


def test_command_says_what_was_read(tmp_path, capsys):
    assert main(["coupon", "prizes", write_prizes(tmp_path, odds="1 in 8")]) == 0
    assert (
        capsys.readouterr().out
        == "Free coffee: 12.5% of catches; 1000 a day; 40 vouchers, from 000001 to 000040\n"
    )
