"""The `look` and the `captions` of a scene file."""

from pathlib import Path

from water_wall_ros.base.model.scenery import (
    LOOK_COLOURS,
    MAX_CAPTIONS,
    MAX_INK_COLOURS,
    Backdrop,
    Caption,
    Look,
)
from water_wall_ros.base.phrase import Phrase
from water_wall_ros.scene.entry import Entry
from water_wall_ros.scene.scene import LENGTH_RANGE

CAPTION_HEIGHT = 0.08


def read_look(entry: Entry, folder: Path) -> Look:
    keys = entry.keys(optional=(*LOOK_COLOURS, "ink_colours", "backdrop"))
    inks = keys["ink_colours"].items() if "ink_colours" in keys else []
    if len(inks) > MAX_INK_COLOURS:
        raise keys["ink_colours"].error(Phrase("is over the limit of {limit} colours", limit=MAX_INK_COLOURS))
    return Look(
        colours=tuple((name, keys[name].colour()) for name in LOOK_COLOURS if name in keys),
        ink_colours=tuple(ink.colour() for ink in inks),
        backdrop=_backdrop(keys["backdrop"], folder) if "backdrop" in keys else None,
    )


def read_captions(entries: list[Entry], size: tuple[float, float]) -> tuple[Caption, ...]:
    if len(entries) > MAX_CAPTIONS:
        raise entries[MAX_CAPTIONS].error(Phrase("is over the limit of {limit} captions", limit=MAX_CAPTIONS))
    return tuple(_caption(entry, size) for entry in entries)


def _backdrop(entry: Entry, folder: Path) -> Backdrop:
    from water_wall_ros.scene.artwork.images import read_backdrop

    path = entry.path(folder)
    with entry.blamed():
        return read_backdrop(path)


def _caption(entry: Entry, size: tuple[float, float]) -> Caption:
    keys = entry.keys(("text", "at"), optional=("height", "colour"))
    x, y = keys["at"].pair()
    keys["at"].check_on_wall((x, y), size)
    return Caption(
        keys["text"].text(),
        (x, y),
        keys["height"].number(LENGTH_RANGE) if "height" in keys else CAPTION_HEIGHT,
        keys["colour"].colour() if "colour" in keys else Caption.colour,
    )
