from datetime import date

import pytest
from support.workbooks import write_workbook

from water_wall_ros.base.system import LINUX
from water_wall_ros.errors import WallError
from water_wall_ros.rewards.prize_list import watch_prizes

SAT, SUN, END = date(2027, 1, 2), date(2027, 1, 3), date(2027, 1, 31)
CODES = ("00123", "04560")
HEADER = ["Prize", "Odds", "Sat", "Sun", "From", "Until", "Expires"]
ROWS = [["Tea", (0.1, "0%"), 1200, 40, SAT, SUN, END], ["Film", (0.025, "0.0 %"), 6, "", SAT, SUN, END]]
FILM = [["Code"], *([code] for code in CODES)]
MEANT = [("Tea", 0.1, [0, 1200, 40, 0], END, ()), ("Film", 0.025, [0, 6, 0, 0], END, CODES)]

CSV = {
    "title and totals": "Winter days,,,\n\nNo.,PRIZE,Odds (%),Sat stock,SUNDAY,Vouchers,Notes\n"
    '1,Tea,10,"1,200",40,,hot\n2,Film,2.5,6,-,film.csv,\n,Total,12.5,1206,40\nAsk the desk\n'
    "From,2 Jan 2027\nUntil: 2027-01-03\nExpires,31/01/2027\n",
    "Chinese": "奖品名称,中奖概率,2027年1月2日,2027/1/3 (周日),有效期至,券码\n"
    "Tea,10%,1200,40,2027.1.31,\nFilm,1/40,6,0,2027.1.31,film.csv\n合计,12.5%,1206,40,,\n",
    "semicolons": "name;chance;Stock per day;Sun;start date;end date;expiry;codes\n"
    "Tea;0,1;1 200;40;02.01.2027;03.01.2027;31.01.2027\n"
    "Film;2,5 %;6,00;;02.01.2027;03.01.2027;31.01.2027;film.csv\n",
}
WORKBOOKS = {
    "a sheet for the prize": {"Prizes": [["Winter days"], [], HEADER, *ROWS], "film": FILM},
    "a column of prizes": {
        "Codes": [["Prize", "Code"], ["Film", (123, "00000")], ["", "04560"]],
        "Prizes": [HEADER, *ROWS, ["TOTAL", (0.125, "0%"), 1206, 40]],
        "Suppliers": [["Tea", "Ann"], ["Film", "Bo"]],
    },
    "a column for each prize": {"Prizes": [HEADER, *ROWS], "Vouchers": [["Film"], *FILM[1:]]},
    "two tables": {"Prizes": [HEADER, ROWS[0], [], HEADER, ROWS[1]], "Film": FILM},
    "a named sheet": {"Prizes": [[*HEADER, "Vouchers"], ROWS[0], [*ROWS[1], "Batch"]], "Batch": FILM},
    "dates as headings, and another file": {
        "Prizes": [
            ["Expires", END],
            ["Prize", "Odds %", SAT, SUN, "Vouchers"],
            ["Tea", (0.1, "0%"), 1200, 40],
            ["Film", 2.5, 6, 0, "film.xlsx"],
        ]
    },
}


