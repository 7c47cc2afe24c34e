"""The `obstacles` of a scene file. The libraries for artwork load only for a scene that has some."""

import math
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from water_wall_ros.base.model.scenery import MAX_DECAL_BYTES, MAX_DECALS, Decal, Finish
from water_wall_ros.base.model.shapes import Box, Circle, Line, Obstacle, Region, convex_polygon, point_count
from water_wall_ros.base.phrase import Phrase
from water_wall_ros.scene.entry import Entry
from water_wall_ros.scene.scene import LENGTH_RANGE, MAX_SCENE_POINTS, Lettering
from water_wall_ros.scene.venue import VenueSettings

# Half the thickness of a scene's lines, in metres.
LINE_RADIUS = 0.012

# No further picture is begun after this long, so that a wall that is starting is not taken for hung.
MAX_ARTWORK_S = 30.0


class Obstacles:
    """Files are looked for in `folder`. `origins` has the file or the words behind each decal."""

    def __init__(self, entries: list[Entry], folder: Path, spacing: float, venue: VenueSettings) -> None:
        self.shapes: list[Obstacle] = []
        self.finishes: list[Finish] = []
        self.origins: dict[int, Path | Lettering] = {}
        self._folder, self._spacing, self._venue = folder, spacing, venue
        self._deadline = time.monotonic() + MAX_ARTWORK_S
        self._bytes = points = 0
        for entry in entries:
            self._add(entry)
            points += point_count(self.shapes[-1])
            if points > MAX_SCENE_POINTS:
                raise entry.error(
                    Phrase(
                        "takes the obstacles over the limit of {limit} points", limit=f"{MAX_SCENE_POINTS:,}"
                    )
                )

    def _add(self, entry: Entry) -> None:
        plain: dict[str, Callable[[Entry], Obstacle]] = {
            "line": _line,
            "circle": _circle,
            "box": _box,
            "polygon": _polygon,
        }
        drawn = {"picture": self._picture, "text": self._text}
        keys = entry.keys(optional=(*plain, *drawn, "colour", "thickness"))
        for key in keys.keys() - plain.keys():
            keys[key].needs_version(2)
        colour = keys.pop("colour").colour() if "colour" in keys else ""
        thickness = keys.pop("thickness", None)
        if len(keys) != 1:
            raise entry.error(
                Phrase(
                    "must be exactly one of {kinds}; start each with '- '", kinds=", ".join([*plain, *drawn])
                )
            )
        ((kind, description),) = keys.items()
        decal = self._decal(drawn[kind], description, colour) if kind in drawn else None
        shape = self._traced(decal, description) if decal else plain[kind](description)
        if thickness:
            if not isinstance(shape, Line):
                raise thickness.error(Phrase("is only for a line; leave it out"))
            shape = Line(shape.points, thickness.number(LENGTH_RANGE) / 2)
        if colour or decal:
            self.finishes.append(Finish(len(self.shapes), colour, decal))
        self.shapes.append(shape)

    def _decal(self, read: Callable[[Entry], Decal], entry: Entry, colour: str) -> Decal:
        if len(self.origins) == MAX_DECALS:
            raise entry.error(
                Phrase(
                    "is over the limit of {limit} pictures and texts; join some in one SVG", limit=MAX_DECALS
                )
            )
        if time.monotonic() > self._deadline:
            raise entry.error(
                Phrase(
                    "is not reached in {limit} s; use fewer or simpler pictures", limit=f"{MAX_ARTWORK_S:g}"
                )
            )
        decal = read(entry)
        if max(decal.size) > LENGTH_RANGE[1]:
            raise entry.error(
                Phrase("would be over the limit of {limit} m; make it smaller", limit=f"{LENGTH_RANGE[1]:g}")
            )
        self._bytes += len(decal.image)
        if self._bytes > MAX_DECAL_BYTES:
            raise entry.error(
                Phrase(
                    "takes the pictures over the limit of {limit} bytes; use fewer",
                    limit=f"{MAX_DECAL_BYTES:,}",
                )
            )
        return replace(decal, stencil=True) if colour else decal

    def _picture(self, entry: Entry) -> Decal:
        from water_wall_ros.scene.artwork.images import decoded, picture_image

        keys = entry.keys(("file", "centre", "width"))
        path, centre = keys["file"].path(self._folder), keys["centre"].pair()
        width = keys["width"].number(LENGTH_RANGE)
        with entry.blamed():
            image = picture_image(path, self._venue.font)
        columns, rows = decoded(image).size
        self.origins[len(self.shapes)] = path
        return Decal(image, centre, (width, width * rows / columns))

    def _text(self, entry: Entry) -> Decal:
        from water_wall_ros.scene.artwork.images import decoded, text_image

        keys = entry.keys(("text", "centre", "height"))
        text, centre, height = keys["text"].text(), keys["centre"].pair(), keys["height"].number(LENGTH_RANGE)
        with entry.blamed():
            image, ink_share = text_image(text.pick(self._venue.language), self._venue.font)
        columns, rows = decoded(image).size
        self.origins[len(self.shapes)] = Lettering(text, ink_share)
        ink_height = height * ink_share
        return Decal(image, centre, (ink_height * columns / rows, ink_height), stencil=True)

    def _traced(self, decal: Decal, entry: Entry) -> Region:
        from water_wall_ros.scene.artwork.tracing import trace

        region = trace(decal, self._spacing)
        if not region.rings:
            raise entry.error(Phrase("has no part that is at least half opaque, so it would block no water"))
        return region


def _line(entry: Entry) -> Line:
    points = tuple(point.pair() for point in entry.items())
    if len(points) < 2:
        raise entry.error(Phrase("needs at least two points"))
    return Line(points, LINE_RADIUS)


def _circle(entry: Entry) -> Circle:
    keys = entry.keys(("centre", "radius"))
    return Circle(keys["centre"].pair(), keys["radius"].number(LENGTH_RANGE))


def _box(entry: Entry) -> Box:
    keys = entry.keys(("centre", "size"), optional=("angle_deg",))
    angle = math.radians(keys["angle_deg"].number()) if "angle_deg" in keys else 0.0
    return Box(keys["centre"].pair(), keys["size"].pair(LENGTH_RANGE), angle)


def _polygon(entry: Entry) -> Obstacle:
    corners = tuple(point.pair() for point in entry.items())
    if len(set(corners)) < 3:
        raise entry.error(Phrase("needs at least three different corners"))
    with suppress(ValueError):
        return convex_polygon(corners)
    import shapely

    if not shapely.Polygon(corners).is_valid:
        raise entry.error(Phrase("has no area, or crosses itself; list its corners in order round the edge"))
    if entry.version == 1:
        raise entry.error(Phrase("is concave, which needs a newer format; write 'version: 2' at the top"))
    return Region((corners,))
