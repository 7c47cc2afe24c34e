"""The process that draws an SVG file. It writes a PNG, or the reason why not, to its standard output.

resvg runs no script and has no network code. It would read the files that images link to, so links are
refused, and it is handed only the tree that was checked.
"""

import gzip
import json
import re
import sys
import zlib
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from water_wall_ros.base.causes import system_cause
from water_wall_ros.base.model.scenery import MAX_IMAGE_SIDE
from water_wall_ros.base.phrase import Phrase, to_plain
from water_wall_ros.errors import WallError

REFUSED = 3  # the exit status

MAX_BYTES = 10_000_000
MAX_CPU_S = 5
MAX_MEMORY_BYTES = 1_500_000_000

_SVG = "{http://www.w3.org/2000/svg}"
_EMBEDDED = re.compile(r"\s*data:[\w/+.;=-]*,")
_OWN_PART = re.compile(r"\s*#[^/\\]*")
_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"


def draw(path: Path, font: str) -> bytes:
    import resvg_py  # the wall imports this module too, and has no use for it

    root = _parse(path)
    _check_links(root)
    _enlarge_page(root)
    try:
        return resvg_py.svg_to_bytes(
            ElementTree.tostring(root, "unicode"),
            width=MAX_IMAGE_SIDE,
            height=MAX_IMAGE_SIDE,
            dpi=96,
            skip_system_fonts=True,
            **_fonts(root, font),
        )
    except RecursionError:
        raise WallError(Phrase("its groups are nested too deeply; ungroup them")) from None
    except ValueError as error:
        raise WallError(
            Phrase("it cannot be drawn ({cause}); export it again as plain SVG", cause=error)
        ) from None


def _parse(path: Path) -> Element:
    try:
        with gzip.open(path) if path.suffix.lower() == ".svgz" else path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise WallError(
                Phrase(
                    "larger than the limit of {limit} bytes; simplify it, or export it as PNG",
                    limit=f"{MAX_BYTES:,}",
                )
            )
        root = ElementTree.fromstring(data.lstrip())
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise WallError(Phrase("it is damaged; export it again")) from None
    except OSError as error:
        raise WallError(system_cause(error)) from None
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise WallError(
            Phrase("not readable as SVG ({cause}); export it again as plain SVG, in UTF-8", cause=error)
        ) from None
    if _name(root.tag) != "svg":
        raise WallError(
            Phrase("it holds <{tag}>, and not <svg>; export it again as plain SVG", tag=_name(root.tag)[:40])
        )
    for element in root.iter():  # one that was copied from a web page has no namespace
        if not element.tag.startswith("{"):
            element.tag = _SVG + element.tag
    return root


def _check_links(root: Element) -> None:
    for element in root.iter():
        kind = _name(element.tag)
        if kind not in ("image", "feImage", "use"):
            continue
        for link in (value for key, value in element.items() if _name(key) == "href"):
            if not (_EMBEDDED.match(link) or (kind != "image" and _OWN_PART.fullmatch(link))):
                raise WallError(
                    Phrase(
                        "it links to {link}, and no link is followed; embed that in the file",
                        link=repr(link[:80]),
                    )
                )


def _enlarge_page(root: Element) -> None:
    """resvg rounds the page to whole pixels before it scales, which would crop or shift a small one."""
    view = [float(number) for number in re.findall(_NUMBER, root.get("viewBox", ""))]
    if len(view) != 4 or min(view[2:]) <= 0:
        return
    given = [re.fullmatch(rf"\s*({_NUMBER})([a-z]*)\s*", root.get(side, "")) for side in ("width", "height")]
    sides = [(float(side[1]), side[2]) for side in given if side]
    if len(sides) < 2:
        sides = [(length, "") for length in view[2:]]
    factor = MAX_IMAGE_SIDE / (max(length for length, _ in sides) or 1.0)
    for name, (length, unit) in zip(("width", "height"), sides, strict=True):
        root.set(name, f"{length * factor}{unit}")


def _fonts(root: Element, font: str) -> dict[str, Any]:
    """resvg's options for the file's text, which every machine must draw alike."""
    if any("".join(flow.itertext()).strip() for flow in root.iter(f"{_SVG}flowRoot")):
        raise WallError(Phrase("it has flowed text, which only Inkscape draws; turn the text into paths"))
    text = {letter for element in root.iter(f"{_SVG}text") for letter in "".join(element.itertext())}
    if not text:
        return {}
    from water_wall_ros.base.languages.fonts import Typeface, lacking_message  # takes half a second

    typeface = Typeface(font)
    if lacking := "".join(map(typeface.lacks, sorted(text))):
        raise WallError(lacking_message(lacking))
    generic = ("font", "serif", "sans_serif", "cursive", "fantasy", "monospace")
    families = {f"{kind}_family": typeface.family for kind in generic}
    return {"font_files": [str(path) for path in typeface.files], **families}


def _name(tag: str) -> str:
    return tag.rpartition("}")[2]


def _limit_self() -> None:
    if sys.platform == "linux":
        import resource

        for kind, most in (
            (resource.RLIMIT_CPU, MAX_CPU_S),
            (resource.RLIMIT_DATA, MAX_MEMORY_BYTES),
            (resource.RLIMIT_CORE, 0),
        ):
            resource.setrlimit(kind, (most, most))


def main(path: str, font: str) -> int:
    _limit_self()
    try:
        sys.stdout.buffer.write(draw(Path(path), font))
    except WallError as error:
        json.dump(to_plain(str(error)), sys.stdout)
        return REFUSED
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
