"""Finds the outline of what is opaque, with no more detail than the water can feel."""

import cv2
import numpy as np
import shapely
from numpy.typing import NDArray

from water_wall_ros.base.model.scenery import MAX_IMAGE_SIDE, Decal
from water_wall_ros.base.model.shapes import Region
from water_wall_ros.scene.artwork.images import decoded

# Alpha from which a pixel blocks water.
OPAQUE = 128

# Outlines are found on a grid of this many cells to a spacing,
_CELLS = 10
# and may then stray by this many spacings. Each side costs the water near it, so less is slower.
_TOLERANCE = 0.15
# Gaps and holes of up to this many spacings are closed. No particle fits in them.
_CLOSED_GAP = 0.6


def trace(decal: Decal, spacing: float) -> Region:
    """It has no rings if nothing is opaque."""
    cell = max(spacing / _CELLS, max(decal.size) / MAX_IMAGE_SIDE)
    grid = max(round(decal.size[0] / cell), 1), max(round(decal.size[1] / cell), 1)
    solid = _solid_cells(np.asarray(decoded(decal.image).getchannel("A")), grid)
    margin = int(_CLOSED_GAP * spacing / cell / 2)
    brush = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * margin + 1,) * 2)
    closed = cv2.morphologyEx(np.pad(solid, margin + 1), cv2.MORPH_CLOSE, brush)
    contours, _ = cv2.findContours(closed, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    rings = []
    for contour in contours:
        shares = (contour[:, 0] - margin - 0.5) / grid - 0.5
        corners = _simplified(decal.centre + shares * decal.size * (1, -1), _TOLERANCE * spacing)
        rings.append(tuple((x, y) for x, y in corners.tolist()))
    return Region(tuple(rings))


def _solid_cells(alpha: NDArray[np.uint8], grid: tuple[int, int]) -> NDArray[np.uint8]:
    """A cell is solid if any of it is, so that the thinnest stroke stays unbroken."""
    finest = max(grid[0], alpha.shape[1]), max(grid[1], alpha.shape[0])
    opaque = cv2.resize(alpha, finest, interpolation=cv2.INTER_LINEAR) >= OPAQUE
    return (cv2.resize(opaque.astype(np.float32), grid, interpolation=cv2.INTER_AREA) > 0.01).astype(np.uint8)


def _simplified(ring: NDArray[np.float64], tolerance: float) -> NDArray[np.float64]:
    line = shapely.linestrings(np.vstack([ring, ring[:1]]))
    return shapely.get_coordinates(shapely.simplify(line, tolerance, preserve_topology=False))[:-1]
