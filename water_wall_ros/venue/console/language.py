"""Answers each browser in its own language. A program that names none gets English."""

import json
import re
from typing import Any

from aiohttp import web

from water_wall_ros.base.languages.catalogues import Catalogue, catalogue_for

_WISH = re.compile(r"([\w-]+)\s*(?:;\s*q=(\d(?:\.\d*)?))?")


def catalogue_of(request: web.Request) -> Catalogue:
    wishes = _WISH.findall(request.headers.get("Accept-Language", ""))
    weights = {language: float(weight or 1) for language, weight in wishes}
    ranked = sorted(weights, key=weights.__getitem__, reverse=True)
    return catalogue_for(*(language for language in ranked if weights[language] > 0))


def answer(request: web.Request, data: Any) -> web.Response:
    """JSON, with each `Phrase` in it translated."""
    return web.json_response(catalogue_of(request).say_all(data))


async def serve_translations(request: web.Request) -> web.Response:
    """The module from which the page's scripts take their words."""
    script = f"export default {json.dumps(catalogue_of(request).templates)};\n"
    return web.Response(text=script, content_type="text/javascript")
