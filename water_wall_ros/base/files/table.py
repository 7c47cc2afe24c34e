"""Tables in CSV files, as any spreadsheet saves them. Every cell stays text."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple, TypeVar

from water_wall_ros.base.files.reading import decode_text, read_bytes, refusal
from water_wall_ros.base.phrase import Phrase

T = TypeVar("T")

_WORKBOOKS = (b"PK\3\4", b"\xd0\xcf\x11\xe0")
_NOT_CSV = Phrase("not CSV text; in the spreadsheet, save it as CSV UTF-8")


class Row(NamedTuple):
    number: int  # from 1, as a spreadsheet shows it
    cells: list[str]
    separator: str

    @property
    def width(self) -> int:
        return sum(map(bool, self.cells))


class Table:
    """Titles may stand above the header, so the separator is known only once a header has been found."""

    def __init__(self, text: str) -> None:
        plain = unicodedata.normalize("NFKC", text)  # full-width signs become plain ones
        self.text = re.sub(r"(?i)\A\"?sep=.\"?", "", plain)  # Excel's hint at the separator
        self._lines = io.StringIO(self.text, newline=None).readlines()

    def possible_headers(self, separators: str) -> Iterator[Row]:
        """Each line that is not empty, split by each separator in turn. A stray quote spoils no other."""
        for start in range(len(self._lines)):
            for separator in separators:
                yield from self.rows(separator, start, start + 1)

    def under(self, header: Row) -> list[Row]:
        """Without the header's repeats, which come of pasting one sheet under another."""
        return [row for row in self.rows(header.separator, header.number) if row.cells != header.cells]

    def rows(self, separator: str, start: int = 0, end: int | None = None) -> list[Row]:
        """Those that are not empty, among these lines."""
        reader = csv.reader(self._lines[start:end], delimiter=separator, skipinitialspace=True)
        rows = (
            Row(number, [*map(_bare, cells)], separator) for number, cells in enumerate(reader, start + 1)
        )
        return [row for row in rows if any(row.cells)]


def read_table(path: Path, kind: str, limit: int, reader: Callable[[Table], T]) -> T:
    """`reader` raises `ValueError` with a cause, which gets the file's name before it."""
    data = read_bytes(path, kind, limit)
    try:
        if data.startswith(_WORKBOOKS):
            raise ValueError(Phrase("it is a workbook; save it as CSV UTF-8"))
        if "\0" in (text := decode_text(data)):
            raise ValueError(_NOT_CSV)
        return reader(Table(text))
    except (UnicodeDecodeError, csv.Error):
        raise refusal(kind, path, _NOT_CSV) from None
    except ValueError as error:
        raise refusal(kind, path, error) from None


def _bare(cell: str) -> str:
    """People write '007 or ="007" to keep a spreadsheet from dropping the zeros."""
    cell = cell.strip(" \t\n\u200b\ufeff")
    return cell[2:-1] if cell.startswith('="') and cell.endswith('"') else cell.removeprefix("'")
