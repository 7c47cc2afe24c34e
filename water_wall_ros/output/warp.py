"""The warp that squares a projector's picture with the wall, and the file that keeps it.

Points are shares of the picture's width and height, from its top left. A triangle mesh bends the picture,
for a curved wall or a poor lens, and a homography then pins its four corners.
"""

from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from water_wall_ros.base.files.yaml_file import check_version, read_yaml, save_yaml
from water_wall_ros.base.kernels.compiling import compiled
from water_wall_ros.base.phrase import Phrase
from water_wall_ros.errors import WallError
from water_wall_ros.geometry.triangles import barycentric
from water_wall_ros.geometry.vectors import Vec2

Points = NDArray[np.float64]

FORMAT_VERSION = 1

# Clockwise from the top left.
SQUARE = np.array([[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]])

# Nodes along each side of the mesh. Each size holds the nodes of the one before, so refining moves nothing.
MESH_SIZES = (2, 3, 5, 9, 17)

# No corner or triangle may be squeezed below this share of its area. At 0 the warp has no inverse.
MIN_AREA = 0.05

# Points are kept this near the picture, clear of the horizon, where a homography divides by zero.
REACH = 0.25


@cache
def even_nodes(size: int) -> Points:
    """The (size, size, 2) nodes of a mesh that bends nothing. They are shared: do not change them."""
    return np.stack(np.meshgrid(*[np.linspace(0.0, 1.0, size)] * 2), axis=-1)


@dataclass(frozen=True, eq=False)
class ProjectorWarp:
    corners: Points = field(default_factory=SQUARE.copy)
    nodes: Points = field(default_factory=lambda: even_nodes(2))

    @cached_property
    def is_bent(self) -> bool:
        return not np.allclose(self.nodes, even_nodes(len(self.nodes)))

    @cached_property
    def is_identity(self) -> bool:
        return not self.is_bent and np.allclose(self.corners, SQUARE)

    @cached_property
    def _homography(self) -> NDArray[Any]:
        return cv2.getPerspectiveTransform(SQUARE.astype(np.float32), self.corners.astype(np.float32))

    @property
    def is_folded(self) -> bool:
        """Whether any part of the picture is turned over, or squeezed to nearly nothing."""
        edges = np.roll(self.corners, -1, axis=0) - self.corners
        nodes = self.nodes * (len(self.nodes) - 1)
        origin, diagonal = nodes[:-1, :-1], nodes[1:, 1:] - nodes[:-1, :-1]
        pairs = (
            (edges, np.roll(edges, -1, axis=0)),
            (nodes[:-1, 1:] - origin, diagonal),
            (diagonal, nodes[1:, :-1] - origin),
        )
        return any((a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]).min() < MIN_AREA for a, b in pairs)

    @property
    def handles(self) -> Points:
        """Where the mesh's nodes are shown: (size, size, 2)."""
        return _transform(self.nodes.reshape(-1, 2), self._homography).reshape(self.nodes.shape)

    def apply(self, points: Points) -> Points:
        """Where (n, 2) points of the picture are shown."""
        near = np.clip(points, -REACH, 1.0 + REACH)
        return _transform(self._bend(near) if self.is_bent else near, self._homography)

    def invert(self, points: Points) -> Points:
        """The points of the picture that are shown at (n, 2) `points`."""
        bent = _transform(points, np.linalg.inv(self._homography))
        return _carry(bent, self.nodes, even_nodes(len(self.nodes)), 8) if self.is_bent else bent

    def with_handle(self, row: int, column: int, position: Points) -> "ProjectorWarp":
        """Moves one handle, unless that would fold the picture. A corner takes the whole mesh with it."""
        last = len(self.nodes) - 1
        corner = {(0, 0): 0, (0, last): 1, (last, last): 2, (last, 0): 3}.get((row, column))
        corners, nodes = self.corners.copy(), self.nodes.copy()
        if corner is None:
            nodes[row, column] = _transform(position[None], np.linalg.inv(self._homography))[0]
        else:
            corners[corner] = position
        moved = ProjectorWarp(corners, nodes)
        return self if moved.is_folded else moved

    def with_mesh_size(self, size: int) -> "ProjectorWarp":
        resized = replace(self, nodes=self._bend(even_nodes(size).reshape(-1, 2)).reshape(size, size, 2))
        return self if resized.is_folded else resized

    def _bend(self, points: Points) -> Points:
        return _carry(points, even_nodes(len(self.nodes)), self.nodes, 1)


