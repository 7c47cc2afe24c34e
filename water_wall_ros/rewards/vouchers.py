"""Reads a site's own voucher codes from a spreadsheet's CSV file. A code is text, and never a number."""

import re
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from water_wall_ros.base.files.table import Row, Table, read_table
from water_wall_ros.base.phrase import Phrase

MAX_BYTES = 10_000_000
MAX_VOUCHERS = 100_000
MAX_CODE_LENGTH = 64
_SEPARATORS = "\t;,"
# A heading is looked for in this many rows.
_TOP_ROWS = 10

_HEADING = re.compile(
    r"((gift|promo|discount|voucher|coupon)[ _-]?)?codes?|(优惠|兑换|代金|礼品)?券?(码|号)|(代|编|卡)(码|号)"
)
_VAGUE_HEADING = re.compile(r"(voucher|coupon)s?([ _-]?(no\.?|numbers?|id))?|(优惠|兑换|代金|礼品)券")
_CODE = re.compile(r"((?![,;\"])[ -~])+")
_ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+|\d+[.,]0+|\d{1,3}([.,]\d{3})+|#+", re.IGNORECASE)
_SEVERAL_COLUMNS = Phrase("it has several columns; write 'code' above the one with the codes")


def read_vouchers(path: Path) -> tuple[str, ...]:
    """In the file's order. One that is listed twice counts once."""
    return read_table(path, Phrase("voucher file"), MAX_BYTES, _codes)


def _codes(table: Table) -> tuple[str, ...]:
    cells = _column(table)
    if len(cells) > MAX_VOUCHERS:
        raise ValueError(Phrase("over the limit of {limit} codes; split it", limit=f"{MAX_VOUCHERS:,}"))
    _check_codes(cells)
    return tuple(dict.fromkeys(cells.values()))


def _column(table: Table) -> dict[int, str]:
    """The cells that should be codes, by row."""
    if headers := _headers(table):
        # A title may look like a heading too, so the lowest counts, where it first appears.
        lowest = max(headers, key=lambda row: (row.number, row.width))
        header = next(row for row in headers if row.cells == lowest.cells)
        column, rows = _headed_column(header) or 0, table.under(header)
        if header.width > 1 or all(row.width == 1 for row in rows):
            return {row.number: row.cells[column] for row in rows if any(row.cells[column : column + 1])}
    rows = max(map(table.rows, _SEPARATORS), key=lambda rows: sum(len(row.cells) for row in rows))
    for row in rows:
        if _ROUNDED.fullmatch(cell := ",".join(row.cells)):  # a decimal comma is no separator
            raise _rounded(cell)
    if any(row.width > 1 for row in rows):
        raise ValueError(_SEVERAL_COLUMNS)
    return _below_title({row.number: "".join(row.cells) for row in rows})


def _headers(table: Table) -> list[Row]:
    """Beside a column that is headed "code", a cell that says "Voucher" is no heading."""
    top = [*islice(table.possible_headers(_SEPARATORS), _TOP_ROWS * len(_SEPARATORS))]
    sure = [row for row in top if _headed_column(row, (_HEADING,)) is not None]
    return (
        sure
        if any(row.width > 1 for row in sure)
        else [row for row in top if _headed_column(row) is not None]
    )


def _headed_column(row: Row, headings: Iterable[re.Pattern[str]] = (_HEADING, _VAGUE_HEADING)) -> int | None:
    for heading in headings:
        columns = [
            index for index, cell in enumerate(row.cells) if heading.fullmatch(cell.lower().rstrip(":"))
        ]
        if len(columns) > 1:
            raise ValueError(_SEVERAL_COLUMNS)
        if columns:
            return columns[0]
    return None


def _below_title(cells: dict[int, str]) -> dict[int, str]:
    """A title has a space or a letter that the codes cannot have. A doubtful first row is refused."""
    rows = list(cells.items())
    spaced = bool(rows) and " " in rows[-1][1]
    while len(rows) > 1 and (not rows[0][1].isascii() or (" " in rows[0][1] and not spaced)):
        del rows[0]
    lengths, all_digits = {len(code) for _, code in rows[1:]}, all(code.isdigit() for _, code in rows[1:])
    if len(rows) > 2:
        number, first = rows[0]
        if (len(lengths) == 1 and len(first) not in lengths) or (all_digits and not first.isdigit()):
            raise _stray(number, first)
    return dict(rows)


def _check_codes(cells: dict[int, str]) -> None:
    if not cells:
        raise ValueError(Phrase("it holds no codes"))
    lengths = {len(code) for code in cells.values() if re.search(r"\d", code)}
    wordy = [number for number, code in cells.items() if not re.search(r"\d", code)]
    for number, code in cells.items():
        if _ROUNDED.fullmatch(code):
            raise _rounded(code)
        is_word = wordy == [number] and len(cells) > 2 and len(code) not in lengths  # such as "Total"
        if is_word or len(code) > MAX_CODE_LENGTH or not _CODE.fullmatch(code):
            raise _stray(number, code)


def _rounded(cell: str) -> ValueError:
    return ValueError(
        Phrase(
            "the spreadsheet has made a number of a code, '{cell}'; format the column as text, "
            "and enter the codes again",
            cell=cell[:40],
        )
    )


def _stray(number: int, cell: str) -> ValueError:
    return ValueError(
        Phrase(
            "row {row}, '{cell}', does not look like a code; delete it, or write 'code' above the first code",
            row=number,
            cell=cell[:40],
        )
    )
