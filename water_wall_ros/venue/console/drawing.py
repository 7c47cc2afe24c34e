"""The WebSocket over which a browser draws."""

import asyncio
import secrets
import time
from collections import Counter

from aiohttp import WSCloseCode, WSMsgType, web

from water_wall_ros.base.model.pointers import PointerFrame
from water_wall_ros.base.model.state import STEP_S
from water_wall_ros.base.rate import RateLimit
from water_wall_ros.base.touches import Touches
from water_wall_ros.venue.console.access import Gate, Role
from water_wall_ros.venue.console.fingers import read_fingers
from water_wall_ros.venue.console.guard import PROTOCOL, closing_reason, token_of
from water_wall_ros.venue.console.wall import Wall

# With the phones, they leave 16 of the wall's pointers and 8 of its sources. Players cannot lock staff out.
MAX_BROWSERS = {Role.STAFF: 6, Role.PLAYER: 10}
MAX_MESSAGE_BYTES = 1024
# The page sends at most 60. Twenty seconds of them may arrive at once, after a gap in the Wi-Fi.
MAX_MESSAGES_A_SECOND = 200
MAX_BURST = 1200
HEARTBEAT_S = 15.0
# A hiccup of the Wi-Fi that is shorter than this does not break a line.
LET_GO_S = 1.0


class Drawing:
    def __init__(self, wall: Wall, gate: Gate) -> None:
        self._wall, self._gate = wall, gate
        self._browsers: Counter[Role] = Counter()

    async def serve(self, request: web.Request) -> web.WebSocketResponse:
        token = token_of(request)
        role = self._gate.role(token) or Role.PLAYER
        socket = web.WebSocketResponse(
            protocols=[PROTOCOL], heartbeat=HEARTBEAT_S, max_msg_size=MAX_MESSAGE_BYTES, compress=False
        )
        await socket.prepare(request)
        if self._browsers[role] >= MAX_BROWSERS[role]:
            reason = f"{MAX_BROWSERS[role]} others are drawing, which is the limit. Wait for a turn."
            await socket.close(code=WSCloseCode.TRY_AGAIN_LATER, message=reason.encode())
            return socket
        self._browsers[role] += 1
        source, heard = f"console:{secrets.token_hex(6)}", asyncio.Event()
        fingers = Touches(at_once=1, most_waiting=12, let_go_s=LET_GO_S)
        reporting = asyncio.create_task(self._report(source, fingers, heard))
        try:
            await socket.send_json({"source": source})
            await self._listen(socket, token, fingers, heard)
        except ValueError as error:
            await socket.close(code=WSCloseCode.POLICY_VIOLATION, message=closing_reason(error))
        finally:
            self._browsers[role] -= 1
            reporting.cancel()
            if not fingers.idle:
                self._wall.point(PointerFrame(source, ()))
        return socket

    async def _listen(
        self, socket: web.WebSocketResponse, token: str, fingers: Touches, heard: asyncio.Event
    ) -> None:
        messages = RateLimit(MAX_MESSAGES_A_SECOND, MAX_BURST)
        async for message in socket:
            if not messages.allows(now := time.monotonic()):
                raise ValueError(f"more than the limit of {MAX_MESSAGES_A_SECOND} messages a second")
            if self._gate.role(token) is None:
                raise ValueError("the token has been withdrawn")
            if message.type is not WSMsgType.TEXT:
                raise ValueError("send text")
            fingers.hear(read_fingers(message.data, self._wall.size), now)
            heard.set()

    async def _report(self, source: str, fingers: Touches, heard: asyncio.Event) -> None:
        while True:
            if fingers.idle:
                heard.clear()
                await heard.wait()
            for pointers in fingers.due(time.monotonic()):
                self._wall.point(PointerFrame(source, pointers))
            await asyncio.sleep(STEP_S)
