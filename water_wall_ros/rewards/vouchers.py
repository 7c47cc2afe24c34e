"""Reads a site's own voucher codes from a spreadsheet. A code is text, and never a number."""

import re
from collections.abc import Collection, Iterable
from functools import cache
from itertools import islice
from pathlib import Path

from water_wall_ros.base.files.table import Row, Table, plain, read_sheets, refusing
from water_wall_ros.base.phrase import Phrase

MAX_BYTES = 10_000_000
MAX_VOUCHERS = 100_000
MAX_CODE_LENGTH = 64
# A heading is looked for in this many rows.
_TOP_ROWS = 10
_KIND = Phrase("voucher file")

PRIZE_HEADING = r"(prize|gift|reward|item)s?( name)?|(奖品|奖项|礼品|獎品)(名称|名稱)?"
TOTALS_ROW = re.compile(
    r"(?i)((grand |sub-?)?totals?|sum|count|all prizes|[合总總小共][计計]|总数)"
    r"( per day| stock| codes| vouchers| prizes)?(:?| \d+|: ?\d+ ?\w*|\d+张)"
)
# The surest come first.
_HEADINGS = (
    r"((gift|promo|discount|voucher|coupon)[ _-]?)?codes?|(优惠|兑换|代金|礼品)?券?(码|号)|(代|编|卡)码|卡号",
    r"(voucher|coupon)s?([ _-]?(no\.?|numbers?|id))?|(优惠|兑换|代金|礼品)券",
    r"编号|代号|(column|field|spalte|colonne|列) ?\d",
)
_CODE = re.compile(r"(?i)(?!#[A-Z/0]+[!?]$|(#?n/?a|null|none|nan|tb[acd]|err:\d+|\W+)$)[ !#-+\--:<-~]+")
_CODE_LIKE = re.compile(r"(?=.*\d)[!-~]{4,}")
# Most codes need no closer look, which matters with a million.
_USUAL = re.compile(r"(?=.*[0-9])[0-9A-Za-z-]{5,64}")
_DIGIT = re.compile(r"\d")
_ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+|\d+[.,]0+|\d{1,3}([.,]\d{3})+|#+", re.IGNORECASE)
_SEVERAL_COLUMNS = Phrase("it has several columns; write 'code' above the one with the codes")


class VoucherFile:
    """A sheet's name, a column of prizes or a column's heading may say which prize a code is for."""

    def __init__(self, path: Path, sheets: list[Table] | None = None) -> None:
        self._path = path
        self.sheets = [*(read_sheets(path, _KIND, MAX_BYTES) if sheets is None else sheets)]
        self._batches: dict[Table, dict[str, dict[int, str]]] = {}
        self._whole = cache(_all_codes)
        self._taken: list[tuple[str, ...]] = []

    def codes(self, names: Collection[str], needed: bool = True) -> tuple[str, ...]:
        """Those for a prize with these names, in their order. One that is listed twice counts once.

        If some are `needed`, a file with one sheet that does not name the prize is all that prize's.
        """
        labels, batches = {label(name) for name in names}, []
        sheets = [sheet for sheet in self.sheets if label(sheet.name) in labels]
        for sheet in sheets or self.sheets:
            with refusing(_KIND, self._place(sheet)):
                batches += [
                    (sheet, cells) for owner, cells in self._split(sheet, labels).items() if owner in labels
                ]
        if not batches and (sheets or needed):
            sheets = sheets or [sheet for sheet in self.sheets if sheet.text.strip()]
            with refusing(_KIND, self._path):
                if len(sheets) > 1:
                    raise ValueError(Phrase("it has several sheets; give the right one the prize's name"))
                sheet = sheets[0] if sheets else Table("")
                batches = [(sheet, self._whole(sheet))]
        for sheet, cells in batches:
            with refusing(_KIND, self._place(sheet)):
                _check_codes(cells)
        codes = tuple(dict.fromkeys(code for _, cells in batches for code in cells.values()))
        self._taken.append(codes)
        return codes

    def check_all_taken(self) -> None:
        """Or a prize whose name is spelled in two ways would be given without its vouchers."""
        taken = set().union(*self._taken)
        for sheet in self.sheets:
            with refusing(_KIND, self._place(sheet)):
                batches = [*self._batches.get(sheet, {}).values()]
                lone = [row for row in _top(sheet) if row.width == 1 and _CODE_LIKE.fullmatch(row.cells[0])]
                if not batches and (_header(sheet) or _heading_rank(sheet.name) < 2 or len(lone) > 2):
                    batches = [self._whole(sheet)]
                if left := [row for cells in batches for row in cells if cells[row] not in taken]:
                    raise ValueError(
                        Phrase(
                            "row {row} is for none of the prizes; give the sheet, or a column headed "
                            "'prize', the prize's name as the list has it",
                            row=left[0],
                        )
                    )

    def _split(self, sheet: Table, labels: set[str]) -> dict[str, dict[int, str]]:
        """Its codes by prize and row. Empty if it names no prize."""
        if sheet not in self._batches:
            if header := _header(sheet):
                self._batches[sheet] = _by_prize_column(sheet, header)
            elif columns := _by_heading(sheet, labels):
                self._batches[sheet] = columns
        return self._batches.get(sheet, {})

    def _place(self, sheet: Table) -> object:
        return (
            Phrase("{path}, sheet '{name}'", path=self._path, name=sheet.name) if sheet.name else self._path
        )


