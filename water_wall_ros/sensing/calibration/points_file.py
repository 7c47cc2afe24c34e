"""Reads measured points from a CSV file, as any spreadsheet saves it."""

import re
from pathlib import Path

import numpy as np

from water_wall_ros.base.files.table import Row, Table, read_table
from water_wall_ros.base.model.limits import MAX_COORDINATE_M
from water_wall_ros.sensing.calibration.fit import Pairs

COLUMNS = ("image_x", "image_y", "wall_x", "wall_y")
SEPARATORS = ",;\t| "

# The most points that can be fitted take about 20 kB.
MAX_BYTES = 200_000

# MediaPipe follows a fingertip a little way out of the image.
IMAGE_RANGE = (-0.25, 1.25)

# What a unit after a heading or a number multiplies it by.
_UNITS = {"image": {"": 1.0, "%": 0.01}, "wall": {"": 1.0, "m": 1.0, "cm": 0.01, "mm": 0.001}}
_SPELLINGS = {
    "": r"|0\W+1",
    "%": "%",
    "m": r"m|met\w+|米|公尺",
    "cm": r"cm|centimet\w+|厘米|公分",
    "mm": r"mm|millimet\w+|毫米",
}
_HEADING = re.compile(r"\W*(image|wall)[\W_]*([xy])(.*)")
# What may stand round a unit. A quote may not, since it means feet or inches.
_ROUND_UNIT = re.compile(r"^(?:[^\w%\"'\u2032]|_|in |单位)+|[^\w%\"'\u2032]+$")
_NUMBER = re.compile(r"([-+]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?)\s*([^\W\d]+|%)?")


def read_points(path: Path) -> Pairs:
    return read_table(path, "points file", MAX_BYTES, _pairs)


def points_as_csv(pairs: Pairs) -> str:
    rows = (",".join(f"{value:.5f}" for value in row) for row in np.hstack([pairs.image, pairs.wall]))
    return "\n".join([",".join(COLUMNS), *rows, ""])


def _pairs(table: Table) -> Pairs:
    header = _header(table)
    headings = _headings(header.cells)
    width = max(index for index, cell in enumerate(header.cells) if cell) + 1
    points, names = [], []
    for line, cells, _ in table.under(header):
        if _is_comment(cells):
            continue
        if any(cells[width:]):
            raise ValueError(
                f"line {line} has more cells than the header; "
                "with decimal commas, separate the cells with semicolons"
            )
        cells += [""] * width
        points.append([_value(cells[headings[name][0]], name, headings[name][1], line) for name in COLUMNS])
        names.append(f"line {line}")
    values = np.array(points).reshape(-1, 4)
    return Pairs(values[:, :2], values[:, 2:], tuple(names))


def _is_comment(cells: list[str]) -> bool:
    """A spreadsheet's errors, such as #N/A and #DIV/0!, start with the same sign."""
    return cells[0].startswith("#") and not re.fullmatch(r"#[A-Z/0]+[!?]?|##+", cells[0])


def _header(table: Table) -> Row:
    missing = list(COLUMNS)
    for row in table.possible_headers(SEPARATORS):
        headings = _headings(row.cells)
        missing = min(missing, [name for name in COLUMNS if name not in headings], key=len)
        if not missing:
            return row
    for name in missing:
        with_unit = name.replace("_", r"[\W_]?") + r"(?: ?[(\[/]|[^\0-~])[^\n,;|\t]{1,20}"
        if odd := re.search(with_unit, table.text.lower()):
            units = "0 to 1, or %" if name.startswith("image") else "m, cm or mm"
            fix = f"give it in {units}" + ("" if odd[0].isascii() else ", and save the sheet as CSV UTF-8")
            raise ValueError(f"the unit of the column {odd[0]!r} is not known; {fix}")
    raise ValueError(f"no column is headed {' or '.join(missing)}; the header needs {', '.join(COLUMNS)}")


def _headings(cells: list[str]) -> dict[str, tuple[int, str]]:
    """The place and the unit of each of `COLUMNS` among `cells`."""
    found = {}
    for index, cell in enumerate(cells):
        match = _HEADING.fullmatch(cell.lower()) if len(cell) < 40 else None
        if match and (unit := _unit(match[3])) is not None:
            name = f"{match[1]}_{match[2]}"
            if name in found:
                raise ValueError(f"two columns are headed {name}; keep one")
            found[name] = (index, unit)
    return found


def _unit(text: str) -> str | None:
    bare = _ROUND_UNIT.sub("", text)
    return next((unit for unit, spelling in _SPELLINGS.items() if re.fullmatch(spelling, bare)), None)


def _value(cell: str, name: str, unit: str, line: int) -> float:
    if not cell:
        raise ValueError(f"line {line}: {name} is empty; fill it in or delete the row")
    space = name.partition("_")[0]
    match = _NUMBER.fullmatch(cell.lower().replace("\N{MINUS SIGN}", "-")) if len(cell) < 40 else None
    if not match or (own_unit := _unit(match[2] or "")) is None:
        raise ValueError(f"line {line}: {name} is {cell[:30]!r}, which is not a number")
    unit = own_unit or unit
    if unit not in _UNITS[space]:
        raise ValueError(f"line {line}: {name} cannot be in {unit}")
    if unit == "mm" and re.fullmatch(r"[1-9]\d?,\d{3}", match[1]):
        raise ValueError(f"line {line}: the comma in {cell} may mark thousands or decimals; leave it out")
    value = float(match[1].replace(",", ".")) * _UNITS[space][unit]
    if space == "image" and not IMAGE_RANGE[0] <= value <= IMAGE_RANGE[1]:
        raise ValueError(f"line {line}: {name} is {cell}, outside 0 to 1; divide pixels by the image's size")
    if abs(value) > MAX_COORDINATE_M:
        raise ValueError(f"line {line}: {name} is {cell}, over {MAX_COORDINATE_M:g}; give it in metres")
    return value
