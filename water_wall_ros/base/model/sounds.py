"""What there is to hear on the wall. `msg/Sounds.msg` gives each field's unit."""

from typing import NamedTuple

STRIPS = 8
_NOTHING = (0.0,) * STRIPS


class Sounds(NamedTuple):
    streams: tuple[float, ...] = _NOTHING
    splashes: tuple[float, ...] = _NOTHING
    drips: tuple[float, ...] = _NOTHING
    knocks: tuple[float, ...] = ()
    catches: tuple[float, ...] = ()
    cheers: tuple[float, ...] = ()
    visitors: bool = False
