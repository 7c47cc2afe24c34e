import pytest

from water_wall_ros.errors import WallError
from water_wall_ros.rewards import vouchers
from water_wall_ros.rewards.vouchers import VoucherFile

CODES = ("00123", "04560", "78900", "00007")


def lines(template, head="", end="\r\n"):
    return end.join([*head.splitlines(), *(template.format(code) for code in CODES), ""])


FORMS = {
    "bare": lines("{}", end="\n").encode(),
    "Excel": lines("{}", "Code").encode(),
    "Excel UTF-8": lines("{}", "CODE").encode("utf-8-sig"),
    "Excel UTF-8, no heading": lines("{}").encode("utf-8-sig"),
    "old Mac": lines("{}", "code", "\r").encode(),
    "Unicode text": lines("1\t{}", "No\tVoucher code").encode("utf-16"),
    "Chinese Excel": lines("咖啡,{}", "奖品,券码").encode("gbk"),
    "Chinese title": lines("{}", "春节优惠券名单").encode("gbk"),
    "German Excel": lines("5,00;{};für Sie, gern", "Wert;Code;Notiz").encode("cp1252"),
    "quoted": lines('"a, b","{}"', '"note","coupon code"').encode(),
    "separator line": lines("x;{}", "sep=;\nbatch;code").encode(),
    "title": lines("{}", "Christmas vouchers 2026\n\n").encode(),
    "padded title and heading": lines("1,{},", "Vouchers,,\n,,\nNo,Code,").encode(),
    "bare title and heading": lines("1;{}", "Vouchers\nNo;Code").encode(),
    "voucher and code": lines("Coffee,{}", "Voucher,Code").encode(),
    "empty rows and columns": lines(",{},,\r\n,,,").encode(),
    "apostrophes": lines("'{}").encode(),
    "formulas": lines('="{}"').encode(),
    "quoted formulas": lines('"=""{}"""').encode(),
    "spaces": lines("\xa0 {} ").encode(),
    "a column that says voucher": lines("Voucher,{}", "Kind,Code").encode(),
    "one sheet under another": b"code\n00123\n04560\ncode\n78900\n00007\n",
    "batches with other headings": b"code\n00123\n04560\nVoucher Code\n78900\nCODE\n00007\n",
    "batches with other columns": b"code,value\n00123,5\n04560,5\nValue,Code\n5,78900\n5,00007\n",
    "row numbers": "编号,优惠券\n1,00123\n2,04560\n3,78900\n4,00007\n".encode(),
    "a table's own heading": lines("{}", "Column1").encode(),
    "total": (lines("{},5", "code,value") + "Total: 4,20").encode(),
    "total beside": (lines("x,{}", "batch,code") + "合计,4").encode(),
    "total, no heading": (lines("{}") + "Total 4").encode(),
    "a wide comma in a cell": lines("茶\N{FULLWIDTH COMMA}2,{}", "备注,券码").encode(),
    "beside another prize's": (lines("tea,{}", "Prize,Code") + "Cake,99999").encode(),
    "a column for each prize": lines("9{0},{0}", "Cake,Tea").encode(),
    "twice": (lines("{}") * 2).encode(),
}


@pytest.fixture
def read(tmp_path):
    def from_bytes(data):
        (tmp_path / "codes.csv").write_bytes(data)
        return VoucherFile(tmp_path / "codes.csv").codes(["Tea"])

    return from_bytes


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_codes_with_their_zeros(read, form):
    assert read(FORMS[form]) == CODES


@pytest.mark.parametrize(
    "codes",
    [
        ["ABCDEF", "GHIJKL", "MNOPQR"],
        ["KXQWPZ", "A1B2C3", "D4E5F6"],
        ["1234 5678", "2345 6789"],
        ["SAVE-1", "SAVE-2", "SAVE-10"],
        ["00000000000000000001", "12E45", "1"],
        ["ONLY"],
        ["TOTAL10", "TOTAL-20", "SUM5"],
        ["1234567890123450", "1234567890123451", "1234567890123460"],
    ],
)
def test_first_code_is_not_taken_for_a_title(read, codes):
    assert read("\n".join(codes).encode()) == tuple(codes)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "no codes"),
        (b"code\r\n", "no codes"),
        (b"PK\3\4" + bytes(50), "save it as CSV"),
        (bytes(range(256)), "save it as CSV"),
        (b"code\n1.23457E+11\n", "made a number"),
        (b"1,23457E+11\n", "made a number"),
        (b"code\n123.00\n", "made a number"),
        (lines("1,{}").encode(), "several columns"),
        (lines("1,{}", "Vouchers,").encode(), "several columns"),
        (lines("{}", "Gutschein").encode(), "row 1, 'Gutschein'"),
        (lines("{}", "Xmas2026").encode(), "row 1, 'Xmas2026'"),
        (b"code\nA1234567\nB1234567\nEnde\n", "row 4, 'Ende'"),
        *((f"code\nA1\n{cell}\nB2\n{cell}\n".encode(), "row 3") for cell in ("#N/A", "#REF!", "null", "-")),
        (lines("{}", "code").encode() + b"4\n", "row 6, '4'"),
        (lines("{}", "code").encode() + b"Batch 2\n00008\n", "row 6, 'Batch 2'"),
        (b"00001\n00002\ncode\n00003\n", "row 1, '00001'"),
        (b"Serial1\nAB12CD3\nEF45GH6\n", "row 1, 'Serial1'"),
        (b"Code,Secret\n1,AB12CD3\n2,EF45GH6\n", "several columns"),
        ("编号,密码\n101,AB12CD3\n102,EF45GH6\n".encode(), "several columns"),
        (b"Tea,AB12CD3\nTea,EF45GH6\nCake,JK78LM9\n", "several columns"),
        (b"code\n1234567890123450000\n", "made a number"),
        (b"code\n1234567890123456\n" + b"".join(b"%d0\n" % (10**14 + n) for n in range(9)), "made a number"),
        (b"code\n" + b"7" * 65, "row 2"),
    ],
)
def test_file_that_may_be_misread_is_refused_by_its_cause(read, data, cause):
    with pytest.raises(WallError, match=f"codes.csv: .*{cause}"):
        read(data)


def test_code_beside_the_word_coupon_is_no_heading(read):
    assert read(b"Voucher,Kind\nAB12,Coupon\nCDEF,Coupon\nGH34,Coupon") == ("AB12", "CDEF", "GH34")


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_VOUCHERS"])
def test_limits_are_named(read, monkeypatch, limit):
    monkeypatch.setattr(vouchers, limit, 3)
    with pytest.raises(WallError, match="limit of 3"):
        read(FORMS["bare"])
