"""Worlds with toys in them, and a hand to play with."""

from itertools import pairwise

import numpy as np

from water_wall_ros.base.model.pointers import Grip, Pointer, PointerFrame
from water_wall_ros.base.model.scenery import Scenery
from water_wall_ros.base.model.state import STEP_S
from water_wall_ros.base.model.toys import Kind, Toy
from water_wall_ros.scene.scene import Block, Scene
from water_wall_ros.sim.fluid.settings import FluidSettings
from water_wall_ros.sim.packets.settings import PacketSettings
from water_wall_ros.sim.world import Inputs, World

TANK = {"size": (1.2, 1.0), "solid_edges": ("left", "right", "bottom"), "water": (Block((0, 0), (1.2, 0.4)),)}


def block(density=500, centre=(0.6, 0.5), size=(0.3, 0.12), name="block"):
    return Toy(Kind.FLOAT, name, centre, size, density=density)


def wheel(centre=(0.6, 0.5)):
    return Toy(Kind.WHEEL, "wheel", centre, (0.6, 0.6))


def quiet_world(scene, **options):
    return World(scene, packets=PacketSettings(packets=False), **options)


def world_with(*toys, detail=1, **scene):
    return quiet_world(Scene(scenery=Scenery(toys=toys), **scene), fluid=FluidSettings(detail=detail))


def run(world, seconds, inputs=None):
    """Returns each step's events."""
    return [world.step(inputs) for _ in range(round(seconds / STEP_S))]


def track(world, seconds):
    """Steps x toys x (x, y, angle, vx, vy, spin)."""
    return np.array(
        [[toy[1:] for toy in world.toys()] for _ in range(round(seconds / STEP_S)) if world.step()]
    )


def pointing(place, grip=Grip.OPEN):
    point = (float(place[0]), float(place[1]), 0.0)
    return Inputs([PointerFrame("test", (Pointer(1, grip, point, point),))])


def draw(world, points):
    """With a pinch, at about 2 m/s. Returns the events."""
    path = [points[0]] * 3
    for a, b in pairwise(np.array(points)):
        path += list(np.linspace(a, b, 2 + int(np.hypot(*(b - a)) / 0.035))[1:])
    steps = [pointing(place, Grip.PINCH) for place in [*path, *[points[-1]] * 3]]
    return [world.step(inputs) for inputs in [*steps, Inputs([PointerFrame("test", ())])]]
