"""Text that people read, marked so that it can be put into their language."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

_PLACEHOLDER = re.compile(r"\{(\w+)\}")


class Phrase(str):
    """English text that remembers its template and values: `Phrase("Playing {name}", name=name)`.

    The template is the catalogues' msgid, so it must be a literal. A value stays as it is in every language,
    unless it is a phrase or an error that holds one. Slicing or joining gives plain English.
    """

    template: str
    values: dict[str, str]

    def __new__(cls, template: str, /, **values: object) -> "Phrase":
        texts = {name: str(value) for name, value in values.items()}
        phrase = super().__new__(cls, _fill(template, texts))
        phrase.template, phrase.values = template, texts
        return phrase

    def __str__(self) -> "Phrase":
        """So `str(error)` gives back the phrase that the error was raised with."""
        return self

    def __getnewargs_ex__(self) -> tuple[tuple[str], dict[str, str]]:
        return (self.template,), self.values

    def reworded(self, translate: Callable[[str], str]) -> str:
        """`translate` turns a template into another language's."""
        values = {
            name: value.reworded(translate) if isinstance(value, Phrase) else value
            for name, value in self.values.items()
        }
        return _fill(translate(self.template), values)


def placeholders(template: str) -> set[str]:
    return set(_PLACEHOLDER.findall(template))


def phrases_in(text: str) -> Iterator[Phrase]:
    """Itself, if it is one, and all that it is made of."""
    if isinstance(text, Phrase):
        yield text
        for value in text.values.values():
            yield from phrases_in(value)


def then(first: object, second: object) -> Phrase:
    """Two sentences, such as a cause and its next step. The first may lack its full stop."""
    if str(first).endswith("."):
        return Phrase("{first} {second}", first=first, second=second)
    return Phrase("{first}. {second}", first=first, second=second)


def joined(texts: Sequence[str]) -> str:
    """With semicolons between them."""
    if len(texts) < 2:
        return texts[0] if texts else ""
    return Phrase("{first}; {second}", first=texts[0], second=joined(texts[1:]))


def to_plain(text: str) -> Any:
    """Text as JSON can hold it."""
    if not isinstance(text, Phrase):
        return text
    return {"text": text.template, "values": {name: to_plain(value) for name, value in text.values.items()}}


def from_plain(plain: Any) -> str:
    """Raises `ValueError` for what `to_plain` cannot have made."""
    match plain:
        case str():
            return plain
        case {"text": str(template), "values": dict(values)}:
            return Phrase(template, **{name: from_plain(value) for name, value in values.items()})
    raise ValueError("not a phrase")


def _fill(template: str, values: Mapping[str, str]) -> str:
    """Not `str.format`, which would let a template from a file or a topic reach into its values."""
    return _PLACEHOLDER.sub(lambda found: values.get(found[1], found[0]), template)
