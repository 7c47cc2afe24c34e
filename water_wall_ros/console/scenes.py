"""The scenes that the staff may choose from. A browser names a label, and never a path."""

import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from water_wall_ros.scene.file import shipped_scenes

MAX_SITE_SCENES = 200
MAX_SCENES_SHOWN = 20


def scene_choices(folder: Path, shown_before: Iterable[str]) -> dict[str, str]:
    """By label, values for the `scene` parameter: shipped scenes, the site's, and those it has had."""
    choices = {name: name for name in shipped_scenes()}
    for scene in (*_site_scenes(folder), *shown_before):
        if label_of(scene, choices) is None:
            label, number = Path(scene).stem, 1
            while label in choices:
                number += 1
                label = f"{Path(scene).stem} ({number})"
            choices[label] = scene
    return choices


def label_of(scene: str, choices: dict[str, str]) -> str | None:
    return next((label for label, value in choices.items() if value in (scene, scene.lower())), None)


def named_scene(name: str, folder: Path) -> str:
    """For where a person may write a label or a path."""
    choices = scene_choices(folder, ())
    return choices.get(name) or choices.get(name.lower()) or name


def note_shown(shown: tuple[str, ...], scene: str) -> tuple[str, ...]:
    """The first is the one that the wall started with, which the staff must be able to go back to."""
    return shown if scene in shown else (*shown[:1], *(*shown[1:], scene)[-MAX_SCENES_SHOWN:])


def _site_scenes(folder: Path) -> list[str]:
    with suppress(OSError):
        files = (path for path in folder.iterdir() if path.suffix.lower() in (".yaml", ".yml"))
        names = (str(path.absolute()) for path in files if not path.name.startswith(".") and path.is_file())
        return sorted(filter(_can_be_sent, names))[:MAX_SITE_SCENES]
    return []


def _can_be_sent(name: str) -> bool:
    """A name that is not UTF-8 holds surrogates, and cannot be a parameter."""
    return all(unicodedata.category(letter) != "Cs" for letter in name)
