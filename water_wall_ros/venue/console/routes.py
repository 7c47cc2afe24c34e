"""The console's HTTP interface."""

import asyncio
import json
import time
from concurrent.futures import Future
from datetime import date, datetime
from pathlib import Path

import segno
from aiohttp import web

from water_wall_ros.base.languages.catalogues import Catalogue
from water_wall_ros.base.languages.money import with_currency
from water_wall_ros.base.phrase import Phrase
from water_wall_ros.errors import WallError
from water_wall_ros.rewards.desk import Desk
from water_wall_ros.venue.console.access import Gate, Role
from water_wall_ros.venue.console.counts import Days, as_csv, merged
from water_wall_ros.venue.console.drawing import Drawing
from water_wall_ros.venue.console.guard import token_of
from water_wall_ros.venue.console.language import answer, catalogue_of
from water_wall_ros.venue.console.pictures import Feed
from water_wall_ros.venue.console.posted import body_of, field_of
from water_wall_ros.venue.console.scenes import label_of, offered, scene_choices
from water_wall_ros.venue.console.switches import OWNERS
from water_wall_ros.venue.console.volume import is_volume
from water_wall_ros.venue.console.wall import COMMANDS, Wall

RECENT_DAYS = 14
MAX_ATTEMPT_LENGTH = 64
# Nodes report once a second, and the console reads their reports twice a second.
REPORT_WAIT_S = 2.0


