"""Hours of the `World`, at a coarse spacing."""

from dataclasses import replace

import numpy as np
import psutil

from benchmarks.soak.crowd import Crowd
from benchmarks.soak.memory import own_bytes
from water_wall_ros.base.model.state import STEP_S
from water_wall_ros.scene.file import load_scene
from water_wall_ros.sim.world import Command, Inputs, World

SPACING_M = 0.06
WARM_UP_SHARE = 0.1
STEPS_A_REPORT = 4  # the crowd reports at 15 Hz
STEPS_A_ROUND = 36_000


def soak_world(scene: str, seconds: float, seed: int) -> tuple[list[int], list[str]]:
    """Returns this process's memory after warm-up, in bytes, and what went wrong."""
    rng = np.random.default_rng(seed)
    world = World(replace(load_scene(scene), spacing=SPACING_M), seed, idle_seconds=5.0)
    crowd, process = Crowd(world.scene.size, rng), psutil.Process()
    memory: list[int] = []
    opened = 0
    for step in range(round(seconds / STEP_S)):
        inputs = None
        if step % STEPS_A_REPORT == 0:
            inputs = Inputs([crowd.pointers(STEPS_A_REPORT * STEP_S)], [("robot", crowd.obstacles())])
        opened += len(world.step(inputs).opened)
        if step % STEPS_A_ROUND == 0:
            world.start_round()
        if step % 600 == 0:
            world.command(list(Command)[rng.integers(len(Command))])
            packets = [(*packet.position, *packet.velocity, packet.angle) for packet in world.packets()]
            toys = [toy[1:] for toy in world.toys()]
            if not all(np.isfinite(np.array(values)).all() for values in (world.water()[:5], packets, toys)):
                return memory or [1], [f"the World had a NaN after {world.seconds:.0f} s"]
            if world.seconds >= WARM_UP_SHARE * seconds:
                memory.append(own_bytes(process))
    print(f"{scene} ended with {world.particles} particles, after {opened} catches.", flush=True)
    return memory, []
