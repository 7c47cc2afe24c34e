import numpy as np
from support.figures import seen

from water_wall_ros.scene.scene import Scene
from water_wall_ros.sim.packets.settings import PacketSettings
from water_wall_ros.sim.world import Inputs, World

SIZE = (1.6, 1.5)


def heights(level):
    """Of a packet that is thrown down at a pair of shoulders."""
    world = World(Scene(size=SIZE), packets=PacketSettings(showers=False))
    world.spawn_packet((0.8, 1.0, 0.0), (0.0, -2.5, 0.0))
    path = []
    for _ in range(40):
        world.step(Inputs(silhouettes=[seen(SIZE, ((0.3, 0.6), (1.3, 0.6), 0.1), level=level)]))
        path += [packet.position[1] for packet in world.packets()]
    return np.array(path)


def test_packet_bounces_off_a_person():
    path = heights(255)
    assert path.min() > 0.7
    assert path[path.argmin() :].max() > path.min() + 0.03


def test_packet_falls_through_someone_whose_hand_is_engaged():
    assert heights(127).min() < 0.4
