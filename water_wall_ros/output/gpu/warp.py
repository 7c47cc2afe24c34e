"""The last pass: lays the flat picture onto the projector's frame, turned, warped and blended."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from water_wall_ros.output.gpu.device import Gpu, bind, draw_into
from water_wall_ros.output.gpu.opengl import moderngl
from water_wall_ros.output.projection import Projection

# Cells along each side of the mesh. Each of a warp's cells holds whole ones, and a corner pin's perspective
# is followed to a fraction of a pixel.
_CELLS = 128
# A warp may put its corners far outside the frame. The flat picture grows no more than this to match.
_LARGEST_ZOOM = 1.25


def flattened(projection: Projection) -> Projection:
    """The same viewport at the same scale, upright and unwarped, and with no border."""
    extent = projection.high - projection.low
    fit = min(projection.size / (np.abs(projection.orientation) @ extent))
    scale = min(projection.scale, _LARGEST_ZOOM * fit)
    width, height = (max(math.ceil(side - 0.01), 1) for side in extent * scale)
    upright = replace(projection.display, rotation=0, rear_projection=False)
    return Projection(projection.wall_size, (width, height), upright)


class Warp:
    def __init__(self, gpu: Gpu, flat: Projection, projection: Projection) -> None:
        self._program = gpu.program("warp", "warp")
        display = projection.display
        viewport = np.subtract(display.viewport[2:], display.viewport[:2])
        self._overlaps = tuple(np.divide(display.blend, np.tile(viewport, 2)))
        self._gamma = display.blend_gamma
        vertices, triangles = _mesh(flat, projection)
        content = [(gpu.context.buffer(vertices), "2f 2f 2f", "frame_place", "image_place", "viewport_place")]
        self._mesh = gpu.context.vertex_array(self._program, content, gpu.context.buffer(triangles))

    def draw(self, flat: moderngl.Texture, target: moderngl.Framebuffer, *, to_memory: bool) -> None:
        """Fills the target's viewport. Memory takes BGRA with the top row first."""
        target.clear(alpha=1.0)
        draw_into(target)
        bind(image=flat)
        self._program["overlaps"], self._program["gamma"] = self._overlaps, self._gamma
        self._program["to_memory"] = to_memory
        self._mesh.render()


def _mesh(flat: Projection, projection: Projection) -> tuple[bytes, bytes]:
    steps = np.linspace(0.0, 1.0, _CELLS + 1)
    shares = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
    # The grid is even in the frame before the warp, so that its diagonals run as the warp's own do.
    unwarped = Projection(projection.wall_size, projection.size, projection.display)
    wall = unwarped.to_wall(unwarped.share_to_pixels(shares))
    in_viewport = (wall - flat.low) / (flat.high - flat.low)
    if projection.warp.is_identity:  # pixel for pixel, which keeps text and codes sharp
        span = np.abs(projection.orientation) @ flat.size
        pixels = np.floor(projection.share_to_pixels(np.full((1, 2), 0.5)) - span / 2 + 1e-6) + shares * span
        in_image = in_viewport * (1, -1) + (0, 1)
    else:
        pixels, in_image = projection.to_pixels(wall), flat.to_pixels(wall) / flat.size
    vertices = np.hstack([pixels / projection.size, in_image, in_viewport]).astype(np.float32)

    row = _CELLS + 1
    corners = np.arange(row * row).reshape(row, row)[:-1, :-1].reshape(-1, 1)
    triangles = corners + np.array([0, 1, row + 1, 0, row + 1, row])
    return vertices.tobytes(), triangles.astype(np.uint32).tobytes()
