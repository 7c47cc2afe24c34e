"""Runs a web application on a thread of its own, so that no browser can hold up the node."""

import asyncio
import errno
import socket
import ssl
import threading
from collections.abc import Callable
from typing import Any

from water_wall_ros.base.phrase import Phrase
from water_wall_ros.errors import WallError

# This many ports are tried in a row, and then any free one.
PORTS_TRIED = 20


def listen(address: str, port: int, parameter: str = "console_host") -> socket.socket:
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
        Phrase(
            "cannot listen on {address} ({cause}); "
            "connect the network, or set '{parameter}' to an address of this machine",
            address=address,
            parameter=parameter,
            cause=errno.errorcode.get(cause or 0, Phrase("no such address")),
        )
    )


class Server:
    """Loads the web framework at the first connection, so that an unvisited console stays small."""

    def __init__(
        self,
        listener: socket.socket,
        application: Callable[[], Any],
        tls: Callable[[], ssl.SSLContext | None] = lambda: None,
    ) -> None:
        self.port: int = listener.getsockname()[1]
        self._listener = listener
        self._knocked, self._closing = asyncio.Event(), asyncio.Event()
        self._loop = asyncio.new_event_loop()
        self._loop.add_reader(listener, self._knocked.set)
        serving = self._serve(application, tls)
        self._thread = threading.Thread(target=self._loop.run_until_complete, args=(serving,), daemon=True)
        self._thread.start()

    @property
    def running(self) -> bool:
        return self._thread.is_alive()

    def close(self) -> None:
        for event in (self._closing, self._knocked):
            self._loop.call_soon_threadsafe(event.set)
        self._thread.join()
        self._loop.close()
        self._listener.close()

    async def _serve(self, application: Callable[[], Any], tls: Callable[[], ssl.SSLContext | None]) -> None:
        await self._knocked.wait()
        self._loop.remove_reader(self._listener)
        if not self._closing.is_set():
            from water_wall_ros.venue.console.serving import serve

            await serve(application(), self._listener, tls, until=self._closing)
