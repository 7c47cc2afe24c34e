"""The part of `water-wall replay` that runs a bag through the libraries, with no clock and no DDS."""

import argparse
import json
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, TypeVar

import cv2

from water_wall_ros.bags.cameras import Cameras
from water_wall_ros.bags.contents import Kind
from water_wall_ros.bags.playback import Cue, Playback
from water_wall_ros.bags.recorded_scene import shipped_scene_of, stand_in_for
from water_wall_ros.bags.rerun import Rerun, Rules
from water_wall_ros.camera.encodings import decode_compressed, decode_raw
from water_wall_ros.cli.running_wall import say
from water_wall_ros.errors import WallError
from water_wall_ros.fluid.settings import FluidSettings
from water_wall_ros.graph.plan import absolute
from water_wall_ros.graph.roles import ROLES
from water_wall_ros.graph.settings import PhysicsSettings
from water_wall_ros.graph.site_file import read_site_file, values_for
from water_wall_ros.hands.hand import HandFrame
from water_wall_ros.hands.settings import GestureSettings, TrackerSettings
from water_wall_ros.ink.settings import InkSettings
from water_wall_ros.limits import check_coordinates
from water_wall_ros.nodes.convert.common import stamp_seconds
from water_wall_ros.nodes.convert.hands import hands_from_message
from water_wall_ros.nodes.convert.pointers import pointers_from_message
from water_wall_ros.nodes.convert.shapes import obstacles_from_message
from water_wall_ros.nodes.convert.state import ink_from_message, layout_from_message, packets_from_message
from water_wall_ros.nodes.topics import WALL_FRAME
from water_wall_ros.packets.settings import PacketSettings
from water_wall_ros.paths import write_atomically
from water_wall_ros.render.picture import Picture
from water_wall_ros.render.settings import DEFAULT_SIZE, DisplaySettings, RenderSettings
from water_wall_ros.render.stage import Stage
from water_wall_ros.render.video import VideoWriter
from water_wall_ros.render.view import View
from water_wall_ros.scene import Scene, load_scene
from water_wall_ros.settings import Settings
from water_wall_ros.state import STEP_S, Layout

S = TypeVar("S", bound=Settings)

MAX_SECONDS = 86_400
STEPS_A_FRAME = 2
PROGRESS_STEPS = 3600


def replay(playback: Playback, arguments: argparse.Namespace) -> None:
    seconds = min(playback.bag.seconds, arguments.seconds)
    if seconds > MAX_SECONDS:
        raise WallError(f"the bag spans {seconds:,.0f} s, over the limit of {MAX_SECONDS:,}; give --seconds")
    if arguments.json:
        _check_json_path(arguments.json)
    cv2.setNumThreads(1)
    site = _Site(arguments.params, arguments.wall or arguments.namespace)
    with ExitStack() as stack:
        director = stack.enter_context(closing(_Director(playback, site, arguments.scene)))
        film = _filming(arguments, site.settings(RenderSettings), stack) if arguments.video else None
        rerun, cues = director.rerun, playback.cues(tuple(Kind))
        cue = next(cues, None)
        for step in range(int(seconds / STEP_S) + 1):
            while cue and cue.seconds < (step + 1) * STEP_S:
                director.take(cue)
                cue = next(cues, None)
            view = rerun.step()
            if film and step % STEPS_A_FRAME == 0:
                film(rerun.world.scene.layout, view)
            if step and step % PROGRESS_STEPS == 0:
                say(f"{rerun.seconds:.0f} of {seconds:.0f} s")
    _report(rerun.result(), playback, director.recorded_catches, arguments.json)


class _Site:
    """The site's parameter file, as the nodes would read it."""

    def __init__(self, path: Path | None, namespace: str) -> None:
        self._sections = read_site_file(path.expanduser()) if path else []
        self._namespace = namespace

    def settings(self, kind: type[S], station: str = "") -> S:
        role = next(role for role in ROLES if kind in role.settings)
        values = values_for(self._sections, role, absolute(self._namespace, station, role.name))
        return kind(**{name: values[name] for name in kind.definitions() if name in values})


