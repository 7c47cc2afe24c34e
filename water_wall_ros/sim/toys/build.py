"""A toy's outline and masses."""

import math
from dataclasses import replace
from typing import NamedTuple

import pymunk
import shapely

from water_wall_ros.base.model.scenery import Decal
from water_wall_ros.base.model.shapes import Circle, Line, Point2, Polygon, Region, Shape
from water_wall_ros.base.model.toys import Kind, Toy
from water_wall_ros.scene.toys import SIZES
from water_wall_ros.sim.fluid.rigid_bodies import WATER_DENSITY, Body

# Hollow corners are rounded by this many spacings. Water in a sharp one would rattle.
_FILLET = 0.8
# Shallow water stands this many spacings too far off a solid, so it is shown a thinner toy.
_STANDOFF = 0.12
# A picture is weighted this far up from its keel, as a share of its height, so that it floats upright.
_BALLAST = 0.15
# A hinged toy turns like a solid disc, or bar, of this density. It evens out the blows of a stream.
_FLYWHEEL = {
    Kind.WHEEL: 0.9 * WATER_DENSITY,
    Kind.SEESAW: 0.2 * WATER_DENSITY,
    Kind.BUCKET: 0.6 * WATER_DENSITY,
}


class Build(NamedTuple):
    body: Body  # as the water meets it
    parts: tuple[Shape, ...]  # as all else does, round the same point
    offset: Point2  # of that point from the toy's centre


def build(toy: Toy, spacing: float) -> Build:
    least = SIZES[0] * spacing  # fitting to a very narrow wall can leave less
    toy = replace(toy, size=(max(toy.size[0], least), max(toy.size[1], least)))
    parts, offset = toy.parts(spacing), (0.0, 0.0)
    area = shapely.union_all([_area(part) for part in parts])
    if toy.image and not (opaque := _opaque(toy, spacing)).is_empty:
        _, keel, _, top = opaque.bounds
        offset = opaque.centroid.x, keel + _BALLAST * (top - keel)
        area = shapely.transform(opaque, lambda points: points - offset)
        parts = (Polygon(_corners(area.convex_hull.exterior)),)
    fillet = _FILLET * spacing
    wetted = area.buffer(fillet, quad_segs=3).buffer(-fillet - _STANDOFF * spacing, quad_segs=3)
    outline = Region(
        tuple(map(_corners, shapely.get_rings(shapely.get_parts(wetted.simplify(0.03 * spacing)))))
    )
    if toy.is_hinged:
        mass, inertia = math.inf, _FLYWHEEL[toy.kind] * _second_moment(toy)
    else:
        mass = toy.density * area.area
        inertia = pymunk.moment_for_box(mass, toy.size)
    start = toy.centre[0] + offset[0], toy.centre[1] + offset[1]
    return Build(Body(outline, start, mass, inertia), parts, offset)


def _second_moment(toy: Toy) -> float:
    width, height = toy.size
    if toy.kind is Kind.WHEEL:
        return math.pi * (width / 2) ** 4 / 2
    height = height if toy.kind is Kind.BUCKET else width / 4
    return float(pymunk.moment_for_box(width * height, (width, height)))


def _area(shape: Shape) -> shapely.Geometry:
    if isinstance(shape, Circle):
        return shapely.Point(shape.centre).buffer(shape.radius)
    if isinstance(shape, Line):
        return shapely.LineString(shape.points).buffer(shape.radius, quad_segs=3)
    return shapely.Polygon(shape.points)


def _opaque(toy: Toy, spacing: float) -> shapely.Geometry:
    """With its holes filled, and no part thinner than a particle."""
    from water_wall_ros.scene.artwork.tracing import trace  # loads OpenCV

    rings = trace(Decal(toy.image, (0.0, 0.0), toy.size), spacing).rings
    parts = [shapely.make_valid(shapely.Polygon(ring)) for ring in rings if len(ring) > 2]
    return shapely.union_all([part.buffer(0.25 * spacing, quad_segs=1) for part in parts])


def _corners(ring: shapely.LinearRing) -> tuple[Point2, ...]:
    return tuple((x, y) for x, y in ring.coords[:-1])
