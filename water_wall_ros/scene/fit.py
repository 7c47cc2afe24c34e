"""Fits a scene to a wall of another size.

Places stretch with the wall, and shapes keep their proportions. Obstacles that all but touch form a group,
which moves and grows as one, with the water, basins and streams that belong to it. So a jar of two lines
stays a jar, and a stream still falls into its bowl.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TypeVar

import numpy as np
import shapely
from numpy.typing import ArrayLike, NDArray

from water_wall_ros.base.model.scenery import Caption, Finish
from water_wall_ros.base.model.shapes import Box, Circle, Line, Obstacle, Point2, Polygon, Region
from water_wall_ros.base.model.state import Basin
from water_wall_ros.base.model.toys import Toy
from water_wall_ros.scene.scene import (
    SPACING_RANGE,
    SPEED_RANGE,
    SUBSTEPS_RANGE,
    Block,
    Emitter,
    Fountain,
    Scene,
)

# The lower left corner and the upper right one, as rows; or several such.
Bounds = NDArray[np.float64]
Rectangle = TypeVar("Rectangle", Block, Basin)

# Obstacles with less than this many spacings between their bounds are one group.
_JOINED = 4.0
# Water, a basin or a stream belongs to a group that it is centred on, unless it is this many times as large.
_BELONGS = 2.0
# A caption belongs to a group within this many times its height.
_CAPTION_REACH = 1.5
# In spacings. A wider emitter pours a sheet, which stretches with the wall.
_WIDEST_STREAM = 16
# With more groups than this, the room between them is not worked out, and they do not grow into it.
_MOST_GROUPS = 1000


@dataclass(frozen=True)
class _Move:
    """Takes a point p to `factor * p + shift`."""

    factor: NDArray[np.float64]
    shift: NDArray[np.float64]

    def point(self, point: Point2) -> Point2:
        return self.points((point,))[0]

    def points(self, points: tuple[Point2, ...]) -> tuple[Point2, ...]:
        return tuple((x, y) for x, y in (self.factor * points + self.shift).tolist())


def fit_scene(scene: Scene, size: Point2) -> Scene:
    """The wall has room for as many particles as before. Gravity stays real, and streams keep their arcs."""
    scenery = replace(scene.scenery, scale=math.sqrt(math.prod(size) / math.prod(Scene.size)))
    if size == scene.size:
        return replace(scene, scenery=scenery)
    # A hinged toy is placed as a round obstacle would be.
    hinged = {toy: Circle(toy.centre, max(toy.size) / 2) for toy in scenery.toys if toy.is_hinged}
    fitting = _Fitting(replace(scene, obstacles=(*scene.obstacles, *hinged.values())), size)
    moves = fitting.obstacle_moves()
    toy_moves = dict(zip(hinged, moves[len(scene.obstacles) :], strict=True))
    scale = fitting.scale
    return replace(
        scene,
        size=size,
        spacing=_within(scene.spacing * scale, SPACING_RANGE),
        substeps=scene.substeps and round(_within(scene.substeps / math.sqrt(scale), SUBSTEPS_RANGE)),
        emitters=tuple(fitting.emitters()),
        fountains=tuple(map(fitting.fountain, scene.fountains)),
        water=tuple(map(fitting.rectangle, scene.water)),
        basins=tuple(map(fitting.rectangle, scene.basins)),
        solution=tuple(tuple(map(fitting._place, stroke)) for stroke in scene.solution),
        obstacles=tuple(
            _moved(shape, move, fitting.growth) for shape, move in zip(scene.obstacles, moves, strict=False)
        ),
        scenery=replace(
            scenery,
            finishes=tuple(_moved_finish(finish, moves[finish.obstacle]) for finish in scenery.finishes),
            captions=tuple(map(fitting.caption, scenery.captions)),
            toys=tuple(fitting.toy(toy, toy_moves.get(toy)) for toy in scenery.toys),
        ),
    )


class _Fitting:
    """`scale` is the square root of how much the wall's area grows, and `growth` is how much shapes do."""

    def __init__(self, scene: Scene, size: Point2) -> None:
        self._scene, self._size = scene, size
        self._stretch = np.divide(size, scene.size)
        self._with_wall = _Move(self._stretch, np.zeros(2))
        self.scale = math.sqrt(self._stretch.prod())
        self._bounds = np.reshape([_bounds(shape) for shape in scene.obstacles], (-1, 2, 2))
        self._groups, self._group_of = _grouped(self._bounds, _JOINED * scene.spacing)
        self.growth = min(self.scale, self._room_to_grow())
        self._moves = [self._group_move(group) for group in self._groups]

    def obstacle_moves(self) -> list[_Move]:
        moves: list[_Move] = []
        for shape, bounds, group in zip(self._scene.obstacles, self._bounds, self._group_of, strict=True):
            move = self._moves[group]
            if move.factor[0] != move.factor[1] and not self._stretches(len(moves), shape, bounds):
                anchor = self._anchors(bounds)
                move = _Move(np.full(2, self.growth), move.shift + (move.factor - self.growth) * anchor)
            moves.append(move)
        return moves

    def rectangle(self, rectangle: Rectangle) -> Rectangle:
        bounds = np.array([rectangle.min, rectangle.max])
        corners = self._move_of(self._holds(bounds).all(axis=1)).points((rectangle.min, rectangle.max))
        (left, bottom), (right, top) = np.clip(corners, 0, self._size).tolist()
        return replace(rectangle, min=(left, bottom), max=(right, top))

    def emitters(self) -> Iterator[Emitter]:
        """Each yields to its neighbour on the left. A longer fall starts faster, so it thins no more."""
        taken, pace = 0.0, math.sqrt(max(self.scale, self._stretch[1]))
        for emitter in sorted(self._scene.emitters, key=lambda emitter: emitter.start):
            start, end = (_within(x, (taken, self._size[0])) for x in self._span(emitter))
            if start < end:
                yield Emitter(start, end, _within(emitter.speed * pace, SPEED_RANGE), emitter.dye)
                taken = end

    def fountain(self, fountain: Fountain) -> Fountain:
        """An upright one reaches as far up the wall as it did."""
        reach = self.growth + (self._stretch[1] - self.growth) * math.sin(fountain.angle) ** 2
        speed = _within(fountain.speed * math.sqrt(reach), SPEED_RANGE)
        width = min(fountain.width * self.scale, max(self._size))
        return replace(fountain, at=self._place(fountain.at), width=width, speed=speed)

    def toy(self, toy: Toy, move: _Move | None) -> Toy:
        centre = move.point(toy.centre) if move else self._place(toy.centre)
        return replace(toy, centre=centre, size=(toy.size[0] * self.growth, toy.size[1] * self.growth))

    def _place(self, point: Point2) -> Point2:
        x, y = self._move_of(self._holds(np.array([point, point])).all(axis=1)).point(point)
        return _within(x, (0.0, self._size[0])), _within(y, (0.0, self._size[1]))

    def caption(self, caption: Caption) -> Caption:
        """It goes with a group that it stands on or beside."""
        reach = _CAPTION_REACH * caption.height
        near = (self._groups[:, 0] - reach <= caption.at) & (caption.at <= self._groups[:, 1] + reach)
        at = self._move_of(near.all(axis=1)).point(caption.at)
        x, y = (_within(at[axis], (0.01 * side, 0.99 * side)) for axis, side in enumerate(self._size))
        return replace(caption, at=(x, y), height=caption.height * self.growth)

    def _span(self, emitter: Emitter) -> tuple[float, float]:
        """It goes with what it falls on. A single stream keeps its columns of particles, or it would drip."""
        ends = (emitter.start, 0.0), (emitter.end, 0.0)
        (start, _), (end, _) = self._move_of(self._holds(np.array(ends))[:, 0]).points(ends)
        width = emitter.end - emitter.start
        is_single = width <= _WIDEST_STREAM * self._scene.spacing
        extra = max(width * self.scale - (end - start), 0.0) if is_single else 0.0
        return start - extra / 2, end + extra / 2

    def _move_of(self, candidates: ArrayLike) -> _Move:
        """That of the highest of these groups, or else the wall's own."""
        if not np.any(candidates):
            return self._with_wall
        return self._moves[np.where(candidates, self._groups[:, 1, 1], -np.inf).argmax()]

    def _holds(self, bounds: Bounds) -> NDArray[np.bool_]:
        """For each group and axis, whether something with these bounds belongs to it."""
        low, high, centre = self._groups[:, 0], self._groups[:, 1], bounds.mean(axis=0)
        small = bounds[1] - bounds[0] <= _BELONGS * (high - low)
        spans_alike = self._spans(self._groups) | ~self._spans(bounds)
        return (low <= centre) & (centre <= high) & small & spans_alike

    def _stretches(self, index: int, shape: Obstacle, bounds: Bounds) -> bool:
        """Of a group that reaches across the wall, lines and floors stretch, or water would get past them."""
        if isinstance(shape, Circle) or index in self._scene.origins:
            return False
        return isinstance(shape, Line) or bool(self._spans(bounds).any())

    def _group_move(self, group: Bounds) -> _Move:
        factor = np.where(self._spans(group), self._stretch, self.growth)
        return _Move(factor, (self._stretch - factor) * self._anchors(group))

    def _touches(self, bounds: Bounds) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """For each axis, whether the bounds reach the wall's near edge, and its far one."""
        gap = self._scene.spacing
        return bounds[..., 0, :] < gap, bounds[..., 1, :] > np.subtract(self._scene.size, gap)

    def _spans(self, bounds: Bounds) -> NDArray[np.bool_]:
        near, far = self._touches(bounds)
        return near & far

    def _anchors(self, bounds: Bounds) -> NDArray[np.float64]:
        """The points that stretch with the wall: on an edge that is touched, or else in the middle."""
        near, far = self._touches(bounds)
        return np.select([near & ~far, far & ~near], [0.0, np.array(self._scene.size)], bounds.mean(axis=-2))

    def _room_to_grow(self) -> float:
        """The growth that halves the first gap, along the axis that stretches less."""
        axis = int(self._stretch.argmin())
        least = float(self._stretch[axis])
        crowded = len(self._groups) + len(self._scene.emitters) > _MOST_GROUPS
        if crowded or self._spans(self._groups)[:, axis].any():
            return least
        things = np.concatenate([self._groups, self._surroundings()])
        low, high, anchors = things[:, 0], things[:, 1], self._anchors(things)[:, axis]
        gaps = low[None, :, axis] - high[:, None, axis]
        reaches = anchors[None, :] - anchors[:, None] - gaps
        abreast = low[None, :, 1 - axis] < high[:, None, 1 - axis]
        meeting = abreast & abreast.T & (gaps >= 0) & (reaches > 1e-9)
        return least * (1 + float((gaps[meeting] / reaches[meeting]).min(initial=math.inf)) / 2)

    def _surroundings(self) -> Bounds:
        """What a group must not grow into: the wall's edges, the streams' paths and the captions."""
        width, height = self._scene.size
        edges = [(0, 0, 0, height), (width, 0, width, height), (0, 0, width, 0), (0, height, width, height)]
        streams = [(emitter.start, 0, emitter.end, height) for emitter in self._scene.emitters]
        captions = [_caption_bounds(caption) for caption in self._scene.scenery.captions]
        return np.array([*edges, *streams, *captions], np.float64).reshape(-1, 2, 2)


