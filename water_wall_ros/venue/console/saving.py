"""Saves a drawing as a new scene file."""

import re
import threading
import unicodedata
from pathlib import Path
from typing import Any

import yaml

from water_wall_ros.base.files.paths import write_atomically
from water_wall_ros.base.files.yaml_file import MAX_BYTES
from water_wall_ros.base.phrase import Phrase
from water_wall_ros.errors import WallError
from water_wall_ros.venue.scenes import MAX_SITE_SCENES, scene_choices, site_scenes, unwritable

MAX_NAME_LENGTH = 50  # which is at most 200 bytes, and so fits any file system

_ONE_AT_A_TIME = threading.Lock()


class _Dumper(yaml.SafeDumper):
    """Quotes all but plain words, since the wall reads more as numbers and slips than PyYAML does."""

    def represent_text(self, text: str) -> yaml.ScalarNode:
        return self.represent_scalar("tag:yaml.org,2002:str", text, None if text.isidentifier() else '"')


_Dumper.add_representer(str, _Dumper.represent_text)


def save_scene(folder: Path, name: str, document: dict[str, Any]) -> str:
    """The name becomes the scene's title. Returns its label. No file is ever replaced."""
    title = _title(name)
    label = re.sub(r'^[.~]|[/\\:*?"<>|]', "_", title)  # what some system does not allow in a file's name
    path = folder / f"{label}.yaml"
    text = yaml.dump(
        document | {"title": title},
        Dumper=_Dumper,
        sort_keys=False,
        default_flow_style=None,
        allow_unicode=True,
    )
    if len(text.encode()) > MAX_BYTES:
        raise WallError(
            Phrase(
                "the scene would be larger than the limit of {limit} bytes; erase some lines",
                limit=f"{MAX_BYTES:,}",
            )
        )
    with _ONE_AT_A_TIME:
        if len(site_scenes(folder)) >= MAX_SITE_SCENES:
            raise WallError(
                Phrase(
                    "{folder} has its limit of {limit} scenes; remove some",
                    folder=folder,
                    limit=MAX_SITE_SCENES,
                )
            )
        try:
            if path.exists() or _folded(label) in map(_folded, scene_choices(folder, ())):
                raise WallError(
                    Phrase("there is already a scene called '{name}'; choose another name", name=label)
                )
            write_atomically(path, text.encode())
        except OSError as error:
            raise unwritable(path, error) from None
    return label


def _title(name: str) -> str:
    title = unicodedata.normalize("NFC", name).strip()
    unprintable = any(unicodedata.category(letter) in ("Cc", "Cs", "Zl", "Zp") for letter in title)
    if unprintable or not 0 < len(title) <= MAX_NAME_LENGTH:
        raise WallError(
            Phrase("give the scene a name of 1 to {limit} characters, on one line", limit=MAX_NAME_LENGTH)
        )
    return title


def _folded(label: str) -> str:
    return unicodedata.normalize("NFKC", label).casefold()
