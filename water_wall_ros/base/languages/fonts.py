"""Draws a line of text in the site's font, and in the built-in ones where that lacks a character."""

import math
import unicodedata
from importlib.util import find_spec
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
from fontTools.ttLib import TTFont
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont
from pylopdf_fonts_zh_cn import sans_path

from water_wall_ros.base.files.paths import user_path
from water_wall_ros.base.files.watched import until_saved
from water_wall_ros.base.phrase import Phrase
from water_wall_ros.errors import WallError

# The most characters of a line that are drawn.
MAX_TEXT = 200
# The most missing characters that a message lists.
_MAX_LISTED = 12

# A line's height above and below its baseline, as shares of the font's size. It has room for Ä and g.
_ASCENT, _DESCENT = 0.98, 0.26
_SMALLEST_SIZE = 4.0


class _Face(NamedTuple):
    path: Path
    thickening: float = 0.0  # of each stroke's edge, as a share of the size


def _built_in_faces() -> list[_Face]:
    """pygame's FreeSans Bold for alphabets, then Noto Sans SC, thickened to match it."""
    pygame = find_spec("pygame")
    assert pygame and pygame.origin
    return [_Face(Path(pygame.origin).with_name("freesansbold.ttf")), _Face(sans_path(), 0.018)]


class Typeface:
    """`font` is a TrueType or OpenType file, or empty. Raises `WallError` when that file cannot be used."""

    def __init__(self, font: str | Path = "") -> None:
        self._faces = _built_in_faces()
        if font:
            self._faces.insert(0, _Face(user_path(font)))
            _characters(self._faces[0].path)
            _open(self._faces[0], _SMALLEST_SIZE)

    @property
    def files(self) -> list[Path]:
        return [face.path for face in self._faces]

    @property
    def family(self) -> str:
        """The name of the font that is tried first."""
        return _open(self._faces[0], _SMALLEST_SIZE).getname()[0] or ""

    def lacks(self, text: str) -> str:
        """The characters of `text` that no font has, each once. `draw` leaves them out."""
        return "".join(letter for letter in dict.fromkeys(_one_line(text)) if not self._face_for(letter))

    def draw(self, text: str, size: float, width: float = math.inf) -> NDArray[np.float32]:
        """Alpha, top row first. A Chinese character is `size` pixels high, or less to fit `width`."""
        groups = groupby(_one_line(text), self._face_for)
        runs = [(face, "".join(letters)) for face, letters in groups if face]
        size = max(size, _SMALLEST_SIZE)
        length = sum(_open(face, size).getlength(run) for face, run in runs)
        if length > width:
            size = max(size * width / length, _SMALLEST_SIZE)
        return _drawn(runs, size)

    def _face_for(self, letter: str) -> _Face | None:
        return next((face for face in self._faces if ord(letter) in _characters(face.path)), None)


def lacking_message(characters: str) -> Phrase:
    listed = ", ".join(f"{letter} (U+{ord(letter):04X})" for letter in characters[:_MAX_LISTED])
    return Phrase(
        "the font lacks {characters}; name one that has them in 'font', or change the text",
        characters=listed + ("…" if len(characters) > _MAX_LISTED else ""),
    )


def _one_line(text: str) -> str:
    composed = unicodedata.normalize("NFC", text[:MAX_TEXT])
    return "".join(letter if letter.isprintable() else " " for letter in composed)


def _drawn(runs: list[tuple[_Face, str]], size: float) -> NDArray[np.float32]:
    fonts = [_open(face, size) for face, _ in runs]
    lengths = [font.getlength(run) for font, (_, run) in zip(fonts, runs, strict=True)]
    margin = math.ceil(0.05 * size)  # for letters that overhang
    image = Image.new("L", (math.ceil(sum(lengths)) + 2 * margin, math.ceil((_ASCENT + _DESCENT) * size)))
    pen, x = ImageDraw.Draw(image), float(margin)
    for (face, run), font, length in zip(runs, fonts, lengths, strict=True):
        pen.text((x, round(_ASCENT * size)), run, 255, font, "ls", stroke_width=face.thickening * size)
        x += length
    return np.asarray(image, np.float32) / np.float32(255)


def _open(face: _Face, size: float) -> ImageFont.FreeTypeFont:
    try:
        return ImageFont.FreeTypeFont(face.path, size)
    except OSError:
        raise _unusable(face.path) from None


@until_saved(8)
def _characters(path: Path) -> frozenset[int]:
    if not path.is_file():
        raise WallError(
            Phrase("font {path}: there is no such file; name a .ttf, .otf or .ttc file", path=path)
        )
    try:
        with path.open("rb") as file:
            return frozenset(TTFont(file, fontNumber=0, lazy=True).getBestCmap())
    except Exception:  # fontTools raises whatever a damaged table leads it to
        raise _unusable(path) from None


def _unusable(path: Path) -> WallError:
    return WallError(Phrase("font {path}: not a font, or damaged; name a .ttf, .otf or .ttc file", path=path))
