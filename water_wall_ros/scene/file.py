"""Scene files."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from water_wall_ros.base.causes import suggestion
from water_wall_ros.base.files.paths import config_folder, user_path
from water_wall_ros.base.files.yaml_file import read_yaml
from water_wall_ros.base.model.scenery import Look, Scenery
from water_wall_ros.base.model.shapes import Point2
from water_wall_ros.base.model.state import Basin
from water_wall_ros.base.model.text import Text
from water_wall_ros.base.model.toys import Goal
from water_wall_ros.base.phrase import Phrase
from water_wall_ros.errors import WallError
from water_wall_ros.scene.entry import Entry
from water_wall_ros.scene.look import read_captions, read_look
from water_wall_ros.scene.obstacles import Obstacles
from water_wall_ros.scene.scene import (
    EDGES,
    GRAVITY_RANGE,
    MAX_PARTICLES,
    SIZE_RANGE,
    SPACING_RANGE,
    SUBSTEPS_RANGE,
    Block,
    Scene,
    check_size,
)
from water_wall_ros.scene.sources import dye_among, read_emitters
from water_wall_ros.scene.toys import read_toys
from water_wall_ros.scene.venue import VenueSettings

DEFAULT_SCENE = "garden"
FORMAT_VERSION = 2

MAX_BASINS = 64
GOAL_RANGE = (0.01, 1.0)


def shipped_scenes() -> list[str]:
    return sorted(path.stem for path in (config_folder() / "scenes").glob("*.yaml"))


def load_scene(name_or_path: str, venue: VenueSettings | None = None) -> Scene:
    """Reads a shipped scene or a scene file. Raises `WallError`, naming the key, for any mistake in it."""
    return read_scene(scene_path(name_or_path), venue)


def read_scene(path: Path, venue: VenueSettings | None = None, folder: Path | None = None) -> Scene:
    """The files that it names are in `folder`, or else beside it."""
    if re.fullmatch(r"[\w-]{1,100}|\.", str(path)) and not path.is_file():
        hint = suggestion(str(path), shipped_scenes())
        raise WallError(
            Phrase("scene '{path}' is neither a shipped scene nor a file; {hint}", path=path, hint=hint)
        )
    venue = venue or VenueSettings()
    scene = _scene(_document(path), path.stem, folder or path.parent, venue)
    if not venue.wall_size:
        return scene
    from water_wall_ros.scene.fit import fit_scene  # needs Shapely

    width, height = venue.wall_size
    return fit_scene(scene, (width, height))


def scene_title(path: Path) -> Text:
    """Reads no artwork. Empty for a file that has no title, or cannot be read."""
    with suppress(WallError):
        return next((title.text() for title in _found(_document(path), "title")), Text())
    return Text()


def scene_files(path: Path) -> list[Path]:
    """The scene's own file and all that it names, even in a scene with mistakes, and even missing ones."""
    files = [path]
    with suppress(WallError):
        document = _document(path)
        for name in (
            *_found(document, "look", "backdrop"),
            *_found(document, "obstacles", "picture", "file"),
            *_found(document, "toys", "float", "file"),
        ):
            files.append(name.path(path.parent))
    return list(dict.fromkeys(files))


def scene_path(name_or_path: str) -> Path:
    """Where that scene's file is, if there is one."""
    if name_or_path.lower() in shipped_scenes():
        return config_folder() / "scenes" / f"{name_or_path.lower()}.yaml"
    return user_path(name_or_path)


def _document(path: Path) -> Entry:
    value = read_yaml(path, Phrase("scene file"))
    document = Entry({} if value is None else value, path)
    version = value.get("version") if isinstance(value, dict) else None
    if version not in (None, *range(1, FORMAT_VERSION + 1)):
        raise document.error(
            Phrase(
                "version must be 1 to {newest}, the formats that this release reads", newest=FORMAT_VERSION
            )
        )
    return replace(document, version=version)


def _found(entry: Entry, key: str, *deeper: str) -> Iterator[Entry]:
    """What lies under these keys, in one mapping or in each of a list. All else is passed over."""
    for item in entry.value if isinstance(entry.value, list) else [entry.value]:
        if isinstance(item, dict) and item.get(key) is not None:
            inner = replace(entry, value=item[key])
            yield from _found(inner, *deeper) if deeper else [inner]


