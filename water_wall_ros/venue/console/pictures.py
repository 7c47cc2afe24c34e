"""Pictures on their way to browsers. Each browser asks for the next when it is ready, so none can lag."""

import asyncio
import io
import math
import time
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

JPEG_QUALITY = 80
# For a crowd of phones on one Wi-Fi, about 15 kB.
SMALL_SIDE, SMALL_QUALITY = 400, 50
# A picture that nobody has asked for in this long is no longer subscribed to.
WANTED_S = 3.0
LONGEST_WAIT_S = 1.5


@dataclass(frozen=True)
class Frame:
    size: tuple[int, int]
    rgb: bytes | memoryview
    hands: list[dict[str, Any]] = field(default_factory=list)
    number: int = field(default_factory=time.monotonic_ns)

    @cached_property
    def jpeg(self) -> bytes:
        return self._packed(max(self.size), JPEG_QUALITY)

    @cached_property
    def small_jpeg(self) -> bytes:
        return self._packed(SMALL_SIDE, SMALL_QUALITY)

    def _packed(self, side: int, quality: int) -> bytes:
        from PIL import Image  # a console that is never opened does not load it

        packed, image = io.BytesIO(), Image.frombytes("RGB", self.size, self.rgb)
        image.thumbnail((side, side), Image.Resampling.BILINEAR)
        image.save(packed, "JPEG", quality=quality)
        return packed.getvalue()


class Feed:
    """The newest frame of one picture, handed from the node's thread to the server's."""

    def __init__(self) -> None:
        self._frame: Frame | None = None
        self._asked_at = -math.inf
        self._arrived = asyncio.Event()
        self._loop: asyncio.AbstractEventLoop | None = None

    @property
    def wanted(self) -> bool:
        return time.monotonic() - self._asked_at < WANTED_S

    def put(self, frame: Frame | None) -> None:
        self._frame = frame
        if self._loop:
            self._loop.call_soon_threadsafe(self._arrived.set)

    def latest(self) -> Frame | None:
        self._asked_at = time.monotonic()
        return self._frame

    async def after(self, number: str) -> Frame | None:
        """The newest frame unless it has this number, and else the next. None if that is long in coming."""
        self._asked_at, self._loop = time.monotonic(), asyncio.get_running_loop()
        with suppress(asyncio.TimeoutError):
            return await asyncio.wait_for(self._other_than(number), LONGEST_WAIT_S)
        return None

    async def _other_than(self, number: str) -> Frame:
        while (frame := self._frame) is None or str(frame.number) == number:
            self._arrived.clear()
            await self._arrived.wait()
        return frame
