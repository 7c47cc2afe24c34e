"""Words that a scene's designer wrote."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Text:
    """Pairs of a language and the words in it. Words for every language have an empty one."""

    versions: tuple[tuple[str, str], ...] = ()

    def __bool__(self) -> bool:
        return bool(self.versions)

    def pick(self, language: str) -> str:
        """In that language, else in another form of it (`zh`, `zh-TW`), else in English, else the first."""
        wanted = _tag(language)

        def distance(version: tuple[str, str]) -> tuple[bool, ...]:
            tag = _tag(version[0])
            return tag != wanted, tag[0] != wanted[0], tag[0] != "en"

        return min(self.versions, key=distance, default=("", ""))[1]


def _tag(language: str) -> list[str]:
    return language.lower().replace("_", "-").split("-")
