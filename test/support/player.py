"""A visitor for the rewards node."""

from dataclasses import replace
from itertools import count

from std_msgs.msg import Header
from support.rewards import reach

from water_wall_ros.app.graph import topics
from water_wall_ros.nodes.convert.rewards import catch_to_message
from water_wall_ros.rewards.evidence import CatchSigner
from water_wall_ros.rewards.settings import KeySettings


class Player:
    """Makes signed catches, as `physics` would."""

    def __init__(self, wall):
        self.wall, self.folder = wall, KeySettings().folder(wall.namespace)
        self.challenges, self.coupons = wall.listen(topics.CHALLENGE), wall.listen(topics.COUPONS)
        self._signer, self._seeds, self._packets = CatchSigner(self.folder), count(), count(1)

    def claim(self, packet_id=0):
        self.challenges.clear()
        challenge = self.wall.until(lambda: self.challenges, "a challenge comes")[-1]
        self._signer.take_nonce(bytes(challenge.nonce))
        catch = replace(reach(next(self._seeds)), packet_id=packet_id)
        return catch_to_message(self._signer.sign(catch), Header())

    def win(self):
        packet_id = next(self._packets)

        def answer():
            won = [coupon for coupon in list(self.coupons) if coupon.packet_id == packet_id]
            return won or self.wall.publisher(topics.CATCHES).publish(self.claim(packet_id))

        return self.wall.until(answer, "a coupon comes")[0]
