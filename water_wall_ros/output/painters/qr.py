"""QR codes as sprites."""

import re
from typing import Any

import numpy as np
import segno

from water_wall_ros.output.pixels import Pixels

# The QR standard's blank border, in modules.
_QUIET = 4


def qr_sprite(text: str, side: float) -> Pixels:
    """About `side` pixels wide, with a whole number of pixels to a module."""
    # The capitals after a link's # pack tighter as a part of their own.
    parts: Any = re.split("(?<=#)(?=.)", text, maxsplit=1)
    # A fixed mask spares the search among eight, which would cost a frame.
    dark = np.pad(np.array(segno.make_qr(parts, error="L", mask=2).matrix, np.bool_), _QUIET)
    pixels = max(round(side / len(dark)), 1)
    modules = np.where(dark, np.uint32(0xFF000000), np.uint32(0xFFFFFFFF))
    return modules.repeat(pixels, axis=0).repeat(pixels, axis=1)
