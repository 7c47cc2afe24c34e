"""Runs the web application on a thread of its own, so that no browser can hold up the node."""

import asyncio
import errno
import logging
import socket
import threading

from aiohttp import web
from aiohttp.http import HttpProcessingError

from water_wall_ros.errors import WallError

# This many ports are tried in a row, and then any free one.
PORTS_TRIED = 20
_SHUTDOWN_S = 0.3

_log = logging.getLogger(__name__)
# A browser that tries HTTPS, or leaves in mid-request, must not fill the wall's log.
_log.addFilter(
    lambda record: (
        not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError | ConnectionError))
    )
)


def listen(address: str, port: int) -> socket.socket:
    """Listens on `port`, or on the next that is free."""
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    for candidate in (*range(port, min(port + PORTS_TRIED, 65536) if port else 0), 0):
        try:
            return socket.create_server((address, candidate), family=family)
        except OSError as error:
            cause = error.errno
            if cause not in (errno.EADDRINUSE, errno.EACCES):
                break
    raise WallError(
        f"cannot listen on {address} ({errno.errorcode.get(cause or 0, 'no such address')}); "
        "connect the network, or set 'console_host' to an address of this machine"
    )


class Server:
    def __init__(self, application: web.Application, listener: socket.socket) -> None:
        self.port: int = listener.getsockname()[1]
        self._loop = asyncio.new_event_loop()
        self._runner = web.AppRunner(application, access_log=None, logger=_log, shutdown_timeout=_SHUTDOWN_S)
        self._loop.run_until_complete(self._start(listener))
        self._thread = threading.Thread(target=self._loop.run_forever, name="console", daemon=True)
        self._thread.start()

    def close(self) -> None:
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _start(self, listener: socket.socket) -> None:
        await self._runner.setup()
        await web.SockSite(self._runner, listener).start()
