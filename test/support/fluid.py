"""Small tanks, drawings and measurements for the fluid's tests."""

import numpy as np

from water_wall_ros.scene.scene import EDGES, Block, Scene
from water_wall_ros.sim.fluid.fluid import Fluid
from water_wall_ros.sim.fluid.settings import FluidSettings

INK_RADIUS = 0.012
# A little over the solver's top speed at the default spacing, in metres a second.
TOP_SPEED = 13.9


def make(scene, seed=0, **settings):
    return Fluid(scene, FluidSettings(**settings), np.random.default_rng(seed))


def tank(width=1.2, depth=0.3, height=1.0, **fields):
    """A closed tank with a pool in it."""
    return Scene(size=(width, height), solid_edges=EDGES, water=(Block((0, 0), (width, depth)),), **fields)


def run(fluid, seconds, movers=()):
    for _ in range(round(seconds * 60)):
        fluid.step(movers)
    return fluid.water()


def ink(points, radius=INK_RADIUS):
    """A polyline as the capsules that `set_ink` takes."""
    points = np.asarray(points, np.float32)
    return np.column_stack([points[:-1], points[1:], np.full(len(points) - 1, radius, np.float32)])


def cup(x, rim, radius=0.3):
    """The points of a half circle that hangs from the height `rim`."""
    angles = np.linspace(np.pi, 2 * np.pi, 31)
    return np.column_stack([x + radius * np.cos(angles), rim + radius * np.sin(angles)])


def speeds(water):
    return np.hypot(water.vx, water.vy)


def rms_speed(water):
    return float(np.sqrt(np.mean(speeds(water) ** 2)))


def inside(water, corners):
    """Which particles lie in a closed polygon, by the even-odd rule."""
    a = np.asarray(corners, float)[:, :, None]
    b = np.roll(a, -1, axis=0)
    straddles = (a[:, 1] > water.y) != (b[:, 1] > water.y)
    with np.errstate(all="ignore"):
        crossing = a[:, 0] + (water.y - a[:, 1]) * (b[:, 0] - a[:, 0]) / (b[:, 1] - a[:, 1])
    return (straddles & (water.x < crossing)).sum(axis=0) % 2 == 1
