"""The size of wall that a calibration was made for."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from water_wall_ros.base.model.shapes import Point2
from water_wall_ros.base.phrase import Phrase

NEXT_STEP = Phrase("Set 'wall_size' to the wall's real size, or run `water-wall calibrate` again.")

# Sizes that differ by less than this share are the same.
_ALIKE = 0.01
# Points that end within this share of both the width and the height were meant for a smaller wall.
_SHORT = 0.7


@dataclass(frozen=True)
class MadeFor:
    """A file that names no size is judged by how far its points reach."""

    size: Point2 | None = None
    reach: Point2 | None = None

    @classmethod
    def noted_in(cls, document: dict[str, Any]) -> "MadeFor":
        return cls(_farthest([document.get("wall_size")], 2), _farthest(document.get("points"), 4))

    def mismatch(self, source: str, wall_size: Point2) -> str:
        """A sentence for a calibration that does not suit this wall. Empty for one that does."""
        if self.size and not np.allclose(self.size, wall_size, rtol=_ALIKE):
            return Phrase(
                "Camera '{source}' was calibrated for a wall of {old} m, but the wall is now {new} m",
                source=source,
                old=_shown(self.size),
                new=_shown(wall_size),
            )
        if self.size or not self.reach:
            return ""
        shares = np.divide(self.reach, wall_size)
        if _SHORT <= shares.max() <= 1 + _ALIKE:
            return ""
        return Phrase(
            "Camera '{source}' seems calibrated for another wall: "
            "its points reach {old} m, on a wall of {new} m",
            source=source,
            old=_shown(self.reach),
            new=_shown(wall_size),
        )


def _farthest(rows: Any, columns: int) -> Point2 | None:
    """The greatest x and y in a table's last two columns. None for a bad table, which spoils no map."""
    try:
        x, y = np.array(rows, np.float64).reshape(-1, columns)[:, -2:].max(axis=0).tolist()
    except (TypeError, ValueError, OverflowError):
        return None
    return (x, y) if math.isfinite(x + y) else None


def _shown(size: Point2) -> str:
    return f"{size[0]:.4g} x {size[1]:.4g}"
