"""Compiles the kernels into numba's cache ahead of a first start: `python -m water_wall_ros.cli.warm_up`."""

from concurrent.futures import ProcessPoolExecutor

import numpy as np

from water_wall_ros.calibration.camera_map import CameraMap
from water_wall_ros.calibration.projector import ProjectorWarp
from water_wall_ros.fluid.cost import spare_threads
from water_wall_ros.fluid.settings import FluidSettings
from water_wall_ros.hands.visitor.drawing import backdrop, draw_hands
from water_wall_ros.hands.visitor.pose import pose_hand
from water_wall_ros.inputs.aim import aimed_point
from water_wall_ros.inputs.frames import Pose
from water_wall_ros.model.state import Layout
from water_wall_ros.render.picture import Picture
from water_wall_ros.render.settings import DEFAULT_SIZE, RenderSettings
from water_wall_ros.scene.file import DEFAULT_SCENE, load_scene
from water_wall_ros.world import World


def _compile_world() -> None:
    for name in (DEFAULT_SCENE, "mill"):
        World(load_scene(name)).step()
    World(load_scene(DEFAULT_SCENE), fluid=FluidSettings(threads=spare_threads())).step()
    aimed_point(Pose(), Pose())


if __name__ == "__main__":
    with ProcessPoolExecutor(1) as pool:
        world = pool.submit(_compile_world)
        Picture(Layout(), DEFAULT_SIZE, RenderSettings()).warm_up()
        draw_hands(backdrop(64, 64), [pose_hand((32, 32), 10)])
        CameraMap(np.eye(3), np.zeros((2, 2, 2))).to_wall([(0, 0)])
        ProjectorWarp().with_mesh_size(3)
        world.result()
