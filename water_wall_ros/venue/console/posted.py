"""Reads the JSON bodies of requests."""

import json
from typing import Any

from aiohttp import web


async def body_of(request: web.Request) -> Any:
    """Insists on JSON's content type, which another site's form cannot send."""
    if request.content_type != "application/json":
        raise web.HTTPUnsupportedMediaType(text="Send application/json.")
    try:
        return json.loads(await request.read())
    except (ValueError, RecursionError):
        raise web.HTTPBadRequest(text="The body is not JSON.") from None


async def field_of(request: web.Request, name: str, kind: type) -> Any:
    body = await body_of(request)
    if not (isinstance(body, dict) and isinstance(body.get(name), kind)):
        raise web.HTTPBadRequest(text=f"'{name}' must be {'text' if kind is str else 'true or false'}.")
    return body[name]