def _scene(document: Entry, name: str, folder: Path, venue: VenueSettings) -> Scene:
    lists = ("solid_edges", "emitters", "water", "obstacles", "basins", "captions", "toys")
    links = ("next", "start_again")
    keys = document.keys(
        optional=("version", "title", "size", "gravity", "spacing", "substeps", "look", *lists, *links)
    )
    for key in keys.keys() & {"title", "look", "captions", "toys", *links}:
        keys[key].needs_version(2)
    size = keys["size"].pair(SIZE_RANGE) if "size" in keys else Scene.size
    spacing = keys["spacing"].number(SPACING_RANGE) if "spacing" in keys else Scene.spacing
    try:
        check_size(size, spacing)
    except ValueError as error:
        raise document.error(str(error)) from None
    edges, emitters, water, solids, basins, captions, toy_entries = (
        keys[key].items() if key in keys else [] for key in lists
    )
    obstacles = Obstacles(solids, folder, spacing, venue)
    toys, toy_files = read_toys(toy_entries, size, spacing, folder, venue.font)
    streams, fountains = read_emitters(emitters, size)
    named_basins, goals = _basins(basins, size)
    scene = Scene(
        size=size,
        gravity=keys["gravity"].number(GRAVITY_RANGE) if "gravity" in keys else Scene.gravity,
        spacing=spacing,
        substeps=keys["substeps"].whole_number(SUBSTEPS_RANGE) if "substeps" in keys else None,
        solid_edges=tuple(entry.choice(EDGES) for entry in edges),
        emitters=streams,
        fountains=fountains,
        water=tuple(_block(entry, size) for entry in water),
        obstacles=tuple(obstacles.shapes),
        basins=named_basins,
        goals=goals,
        next=_link(keys["next"], folder) if "next" in keys else "",
        start_again=_link(keys["start_again"], folder) if "start_again" in keys else "",
        name=name,
        title=keys["title"].text() if "title" in keys else Text(),
        scenery=Scenery(
            look=read_look(keys["look"], folder) if "look" in keys else Look(),
            finishes=tuple(obstacles.finishes),
            captions=read_captions(captions, size),
            toys=toys,
        ),
        origins=obstacles.origins,
        toy_files=toy_files,
    )
    if scene.next and not goals:
        raise keys["next"].error(Phrase("would never come; give a basin a 'goal'"))
    if not scene.has_dye and any(goal.colour for goal in goals):
        raise keys["basins"].error(Phrase("ask for a colour, but no water has one; give an emitter a 'dye'"))
    if scene.starting_particles > MAX_PARTICLES:
        raise keys["water"].error(
            Phrase(
                "needs {count} particles, over the limit of {limit}; choose less water or a larger spacing",
                count=f"{scene.starting_particles:,}",
                limit=f"{MAX_PARTICLES:,}",
            )
        )
    return scene


def _link(entry: Entry, folder: Path) -> str:
    """A file beside this one, with or without its ending, or else a shipped scene."""
    path = entry.path(folder)
    files = [file for file in (path, Path(f"{path}.yaml")) if os.path.isfile(file)]  # noqa: PTH113
    if entry.value.lower() in shipped_scenes() and (not files or folder == config_folder() / "scenes"):
        return str(entry.value.lower())
    if not files:
        raise entry.error(
            Phrase("names {value}, which is no shipped scene and no file beside this one", value=entry.shown)
        )
    return str(files[0])


def _block(entry: Entry, size: Point2) -> Block:
    keys = entry.keys(("min", "max"), optional=("dye",))
    return Block(*_region(entry, keys, size), dye_among(keys))


def _region(entry: Entry, keys: dict[str, Entry], size: Point2) -> tuple[Point2, Point2]:
    """The part of a rectangle that is on the wall."""
    (left, bottom), (right, top) = keys["min"].pair(), keys["max"].pair()
    if left >= right or bottom >= top:
        raise entry.error(Phrase("must have 'min' left of and below 'max'"))
    if right <= 0 or top <= 0 or left >= size[0] or bottom >= size[1]:
        raise entry.off_the_wall(size)
    return (max(left, 0.0), max(bottom, 0.0)), (min(right, size[0]), min(top, size[1]))


def _basins(entries: list[Entry], size: Point2) -> tuple[tuple[Basin, ...], tuple[Goal, ...]]:
    basins: dict[str, Basin] = {}
    goals = []
    for entry in entries:
        if len(basins) == MAX_BASINS:
            raise entry.error(Phrase("is over the limit of {limit} basins", limit=MAX_BASINS))
        keys = entry.keys(("name", "min", "max"), optional=("goal", "colour"))
        name = keys["name"].name()
        if name in basins:
            raise keys["name"].error(Phrase("repeats '{name}'; give each basin its own name", name=name))
        basins[name] = Basin(name, *_region(entry, keys, size))
        if "goal" in keys:
            keys["goal"].needs_version(2)
            colour = keys["colour"].colour() if "colour" in keys else ""
            goals.append(Goal(name, keys["goal"].number(GOAL_RANGE), colour))
        elif "colour" in keys:
            raise entry.error(Phrase("needs the key '{key}'", key="goal"))
    return tuple(basins.values()), tuple(goals)
