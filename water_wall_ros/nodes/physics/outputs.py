"""What `physics` publishes about the world."""

import math
from dataclasses import replace

from geometry_msgs.msg import Pose, PoseArray
from rclpy.publisher import Publisher
from sensor_msgs.msg import JoyFeedback
from std_msgs.msg import Float32, Header

from water_wall_ros.app.graph import topics
from water_wall_ros.base.model.rounds import Phase
from water_wall_ros.base.model.state import STEP_S
from water_wall_ros.nodes.convert.common import to_point
from water_wall_ros.nodes.convert.packets import packets_to_message
from water_wall_ros.nodes.convert.rewards import catch_to_message
from water_wall_ros.nodes.convert.rounds import round_to_message
from water_wall_ros.nodes.convert.scenery import scenery_to_message
from water_wall_ros.nodes.convert.sounds import sounds_to_message
from water_wall_ros.nodes.convert.state import ink_to_message, layout_to_message
from water_wall_ros.nodes.convert.toys import (
    ghost_to_message,
    goals_to_message,
    joints_to_message,
    toys_to_message,
)
from water_wall_ros.nodes.convert.water import serialize_water
from water_wall_ros.nodes.shell.base import WallNode
from water_wall_ros.rewards.evidence import CatchSigner
from water_wall_ros.sim.listener import Listener
from water_wall_ros.sim.world import Events, World

PULSE_S = 0.15
# In steps: hands and joints go out at 30 Hz, basins, goals and rounds at 10 Hz, and no packets at 2 Hz.
HAND_PERIOD, BASIN_PERIOD, NO_PACKETS_PERIOD = 2, 6, 30
# Ink goes out less often the more strokes it has, so that building it takes a small share of each step.
STROKES_A_STEP = 25


class PhysicsOutputs:
    def __init__(self, node: WallNode, signer: CatchSigner) -> None:
        self._node = node
        self._signer = signer
        self._challenges = node.inbox(topics.CHALLENGE)
        self._water, self._scene, self._ink, self._packets, self._catches, self._feedback, self._hands = map(
            node.publisher,
            (
                topics.WATER,
                topics.SCENE,
                topics.INK,
                topics.PACKETS,
                topics.CATCHES,
                topics.FEEDBACK,
                topics.HAND_POSES,
            ),
        )
        self._scenery = node.publisher(topics.SCENERY)
        self._toys, self._joints, self._goals, self._ghost, self._sounds = map(
            node.publisher, (topics.TOYS, topics.JOINT_STATES, topics.GOALS, topics.GHOST, topics.SOUNDS)
        )
        self._round, self._phase = node.publisher(topics.ROUND), Phase.IDLE
        self._listener = Listener()
        self._basins: dict[str, Publisher] = {}
        self._steps = 0
        self._ink_stale = False
        self._next_ink_step = 0
        self._had_packets = False
        self._pulse_ends = math.inf

    def show(self, world: World) -> None:
        """Announces a new world."""
        for publisher in self._basins.values():
            self._node.destroy_publisher(publisher)
        self._basins = {
            basin.name: self._node.publisher(replace(topics.BASIN, name=f"basins/{basin.name}"))
            for basin in world.scene.basins
        }
        layout, header = world.scene.layout, self._node.header()
        self._scenery.publish(scenery_to_message(layout, header))  # first, so that no bare outline is shown
        self._scene.publish(layout_to_message(layout, header))
        self.publish_ink(world)
        self._publish_round(world, header)

    def publish_ink(self, world: World) -> None:
        strokes = world.strokes()
        self._ink.publish(ink_to_message(strokes, self._node.header()))
        self._ink_stale, self._next_ink_step = False, self._steps + len(strokes) // STROKES_A_STEP

    def publish_still(self, world: World) -> None:
        """Shows a world that is not being stepped."""
        header = self._node.header()
        self._water.publish(serialize_water(world.water(), header))
        self._packets.publish(packets_to_message(world.packets(), world.score, header))
        self._publish_playthings(world, header, with_goals=True)

    def publish_step(self, world: World, events: Events, header: Header) -> None:
        self._steps += 1
        self._water.publish(serialize_water(world.water(), header))
        self._publish_playthings(world, header, with_goals=self._steps % BASIN_PERIOD == 0)
        if world.ghost and self._steps % BASIN_PERIOD == 0:
            self._ghost.publish(ghost_to_message(world.ghost, header))
        if self._sounds.get_subscription_count() and (sounds := self._listener.hear(world, events)):
            self._sounds.publish(sounds_to_message(sounds, header))
        self._ink_stale |= events.ink_changed
        if self._ink_stale and self._steps >= self._next_ink_step:
            self.publish_ink(world)
        packets = world.packets()
        if packets or self._had_packets or self._steps % NO_PACKETS_PERIOD == 0:
            self._packets.publish(packets_to_message(packets, world.score, header))
        self._had_packets = bool(packets)
        self._publish_catches(events, header)
        if self._steps % BASIN_PERIOD == 0 and (self._phase or world.round.phase):
            self._publish_round(world, header)
        if self._steps % HAND_PERIOD == 0 and self._hands.get_subscription_count():
            poses = [Pose(position=to_point(move.after.palm)) for move in world.pointers]
            self._hands.publish(PoseArray(header=header, poses=poses))
        if self._steps % BASIN_PERIOD == 0:
            for basin in world.scene.basins:
                if self._basins[basin.name].get_subscription_count():
                    self._basins[basin.name].publish(Float32(data=float(world.fill(basin))))

    def end_pulse(self) -> None:
        """Stops the motor or lamp, if a catch has started it."""
        if self._pulse_ends < math.inf:
            self._pulse_ends = math.inf
            self._feedback.publish(JoyFeedback(type=JoyFeedback.TYPE_RUMBLE, intensity=0.0))

    def _publish_round(self, world: World, header: Header) -> None:
        state = world.round
        self._phase = state.phase
        self._round.publish(round_to_message(state, header))

    def _publish_playthings(self, world: World, header: Header, with_goals: bool) -> None:
        if toys := world.toys():
            self._toys.publish(toys_to_message(toys, header))
            if self._steps % HAND_PERIOD == 0 and self._joints.get_subscription_count():
                self._joints.publish(joints_to_message(world.scene.scenery.toys, toys, header))
        if with_goals and (goals := world.goals()):
            self._goals.publish(goals_to_message(goals, header))

    def _publish_catches(self, events: Events, header: Header) -> None:
        for opened in events.opened:
            if challenge := self._challenges.newest():
                self._signer.take_nonce(bytes(challenge.nonce))
            self._catches.publish(catch_to_message(self._signer.sign(opened), header))
            self._feedback.publish(JoyFeedback(type=JoyFeedback.TYPE_RUMBLE, intensity=1.0))
            self._pulse_ends = self._steps + PULSE_S / STEP_S
            if self._signer.problem:
                self._node.warn("unsigned", f"a catch will win no coupon: {self._signer.problem}")
        if self._steps >= self._pulse_ends:
            self.end_pulse()
