"""What the launcher checks before anything starts. After that, no mistake may end the wall.

Checks that need OpenCV, SDL or numba import them in a process of their own, since the launcher would
otherwise carry them for months.
"""

import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any

from water_wall_ros.app.graph.settings import PhysicsSettings
from water_wall_ros.base.files.paths import user_path
from water_wall_ros.base.languages.catalogues import check_language
from water_wall_ros.base.system import LINUX
from water_wall_ros.errors import WallError
from water_wall_ros.output.settings import DisplaySettings, RenderSettings, check_video_path
from water_wall_ros.scene.file import load_scene
from water_wall_ros.scene.scene import Scene
from water_wall_ros.scene.venue import VenueSettings
from water_wall_ros.sensing.camera.networks import LANDMARKS
from water_wall_ros.sensing.camera.source import check_source
from water_wall_ros.sensing.hands.model import ensure_model, model_path
from water_wall_ros.sim.fluid.cost import check_live_cost, check_room
from water_wall_ros.sim.fluid.settings import FluidSettings
from water_wall_ros.venue.console.scenes import named_scene
from water_wall_ros.venue.console.settings import SceneFolderSettings
from water_wall_ros.venue.phones.library import fetch_library
from water_wall_ros.venue.phones.settings import PhoneSettings
from water_wall_ros.venue.show.settings import ShowSettings

# One node's parameters by name.
Values = dict[str, Any]


def check_physics(values: Values) -> None:
    _apart(
        _check_scene,
        PhysicsSettings.among(values).scene,
        VenueSettings.among(values),
        FluidSettings.among(values),
    )


def check_renderer(values: Values) -> None:
    look, display = RenderSettings.among(values), DisplaySettings.among(values)
    if display.video:
        check_video_path(user_path(display.video))
    check_language(look.language)
    if look.font:
        _apart(_check_font, look.font)
    if look.packet_picture:
        _apart(_check_picture, look.packet_picture)
    if look.backdrop:
        _apart(_check_backdrop, look)
    if display.display.strip().lower() == "window":
        _apart(_check_screen, display)


def check_camera(values: Values) -> None:
    if "device" in values:
        _apart(check_source, values["device"])


def check_hand_model(values: Values) -> None:
    """Fetches it if need be. A stored one that has been damaged is no mistake, and its node tries on."""
    model = values.get("model") or "full"
    try:
        ensure_model(model)
    except WallError as error:
        if model.lower() not in LANDMARKS or not model_path(model).exists():
            raise
        print(f"The wall starts without hands: {error}", file=sys.stderr)


def check_gesture(values: Values) -> None:
    if values.get("calibration"):
        _apart(_check_calibration, values["calibration"])


def check_rewards(values: Values) -> None:
    if values.get("prize_list"):
        _apart(_check_prize_list, values["prize_list"])


def check_console(values: Values) -> None:
    """Fetches what phones need to find a hand. Without that they still play, with a finger."""
    settings = PhoneSettings.among(values)
    if settings.certificate:
        _apart(_check_certificate, settings)
    if settings.phones:
        try:
            fetch_library()
        except WallError as error:
            print(f"Phones will play with a finger only: {error}", file=sys.stderr)


def check_show(values: Values) -> None:
    folder = SceneFolderSettings.among(values).scenes
    for scene in {named_scene(turn.scene, folder) for turn in ShowSettings.among(values).turns}:
        try:
            _apart(load_scene, scene)
        except WallError as error:
            raise WallError(f"show: parameter 'playlist': {error}") from None


def _apart(check: Callable[..., object], *arguments: object) -> None:
    if not LINUX:  # which alone has a safe fork, and a launcher
        check(*arguments)
        return
    with ProcessPoolExecutor(1, get_context("fork")) as apart:
        apart.submit(check, *arguments).result()


def _check_scene(name: str, venue: VenueSettings, fluid: FluidSettings) -> None:
    scene = load_scene(name, venue)
    check_live_cost(scene, fluid)
    if scene.starting_particles > fluid.max_particles:
        from water_wall_ros.sim.fluid.sources import starting_water

        check_room(scene, len(starting_water(scene)[0]), fluid)


def _check_backdrop(look: RenderSettings) -> None:
    from water_wall_ros.output.cpu.backdrop import paint_backdrop
    from water_wall_ros.output.projection import Projection

    paint_backdrop(Projection(Scene.size, (64, 36)), look, 0)


def _check_picture(path: str) -> None:
    from water_wall_ros.scene.artwork.images import picture_image

    picture_image(user_path(path), "")


def _check_prize_list(path: str) -> None:
    from water_wall_ros.rewards.prize_list import PrizeFile

    PrizeFile(user_path(path)).read()


def _check_certificate(settings: PhoneSettings) -> None:
    from water_wall_ros.venue.phones.certificate import read_certificate

    read_certificate(*settings.certificate_files)


def _check_font(font: str) -> None:
    from water_wall_ros.base.languages.fonts import Typeface

    Typeface(font)


def _check_screen(display: DisplaySettings) -> None:
    from water_wall_ros.output.display.screen import check_screen

    check_screen(display)


def _check_calibration(path: str) -> None:
    from water_wall_ros.sensing.calibration.camera_map import load_map

    load_map(user_path(path))