def understood(path):
    return [
        (
            each.name,
            each.odds,
            [each.schedule.on(date(2027, 1, n)) for n in range(1, 5)],
            each.expires,
            each.vouchers,
        )
        for each in watch_prizes(path).checked()
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk"])
@pytest.mark.parametrize("form", CSV)
def test_csv_is_read_as_it_was_meant(tmp_path, form, encoding):
    (tmp_path / "film.csv").write_text("\n".join(CODES))
    (tmp_path / "list.CSV").write_text(CSV[form], encoding)
    assert understood(tmp_path / "list.CSV") == MEANT


@pytest.mark.parametrize("form", WORKBOOKS)
def test_workbook_is_read_as_it_was_meant(tmp_path, form):
    write_workbook(tmp_path / "film.xlsx", {"Sheet1": FILM, "Sheet2": []})
    assert understood(write_workbook(tmp_path / "list.xlsx", WORKBOOKS[form])) == MEANT


def test_merged_headings_and_dates_count_for_all_their_rows_and_a_hidden_sheet_for_nothing(tmp_path):
    rows = [[*HEADER[:2], "Stock", "", *HEADER[4:]], ["", "", "Sat", "Sun"], ROWS[0], ROWS[1][:4]]
    merged = ["C1:D1", *(f"{x}1:{x}2" for x in "ABEFG"), *(f"{x}3:{x}4" for x in "EFG")]
    sheets = {"Prizes": rows, "Film": FILM, "Old": [HEADER, ROWS[0]]}
    assert understood(write_workbook(tmp_path / "list.xlsx", sheets, merged, ["Old"])) == MEANT
    with pytest.raises(WallError, match="cell D4 shows #MERGED"):
        understood(write_workbook(tmp_path / "list.xlsx", sheets, [*merged, "D3:D4"], ["Old"]))


def test_names_stay_as_they_were_typed(tmp_path):
    name = "咖啡\N{FULLWIDTH COMMA}大杯"
    (tmp_path / "list.csv").write_text(f"ID,奖品,English name,概率,库存\nC1,{name},Combo #2,5%,3", "utf-8")
    (prize,) = watch_prizes(tmp_path / "list.csv").checked()
    assert (prize.id, prize.names.pick("zh"), prize.name, prize.stock) == ("c1", name, "Combo #2", 3)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Prize,Odds,Stock,Until\nTea,5%,3,01/02/2027", "cell D2 .*may be 2027-01-02 or 2027-02-01"),
        ("Prize,Odds,01/02/2027\nTea,5%,3", "cell C1 .*may be"),
        ("From,01/02/2027\nPrize,Odds,Stock\nTea,5%,3", "cell A1 .*may be"),
        ("Valid until,2027-01-02\nPrize,Odds,Stock\nTea,5%,3", "cell A1 is unclear"),
        ("Prize,Odds,Sat 2 Jan\nTea,5%,3", "cell C1 .*with its year"),
        ("Prize,Odds,Quantity\nTea,5%,3", "cell C1 has the heading 'Quantity'"),
        ("Prize,Odds,Stock,Sat\nTea,5%,3,4", "cell C1 has the heading 'Stock'"),
        ("Prize,Odds,Sat,Saturday\nTea,5%,3,4", "cell D2 gives Sat a second stock"),
        ("Prize,Odds,Stock\nTea,5%,1,000", "cell D2 has no heading"),
        ("Prize,Odds,Stock\nTea,5%,1.000", "cell C2 must be a whole number"),
        ("Prize;Odds;Stock\nTea;5%;1,000", "cell C2 must be a whole number"),
        ("Prize,Odds,Stock\n\nTea,5,3", "cell B3 cannot be '5'"),
        ("Prize,Odds,Stock\n#REF!,5%,3", "cell A2 shows #REF!"),
        ("Prize,Odds,Stock\nTea,5%", "row 2 needs the key 'stock'"),
        ("Prize,Odds,Stock\nTea,5%,3\nTea,5%,3", "cell A3 is also an earlier"),
        ("Prize,Odds,Stock,Vouchers\nTea,5%,3,200", "cell D2 must name a sheet or a file"),
        ("Prize,Odds,Sat,Sun\nTea,5%,,", "row 2 needs the key 'stock'"),
        ("Prize,Odds,Sat\nTea,5%,3\nPrize,Odds,Sun\nCake,5%,4", "cell C3 must be a whole number"),
        ("Prize,Stock\nTea,3", "no row has the headings"),
        ("Prize,Odds,Stock\n" + "Tea,0%,3\n" * 600, "limit of row 500"),
    ],
    ids=lambda value: value[:40],
)
def test_doubt_names_its_cell_and_cause(tmp_path, text, cause):
    (tmp_path / "list.csv").write_text(text)
    with pytest.raises(WallError, match=f"list.csv: .*{cause}"):
        understood(tmp_path / "list.csv")


@pytest.mark.parametrize(
    ("sheets", "cause"),
    [
        ({"Flim": FILM}, "sheet 'Flim': row 2 is for none of the prizes"),
        ({"Sheet2": [["AB12"], ["CD34"], ["EF56"]]}, "row 1 is for none"),
        ({"Codes": [["Prize", "Code"], ["Film", "AB12"], ["Flim", "CD34"]]}, "row 3 is for none"),
        ({"Film": [["Code"], ["AB12"], ["#N/A"]]}, "sheet 'Film': row 3, '#N/A'"),
        ({"Film": [["Code"], [6034871250914470000]]}, "made a number"),
        ({"Film": [["Code"], [(123456, "000-000")]]}, "made a number"),
        ({"Copy": [HEADER, *ROWS]}, "several of its sheets"),
        ({"Huge": {"A1": 1, "XFD1048576": 1}}, "too much time or memory"),
        pytest.param(
            {"Large": {"A1": 1, "BZ1048576": 1}},
            "too much time or memory",
            marks=pytest.mark.skipif(not LINUX, reason="only Linux limits a process's memory"),
        ),
    ],
)
def test_workbook_that_may_be_misread_is_refused(tmp_path, sheets, cause):
    with pytest.raises(WallError, match=cause):
        understood(write_workbook(tmp_path / "list.xlsx", {"Prizes": [HEADER, *ROWS], **sheets}))
