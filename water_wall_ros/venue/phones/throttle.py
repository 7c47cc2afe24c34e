"""Limits the requests from one address."""

import time

from aiohttp import web
from aiohttp.typedefs import Handler

# Behind a proxy all phones have one address. Forty that open the game at once are worth 2,400 requests.
REQUESTS_A_SECOND = 100
BURST = 3000
_MAX_ADDRESSES = 4096


class Throttle:
    def __init__(self) -> None:
        self._spent_until: dict[str | None, float] = {}

    @web.middleware
    async def check(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        self.charge(request, 1)
        return await handler(request)

    def charge(self, request: web.Request, cost: int) -> None:
        now = time.monotonic()
        if len(self._spent_until) > _MAX_ADDRESSES:
            self._spent_until = {
                address: until for address, until in self._spent_until.items() if until > now
            }
        until = max(self._spent_until.get(request.remote, now), now) + cost / REQUESTS_A_SECOND
        if until - now > BURST / REQUESTS_A_SECOND:
            raise web.HTTPTooManyRequests(text=f"The limit is {REQUESTS_A_SECOND} requests a second.")
        self._spent_until[request.remote] = until
