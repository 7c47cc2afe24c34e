"""A visitor for the rewards node."""

import time
from dataclasses import replace
from itertools import count

import numpy as np
from geometry_msgs.msg import Point
from std_msgs.msg import Header
from support.rewards import reach
from water_wall_ros.srv import SpawnPacket

from water_wall_ros import msg
from water_wall_ros.app.graph import topics
from water_wall_ros.nodes.convert.rewards import catch_to_message
from water_wall_ros.rewards.evidence import CatchSigner
from water_wall_ros.rewards.settings import KeySettings

# So that pacing turns no test's coupon into a demo.
GENEROUS = {"prize_sources": ["camera"], "daily_stock_cents": 10_000_000, "wins_per_player": 0}


_SEEDS = count()


class Player:
    """Makes signed catches, as `physics` would."""

    def __init__(self, wall):
        self.wall, self.folder = wall, KeySettings().folder(wall.namespace)
        self.challenges, self.coupons = wall.listen(topics.CHALLENGE), wall.listen(topics.COUPONS)
        self._signer, self._seeds, self._packets = CatchSigner(self.folder), _SEEDS, count(1)

    def claim(self, packet_id=0):
        self.challenges.clear()
        challenge = self.wall.until(lambda: self.challenges, "a challenge comes")[-1]
        self._signer.take_nonce(bytes(challenge.nonce))
        catch = replace(reach(next(self._seeds)), packet_id=packet_id)
        return catch_to_message(self._signer.sign(catch), Header())

    def win(self):
        packet_id = next(self._packets)

        def won():
            return [coupon for coupon in list(self.coupons) if coupon.packet_id == packet_id]

        def answer():
            claim = self.claim(packet_id)  # the last one's coupon may come while this waits for a nonce
            if not won():
                self.wall.publisher(topics.CATCHES).publish(claim)
                time.sleep(0.1)
            return won()

        return self.wall.until(answer, "a coupon comes")[0]


def grab(wall, send, frames=45):
    """Drops a packet into a trembling fist, whose pointers go to `send`. Returns the packet's id."""
    packet = wall.call(topics.SPAWN_PACKET, SpawnPacket.Request(position=Point(x=1.6, y=1.5))).id
    rng = np.random.default_rng(packet)
    for frame in range(frames):
        palm = Point(x=rng.normal(1.6, 0.002), y=rng.normal(1.4, 0.002))
        pointer = msg.Pointer(id=1, grip=msg.Pointer.FIST if frame > 2 else msg.Pointer.OPEN, palm=palm)
        header = Header(stamp=wall.probe.get_clock().now().to_msg())
        send(msg.PointerArray(header=header, source="camera", live=True, pointers=[pointer]))
        time.sleep(1 / 30)
    return packet


def catch(wall, catches, send):
    """Grabs until `physics` has reported one more catch in `catches`, and returns that."""
    before = len(catches)
    wall.until(lambda: grab(wall, send) and len(catches) > before, "a packet is caught", 30)
    return catches[-1]
