"""Translates an HTML page. All its text counts as marked, but for what is inside `<code>`."""

from collections.abc import Callable
from html import escape
from html.parser import HTMLParser

_SPOKEN_ATTRIBUTES = ("alt", "aria-label", "placeholder", "title")


def translate_page(page: str, language: str, translate: Callable[[str], str]) -> str:
    """A translation is only ever text, whatever markup it holds."""
    translator = _Translator(language, translate)
    translator.feed(page)
    translator.close()
    return "".join(translator.parts)


class _Translator(HTMLParser):
    def __init__(self, language: str, translate: Callable[[str], str]) -> None:
        super().__init__()
        self.parts: list[str] = []
        self._language, self._translate = language, translate
        self._in_code = False

    def handle_decl(self, decl: str) -> None:
        self.parts.append(f"<!{decl}>")

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._in_code = tag == "code"
        attributes = "".join(f' {name}="{escape(self._value(name, value))}"' for name, value in attrs)
        self.parts.append(f"<{tag}{attributes}>")

    def handle_endtag(self, tag: str) -> None:
        self._in_code = False
        self.parts.append(f"</{tag}>")

    def handle_data(self, data: str) -> None:
        words = data.strip()
        if words and not self._in_code:
            data = data.replace(words, self._translate(" ".join(words.split())))
        self.parts.append(escape(data, quote=False))

    def _value(self, name: str, value: str | None) -> str:
        if name == "lang":
            return self._language
        return self._translate(value) if value and name in _SPOKEN_ATTRIBUTES else value or ""
