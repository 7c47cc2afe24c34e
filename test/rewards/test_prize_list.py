import pytest
from support.phones import write_prizes

from water_wall_ros.cli.main import main
from water_wall_ros.errors import WallError
from water_wall_ros.rewards.prize_list import PrizeFile


@pytest.fixture
def read(tmp_path):
    write_prizes(tmp_path)

    def from_entries(*entries, head=""):
        (tmp_path / "list.yaml").write_text(
            head + "prizes:\n" + "".join(f"- {{{x}}}\n" for x in entries), "utf-8"
        )
        return PrizeFile(tmp_path / "list.yaml").read()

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
        read("name: Tea, stock: 1, odds: 5%", head="version: 2\n")


def test_command_says_what_was_read(tmp_path, capsys):
    assert main(["coupon", "prizes", write_prizes(tmp_path, odds="1 in 8")]) == 0
    assert (
        capsys.readouterr().out
        == "Free coffee: 12.5% of catches; 1000 a day; 40 vouchers, from 000001 to 000040\n"
    )
