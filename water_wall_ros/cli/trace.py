"""The file that `simulate --npz` writes."""

import io
from pathlib import Path
from typing import Any

import numpy as np

from water_wall_ros.base.files.paths import write_atomically
from water_wall_ros.base.model.snapshot import Snapshot
from water_wall_ros.errors import WallError

# All is kept in memory until the end. The default scene gives about 3.5 MB a second.
MAX_NPZ_BYTES = 2_000_000_000


class Trace:
    """Its first frame is the world as it starts."""

    def __init__(self, path: Path, snapshot: Snapshot, steps: int) -> None:
        self._path, self._steps, self._bytes = path, steps, 0
        self._frames: dict[str, list[np.ndarray]] = {"xy": [], "dye": [], "toys": []}
        self._spacing = snapshot.layout.spacing
        self.add(snapshot)

    def add(self, snapshot: Snapshot) -> None:
        water = snapshot.water
        frame: dict[str, np.ndarray] = {"xy": np.column_stack((water.x, water.y))}
        if water.rgb is not None:
            frame["dye"] = water.dye().copy()
        if toys := snapshot.toys:
            frame["toys"] = np.array([[(toy.x, toy.y, toy.angle) for toy in toys]])
        size = sum(values.nbytes for values in frame.values())
        self._bytes += size
        if max(self._bytes, size * self._steps) > MAX_NPZ_BYTES:
            raise WallError(f"--npz would pass the limit of {MAX_NPZ_BYTES:,} bytes; give fewer --seconds")
        for name, values in frame.items():
            self._frames[name].append(values)

    def save(self, cpu_seconds: float) -> None:
        arrays: dict[str, Any] = {
            name: np.concatenate(frames) for name, frames in self._frames.items() if frames
        }
        data = io.BytesIO()
        offsets = np.cumsum([0, *map(len, self._frames["xy"])])
        np.savez(data, **arrays, offsets=offsets, spacing=self._spacing, cpu_seconds=cpu_seconds)
        try:
            write_atomically(self._path, data.getvalue())
        except OSError as error:
            raise WallError(f"--npz {self._path}: {error.strerror}") from None
