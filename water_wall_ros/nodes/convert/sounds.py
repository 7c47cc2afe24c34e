"""What there is to hear, to and from its message."""

import numpy as np
from std_msgs.msg import Header

from water_wall_ros import msg
from water_wall_ros.base.model.sounds import Sounds
from water_wall_ros.nodes.convert.common import to_floats


def sounds_to_message(sounds: Sounds, header: Header) -> msg.Sounds:
    return msg.Sounds(
        header=header,
        streams=np.array(sounds.streams, np.float32),
        splashes=np.array(sounds.splashes, np.float32),
        drips=np.array(sounds.drips, np.float32),
        knocks=to_floats(sounds.knocks),
        catches=to_floats(sounds.catches),
        cheers=to_floats(sounds.cheers),
        visitors=sounds.visitors,
    )


def sounds_from_message(message: msg.Sounds) -> Sounds:
    lists = {name: tuple(getattr(message, name).tolist()) for name in Sounds._fields if name != "visitors"}
    return Sounds(**lists, visitors=bool(message.visitors))