def label(cell: str) -> str:
    """A heading or a name, as it is compared."""
    return " ".join(plain(cell).lower().replace("_", " ").split()).strip(":* ")


def _by_prize_column(sheet: Table, header: Row) -> dict[str, dict[int, str]]:
    batches: dict[str, dict[int, str]] = {}
    columns = [index for index, cell in enumerate(header.cells) if re.fullmatch(PRIZE_HEADING, label(cell))]
    owner = ""
    for row, code in _under(sheet, header) if columns else ():
        owner = label(_cell(row, columns[0])) or owner  # it may stand only beside the first of its codes
        batches.setdefault(owner, {})[row.number] = code
    return batches


def _by_heading(sheet: Table, labels: set[str]) -> dict[str, dict[int, str]]:
    batches = {}
    for header in _top(sheet):
        if labels & {*map(label, header.cells)} and not any(map(_CODE_LIKE.fullmatch, header.cells)):
            rows = sheet.under(header)
            for column, heading in enumerate(header.cells):
                cells = {row.number: code for row in rows if _counts(code := _cell(row, column))}
                if 2 * sum(bool(_CODE_LIKE.fullmatch(code)) for code in cells.values()) > len(cells):
                    batches[label(heading)] = cells
            break
    return batches if labels & batches.keys() else {}


def _all_codes(table: Table) -> dict[int, str]:
    """The cells that should be codes, by row."""
    if header := _header(table):
        found = _under(table, header)
        if header.width > 1 or all(row.width == 1 for row, _ in found):
            return {row.number: code for row, code in found}
    used = [separator for separator in table.separators if separator in table.text] or [","]
    rows = max(map(table.rows, used), key=lambda rows: sum(len(row.cells) for row in rows))
    rows = [row for row in rows if _counts(row.cells[0] or "?")]
    for row in rows:
        if _ROUNDED.fullmatch(cell := ",".join(row.cells)):  # a decimal comma is no separator
            raise _rounded(cell)
    if any(row.width > 1 for row in rows):
        raise ValueError(_SEVERAL_COLUMNS)
    return _below_title({row.number: plain("".join(row.cells)) for row in rows})


def _top(table: Table) -> list[Row]:
    """The first rows, split in each way, with the widest first."""
    rows = islice(table.possible_headers(table.separators), _TOP_ROWS * len(table.separators))
    return sorted(rows, key=lambda row: -row.width)


def _header(table: Table) -> Row | None:
    """A title may look like a heading too, and a cell that says "Voucher" is none beside "Code"."""
    headers = [row for row in _top(table) if _rank(row.cells) < len(_HEADINGS)]
    return min(headers, key=lambda row: (row.width == 1, _rank(row.cells), -len(row.cells)), default=None)


