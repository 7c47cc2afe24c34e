"""Reads a site's own voucher codes from a spreadsheet's CSV file. A code is text, and never a number."""

import csv
import io
import re
import unicodedata
from pathlib import Path

from water_wall_ros.base.causes import system_cause
from water_wall_ros.base.files.reading import decode_text
from water_wall_ros.base.phrase import Phrase
from water_wall_ros.errors import WallError

MAX_BYTES = 10_000_000
MAX_VOUCHERS = 100_000
MAX_CODE_LENGTH = 64
# A heading is looked for in this many rows.
_TOP_ROWS = 10

_HEADING = re.compile(
    r"((gift|promo|discount|voucher|coupon)[ _-]?)?codes?|(优惠|兑换|代金|礼品)?券?(码|号)|(代|编|卡)(码|号)"
)
_VAGUE_HEADING = re.compile(r"(voucher|coupon)s?([ _-]?(no\.?|numbers?|id))?|(优惠|兑换|代金|礼品)券")
_CODE = re.compile(r"((?![,;\"])[ -~])+")
_ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+|\d+[.,]0+|\d{1,3}([.,]\d{3})+|#+", re.IGNORECASE)
_WORKBOOKS = (b"PK\3\4", b"\xd0\xcf\x11\xe0")

# A row's number in the file, and its cells.
_Row = tuple[int, list[str]]


def read_vouchers(path: Path) -> tuple[str, ...]:
    """In the file's order. One that is listed twice counts once."""
    try:
        cells = _column(_text(path))
        if len(cells) > MAX_VOUCHERS:
            raise WallError(Phrase("over the limit of {limit} codes; split it", limit=f"{MAX_VOUCHERS:,}"))
        _check_codes(cells)
    except WallError as error:
        kind = Phrase("voucher file")
        raise WallError(Phrase("{kind} {path}: {cause}", kind=kind, path=path, cause=error)) from None
    return tuple(dict.fromkeys(cells.values()))


def _text(path: Path) -> str:
    not_csv = WallError(Phrase("not CSV text; in the spreadsheet, save it as CSV UTF-8"))
    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise WallError(Phrase("larger than the limit of {limit} bytes", limit=f"{MAX_BYTES:,}"))
        if data.startswith(_WORKBOOKS) or "\0" in (text := decode_text(data)):
            raise not_csv
    except OSError as error:
        raise WallError(system_cause(error)) from None
    except UnicodeDecodeError:
        raise not_csv from None
    return re.sub(r"(?i)\A\"?sep=.\"?", "", unicodedata.normalize("NFKC", text))


def _column(text: str) -> dict[int, str]:
    """The cells that should be codes, by row. The separator is the one under which a heading appears."""
    tables = [_rows(text, separator) for separator in "\t;,"]
    headed = [
        (row[0], _width(row), rows[index:], column)
        for rows in tables
        for index, row in enumerate(rows[:_TOP_ROWS])
        if (column := _headed_column(row)) is not None
    ]
    if headed:
        *_, (heading, *rows), column = max(headed, key=lambda found: found[:2])
        if _width(heading) > 1 or all(_width(row) == 1 for row in rows):
            return {number: cells[column] for number, cells in rows if any(cells[column : column + 1])}
    rows = max(tables, key=lambda rows: sum(len(cells) for _, cells in rows))
    for _, cells in rows:
        for cell in filter(_ROUNDED.fullmatch, (",".join(cells),)):  # a decimal comma is no separator
            raise _rounded(cell)
    if any(_width(row) > 1 for row in rows):
        raise WallError(Phrase("it has several columns; write 'code' above the one with the codes"))
    return _below_title({number: "".join(cells) for number, cells in rows})


def _rows(text: str, separator: str) -> list[_Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)
    try:
        rows = [(number, list(map(_bare, cells))) for number, cells in enumerate(reader, 1)]
    except csv.Error:  # a quote that is never closed
        raise WallError(Phrase("not CSV text; in the spreadsheet, save it as CSV UTF-8")) from None
    return [row for row in rows if any(row[1])]


def _bare(cell: str) -> str:
    """People write '007 or ="007" to keep a spreadsheet from dropping the zeros."""
    cell = cell.strip(" \t\u200b\ufeff")
    return cell[2:-1] if cell.startswith('="') and cell.endswith('"') else cell.removeprefix("'")


def _width(row: _Row) -> int:
    return sum(map(bool, row[1]))


def _headed_column(row: _Row) -> int | None:
    for heading in (_HEADING, _VAGUE_HEADING):
        columns = [index for index, cell in enumerate(row[1]) if heading.fullmatch(cell.lower().rstrip(":"))]
        if len(columns) > 1:
            raise WallError(Phrase("it has several columns; write 'code' above the one with the codes"))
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
        raise WallError(Phrase("it holds no codes"))
    lengths = {len(code) for code in cells.values() if re.search(r"\d", code)}
    wordy = [number for number, code in cells.items() if not re.search(r"\d", code)]
    for number, code in cells.items():
        if _ROUNDED.fullmatch(code):
            raise _rounded(code)
        is_word = wordy == [number] and len(cells) > 2 and len(code) not in lengths  # such as "Total"
        if is_word or len(code) > MAX_CODE_LENGTH or not _CODE.fullmatch(code):
            raise _stray(number, code)


def _rounded(cell: str) -> WallError:
    return WallError(
        Phrase(
            "the spreadsheet has made a number of a code, '{cell}'; format the column as text, "
            "and enter the codes again",
            cell=cell[:40],
        )
    )


def _stray(number: int, cell: str) -> WallError:
    return WallError(
        Phrase(
            "row {row}, '{cell}', does not look like a code; delete it, or write 'code' above the first code",
            row=number,
            cell=cell[:40],
        )
    )
