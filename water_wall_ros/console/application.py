"""The web application: the page's files, and the interface behind its guard."""

import asyncio
import logging
import socket
from pathlib import Path

from aiohttp import web
from aiohttp.http import HttpProcessingError
from pylopdf_fonts_zh_cn import sans_path

from water_wall_ros.console.access import Gate
from water_wall_ros.console.gallery import Gallery
from water_wall_ros.console.guard import add_headers, guard
from water_wall_ros.console.language import catalogue_of, serve_translations
from water_wall_ros.console.routes import Api
from water_wall_ros.console.wall import Wall
from water_wall_ros.languages.pages import translate_page

MAX_REQUEST_BYTES = 8192

_SHUTDOWN_S = 0.3
_STATIC = Path(__file__).parent / "static"
_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


async def serve(
    listener: socket.socket, wall: Wall, gate: Gate, scene_folder: Path, until: asyncio.Event
) -> None:
    application = web.Application(middlewares=[guard(gate)], client_max_size=MAX_REQUEST_BYTES)
    application.on_response_prepare.append(add_headers)
    application.add_routes(Api(wall, gate, scene_folder).routes())
    gallery = Gallery(wall, scene_folder)
    application.add_routes(gallery.routes())
    application.on_cleanup.append(gallery.close)
    application.router.add_get("/", _page)
    application.router.add_get("/chinese.otf", _chinese_font)
    application.router.add_get("/translations.js", serve_translations)
    application.router.add_get(r"/{name:[a-z]{1,20}\.(?:css|js|svg)}", _static)
    log = logging.getLogger(__name__)
    log.addFilter(_is_our_fault)
    runner = web.AppRunner(application, access_log=None, logger=log, shutdown_timeout=_SHUTDOWN_S)
    await runner.setup()
    await web.SockSite(runner, listener).start()
    await until.wait()
    await runner.cleanup()


def _is_our_fault(record: logging.LogRecord) -> bool:
    """A browser that tries HTTPS, or leaves in mid-request, must not fill the wall's log."""
    error = record.exc_info[1] if record.exc_info else None
    return not isinstance(error, HttpProcessingError | ConnectionError)


async def _page(request: web.Request) -> web.Response:
    catalogue = catalogue_of(request)
    page = translate_page(
        (_STATIC / "index.html").read_text("utf-8"), catalogue.language, catalogue.translate
    )
    return web.Response(text=page, content_type="text/html")


async def _chinese_font(_: web.Request) -> web.FileResponse:
    return web.FileResponse(sans_path(), headers={"Content-Type": "font/otf"})


async def _static(request: web.Request) -> web.Response:
    path = _STATIC / request.match_info["name"]
    if not path.is_file():
        raise web.HTTPNotFound
    return web.Response(body=path.read_bytes(), content_type=_TYPES[path.suffix], charset="utf-8")
