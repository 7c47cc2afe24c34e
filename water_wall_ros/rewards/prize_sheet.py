"""A client's spreadsheet of prizes. It becomes what a YAML list would hold, and is checked as that is."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from water_wall_ros.base.files.reading import refusal
from water_wall_ros.base.files.table import Row, Table, plain, read_sheets, refusing
from water_wall_ros.base.files.workbook import column_name
from water_wall_ros.base.phrase import Phrase
from water_wall_ros.base.readers import EntryError, read_at, shown
from water_wall_ros.rewards.dates import read_days
from water_wall_ros.rewards.vouchers import PRIZE_HEADING, TOTALS_ROW, VoucherFile, label

T = TypeVar("T")

KIND = Phrase("prize list")
SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods", ".csv", ".tsv")
MAX_BYTES = 200_000
MAX_ROWS = 500

_NAME = rf"({PRIZE_HEADING}|name|名称|名稱|名)"
_AMOUNT = r"stock|qty|quantity|limit|库存|庫存|数量|數量|限量|份数"
# Each key's headings, with their brackets and percent signs left out.
_HEADINGS = {
    "name": _NAME,
    "name.en": rf"{_NAME} (en|english)|(english|英文) ?{_NAME}?",
    "name.zh": rf"{_NAME} (zh|cn|chinese|中文)|(chinese|中文) ?{_NAME}?",
    "id": r"(prize )?id|sku|奖品(编号|id)",
    "odds": r"(win(ning)? )?(odds|chance|probability)( of winning)?|win rate|(中[奖獎])?[概几機]?率",
    "stock": r"stock|库存|庫存",
    "total": rf"(total|总|總) ?({_AMOUNT})?|in all|[总總合][数數量计計]",
    "from": r"(valid )?from|(start|first)s?( date| day)?|(开始|開始|起始)(日期|时间)?",
    "until": r"until|to|(end|last)s?( date| day)?|(结束|結束|截止)(日期|时间)?",
    "expires": r"expir(es|y|ation)( date| on)?|redeem by|有效期至?|兑[换奖]截止(日期)?|(过期|到期)(日期?)?",
    "picture": r"picture|image|photo|图片|圖片",
    "vouchers": r"(voucher|coupon|code)s?( (file|sheet|codes))?|(券码|兑换码|优惠券)(文件|表)?",
    "": r"(note|remark|comment|description|sponsor|supplier|备注|備註|说明|赞助|供应商).*|no\.?|#|序号|编号"
    r"|(unit |total )?(cost|price|value|budget).*|(单价|价值|成本|金额|总价|预算).*",
}
_DATES = ("from", "until", "expires")
_COUNT = re.compile(r"(\d{1,12}|[1-9]\d{0,2}(?:[,' ]\d{3}){1,3})(?:[.,]00?)?")
_VAGUE_DATES = re.compile(r"valid.*|(campaign )?(dates|period)|活动(日期|时间)")
_NOTHING = re.compile(r"[-\u2013\u2014/]?")


def read_prize_sheet(path: Path, reader: Callable[[Any], T]) -> T:
    """`reader` is that of a YAML list. Its complaints are given the cell that they are about."""
    sheets = read_sheets(path, KIND, MAX_BYTES)
    with refusing(KIND, path):
        sheet, header = _find_header(sheets)
        rows = sheet.rows(header.separator, 0, MAX_ROWS + 1)
        if rows != sheet.rows(header.separator):
            raise ValueError(Phrase("it has rows below the limit of row {limit}", limit=MAX_ROWS))
    vouchers = VoucherFile(path, [other for other in sheets if other is not sheet])
    places: dict[str, str] = {}  # the cell or row of each place in the document
    try:
        found = reader(_document(rows, header, vouchers, places))
    except EntryError as error:
        raise refusal(KIND, path, EntryError(error.problem, places.get(error.place, error.place))) from None
    vouchers.check_all_taken()
    return found


def _find_header(sheets: list[Table]) -> tuple[Table, Row]:
    found = []
    for sheet in sheets:
        rows = [row for separator in sheet.separators for row in sheet.rows(separator, 0, 30)]
        headers = [row for row in rows if {"name", "odds"} <= {_key(cell)[:4] for cell in row.cells}]
        if headers:  # of two in a row, the upper may have "Stock" over the days of the lower
            top = min(row.number for row in headers)
            found.append(
                (sheet, max(headers, key=lambda row: (row.number <= top + 1, row.width, row.number)))
            )
    if len(found) > 1:
        raise ValueError(Phrase("several of its sheets list prizes; hide or delete all but one"))
    if not found:
        raise ValueError(Phrase("no row has the headings 'Prize' and 'Odds'; write them above those columns"))
    return found[0]


def _key(heading: str) -> str:
    """One of `_HEADINGS`, or "stock.DAYS". What is neither is "?"."""
    words = " ".join(re.sub(r"[()%]", " ", label(heading)).split())
    for key, pattern in _HEADINGS.items():
        if re.fullmatch(pattern, words):
            return key
    days = re.sub(_AMOUNT, "", words).strip().replace("/day", "daily")
    with suppress(EntryError):
        if re.search(r"\d", days) or read_days(days):
            return f"stock.{days}"
    return "?"


def _document(rows: list[Row], header: Row, vouchers: VoucherFile, places: dict[str, str]) -> dict[str, Any]:
    document: dict[str, Any] = {"prizes": []}
    columns, ended = _columns(header), False
    for row in rows:
        first = plain(next(filter(None, row.cells)))
        is_remark = row.width == 1 and (ended or bool(re.match(r"(?i)notes?\b|[*#]|备?注", first)))
        if dates := list(_dates(row) if row.number < header.number or row.width < 3 else ()):
            for key, column, value in dates:
                document[key], places[f".{key}"] = value, _cell(row, column)
        elif TOTALS_ROW.fullmatch(first):
            ended = True
        elif row.number > header.number and row.cells != header.cells and not is_remark:
            own: dict[str, str] = {"": Phrase("row {row}", row=row.number)}
            document["prizes"].append(_prize(row, header, columns, vouchers, own))
            places |= {f".prizes[{len(document['prizes']) - 1}]{key}": place for key, place in own.items()}
    return document


def _columns(header: Row) -> dict[int, str]:
    columns = {index: _key(cell) for index, cell in enumerate(header.cells) if cell}
    keys = list(columns.values())
    for index, key in columns.items():
        by_day = key == "stock" and any(other.startswith("stock.") for other in keys)
        if key == "?" or by_day or (key and keys.count(key) > 1):
            problem = Phrase(
                "has the heading {heading}, which is unclear or comes twice; write Stock per day, Total, a "
                "weekday, a date, From, Until or Expires, or Note to have the column left out",
                heading=shown(header.cells[index]),
            )
            raise EntryError(problem, _cell(header, index))
        if key.startswith("stock."):
            read_at(_cell(header, index), read_days, key.removeprefix("stock."))
    return columns


def _dates(row: Row) -> Iterator[tuple[str, int, str]]:
    """The whole list's, as in "From: 2027-01-31", in one cell or two."""
    for column, cell in enumerate(row.cells):
        heading, _, value = plain(cell).partition(":")
        value = value or next(filter(None, row.cells[column + 1 :]), "")
        if value and (key := _key(heading)) in _DATES and _key(value) not in _HEADINGS:
            yield key, column, value
        elif _VAGUE_DATES.fullmatch(label(heading)) and re.search(r"\d", value):
            raise EntryError(
                Phrase("is unclear; write From, Until or Expires, each with its date"), _cell(row, column)
            )


