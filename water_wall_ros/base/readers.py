"""Readers, which turn the plain data of a file or a parameter into checked values.

A reader is a function of one value. It raises `EntryError` to say what is wrong, and the readers of the
lists and mappings round it add where. So a part of a file is described, and not parsed:

    circles = listed(record(Circle, centre=point, radius=number(LENGTH_RANGE)))
"""

import inspect
import re
import reprlib
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from water_wall_ros.base.causes import suggestion
from water_wall_ros.base.phrase import Phrase
from water_wall_ros.errors import WallError

T = TypeVar("T")
Reader = Callable[[Any], T]
Range = tuple[float, float]

_SHORT = reprlib.Repr()
_SHORT.maxlevel, _SHORT.maxstring = 2, 80


class EntryError(WallError):
    """`problem` goes on from its `place` in one sentence: "toys[2].wheel needs the key 'radius'"."""

    def __init__(self, problem: str, place: str = "") -> None:
        where = place.lstrip(".") if place.startswith(".") else place  # which may be a phrase
        super().__init__(Phrase("{place} {problem}", place=where, problem=problem) if where else problem)
        self.problem, self.place = problem, place


class MaybeThousands(float):
    """One that was typed like 20.000, which is twenty thousand in much of the world."""


def read_at(place: str, reader: Reader[T], value: Any) -> T:
    """`place` is one step, such as ".radius" or "[2]"."""
    try:
        return reader(value)
    except EntryError as error:
        raise EntryError(error.problem, place + error.place if error.place else place) from None
    except WallError as error:  # of a file that the value names
        raise EntryError(Phrase("cannot be used: {cause}", cause=error), place) from None


def shown(value: Any) -> str:
    """Cut short enough for a message."""
    return Phrase("nothing") if value is None else _SHORT.repr(value)


def boolean(value: Any) -> bool:
    if not isinstance(value, bool):
        raise EntryError(Phrase("must be true or false, not {value}", value=shown(value)))
    return value


def string(value: Any) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise EntryError(Phrase("must be text, not {value}; put it in quotes", value=shown(value)))
    return str(value)


def choice(choices: Sequence[str]) -> Reader[str]:
    def read(value: Any) -> str:
        if (word := string(value).lower()) not in choices:
            raise EntryError(
                Phrase("cannot be {value}; {hint}", value=shown(value), hint=suggestion(word, choices))
            )
        return word

    return read


def number(within: Range | None, unit: str = "", kind: type = float) -> Reader[Any]:
    """`kind` is `float` or `int`."""

    def read(value: Any) -> Any:
        is_number = isinstance(value, int | float) and not isinstance(value, bool)
        if not (is_number and abs(value) <= sys.float_info.max):
            raise EntryError(
                Phrase("must be a number, not {value}{hint}", value=shown(value), hint=_number_hint(value))
            )
        if kind is int and value != int(value):
            raise EntryError(Phrase("must be a whole number, not {value}", value=shown(value)))
        if kind is int and isinstance(value, MaybeThousands):
            raise EntryError(Phrase("may be {value} or {value}000; write it with no point", value=int(value)))
        if within and not within[0] <= value <= within[1]:
            raise EntryError(
                Phrase(
                    "is {value}, outside its range of {least} to {most}",
                    value=f"{value:.10g}",
                    least=f"{within[0]:.10g}",
                    most=f"{within[1]:.10g} {unit}".strip(),
                )
            )
        return kind(value)

    return read


def listed(
    reader: Reader[T], most: int = sys.maxsize, check: Callable[[T, list[T]], None] | None = None
) -> Reader[tuple[T, ...]]:
    """`check` is given each item and those before it, and raises `EntryError` if they do not go together."""

    def read(value: Any) -> tuple[T, ...]:
        if not isinstance(value, list):
            raise EntryError(Phrase("must be a list, not {value}; put it in [brackets]", value=shown(value)))
        if len(value) > most:
            raise EntryError(Phrase("is over the limit of {limit} entries", limit=most))
        items: list[T] = []
        for index, given in enumerate(value):
            item = read_at(f"[{index}]", reader, given)
            if check:
                read_at(f"[{index}]", lambda item: check(item, items), item)
            items.append(item)
        return tuple(items)

    return read


def keys(value: Any, readers: Mapping[str, Reader[Any]], required: Iterable[str] = ()) -> dict[str, Any]:
    """Reads a mapping, in the order of `readers`. A key with nothing after it counts as left out."""
    if not isinstance(value, dict):
        raise EntryError(
            Phrase("must hold keys ({keys}), not {value}", keys=", ".join(readers), value=shown(value))
        )
    for key in value:
        if key not in readers:
            # Inside braces, YAML reads `radius: 0,1` as a radius of 0 and a key 1.
            is_decimals = isinstance(key, int)
            hint = Phrase("write decimals with a point") if is_decimals else suggestion(str(key), readers)
            raise EntryError(Phrase("has an unknown key {key}; {hint}", key=shown(key), hint=hint))
        if value[key] is None and key.endswith(("colour", "dye")):  # YAML took it for a comment
            raise EntryError(
                Phrase("has no colour after '{key}'; put it in quotes, as in \"#c8102e\"", key=key)
            )
    for key in required:
        if value.get(key) is None:
            raise EntryError(Phrase("needs the key '{key}'", key=key))
    given = (key for key in readers if value.get(key) is not None)
    return {key: read_at(f".{key}", readers[key], value[key]) for key in given}


def record(make: Callable[..., T], /, **readers: Reader[Any] | tuple[str, Reader[Any]]) -> Reader[T]:
    """Reads a mapping into the arguments of `make`. The key of one that has no default is required.

    An argument whose key has another name is given as a pair: `start=("from", reader)`.
    """
    pairs = {name: given if isinstance(given, tuple) else (name, given) for name, given in readers.items()}
    by_key, names = dict(pairs.values()), {key: name for name, (key, _) in pairs.items()}
    arguments = inspect.signature(make).parameters
    required = [key for key, name in names.items() if arguments[name].default is inspect.Parameter.empty]
    return lambda value: make(**{names[key]: read for key, read in keys(value, by_key, required).items()})


def one_of(value: Any, kinds: Mapping[str, Reader[T]], **beside: Reader[Any]) -> tuple[T, dict[str, Any]]:
    """Reads a mapping that has exactly one of the keys in `kinds`. Returns that, and the keys beside it."""
    others = keys(value, {**kinds, **beside})
    found = [others.pop(kind) for kind in kinds if kind in others]
    if len(found) != 1:
        raise EntryError(
            Phrase("must be exactly one of {kinds}; start each with '- '", kinds=", ".join(kinds))
        )
    return found[0], others


def _number_hint(value: Any) -> str:
    if not isinstance(value, str) or not re.search(r"[\d,]", value):
        return ""
    if "," in value:
        return Phrase("; write decimals with a point, and no commas")
    if re.fullmatch(r"[-+]?[0-9]*\.?[0-9]+", value):
        return Phrase("; leave out the quotes")
    return Phrase("; use plain digits and a point, with no unit")
