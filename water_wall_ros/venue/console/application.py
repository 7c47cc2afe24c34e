"""The staff's web application: the page's files, and the interface behind its guard."""

from pathlib import Path

from aiohttp import web

from water_wall_ros.venue.console.access import Gate
from water_wall_ros.venue.console.gallery import Gallery
from water_wall_ros.venue.console.guard import add_headers, guard, refusals
from water_wall_ros.venue.console.pages import MAX_REQUEST_BYTES, page_routes
from water_wall_ros.venue.console.promotion import Promotion
from water_wall_ros.venue.console.routes import Api
from water_wall_ros.venue.console.wall import Wall


def staff_application(wall: Wall, gate: Gate, scene_folder: Path) -> web.Application:
    application = web.Application(middlewares=[guard(gate), refusals], client_max_size=MAX_REQUEST_BYTES)
    application.on_response_prepare.append(add_headers)
    gallery = Gallery(wall, scene_folder)
    application.on_cleanup.append(gallery.close)
    for part in (Api(wall, gate, scene_folder), Promotion(wall), gallery):
        application.add_routes(part.routes())
    application.add_routes(page_routes({"/": "index.html"}))
    return application
