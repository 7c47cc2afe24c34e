"""One phone's WebSocket. Nothing ever waits for it but its own two tasks."""

import asyncio
import json
import math
from contextlib import suppress
from typing import Any

from aiohttp import WSCloseCode, web

from water_wall_ros.base.languages.catalogues import Catalogue
from water_wall_ros.base.model.players import colour_of, name_of
from water_wall_ros.venue.phones.lobby import Guest
from water_wall_ros.venue.phones.passes import Pass
from water_wall_ros.venue.phones.reports import Reports

# Closing codes of our own, after which the page does not connect again by itself.
TURN_OVER, REPLACED = 4001, 4002

# A phone that lets this many messages pile up is not reading them.
_MAX_UNSENT = 16


class Connection(Guest):
    def __init__(self, socket: web.WebSocketResponse, own: Pass, address: str, catalogue: Catalogue) -> None:
        super().__init__(own.phone, address)
        self.expires, self.reports = own.expires, Reports(own.phone.source)
        self.catches = self.coupons = self.picture_number = 0
        self.picture_due = self.caught_at = -math.inf
        self._socket, self._catalogue = socket, catalogue
        self._unsent: asyncio.Queue[bytes | str] = asyncio.Queue(_MAX_UNSENT)
        self._told: dict[str, Any] = {}
        self._ending: asyncio.Future[tuple[int, bytes]] = asyncio.get_running_loop().create_future()

    def tell(self, **state: Any) -> None:
        state.update(name=name_of(self.phone.number), colour=colour_of(self.phone.number))
        state.update(catches=self.catches, coupons=self.coupons)
        if state != self._told:
            self._told = state
            self.send(json.dumps(self._catalogue.say_all(state)))

    def send(self, message: bytes | str) -> None:
        try:
            self._unsent.put_nowait(message)
        except asyncio.QueueFull:
            self.end(WSCloseCode.GOING_AWAY)

    def end(self, code: int, reason: bytes = b"") -> None:
        if not self._ending.done():
            self._ending.set_result((code, reason))

    async def speak(self) -> tuple[int, bytes]:
        """Sends until `end` is called, and returns what that was given."""
        sending = asyncio.create_task(self._send_all())
        try:
            return await self._ending
        finally:
            sending.cancel()

    async def _send_all(self) -> None:
        with suppress(ConnectionError):
            while True:
                socket, message = self._socket, await self._unsent.get()
                await (socket.send_str(message) if isinstance(message, str) else socket.send_bytes(message))