class Api:
    def __init__(self, wall: Wall, gate: Gate, scene_folder: Path) -> None:
        self._wall, self._gate, self._scene_folder = wall, gate, scene_folder

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/api/role", self.role),
            web.get("/api/wall", self.wall_state),
            web.get("/api/draw", Drawing(self._wall, self._gate).serve),
            web.get("/api/picture/wall", self.wall_picture),
            web.get("/api/picture/camera", self.camera_picture),
            web.get("/api/state", self.state),
            web.get("/api/counts", self.recent_counts),
            web.get("/api/counts.csv", self.all_counts),
            web.get("/api/invitation", self.invitation),
            web.post(f"/api/command/{{name:{'|'.join(COMMANDS)}}}", self.command),
            web.post(f"/api/switch/{{name:{'|'.join(OWNERS)}|stay_open}}", self.switch),
            web.post("/api/switch/volume", self.volume),
            web.post("/api/coupon/{action:verify|redeem}", self.coupon),
        ]

    async def role(self, request: web.Request) -> web.Response:
        return web.json_response({"role": (self._gate.role(token_of(request)) or Role.PLAYER).value})

    async def wall_state(self, request: web.Request) -> web.Response:
        """Why a player's finger may do nothing."""
        board = self._wall.board
        running = bool(board.stations("physics", time.monotonic()))
        closed = {"closed": board.opening.notice(time.time())} if board.opening.closed_s else {}
        return answer(request, {"running": running, "paused": board.paused, "blank": board.blank} | closed)

    async def wall_picture(self, request: web.Request) -> web.Response:
        return await _picture(self._wall.wall_feed(), request)

    async def camera_picture(self, request: web.Request) -> web.Response:
        return await _picture(self._wall.camera_feed(request.query.get("station", "")), request)

    async def state(self, request: web.Request) -> web.Response:
        view, now = self._wall.view(), time.monotonic()
        scenes = scene_choices(self._scene_folder, view.scenes_shown)
        opening = self._wall.board.opening
        switches = {name: view.parameters.get(name) for name in OWNERS}
        currency = view.parameters.get("currency", "")
        return answer(
            request,
            {
                "health": self._wall.board.summary(now, catalogue_of(request)),
                "switches": switches | {"scene": label_of(switches["scene"] or "", scenes)},
                "stay_open": opening.stay_open,
                "volume": self._wall.volume.level if self._wall.board.stations("sound", now) else None,
                "closed": opening.closed_s > 0,
                "scenes": offered(scenes, self._scene_folder, switches["scene"] or ""),
                "cameras": self._wall.board.stations("hand_tracker", now),
                "currency": currency,
                "money": with_currency("{amount}", currency),
                "prizes_held_off": view.prizes_held_off,
                "real_prizes": any(view.parameters.get("prize_sources", ())),
            },
        )

    async def recent_counts(self, request: web.Request) -> web.Response:
        try:
            days, problem = await self._days(), ""
        except WallError as error:
            days, problem = self._wall.counts.days(), str(error)
        today = date.today().toordinal()
        recent = (date.fromordinal(today - back).isoformat() for back in reversed(range(RECENT_DAYS)))
        return answer(
            request, {"days": [days.get(day, {}) | {"day": day} for day in recent], "problem": problem}
        )

    async def all_counts(self, _: web.Request) -> web.Response:
        headers = {"Content-Disposition": 'attachment; filename="water-wall-counts.csv"'}
        return web.Response(text=as_csv(await self._days()), content_type="text/csv", headers=headers)

    async def invitation(self, request: web.Request) -> web.Response:
        """The players' link. Its token follows a #, which a browser sends to no server or proxy."""
        if not self._gate.needs_token:
            return web.json_response({})
        if not (token := self._gate.tokens.get(Role.PLAYER)):
            raise WallError(self._gate.problems.get(Role.PLAYER, Phrase("there is no token for players")))
        scheme = "https" if request.headers.get("X-Forwarded-Proto") == "https" else request.scheme
        port = request.get_extra_info("sockname")[1]
        link = f"{self._gate.player_url(f'{scheme}://{request.host}/', request.url.host or '', port)}#{token}"
        return web.json_response(
            {"link": link, "code": segno.make_qr(link).svg_data_uri(scale=5, light="#fff")}
        )

    async def command(self, request: web.Request) -> web.Response:
        await body_of(request)
        return await self._outcome(request, self._wall.command(request.match_info["name"]))

    async def switch(self, request: web.Request) -> web.Response:
        name = request.match_info["name"]
        value = await field_of(request, "value", str if name == "scene" else bool)
        if name == "scene":
            scenes = scene_choices(self._scene_folder, self._wall.view().scenes_shown)
            if value not in scenes:
                raise WallError(
                    Phrase("there is no scene called '{name}'; choose one from the list", name=value[:100])
                )
            value = scenes[value]
        return await self._outcome(request, self._wall.switch(name, value))

    async def volume(self, request: web.Request) -> web.Response:
        body = await body_of(request)
        if not (isinstance(body, dict) and is_volume(body.get("value"))):
            raise web.HTTPBadRequest(text="'value' must be a number from 0 to 1.")
        self._wall.set_volume(body["value"])
        return web.json_response({})

    async def coupon(self, request: web.Request) -> web.Response:
        code, desk = await field_of(request, "code", str), Desk(self._wall.view().rewards_folder)
        if request.match_info["action"] == "redeem":
            attempt = (await body_of(request)).get("attempt", "")
            if not (isinstance(attempt, str) and attempt.isascii() and len(attempt) <= MAX_ATTEMPT_LENGTH):
                raise web.HTTPBadRequest(
                    text=f"'attempt' must be at most {MAX_ATTEMPT_LENGTH} ASCII characters."
                )
            verdict = await asyncio.to_thread(desk.redeem, code, datetime.now().astimezone(), attempt)
        else:
            verdict = await asyncio.to_thread(desk.check, code)
        prize = verdict.prize
        return answer(
            request,
            {
                "status": verdict.status.value,
                "message": verdict.message,
                "value_cents": prize and prize.value_cents,
                "serial": prize and prize.serial,
                "prize": prize and prize.name.pick(catalogue_of(request).language),
                "voucher": prize and prize.voucher,
            },
        )

    async def _outcome(self, request: web.Request, future: "Future[str]") -> web.Response:
        # Shielded, because the wall goes on with it even when the browser has gone.
        if refusal := await asyncio.shield(asyncio.wrap_future(future)):
            raise WallError(await self._translated(refusal, catalogue_of(request)))
        return web.json_response({})

    async def _translated(self, refusal: str, catalogue: Catalogue) -> str:
        """A service refuses in plain English. If that has values in it, they follow in the node's health."""
        if isinstance(refusal, Phrase) or not catalogue.templates:
            return refusal
        if refusal in catalogue.templates:
            return catalogue.translate(refusal)
        deadline = time.monotonic() + REPORT_WAIT_S
        while not (phrase := self._wall.board.phrase_for(refusal)) and time.monotonic() < deadline:
            await asyncio.sleep(0.1)
        return phrase or refusal

    async def _days(self) -> Days:
        ledger = await asyncio.to_thread(Desk(self._wall.view().rewards_folder).daily_counts)
        return merged(self._wall.counts.days(), ledger)


async def _picture(feed: Feed | None, request: web.Request) -> web.Response:
    frame = feed and await feed.after(request.query.get("after", ""))
    if not frame:
        return web.Response(status=204)
    headers = {"X-Frame": str(frame.number), "X-Hands": json.dumps(frame.hands)}
    return web.Response(body=frame.jpeg, content_type="image/jpeg", headers=headers)
