"""The `toys` of a scene file."""

from dataclasses import replace
from pathlib import Path

from water_wall_ros.base.model.scenery import MAX_TOY_BYTES
from water_wall_ros.base.model.shapes import Point2
from water_wall_ros.base.model.toys import DENSITY_RANGE, MAX_TOYS, PADDLES_RANGE, Kind, Toy
from water_wall_ros.base.phrase import Phrase
from water_wall_ros.scene.entry import Entry

# In spacings. Water cannot take hold of a smaller toy, and a larger one's thin parts would let it through.
SIZES = (2.0, 250.0)

# The keys that each kind needs, and those that it may have besides `name` and `colour`.
_KEYS = {
    Kind.WHEEL: (("centre", "radius"), ("paddles",)),
    Kind.SEESAW: (("centre", "length"), ()),
    Kind.BUCKET: (("centre", "size"), ()),
    Kind.FLOAT: (("centre", "size"), ("density", "file")),
}


def read_toys(
    entries: list[Entry], size: Point2, spacing: float, folder: Path, font: str
) -> tuple[tuple[Toy, ...], dict[str, Path]]:
    """Also returns the file behind each picture, by its toy's name."""
    if len(entries) > MAX_TOYS:
        raise entries[MAX_TOYS].error(Phrase("is over the limit of {limit} toys", limit=MAX_TOYS))
    toys: dict[str, Toy] = {}
    files = {}
    for number, entry in enumerate(entries, 1):
        kind, description, keys = _described(entry)
        name = keys["name"].name() if "name" in keys else f"{kind.value}_{number}"
        if name in toys:
            raise description.error(Phrase("repeats '{name}'; give each toy its own name", name=name))
        toy = _toy(kind, name, keys, spacing)
        keys["centre"].check_on_wall(toy.centre, size)
        if "file" in keys:
            files[name] = keys["file"].path(folder)
            toy = replace(toy, image=_picture(description, files[name], font))
            if sum(len(each.image) for each in (toy, *toys.values())) > MAX_TOY_BYTES:
                limit = f"{MAX_TOY_BYTES:,}"
                raise description.error(
                    Phrase("takes the pictures over the limit of {limit} bytes; use fewer", limit=limit)
                )
        toys[name] = toy
    return tuple(toys.values()), files


def _described(entry: Entry) -> tuple[Kind, Entry, dict[str, Entry]]:
    """A `colour` may stand among a toy's keys, or beside it as an obstacle's does."""
    kinds = [kind.value for kind in Kind]
    outer = entry.keys(optional=(*kinds, "colour"))
    colour = {"colour": outer.pop("colour")} if "colour" in outer else {}
    if len(outer) != 1:
        raise entry.error(
            Phrase("must be exactly one of {kinds}; start each with '- '", kinds=", ".join(kinds))
        )
    ((word, description),) = outer.items()
    required, optional = _KEYS[Kind(word)]
    return Kind(word), description, colour | description.keys(required, ("name", *optional, "colour"))


def _toy(kind: Kind, name: str, keys: dict[str, Entry], spacing: float) -> Toy:
    least, most = (spacings * spacing for spacings in SIZES)
    if kind is Kind.WHEEL:
        size = (2 * keys["radius"].number((least, most / 2)),) * 2
    elif kind is Kind.SEESAW:
        size = (keys["length"].number((2 * least, most)), least)
    else:
        size = keys["size"].pair((2 * least if kind is Kind.BUCKET else least, most))
    return Toy(
        kind,
        name,
        keys["centre"].pair(),
        size,
        keys["paddles"].whole_number(PADDLES_RANGE) if "paddles" in keys else Toy.paddles,
        keys["density"].number(DENSITY_RANGE) if "density" in keys else Toy.density,
        keys["colour"].colour() if "colour" in keys else "",
    )


def _picture(entry: Entry, path: Path, font: str) -> bytes:
    from water_wall_ros.scene.artwork.images import decoded, picture_image
    from water_wall_ros.scene.artwork.tracing import OPAQUE

    with entry.blamed():
        image = picture_image(path, font)
    if not any(decoded(image).getchannel("A").histogram()[OPAQUE:]):
        raise entry.error(Phrase("has no part that is at least half opaque, so it would block no water"))
    return image
