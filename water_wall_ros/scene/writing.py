"""Turns a scene back into the contents of a file."""

import math
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from water_wall_ros.model.scenery import Caption, Decal, Look
from water_wall_ros.model.shapes import Box, Circle, Line, Obstacle, Point2, Region
from water_wall_ros.model.state import Stroke
from water_wall_ros.model.text import Text
from water_wall_ros.scene.file import FORMAT_VERSION
from water_wall_ros.scene.scene import LENGTH_RANGE, Lettering, Scene

Document = dict[str, Any]


def scene_document(scene: Scene) -> Document:
    """For YAML. A fitted scene is written at its new size. Files are named by their whole paths."""
    document = {
        "version": FORMAT_VERSION,
        "title": _text(scene.title),
        "size": list(scene.size),
        "gravity": scene.gravity,
        "spacing": scene.spacing,
        "substeps": scene.substeps,
        "look": _look(scene.scenery.look),
        "captions": [_caption(caption) for caption in scene.scenery.captions],
        "solid_edges": list(scene.solid_edges),
        "emitters": [{"from": item.start, "to": item.end, "speed": item.speed} for item in scene.emitters],
        "water": [{"min": list(block.min), "max": list(block.max)} for block in scene.water],
        "basins": [
            {"name": item.name, "min": list(item.min), "max": list(item.max)} for item in scene.basins
        ],
    }
    filled = {key: value for key, value in document.items() if value not in (None, [], {})}
    return filled | {"obstacles": _obstacles(scene)}


def drawn_document(scene: Scene, strokes: Iterable[Stroke]) -> Document:
    """The scene, with each stroke as one more obstacle."""
    document = scene_document(scene)
    for stroke in strokes:
        points = tuple((x, y) for x, y in stroke.points.tolist())
        document["obstacles"].append(shape_document(Line(points, stroke.radius)))
    return document


def shape_document(shape: Obstacle) -> Document:
    """One entry of `obstacles`."""
    if isinstance(shape, Line):
        return {"line": [_point(point) for point in shape.points], "thickness": _length(2 * shape.radius)}
    if isinstance(shape, Circle):
        return {"circle": {"centre": _point(shape.centre), "radius": _length(shape.radius)}}
    if isinstance(shape, Box):
        size, angle = [_length(side) for side in shape.size], math.degrees(shape.angle)
        return {"box": {"centre": _point(shape.centre), "size": size, "angle_deg": round(angle, 3)}}
    corners = shape.rings[0] if isinstance(shape, Region) else shape.points
    return {"polygon": [list(corner) for corner in corners]}


def _obstacles(scene: Scene) -> list[Document]:
    entries = [shape_document(shape) for shape in scene.obstacles]
    for finish in scene.scenery.finishes:
        if finish.decal:
            entries[finish.obstacle] = _artwork(finish.decal, scene.origins[finish.obstacle])
        if finish.colour:
            entries[finish.obstacle]["colour"] = finish.colour
    return entries


def _artwork(decal: Decal, origin: Path | Lettering) -> Document:
    centre = _point(decal.centre)
    if isinstance(origin, Path):
        return {"picture": {"file": str(origin), "centre": centre, "width": _length(decal.size[0])}}
    height = _length(decal.size[1] / origin.ink_share)
    return {"text": {"text": _text(origin.text), "centre": centre, "height": height}}


def _look(look: Look) -> Document:
    document: Document = dict(look.colours)
    if look.ink_colours:
        document["ink_colours"] = list(look.ink_colours)
    if look.backdrop:
        document["backdrop"] = look.backdrop.path
    return document


def _caption(caption: Caption) -> Document:
    height = _length(caption.height)
    return {"text": _text(caption.text), "at": _point(caption.at), "height": height, "colour": caption.colour}


def _text(text: Text) -> str | dict[str, str]:
    versions = dict(text.versions)
    return versions.get("", versions)


def _point(point: Point2) -> list[float]:
    return [round(float(value), 4) for value in point]


def _length(length: float) -> float:
    return min(max(round(float(length), 4), LENGTH_RANGE[0]), LENGTH_RANGE[1])
