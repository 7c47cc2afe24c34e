"""Has an SVG file drawn by a process of its own, so that no file can hang, crash or swell the wall."""

import io
import json
import subprocess
import sys
from pathlib import Path

from PIL import Image

from water_wall_ros.base.phrase import Phrase, from_plain
from water_wall_ros.errors import WallError
from water_wall_ros.scene.artwork import svg_drawer

# For a machine so busy that the drawer does not get its CPU seconds, and for systems that cannot limit them.
_PATIENCE_S = 20.0


def draw_svg(path: Path, font: str) -> Image.Image:
    """The whole page. Its text is drawn in `font`, or in the built-in ones."""
    command = [sys.executable, "-m", svg_drawer.__name__, str(path.absolute()), font]
    too_heavy = WallError(
        Phrase(
            "picture {path}: drawing it takes over {limit} s or too much memory; simplify it, or "
            "export it as PNG",
            path=path,
            limit=svg_drawer.MAX_CPU_S,
        )
    )
    try:
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_PATIENCE_S)
    except subprocess.TimeoutExpired:
        raise too_heavy from None
    if done.returncode == svg_drawer.REFUSED:
        cause = from_plain(json.loads(done.stdout))
        raise WallError(Phrase("picture {path}: {cause}", path=path, cause=cause))
    last_words = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    if done.returncode == 1 and "MemoryError" not in last_words:  # its other limits end it by a signal
        raise WallError(Phrase("picture {path}: {cause}", path=path, cause=last_words))
    if done.returncode:
        raise too_heavy
    return Image.open(io.BytesIO(done.stdout), formats=["PNG"]).convert("RGBA")
