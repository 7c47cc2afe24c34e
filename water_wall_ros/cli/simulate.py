"""`water-wall simulate`: steps the `World` without ROS, as fast as it goes."""

import argparse
import io
import time
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from water_wall_ros.common.paths import write_atomically
from water_wall_ros.errors import WallError
from water_wall_ros.fluid.settings import FluidSettings
from water_wall_ros.graph.settings import PhysicsSettings
from water_wall_ros.graph.site_settings import SiteSettings
from water_wall_ros.model.state import STEP_S
from water_wall_ros.packets.settings import PacketSettings
from water_wall_ros.render.settings import DisplaySettings, RenderSettings
from water_wall_ros.render.stage.view import View
from water_wall_ros.scene.file import load_scene
from water_wall_ros.scene.scene import MAX_PARTICLES, Scene
from water_wall_ros.world import World

if TYPE_CHECKING:
    from water_wall_ros.render.display.film import Film

MAX_SECONDS = 86_400
# The positions are kept in memory until the end. The default scene gives about 3.5 MB a second.
MAX_NPZ_BYTES = 2_000_000_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("scene", help="a shipped scene's name, or a scene file")
    parser.add_argument("--seconds", type=float, required=True, help="of simulated time")
    parser.add_argument("--npz", type=Path, help="write xy, offsets and cpu_seconds to this file")
    parser.add_argument("--video", type=Path, help="write the picture to this file")
    parser.add_argument("--resolution", default="", help="of the video, like 1280x720")
    parser.add_argument("--seed", type=int)
    parser.add_argument("--threads", type=int, help="that step the water")
    parser.add_argument(
        "--params", type=Path, help="the site's parameter file; the other options win over it"
    )


def run(arguments: argparse.Namespace) -> int:
    if not 0 <= arguments.seconds <= MAX_SECONDS:
        raise WallError(f"--seconds is {arguments.seconds:g}; give 0 to {MAX_SECONDS:,}")
    if arguments.seed is not None and arguments.seed < 0:
        raise WallError(f"--seed is {arguments.seed}; give 0 or more")
    if arguments.npz and (arguments.npz.is_dir() or not arguments.npz.absolute().parent.is_dir()):
        raise WallError(f"--npz {arguments.npz}: name a file in a folder that exists")
    site = SiteSettings(arguments.params)
    physics = site.settings(PhysicsSettings)
    scene = load_scene(arguments.scene, site.venue())
    fluid = _fluid(site, scene, arguments.threads)
    packets = PacketSettings(packets=False)
    World(scene, fluid=fluid, packets=packets).step()  # so that loading the kernels is not counted
    world = World(scene, physics.seed if arguments.seed is None else arguments.seed, fluid, packets=packets)
    steps = round(arguments.seconds / STEP_S)
    frames, cpu_seconds, kept_bytes = [], 0.0, 0
    with ExitStack() as stack:
        film = stack.enter_context(closing(_film(arguments, site))) if arguments.video else None
        for step in range(steps + 1):
            if step:
                started = time.process_time()
                world.step()
                cpu_seconds += time.process_time() - started
            if arguments.npz:
                water = world.water()
                frames.append(np.column_stack((water.x, water.y)))
                kept_bytes += frames[-1].nbytes
                if max(kept_bytes, frames[-1].nbytes * steps) > MAX_NPZ_BYTES:
                    raise WallError(
                        f"--npz would pass the limit of {MAX_NPZ_BYTES:,} bytes; give fewer --seconds"
                    )
            if film and step:
                film.add(scene.layout, View(world.seconds, world.water()))
    if arguments.npz:
        _save(arguments.npz, frames, cpu_seconds)
    took = f"{steps * STEP_S:g} s of {scene.name} took {cpu_seconds:.2f} CPU s"
    print(f"{took}, and ended with {world.particles:,} particles")
    return 0


def _fluid(site: SiteSettings, scene: Scene, threads: int | None) -> FluidSettings:
    """Has room for the scene's starting water, unless the site sets a limit."""
    most = min(max(FluidSettings().max_particles, round(1.25 * scene.starting_particles)), MAX_PARTICLES)
    fluid = site.settings(FluidSettings, max_particles=most)
    return fluid if threads is None else replace(fluid, threads=threads)


def _film(arguments: argparse.Namespace, site: SiteSettings) -> "Film":
    from water_wall_ros.render.display.film import Film  # takes a second to load

    resolution = arguments.resolution or site.settings(DisplaySettings).resolution
    return Film(arguments.video, resolution, 1 / STEP_S, site.settings(RenderSettings))


def _save(path: Path, frames: list[np.ndarray], cpu_seconds: float) -> None:
    offsets = np.cumsum([0, *map(len, frames)])
    data = io.BytesIO()
    np.savez(data, xy=np.concatenate(frames).astype(np.float32), offsets=offsets, cpu_seconds=cpu_seconds)
    try:
        write_atomically(path, data.getvalue())
    except OSError as error:
        raise WallError(f"--npz {path}: {error.strerror}") from None