def _under(table: Table, header: Row) -> list[tuple[Row, str]]:
    """Each batch that was pasted below has a header of its own."""
    column, found = _headed_column(header), []
    for row in table.under(header):
        code = _cell(row, column)
        if _USUAL.fullmatch(code):
            found.append((row, code))
        elif not _DIGIT.search(code) and (_rank(row.cells) == 0 or _heading_rank(code) == 1):
            column = _headed_column(row)
        elif _counts(code) and not (len(code) < 5 and any(map(TOTALS_ROW.fullmatch, row.cells))):
            found.append((row, code))
    codes = [code for _, code in found]
    if header.width > 1 and len(codes) > 1 and all(code.isdecimal() and len(code) < 6 for code in codes):
        is_run = all(int(code) == int(codes[0]) + step for step, code in enumerate(codes))
        if is_run and (codes[0] == "1" or _rank(header.cells)):  # they number the rows
            raise ValueError(_SEVERAL_COLUMNS)
    for row in table.rows(header.separator, 0, header.number - 1):  # a batch that has no heading
        if codes and _shape(cell := _cell(row, _headed_column(header))) == _shape(codes[0]):
            raise _stray(row.number, cell)
    return found


def _heading_rank(cell: str) -> int:
    matching = (rank for rank, heading in enumerate(_HEADINGS) if re.fullmatch(heading, label(cell)))
    return next(matching, len(_HEADINGS))


def _rank(cells: Iterable[str]) -> int:
    return min(map(_heading_rank, cells))


def _headed_column(row: Row) -> int:
    ranks = [*map(_heading_rank, row.cells)]
    if ranks.count(min(ranks)) > 1:
        raise ValueError(_SEVERAL_COLUMNS)
    return ranks.index(min(ranks))


def _cell(row: Row, column: int) -> str:
    return plain(row.cells[column]) if column < len(row.cells) else ""


def _counts(cell: str) -> bool:
    return bool(cell) and not TOTALS_ROW.fullmatch(cell)


def _shape(code: str) -> tuple[object, ...]:
    return len(code), " " in code, code.isascii(), code == code.upper()


def _below_title(cells: dict[int, str]) -> dict[int, str]:
    """A title has a space or a letter that the codes cannot have. A doubtful first row is refused."""
    rows = list(cells.items())
    spaced = bool(rows) and " " in rows[-1][1]
    while len(rows) > 1 and (not rows[0][1].isascii() or (" " in rows[0][1] and not spaced)):
        del rows[0]
    lengths, all_digits = {len(code) for _, code in rows[1:]}, all(code.isdigit() for _, code in rows[1:])
    if len(rows) > 2:
        number, first = rows[0]
        is_word = first.istitle() and first != first.upper() and all(code.isupper() for _, code in rows[1:])
        if (
            is_word
            or (len(lengths) == 1 and len(first) not in lengths)
            or (all_digits and not first.isdigit())
        ):
            raise _stray(number, first)
    return dict(rows)


def _check_codes(cells: dict[int, str]) -> None:
    if not cells:
        raise ValueError(Phrase("it holds no codes"))
    if len(cells) > MAX_VOUCHERS:
        raise ValueError(Phrase("over the limit of {limit} codes; split it", limit=f"{MAX_VOUCHERS:,}"))
    doubtful = {number: code for number, code in cells.items() if not _USUAL.fullmatch(code)}
    wordy = {number for number, code in doubtful.items() if not _DIGIT.search(code)}
    lengths = {len(code) for number, code in cells.items() if number not in wordy}
    spaced = {number for number, code in doubtful.items() if " " in code}
    for number, code in doubtful.items():
        if _ROUNDED.fullmatch(code):
            raise _rounded(code)
        is_word = number in wordy and len(wordy) == 1 and len(cells) > 2 and len(code) not in lengths
        is_remark = number in spaced and 2 * len(spaced) < len(cells)  # such as "Batch 2"
        is_count = code == str(len(cells) - 1) and number == max(cells) and len(code) < len(cells[min(cells)])
        if is_word or is_remark or is_count or len(code) > MAX_CODE_LENGTH or not _CODE.fullmatch(code):
            raise _stray(number, code)
    # A spreadsheet keeps 15 digits, and makes zeros of the rest. A few codes end so by chance.
    long = [code for code in cells.values() if len(code) > 15 and code.isdecimal()]
    zeroed = [code for code in long if not code[15:].strip("0")]
    by_chance = sum(0.1 ** (len(code) - 15) for code in long)
    if len(zeroed) > 3 + 3 * by_chance or (zeroed == long and sum(len(code) - 15 for code in long) > 2):
        raise _rounded(zeroed[0])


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