def _prize(
    row: Row, header: Row, columns: dict[int, str], vouchers: VoucherFile, places: dict[str, str]
) -> dict[str, Any]:
    prize: dict[str, Any] = {"vouchers": partial(vouchers.codes, needed=False)}
    places[".vouchers"] = places[""]
    for index, cell in enumerate(row.cells + [""] * len(header.cells)):
        if index not in columns and cell and index > min(columns):
            raise EntryError(Phrase("has no heading above it"), _cell(row, index))
        key, _, part = columns.get(index, "").partition(".")
        blank = _NOTHING.fullmatch(cell)
        if not key or (blank and (key != "stock" or not part)):
            continue
        places[f".{key}"] = places[f".{key}.{part}"] = _cell(row, index)
        value: Any = "0" if blank else " ".join(cell.split())
        if re.fullmatch(r"#[A-Z/0]+[!?]|#N/A|##+", cell):
            raise EntryError(Phrase("shows {error}; type its value in", error=cell), _cell(row, index))
        if key in ("stock", "total"):
            value = read_at(_cell(row, index), partial(_count, decimal_comma=row.separator == ";"), value)
        elif key == "odds" and "%" in plain(header.cells[index]) and re.fullmatch(r"[\d.,]+", value):
            value += "%"
        elif key == "vouchers" and not re.search(r"(?i)\.(csv|tsv|txt|xlsx)$", value):
            value = partial(_own_codes, vouchers, value)
        if key == "name" or part:
            prize.setdefault(key, {})[part] = value
        else:
            prize[key] = value
    if not any(
        key.startswith("stock") and any(row.cells[index : index + 1]) for index, key in columns.items()
    ):
        prize.pop("stock", None)  # it has been forgotten, and is not nought
    if names := prize.get("name"):
        if unmarked := names.pop("", ""):  # "Prize" beside "English name" is the Chinese
            names.setdefault("zh" if "en" in names else "en", unmarked)
        prize["name"] = unmarked if [*names.values()] == [unmarked] else names
    return prize


def _count(cell: str, decimal_comma: bool) -> int:
    if not (count := _COUNT.fullmatch(plain(cell))) or (decimal_comma and "," in count[1]):
        raise EntryError(Phrase("must be a whole number in plain digits, not {value}", value=shown(cell)))
    return int(re.sub(r"\D", "", count[1]))


def _own_codes(vouchers: VoucherFile, sheet: str, names: list[str]) -> tuple[str, ...]:
    """The cell names a sheet of the list's workbook, or just says yes or no."""
    if label(sheet) in ("no", "none", "false", "否", "无"):
        return ()
    named = [each for each in vouchers.sheets if label(each.name) == label(sheet)]
    if not (named or (vouchers.sheets and label(sheet) in ("yes", "true", "是", "有"))):
        raise EntryError(Phrase("must name a sheet or a file of vouchers, not {value}", value=shown(sheet)))
    return vouchers.codes([*names, sheet])


def _cell(row: Row, column: int) -> str:
    return Phrase("cell {cell}", cell=f"{column_name(column)}{row.number}")
