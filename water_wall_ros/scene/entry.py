"""One value of a scene file or a prize list, which knows its place and so can be refused by name."""

import re
import reprlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from water_wall_ros.base.causes import suggestion
from water_wall_ros.base.files.paths import user_path
from water_wall_ros.base.languages.catalogues import language_tag
from water_wall_ros.base.model.scenery import MAX_LANGUAGES, MAX_LINES, MAX_TEXT_LENGTH
from water_wall_ros.base.model.text import Text
from water_wall_ros.base.phrase import Phrase
from water_wall_ros.base.settings import number_hint
from water_wall_ros.errors import WallError

# The range of a number that has none of its own, such as a coordinate in metres.
ANY_NUMBER = (-1000.0, 1000.0)


@dataclass(frozen=True)
class Entry:
    value: Any
    file: Path
    place: str = ""  # as in "obstacles[2].circle.radius"
    version: int | None = None  # that the file says it has
    kind: str = Phrase("scene file")

    @property
    def shown(self) -> str:
        """The value, cut short enough for a message."""
        short = reprlib.Repr()
        short.maxlevel = 2
        return Phrase("nothing") if self.value is None else short.repr(self.value)

    def error(self, problem: str) -> WallError:
        cause = Phrase("{place} {problem}", place=self.place, problem=problem) if self.place else problem
        return WallError(Phrase("{kind} {path}: {cause}", kind=self.kind, path=self.file, cause=cause))

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Puts this place before the errors of a file that it names."""
        try:
            yield
        except WallError as error:
            raise self.error(Phrase("cannot be used: {cause}", cause=error)) from None

    def needs_version(self, version: int) -> None:
        if self.version is not None and self.version < version:
            raise self.error(
                Phrase("needs a newer format; write 'version: {version}' at the top", version=version)
            )

    def keys(self, required: Sequence[str] = (), optional: Sequence[str] = ()) -> dict[str, "Entry"]:
        """The entries of a mapping. A key with nothing after it counts as left out."""
        known = (*required, *optional)
        if not isinstance(self.value, dict):
            raise self.error(
                Phrase("must hold keys ({keys}), not {value}", keys=", ".join(known), value=self.shown)
            )
        for key in self.value:
            if key not in known:
                raise self.error(
                    Phrase("has an unknown key {key}; {hint}", key=reprlib.repr(key), hint=_hint(key, known))
                )
        for key, value in self.value.items():
            if value is None and key.endswith(("colour", "dye")):  # YAML took it for a comment
                raise self.error(
                    Phrase("has no colour after '{key}'; put it in quotes, as in \"#c8102e\"", key=key)
                )
        for key in required:
            if self.value.get(key) is None:
                raise self.error(Phrase("needs the key '{key}'", key=key))
        return {key: self._part(value, f".{key}") for key, value in self.value.items() if value is not None}

    def items(self) -> list["Entry"]:
        if not isinstance(self.value, list):
            raise self.error(Phrase("must be a list, not {value}; put it in [brackets]", value=self.shown))
        return [self._part(item, f"[{index}]") for index, item in enumerate(self.value)]

    def number(self, within: tuple[float, float] = ANY_NUMBER) -> float:
        if isinstance(self.value, bool) or not isinstance(self.value, int | float):
            raise self.error(
                Phrase("must be a number, not {value}{hint}", value=self.shown, hint=number_hint(self.value))
            )
        if not within[0] <= self.value <= within[1]:
            raise self.error(
                Phrase(
                    "must be a number from {least} to {most}, not {value}",
                    least=f"{within[0]:g}",
                    most=f"{within[1]:g}",
                    value=self.shown,
                )
            )
        return float(self.value)

    def whole_number(self, within: tuple[float, float]) -> int:
        number = self.number(within)
        if not number.is_integer():
            raise self.error(Phrase("must be a whole number, not {value}", value=self.shown))
        return int(number)

    def pair(self, within: tuple[float, float] = ANY_NUMBER) -> tuple[float, float]:
        if not isinstance(self.value, list) or len(self.value) != 2:
            raise self.error(Phrase("must be two numbers, as in [1.5, 0.8], not {value}", value=self.shown))
        first, second = self.items()
        return first.number(within), second.number(within)

    def check_on_wall(self, point: tuple[float, float], size: tuple[float, float]) -> None:
        if not (0 <= point[0] <= size[0] and 0 <= point[1] <= size[1]):
            raise self.off_the_wall(size)

    def off_the_wall(self, size: tuple[float, float]) -> WallError:
        width, height = (f"{side:g}" for side in size)
        return self.error(
            Phrase("lies off the wall, which is {width} by {height} m", width=width, height=height)
        )

    def name(self) -> str:
        name = self.value
        if not isinstance(name, str) or len(name) > 64 or not re.fullmatch(r"[A-Za-z](_?[A-Za-z0-9])*", name):
            raise self.error(
                Phrase(
                    "cannot be {value}, because it names a ROS topic; start with a letter, and use up to "
                    "64 letters, digits and single underscores between them",
                    value=self.shown,
                )
            )
        return name

    def choice(self, choices: Sequence[str]) -> str:
        word = self.value.lower() if isinstance(self.value, str) else ""
        if word not in choices:
            raise self.error(
                Phrase("cannot be {value}; {hint}", value=self.shown, hint=suggestion(word, choices))
            )
        return word

    def colour(self) -> str:
        found = isinstance(self.value, str) and re.fullmatch(
            r"#?([0-9a-f]{6}|[0-9a-f]{3})", self.value.lower()
        )
        if not found:
            raise self.error(
                Phrase('cannot be {value}; write a colour in quotes, as in "#c8102e"', value=self.shown)
            )
        return "#" + (found[1] if len(found[1]) == 6 else "".join(2 * digit for digit in found[1]))

    def path(self, folder: Path) -> Path:
        if not isinstance(self.value, str) or not self.value.isprintable():
            raise self.error(Phrase("must be a file's name, not {value}", value=self.shown))
        return (folder / user_path(self.value)).absolute()

    def text(self) -> Text:
        """One string, or one for each language."""
        if not isinstance(self.value, dict):
            return Text((("", self._words()),))
        if not 0 < len(self.value) <= MAX_LANGUAGES:
            raise self.error(
                Phrase("must have 1 to {limit} languages, as in {en: Water, zh: 水}", limit=MAX_LANGUAGES)
            )
        versions = {}
        for language, words in self.value.items():
            if not (tag := isinstance(language, str) and language_tag(language)) or words is None:
                raise self.error(
                    Phrase(
                        "has {language} for a language; use a code like en or zh, and put words that have a "
                        "comma in quotes",
                        language=reprlib.repr(language),
                    )
                )
            versions[tag] = self._part(words, f".{language}")._words()
        return Text(tuple(versions.items()))

    def _words(self) -> str:
        is_text = isinstance(self.value, str | int) and not isinstance(self.value, bool)
        if not is_text or not (words := str(self.value).strip()):
            raise self.error(Phrase("must be some words, not {value}; put them in quotes", value=self.shown))
        if len(words) > MAX_TEXT_LENGTH or len(words.splitlines()) > MAX_LINES:
            raise self.error(
                Phrase(
                    "is over the limit of {limit} characters or {lines} lines",
                    limit=MAX_TEXT_LENGTH,
                    lines=MAX_LINES,
                )
            )
        return words

    def _part(self, value: Any, step: str) -> "Entry":
        return replace(self, value=value, place=f"{self.place}{step}".lstrip("."))


def _hint(key: Any, known: Sequence[str]) -> str:
    # Inside braces, YAML reads `radius: 0,1` as a radius of 0 and a key 1.
    return Phrase("write decimals with a point") if isinstance(key, int) else suggestion(str(key), known)
