"""Sets a scene's captions."""

from collections.abc import Iterator

from water_wall_ros.base.model.scenery import Caption
from water_wall_ros.base.model.shapes import Point2
from water_wall_ros.output.canvas import Canvas
from water_wall_ros.output.painters.writer import Writer
from water_wall_ros.output.pixels import Pixels
from water_wall_ros.output.settings import parse_colour

# From one line to the next, as a share of the text's height.
_LEADING = 1.3
# A caption that would be wider than this share of the wall is made smaller.
_WIDEST = 0.94
# In pixels. Larger text is magnified, which bounds the time that it takes to make.
_LARGEST, _LONGEST = 160, 3000


def caption_lines(canvas: Canvas, writer: Writer, caption: Caption) -> Iterator[tuple[Pixels, Point2, float]]:
    """A sprite, a centre and a zoom for each. A caption that would cross the wall's edge is moved in."""
    lines = caption.text.pick(writer.catalogue.language).splitlines()
    if not lines:
        return
    scale, (wall_width, wall_height) = canvas.scale, canvas.projection.wall_size
    length = max(writer.lettering(line, 32).shape[1] for line in lines) / 32  # in heights
    height = min(caption.height, _WIDEST * wall_width / length, wall_height / (_LEADING * len(lines)))
    pixels = min(height * scale, _LARGEST, _LONGEST / length)
    x = _kept_on(caption.at[0], height * length / _WIDEST, wall_width)
    y = _kept_on(caption.at[1], height * _LEADING * len(lines), wall_height)
    for index, line in enumerate(lines):
        sprite = writer.label(line, pixels, parse_colour(caption.colour))
        yield sprite, (x, y + ((len(lines) - 1) / 2 - index) * _LEADING * height), height * scale / pixels


def _kept_on(centre: float, length: float, wall_length: float) -> float:
    return min(max(centre, length / 2), wall_length - length / 2)