def _transform(points: Points, homography: NDArray[Any]) -> Points:
    if not len(points):
        return points
    return np.asarray(cv2.perspectiveTransform(points[None], homography)[0], np.float64)


@compiled
def _node(nodes: Points, row: int, column: int) -> Vec2:
    return nodes[row, column, 0], nodes[row, column, 1]


@compiled
def _carry(points: Points, source: Points, target: Points, tries: int) -> Points:
    """Carries points from one mesh to another, keeping their barycentric weights.

    The triangle is looked up on the even mesh. When that is the source, one try finds it. When it is the
    target, each try's answer picks the next triangle, which is Newton's method on a piecewise linear map.
    """
    cells = len(source) - 1
    carried = np.empty((len(points), 2))
    for index in range(len(points)):
        point = x, y = points[index, 0], points[index, 1]
        for _ in range(tries):
            column = int(min(x * cells, cells - 1.0)) if x > 0.0 else 0
            row = int(min(y * cells, cells - 1.0)) if y > 0.0 else 0
            down = 1 if y * cells - row > x * cells - column else 0
            a, b, c = (row, column), (row + down, column + 1 - down), (row + 1, column + 1)
            u, v, w = barycentric(point, _node(source, *a), _node(source, *b), _node(source, *c))
            p, q, r = _node(target, *a), _node(target, *b), _node(target, *c)
            x, y = u * p[0] + v * q[0] + w * r[0], u * p[1] + v * q[1] + w * r[1]
        carried[index, 0], carried[index, 1] = x, y
    return carried


def save_warp(path: Path, warp: ProjectorWarp) -> None:
    """Replaces `path` atomically, and keeps its old content beside it."""
    document = {
        "version": FORMAT_VERSION,
        "corners": warp.corners.round(6).tolist(),
        "mesh_x": warp.nodes[..., 0].round(6).tolist(),
        "mesh_y": warp.nodes[..., 1].round(6).tolist(),
    }
    save_yaml(
        path,
        Phrase("projector file"),
        "Wall to projector. Press Ctrl+A in the wall's window to adjust.",
        document,
    )


def load_warp(path: Path) -> ProjectorWarp:
    """A file that does not exist yet means no warp."""
    if not path.exists():
        return ProjectorWarp()
    document = read_yaml(path, Phrase("projector file"))
    try:
        return _from_document(document)
    except ValueError as error:
        raise WallError(
            Phrase(
                "projector file {path}: {cause}; delete it and align the picture again",
                path=path,
                cause=error,
            )
        ) from None


def _from_document(document: Any) -> ProjectorWarp:
    if not isinstance(document, dict) or "corners" not in document:
        raise ValueError(Phrase("it has no 'corners', so it is not a projector's alignment"))
    check_version(document, FORMAT_VERSION)
    try:
        corners = np.array(document["corners"], np.float64)
        nodes = np.stack([np.array(document[key], np.float64) for key in ("mesh_x", "mesh_y")], axis=-1)
    except (KeyError, TypeError, ValueError, OverflowError):
        raise ValueError(Phrase("'corners', 'mesh_x' and 'mesh_y' must be tables of numbers")) from None
    if corners.shape != (4, 2) or nodes.shape not in [(size, size, 2) for size in MESH_SIZES]:
        raise ValueError(
            Phrase("it needs four corners, and a square mesh with a side among {sizes}", sizes=MESH_SIZES)
        )
    warp = ProjectorWarp(corners, nodes)
    if not (np.isfinite(corners).all() and np.isfinite(nodes).all()) or warp.is_folded:
        raise ValueError(Phrase("its points are not finite, or fold the picture over"))
    return warp
