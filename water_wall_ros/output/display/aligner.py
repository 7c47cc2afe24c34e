"""Lets a technician square the picture with the wall, by mouse or keys, over a test card."""

import numpy as np

from water_wall_ros.output.cpu.canvas import CpuCanvas
from water_wall_ros.output.display.touch import Phase, Touch
from water_wall_ros.output.display.window import Key
from water_wall_ros.output.painters.cards import paint_test_card
from water_wall_ros.output.painters.writer import Writer
from water_wall_ros.output.projection import Projection
from water_wall_ros.output.warp import MESH_SIZES, Points, ProjectorWarp

_ARROWS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
_FINER = {"+": 1, "=": 1, "[+]": 1, "-": -1, "[-]": -1}


class Aligner:
    def __init__(self, projection: Projection, writer: Writer) -> None:
        self.projection = projection
        self._writer = writer
        self._selected = (0, 0)
        self._grab: Points | None = None  # from the mouse to the handle, in pixels
        self._notice = ""
        self._card: CpuCanvas | None = None

    def card(self) -> CpuCanvas:
        if self._card is None:
            self._card = CpuCanvas(self.projection)
            paint_test_card(self._card, self._writer, self._selected, self._notice)
        return self._card

    def say(self, notice: str) -> None:
        self._notice, self._card = notice, None

    def handle(self, event: Touch | Key) -> None:
        if isinstance(event, Key):
            self._on_key(event)
        elif event.phase == Phase.DOWN:
            offsets = self._handles() - event.pixel
            row, column = divmod(int(np.linalg.norm(offsets, axis=-1).argmin()), len(offsets))
            self._selected, self._grab, self._card = (row, column), offsets[row, column], None
        elif self._grab is not None:
            self._move_to(self._grab + event.pixel)
            self._grab = self._grab if event.phase == Phase.MOVE else None

    def _on_key(self, key: Key) -> None:
        warp = self.projection.warp
        size = len(warp.nodes)
        if key.name in _ARROWS:
            # Arrows go the way that they look on the wall, whatever the mirror and the rotation.
            way = self.projection.orientation @ np.multiply(_ARROWS[key.name], (1, -1))
            self._move_to(self._handles()[self._selected] + way * (10 if key.shift else 1))
        elif key.name == "tab":
            index = self._selected[0] * size + self._selected[1] + (-1 if key.shift else 1)
            self._selected, self._card = divmod(index % size**2, size), None
        elif key.name in _FINER:
            step = min(max(MESH_SIZES.index(size) + _FINER[key.name], 0), len(MESH_SIZES) - 1)
            self._selected = (0, 0)
            self._use(warp.with_mesh_size(MESH_SIZES[step]))
        elif key.name == "r":
            self._selected = (0, 0)
            self._use(ProjectorWarp())

    def _handles(self) -> Points:
        handles = self.projection.warp.handles
        return self.projection.share_to_pixels(handles.reshape(-1, 2)).reshape(handles.shape)

    def _move_to(self, pixel: Points) -> None:
        self._use(
            self.projection.warp.with_handle(*self._selected, self.projection.pixels_to_share(pixel)[0])
        )

    def _use(self, warp: ProjectorWarp) -> None:
        self.projection, self._card = self.projection.with_warp(warp), None
