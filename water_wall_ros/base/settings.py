"""Parameters, each defined once. Validation, ROS declarations and the reference page derive from it."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, ClassVar, TypeVar, get_args, get_origin, get_type_hints

from water_wall_ros.base.causes import suggestion
from water_wall_ros.errors import WallError

T = TypeVar("T")
S = TypeVar("S", bound="Settings")

_SEPARATOR = re.compile("[,;\N{FULLWIDTH COMMA}\N{IDEOGRAPHIC COMMA}\N{FULLWIDTH SEMICOLON}]")


@dataclass(frozen=True)
class Definition:
    """All that is known about one parameter besides its name and type."""

    default: Any
    description: str
    unit: str
    within: tuple[float, float] | None
    choices: tuple[str, ...]
    live: bool

    @property
    def allowed(self) -> str:
        """The range or the choices, in words. Empty when anything of the right type goes."""
        if self.choices:
            return ", ".join(self.choices)
        return f"{self.within[0]:g} to {self.within[1]:g}" if self.within else ""


def setting(
    default: T,
    description: str,
    *,
    unit: str = "",
    within: tuple[float, float] | None = None,
    choices: Sequence[str] = (),
    live: bool = False,
) -> T:
    """Defines a field of a `Settings` class. A `live` one may change while its node runs."""
    definition = Definition(default, description, unit, within, tuple(choices), live)
    return field(default=default, metadata={"definition": definition})


@dataclass(frozen=True)
class Settings:
    """Base of the frozen dataclasses that hold parameters. An instance is always valid.

    A field is a bool, int, float or str, or a `tuple[X, ...]` of one of those.
    """

    noun: ClassVar[str] = "parameter"  # what messages call a field

    def __post_init__(self) -> None:
        kinds = get_type_hints(type(self))
        for name, definition in self.definitions().items():
            value = _convert(f"{self.noun} '{name}'", getattr(self, name), kinds[name], definition)
            object.__setattr__(self, name, value)
        self.check()

    @classmethod
    def definitions(cls) -> dict[str, Definition]:
        return {item.name: item.metadata["definition"] for item in fields(cls)}

    @classmethod
    def among(cls: type[S], values: Mapping[str, Any]) -> S:
        """Made from those of `values` that are its own."""
        return cls(**{name: values[name] for name in cls.definitions() if name in values})

    def scaled(self: S, factor: float) -> S:
        """With its lengths and speeds multiplied, as far as their ranges allow."""
        changes = {
            name: min(max(factor * getattr(self, name), definition.within[0]), definition.within[1])
            for name, definition in self.definitions().items()
            if definition.within and definition.unit in ("m", "m/s")
        }
        return replace(self, **changes)

    def check(self) -> None:
        """Raises `WallError` when fields that are each valid do not go together."""


def check_url(name: str, url: str) -> None:
    """For an address that goes into a QR code, if one is given."""
    if url and not re.fullmatch(r"https?://[^\s#?]{1,200}", url):
        raise WallError(
            f"parameter '{name}' cannot be '{url}'; "
            "give an address such as https://wall.example.org:8443/, with no # or ?"
        )


def as_parameter(value: Any) -> Any:
    """A field's value as ROS holds it. Its parameter files cannot hold an empty list, so `[""]` is one."""
    return (list(value) or [""]) if isinstance(value, tuple) else value


def _convert(what: str, value: Any, kind: Any, definition: Definition) -> Any:
    if get_origin(kind) is tuple:
        if isinstance(value, str) and (separator := _SEPARATOR.search(value)):
            raise WallError(
                f"{what} has '{separator[0]}' in it, but is not a list; "
                "write it in brackets with plain commas, as in [one, two]"
            )
        items = [value] if isinstance(value, str | int | float) else value
        if not isinstance(items, Sequence):
            raise WallError(f"{what} must be a list, not {_shown(value)}")
        return tuple(_convert(what, item, get_args(kind)[0], definition) for item in items if item != "")
    if kind is bool:
        if not isinstance(value, bool):
            raise WallError(f"{what} must be true or false, not {_shown(value)}")
        return value
    if kind is str:
        return _text(what, value, definition)
    return _number(what, value, kind, definition)


def _shown(value: Any) -> str:
    return "nothing" if value is None else repr(value)[:200]


def number_hint(value: Any) -> str:
    """The end of a message about text where a number belongs."""
    if not isinstance(value, str):
        return ""
    if "," in value:
        return "; write decimals with a point, and no commas"
    if re.fullmatch(r"[-+]?[0-9]*\.?[0-9]+", value):
        return "; leave out the quotes"
    return "; use plain digits and a point, with no unit" if re.search(r"\d", value) else ""


def _text(what: str, value: Any, definition: Definition) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise WallError(f"{what} must be text, not {_shown(value)}; put it in quotes")
    text = str(value)
    if not definition.choices:
        return text
    if text.lower() not in definition.choices:
        raise WallError(f"{what} cannot be '{text}'; {suggestion(text, definition.choices)}")
    return text.lower()


def _number(what: str, value: Any, kind: type, definition: Definition) -> Any:
    if isinstance(value, bool) or not isinstance(value, int | float) or not math.isfinite(value):
        raise WallError(f"{what} must be a number, not {_shown(value)}{number_hint(value)}")
    if kind is int and value != int(value):
        raise WallError(f"{what} must be a whole number, not {_shown(value)}")
    if definition.within and not definition.within[0] <= value <= definition.within[1]:
        allowed = f"{definition.allowed} {definition.unit}".strip()
        raise WallError(f"{what} is {value:g}, outside its range of {allowed}")
    return kind(value)
