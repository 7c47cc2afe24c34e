"""The gettext catalogues: the shipped ones, and the site's own, which add to them or override them."""

import codecs
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from babel.messages.catalog import Catalog
from babel.messages.pofile import PoFileError, read_po

from water_wall_ros.base.files.paths import data_folder
from water_wall_ros.base.files.reading import read_bytes, refusal
from water_wall_ros.base.files.watched import until_saved
from water_wall_ros.base.phrase import Phrase, placeholders, then
from water_wall_ros.errors import WallError

ENGLISH = "en"
SHIPPED_FOLDER = Path(__file__).parent
# A whole catalogue is about 100 kB.
MAX_BYTES = 2_000_000
_MAX_PROBLEMS = 5
_KIND = Phrase("translation")

_TAG = re.compile(r"[a-z]{2,3}(-[a-z0-9]{2,8})*")
# Poedit and browsers have these names for what is `zh` here.
_SIMPLIFIED_CHINESE = re.compile(r"zh-(cn|sg|hans.*)")
# Babel takes a text whose closing quote is missing, less its last character.
_SOUND_LINE = re.compile(rb'|#.*|(msg\S+\s+)?".*"')


@dataclass(frozen=True)
class Catalogue:
    """One language. What it has no translation for stays English."""

    language: str = ENGLISH
    templates: Mapping[str, str] = field(default_factory=dict)

    def translate(self, template: str) -> str:
        return self.templates.get(template, template)

    def say(self, text: str) -> str:
        """Translates a `Phrase`. Any other text is somebody's own, and stays as it is."""
        return text.reworded(self.translate) if isinstance(text, Phrase) else text

    def say_all(self, data: Any) -> Any:
        """Translates each `Phrase` among the values of lists and dicts."""
        if isinstance(data, dict):
            return {key: self.say_all(value) for key, value in data.items()}
        if isinstance(data, list | tuple):
            return [self.say_all(item) for item in data]
        return self.say(data) if isinstance(data, str) else data


UNTRANSLATED = Catalogue()


class _File(NamedTuple):
    templates: dict[str, str]
    problem: str = ""


def site_folder() -> Path:
    return data_folder() / "languages"


def language_tag(name: str) -> str:
    """One spelling for each language: `pt_BR` is `pt-br`, and `zh_CN` is `zh`. Empty for what is no tag."""
    tag = name.strip().lower().replace("_", "-")
    if not _TAG.fullmatch(tag):
        return ""
    return "zh" if _SIMPLIFIED_CHINESE.fullmatch(tag) else tag


def best_match(wishes: Iterable[str], languages: Iterable[str]) -> str | None:
    """Of `languages`, the first that is wished for, or is a variety of one that is."""
    by_tag = {language_tag(language): language for language in sorted(languages, key=len, reverse=True)}
    for wish in filter(None, map(language_tag, wishes)):
        kin = [tag for tag in sorted(by_tag, key=len) if _family(tag) == _family(wish)]
        if kin:
            return by_tag[wish if wish in kin else kin[0]]
    return None


def languages() -> list[str]:
    return sorted({ENGLISH, *(language_tag(path.stem) for path in _paths())} - {""})


def catalogue_for(*wishes: str) -> Catalogue:
    """In the first of these languages that there is, or else in English. Follows changes to the files."""
    language = best_match(wishes, languages()) or ENGLISH
    templates: dict[str, str] = {}
    for wanted in dict.fromkeys((_family(language), language)):
        for path in _paths():
            if language_tag(path.stem) == wanted:
                templates |= _read(path).templates
    return Catalogue(language, templates)


def check_language(language: str) -> None:
    if not best_match([language], languages()):
        raise WallError(
            Phrase(
                "there is no language '{language}'; choose from {known}, or put its .po file in {folder}",
                language=language,
                known=", ".join(languages()),
                folder=site_folder(),
            )
        )


def catalogue_problems() -> list[str]:
    """A line for each file that is left out, in whole or in part, up to a few."""
    problems = (_read(path).problem for path in _paths())
    return list(filter(None, problems))[:_MAX_PROBLEMS]


def _family(tag: str) -> str:
    return tag.partition("-")[0]


def _paths() -> list[Path]:
    """Later ones override earlier ones."""
    return [path for folder in (SHIPPED_FOLDER, site_folder()) for path in sorted(folder.glob("[!.]*.po"))]


@until_saved(64)
def _read(path: Path) -> _File:
    try:
        templates = read_catalogue(path)
    except WallError as error:
        return _File({}, then(error, Phrase("That file is not used.")))
    unfit = [english for english, own in templates.items() if placeholders(own) != placeholders(english)]
    if not unfit:
        return _File(templates)
    problem = Phrase(
        "The translation {path} is used only in part: the words in braces differ for '{text}'; "
        "copy them from the English as they are",
        path=path,
        text=unfit[0],
    )
    return _File({english: own for english, own in templates.items() if english not in unfit}, problem)


def read_catalogue(path: Path) -> dict[str, str]:
    """The finished translations in a .po file, by their English."""
    if not language_tag(path.stem):
        raise refusal(_KIND, path, Phrase("its name is no language's code; name it like fr.po or pt_BR.po"))
    return {
        message.id: message.string
        for message in read_messages(path)
        if isinstance(message.id, str) and isinstance(message.string, str)
        if message.id and message.string and not message.fuzzy
    }


def read_messages(path: Path) -> Catalog:
    """A .po file names its own encoding, in its header."""
    data = read_bytes(path, _KIND, MAX_BYTES)
    lines = data.removeprefix(codecs.BOM_UTF8).splitlines()
    try:
        if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            raise UnicodeError
        for index, line in enumerate(lines):
            if not _SOUND_LINE.fullmatch(line.strip()):
                raise PoFileError("not valid", Catalog(), "", index)
        return read_po(lines, abort_invalid=True)
    except PoFileError as error:
        cause = Phrase("line {line} is not valid; mend it in Poedit", line=error.lineno + 1)
    except UnicodeError:
        cause = Phrase("it is not UTF-8 text; save it as UTF-8")
    except (ValueError, LookupError):
        cause = Phrase("its header is not valid; mend it in Poedit")
    raise refusal(_KIND, path, cause)
