"""Finds all the text that there is to translate."""

import ast
from collections.abc import Iterator
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_file

from water_wall_ros.base.languages.catalogues import ENGLISH
from water_wall_ros.base.languages.pages import translate_page

PACKAGE_FOLDER = Path(__file__).parents[2]


def marked_text() -> Catalog:
    """Each English template, with the files that use it."""
    catalog = Catalog(project="water_wall_ros", charset="utf-8", fuzzy=False, header_comment="")
    for suffix, find in (("py", _in_python), ("js", _in_javascript), ("html", _in_page)):
        for path in sorted(PACKAGE_FOLDER.rglob(f"*.{suffix}")):
            for template in find(path):
                catalog.add(template, locations=[(path.relative_to(PACKAGE_FOLDER).as_posix(), 0)])
    return catalog


def _in_python(path: Path) -> Iterator[str]:
    """Babel's own extractor complains of each f-string among a phrase's values."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        match node:
            case ast.Call(func=ast.Name("Phrase"), args=[ast.Constant(str(template))]):
                yield template


def _in_javascript(path: Path) -> list[str]:
    return [str(template) for _, template, _, _ in extract_from_file("javascript", path, {"say": None})]


def _in_page(path: Path) -> list[str]:
    found: list[str] = []

    def note(text: str) -> str:
        found.append(text)
        return text

    translate_page(path.read_text("utf-8"), ENGLISH, note)
    return found
