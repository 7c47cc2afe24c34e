"""Draws ink as glowing tubes."""

from collections.abc import Sequence

from water_wall_ros.base.model.easing import ramp
from water_wall_ros.base.model.state import Stroke
from water_wall_ros.output.canvas import Canvas, Layer, Pen, chain
from water_wall_ros.output.settings import RenderSettings, parse_colour

# Ink fades over its last seconds.
FADE_S = 3.0

_GLOW_M = 0.032
_RADIUS_LIMITS = (0.002, 0.2)


class InkPainter:
    """Keeps each stroke's pixels for as long as the stroke keeps its shape."""

    def __init__(self, canvas: Canvas, settings: RenderSettings, size: float) -> None:
        self._canvas, self._glow = canvas, _GLOW_M * size
        self._colours = [parse_colour(colour) for colour in settings.ink_colours]
        self._layers: dict[tuple[Pen, bytes], Layer] = {}

    def paint(self, strokes: Sequence[Stroke]) -> None:
        known, self._layers = self._layers, {}
        for stroke in strokes:
            radius = min(_RADIUS_LIMITS[1], max(_RADIUS_LIMITS[0], stroke.radius))
            pen = Pen(self._colours[stroke.colour % len(self._colours)], radius, self._glow)
            key = (pen, stroke.points.tobytes())
            layer = self._layers[key] = known.get(key) or self._canvas.trace(chain(stroke.points), pen)
            self._canvas.paint(layer, ramp(stroke.seconds_left, 0.0, FADE_S))
