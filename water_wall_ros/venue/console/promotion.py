"""The staff's view of rounds, phones and named prizes."""

import asyncio
import io
import math
from datetime import date
from functools import lru_cache

import segno
from aiohttp import web

from water_wall_ros.base.model.players import colour_of, name_of
from water_wall_ros.rewards.desk import Desk
from water_wall_ros.rewards.wallets import Wallets
from water_wall_ros.venue.console.language import answer, catalogue_of
from water_wall_ros.venue.console.wall import Wall


class Promotion:
    def __init__(self, wall: Wall) -> None:
        self._wall = wall

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/api/round", self.round),
            web.get("/api/prizes", self.prizes),
            web.get("/api/prizes.csv", self.prizes_given),
        ]

    async def round(self, request: web.Request) -> web.Response:
        view = self._wall.play_view()
        players = [
            {"name": name_of(item.number), "colour": colour_of(item.number), "score": item.score}
            for item in view.round.standings
        ]
        state = {"phase": view.round.phase.name.lower(), "seconds": math.ceil(view.round.seconds_left)}
        phones = {"link": view.join_link, "playing": view.playing, "waiting": view.waiting}
        return answer(request, state | phones | {"players": players, "code": _qr(view.join_link)})

    async def prizes(self, request: web.Request) -> web.Response:
        shelves = await asyncio.to_thread(Wallets(self._wall.view().rewards_folder).shelves, date.today())
        language = catalogue_of(request).language
        return web.json_response(
            [{"name": item.names.pick(language), "given": item.given, "left": item.left} for item in shelves]
        )

    async def prizes_given(self, _: web.Request) -> web.Response:
        await asyncio.to_thread(
            Desk(self._wall.view().rewards_folder).export, "prizes", text := io.StringIO()
        )
        headers = {"Content-Disposition": 'attachment; filename="water-wall-prizes.csv"'}
        body = text.getvalue().encode("utf-8-sig")
        return web.Response(body=body, content_type="text/csv", charset="utf-8", headers=headers)


@lru_cache(maxsize=1)
def _qr(link: str) -> str:
    return link and segno.make_qr(link).svg_data_uri(scale=5, light="#fff")