class _Director:
    """Hands each recorded message to the library class that its node would."""

    def __init__(self, playback: Playback, site: _Site, scene: str | None) -> None:
        tracks = {track.kind: track for track in playback.tracks}
        self.recorded_catches = 0 if Kind.PACKETS in tracks else None
        self._playback = playback
        self._fixed_scene = bool(scene)
        self._site_scene = site.settings(PhysicsSettings).scene
        self._layout: Layout | None = None
        self._cameras = Cameras(
            partial(site.settings, TrackerSettings), partial(site.settings, GestureSettings)
        )
        first = playback.first(tracks[Kind.SCENE]) if Kind.SCENE in tracks and not scene else None
        try:
            opening = self._scene(first) if first else load_scene(scene or self._site_scene)
        except ValueError as error:
            raise WallError(f"the bag's scene cannot be used: {error}; give --scene") from None
        rules = Rules(
            site.settings(FluidSettings),
            site.settings(InkSettings),
            site.settings(PacketSettings),
            recorded_packets=Kind.PACKETS in tracks,
        )
        self.rerun = Rerun(
            opening, rules, Stage(site.settings(RenderSettings), site.settings(DisplaySettings))
        )
        self._handlers: dict[Kind, Callable[[Cue], None]] = {
            Kind.IMAGES: self._on_image,
            Kind.HANDS: lambda cue: self._add_hands(cue, hands_from_message(cue.message)),
            Kind.POINTERS: lambda cue: self.rerun.add_pointers(pointers_from_message(_on_wall(cue.message))),
            Kind.OBSTACLES: self._on_obstacles,
            Kind.SCENE: self._on_scene,
            Kind.WALL_STATE: lambda cue: self.rerun.switch(cue.message.paused, cue.message.blank),
            Kind.INK: self._on_ink,
            Kind.PACKETS: self._on_packets,
            Kind.CATCHES: self._on_catch,
        }

    def take(self, cue: Cue) -> None:
        try:
            self._handlers[cue.track.kind](cue)
        except ValueError as error:
            self._playback.skip(cue.track, error)

    def close(self) -> None:
        self._cameras.close()

    def _scene(self, message: Any) -> Scene:
        self._layout = layout_from_message(message)
        if scene := shipped_scene_of(self._layout):
            return scene
        if Path(self._site_scene).is_file() and Path(self._site_scene).stem == message.name:
            return load_scene(self._site_scene)
        say(f"note: scene {message.name[:80]!r} is not shipped, so its streams differ; give --scene FILE")
        return stand_in_for(self._layout)

    def _on_scene(self, cue: Cue) -> None:
        if not self._fixed_scene and layout_from_message(cue.message) != self._layout:
            self.rerun.change_scene(self._scene(cue.message))

    def _on_image(self, cue: Cue) -> None:
        image, station = cue.message, cue.track.station
        if hasattr(image, "format"):
            rgb = decode_compressed(image.format, image.data)
        else:
            rgb = decode_raw(
                image.encoding, image.width, image.height, image.step, image.is_bigendian, image.data
            )
        source, stamp = self._playback.cameras[station], stamp_seconds(image.header.stamp)
        self._add_hands(cue, self._cameras.hands(station, source, rgb, stamp))

    def _add_hands(self, cue: Cue, frame: HandFrame) -> None:
        self.rerun.add_pointers(self._cameras.pointers(cue.track.station, frame, self.rerun.world.scene.size))

    def _on_obstacles(self, cue: Cue) -> None:
        self.rerun.add_obstacles(cue.message.source, obstacles_from_message(_on_wall(cue.message)))

    def _on_ink(self, cue: Cue) -> None:
        strokes = ink_from_message(cue.message)
        check_coordinates(abs(stroke.points).max() for stroke in strokes)
        age_s = self._playback.bag.start_ns * 1e-9 + cue.seconds - stamp_seconds(cue.message.header.stamp)
        # An age that its own ink would not have outlived is a difference between two clocks.
        plausible = all(0 <= age_s < stroke.seconds_left for stroke in strokes)
        self.rerun.follow_ink(strokes, age_s if plausible else 0.0)

    def _on_packets(self, cue: Cue) -> None:
        self.rerun.follow_packets(packets_from_message(cue.message), cue.message.score)

    def _on_catch(self, _: Cue) -> None:
        self.recorded_catches = (self.recorded_catches or 0) + 1


def _on_wall(message: Any) -> Any:
    if message.header.frame_id not in ("", WALL_FRAME):
        raise ValueError(
            f"its frame is {message.header.frame_id[:80]!r}, and offline it must be '{WALL_FRAME}'"
        )
    return message


def _filming(
    arguments: argparse.Namespace, look: RenderSettings, stack: ExitStack
) -> Callable[[Layout, View], None]:
    """Returns the function that adds a frame to the video."""
    size = DisplaySettings(resolution=arguments.resolution or "").size or DEFAULT_SIZE
    writer = stack.enter_context(VideoWriter(arguments.video, size, 1 / (STEPS_A_FRAME * STEP_S)))
    picture_of = lru_cache(1)(lambda layout: Picture(layout, size, look))
    return lambda layout, view: writer.write(picture_of(layout).draw(view, reuse=True))


def _check_json_path(path: Path) -> None:
    if path.suffix.lower() != ".json" or path.is_dir() or not path.absolute().parent.is_dir():
        raise WallError(f"--json {path}: name a .json file in a folder that exists")


def _report(result: dict[str, Any], playback: Playback, recorded: int | None, path: Path | None) -> None:
    print(
        f"Replayed {result['seconds']:.1f} s from {playback.start.name.lower()}: "
        f"{result['strokes_drawn']} strokes, {len(result['catches'])} catches"
        f"{'' if recorded is None else f' ({recorded} in the recording)'}; "
        f"ink {result['ink_digest']}, catches {result['catches_digest']}"
    )
    if path:
        try:
            write_atomically(path, f"{json.dumps(result)}\n".encode())
        except OSError as error:
            raise WallError(f"--json {path}: {error.strerror}; choose another place") from None
