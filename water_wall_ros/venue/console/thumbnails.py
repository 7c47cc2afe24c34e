"""Each scene's title and small picture. A process of its own draws a picture when a page asks for it."""

import asyncio
import hashlib
import json
import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from water_wall_ros.base.files.paths import data_folder, write_atomically
from water_wall_ros.base.files.watched import signature
from water_wall_ros.base.model.text import Text
from water_wall_ros.base.phrase import Phrase, from_plain
from water_wall_ros.errors import WallError
from water_wall_ros.scene.file import scene_files, scene_path, scene_title

# The drawer's exit status when the scene has a mistake, which it then prints.
REFUSED = 3
# It gives way to the wall, and on a new machine it may have to compile.
_PATIENCE_S = 600.0
_LONGEST_WAIT_S = 1.5
_DRAWER = (sys.executable, "-m", "water_wall_ros.cli.thumbnail")


@dataclass
class Card:
    scene: str
    parameters: dict[str, Any]  # of the site, which the picture depends on
    files: list[Path]  # the scene's own, and those that it names
    version: str  # changes whenever the picture may have
    title: Text
    jpeg: bytes = b""
    problem: str = ""

    @property
    def file(self) -> Path:
        """Where its picture is kept from launch to launch."""
        return data_folder() / "thumbnails" / f"{_digest(self.scene)}-{self.version}.jpg"


class Thumbnails:
    def __init__(self) -> None:
        self._cards: dict[str, Card] = {}
        self._drawing: asyncio.Task[None] | None = None

    async def cards(self, scenes: Iterable[str], parameters: dict[str, Any]) -> dict[str, Card]:
        """Forgets all others."""
        self._cards = await asyncio.to_thread(lambda: {name: self._card(name, parameters) for name in scenes})
        return self._cards

    async def picture(self, card: Card) -> bytes:
        """Empty until it has been drawn. Raises `WallError` for a scene with a mistake."""
        if not (card.jpeg or card.problem):
            if not self._drawing or self._drawing.done():
                self._drawing = asyncio.create_task(_draw(card))
            await asyncio.wait([self._drawing], timeout=_LONGEST_WAIT_S)
        if card.problem:
            raise WallError(card.problem)
        return card.jpeg

    async def close(self) -> None:
        if self._drawing:
            self._drawing.cancel()
            await asyncio.wait([self._drawing])

    def _card(self, scene: str, parameters: dict[str, Any]) -> Card:
        known = self._cards.get(scene)
        if known and known.version == _version(known.files, parameters):
            return known
        files = scene_files(path := scene_path(scene))
        return Card(scene, parameters, files, _version(files, parameters), scene_title(path))


def _version(files: list[Path], parameters: dict[str, Any]) -> str:
    return _digest((list(map(signature, files)), parameters))


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:16]


def _keep(file: Path, jpeg: bytes) -> None:
    """In place of that scene's earlier pictures. One that cannot be kept is drawn again another day."""
    with suppress(OSError):
        for earlier in file.parent.glob(f"{file.name.partition('-')[0]}-*"):
            earlier.unlink()
        write_atomically(file, jpeg)


async def _draw(card: Card) -> None:
    file = card.file
    with suppress(OSError):
        card.jpeg = file.read_bytes()
    if card.jpeg:
        return
    try:
        status, output = await _run_drawer(json.dumps({"scene": card.scene, "parameters": card.parameters}))
    except (OSError, asyncio.TimeoutError):
        status, output = None, b""
    if status == 0:
        card.jpeg = output
        await asyncio.to_thread(_keep, file, output)
    elif status == REFUSED:
        card.problem = from_plain(json.loads(output))
    else:
        card.problem = Phrase("no picture could be drawn of this scene")


async def _run_drawer(order: str) -> tuple[int | None, bytes]:
    pipe = asyncio.subprocess.PIPE
    drawer = await asyncio.create_subprocess_exec(*_DRAWER, stdin=pipe, stdout=pipe)
    try:
        output, _ = await asyncio.wait_for(drawer.communicate(order.encode()), _PATIENCE_S)
    finally:
        if drawer.returncode is None:
            drawer.kill()
            await drawer.wait()
    return drawer.returncode, output