def _grouped(bounds: Bounds, gap: float) -> tuple[Bounds, NDArray[np.intp]]:
    """The bounds of each group, and the group of each obstacle."""
    boxes = shapely.box(*(bounds + np.array([[-gap / 2], [gap / 2]])).reshape(-1, 4).T)
    islands = shapely.get_parts(shapely.union_all(boxes))
    group_of = np.zeros(len(bounds), np.intp)
    groups, members = shapely.STRtree(shapely.points(bounds.mean(axis=1))).query(islands, "contains")
    group_of[members] = groups
    return shapely.bounds(islands).reshape(-1, 2, 2) - np.array([[-gap / 2], [gap / 2]]), group_of


def _bounds(shape: Obstacle) -> Bounds:
    points = np.concatenate(shape.rings) if isinstance(shape, Region) else np.array(shape.points)
    radius = shape.radius if isinstance(shape, Circle | Line) else 0.0
    return np.array([points.min(axis=0) - radius, points.max(axis=0) + radius])


def _caption_bounds(caption: Caption) -> tuple[float, float, float, float]:
    """Roughly, and in its longest language: a letter is about 0.6 as wide as a Chinese character."""
    versions = [words.splitlines() for _, words in caption.text.versions]
    widths = [
        sum(0.6 if letter.isascii() else 1.0 for letter in line) for lines in versions for line in lines
    ]
    (x, y), across, up = (
        caption.at,
        max(widths) * caption.height / 2,
        max(map(len, versions)) * caption.height / 2,
    )
    return x - across, y - up, x + across, y + up


def _moved(shape: Obstacle, move: _Move, growth: float) -> Obstacle:
    if isinstance(shape, Circle):
        return Circle(move.point(shape.centre), shape.radius * growth)
    if isinstance(shape, Line):
        return Line(move.points(shape.points), shape.radius * growth)
    if isinstance(shape, Region):
        return Region(tuple(map(move.points, shape.rings)))
    if isinstance(shape, Box) and move.factor[0] == move.factor[1]:
        return Box(move.point(shape.centre), (shape.size[0] * growth, shape.size[1] * growth), shape.angle)
    return Polygon(move.points(shape.points))


def _moved_finish(finish: Finish, move: _Move) -> Finish:
    if not (decal := finish.decal):
        return finish
    width, height = (move.factor * decal.size).tolist()
    return replace(finish, decal=replace(decal, centre=move.point(decal.centre), size=(width, height)))


def _within(value: float, limits: tuple[float, float]) -> float:
    return min(max(value, limits[0]), limits[1])
