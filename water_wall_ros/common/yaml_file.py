"""The YAML files that people read and write: scenes, calibrations and parameters."""

from pathlib import Path
from typing import Any

import chardet
import yaml

from water_wall_ros.common.paths import write_atomically
from water_wall_ros.common.yaml_loader import Loader
from water_wall_ros.errors import WallError, system_cause
from water_wall_ros.phrase import Phrase

# A scene with 10,000 line points is about 200 kB. Parsing takes about a second for each 200 kB.
MAX_BYTES = 1_000_000

# What editors and spreadsheets save in, on Western and Chinese systems. A short file is too little to tell
# more encodings apart.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "gb18030", "cp1252")


def read_yaml(path: Path, kind: str) -> Any:
    """Returns the document in `path`. `kind` names the file in errors, as in "scene file"."""

    def refusal(cause: str, place: object = path) -> WallError:
        return WallError(Phrase("{kind} {path}: {cause}", kind=kind, path=place, cause=cause))

    try:
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise refusal(system_cause(error)) from None
    if len(data) > MAX_BYTES:
        raise refusal(Phrase("larger than the limit of {limit} bytes", limit=f"{MAX_BYTES:,}"))
    try:
        return yaml.load(decode_text(data), Loader)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        place = Phrase("{path}, line {line}", path=path, line=mark.line + 1) if mark else path
        raise refusal(_cause(error), place) from None
    except UnicodeDecodeError:
        raise refusal(Phrase("not YAML text in a known encoding; save it as UTF-8")) from None
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise refusal(Phrase("not YAML text ({cause})", cause=str(error).splitlines()[0])) from None


def _cause(error: yaml.MarkedYAMLError) -> str:
    mark, start = error.problem_mark, error.context_mark
    found = mark.buffer[mark.pointer] if mark and mark.buffer else ""
    if found == "\t":
        return Phrase("a tab is not allowed here; use spaces")
    if "\uff01" <= found <= "\uff5e":
        return Phrase("'{found}' is a full-width sign; type the plain one", found=found)
    if error.context and start:
        return Phrase(
            "{cause} ({context} on line {line})",
            cause=error.problem,
            context=error.context,
            line=start.line + 1,
        )
    return str(error.problem)


def check_version(document: dict[str, Any], known: int) -> None:
    """Raises `ValueError` with the cause, for the caller to put the file's name before."""
    if (version := document.get("version")) != known:
        raise ValueError(
            Phrase("its version is {version}, and only {known} is known", version=version, known=known)
        )


def save_yaml(path: Path, kind: str, comment: str, document: dict[str, Any]) -> Path | None:
    """Replaces `path` atomically. Returns where its previous content now is, if it had any."""
    text = yaml.safe_dump(document, sort_keys=False, default_flow_style=None, width=400)
    previous = path.with_name(f"{path.name}.previous") if path.is_file() else None
    try:
        if previous:
            write_atomically(previous, path.read_bytes())
        write_atomically(path, f"# {comment}\n{text}".encode())
    except OSError as error:
        raise WallError(
            Phrase(
                "{kind} {path} cannot be written: {cause}", kind=kind, path=path, cause=system_cause(error)
            )
        ) from None
    return previous


def decode_text(data: bytes) -> str:
    """Raises `UnicodeDecodeError` for what is not text."""
    telling = b" ".join(word for word in data.split() if not word.isascii())  # English would outvote them
    found = chardet.detect(telling, include_encodings=_ENCODINGS, max_bytes=MAX_BYTES)
    return data.decode(found["encoding"] or "utf-8")
