"""Has an SVG file drawn by a process of its own, so that no file can hang, crash or swell the wall."""

import io
import json
import subprocess
import sys
from pathlib import Path

from PIL import Image

from water_wall_ros.base.files.images import PICTURE
from water_wall_ros.base.files.reading import refusal
from water_wall_ros.base.phrase import Phrase, from_plain
from water_wall_ros.scene.artwork import svg_drawer

# For a machine so busy that the drawer does not get its CPU seconds, and for systems that cannot limit them.
_PATIENCE_S = 20.0


def draw_svg(path: Path, font: str) -> Image.Image:
    """The whole page. Its text is drawn in `font`, or in the built-in ones."""
    command = [sys.executable, "-m", svg_drawer.__name__, str(path.absolute()), font]
    too_heavy = Phrase(
        "drawing it takes over {limit} s or too much memory; simplify it, or export it as PNG",
        limit=svg_drawer.MAX_CPU_S,
    )
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_PATIENCE_S)
    except subprocess.TimeoutExpired:
        raise refusal(PICTURE, path, too_heavy) from None
    if done.returncode == svg_drawer.REFUSED:
        raise refusal(PICTURE, path, from_plain(json.loads(done.stdout)))
    last_words = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    if done.returncode == 1 and "MemoryError" not in last_words:  # its other limits end it by a signal
        raise refusal(PICTURE, path, last_words)
    if done.returncode:
        raise refusal(PICTURE, path, too_heavy)
    return Image.open(io.BytesIO(done.stdout), formats=["PNG"]).convert("RGBA")
