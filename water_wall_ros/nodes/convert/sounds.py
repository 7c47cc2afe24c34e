"""What there is to hear, to and from its message."""

from std_msgs.msg import Header

from water_wall_ros import msg
from water_wall_ros.base.model.sounds import Sounds
from water_wall_ros.nodes.convert.common import to_message


def sounds_to_message(sounds: Sounds, header: Header) -> msg.Sounds:
    return to_message(msg.Sounds, sounds, header=header)


def sounds_from_message(message: msg.Sounds) -> Sounds:
    lists = {name: tuple(getattr(message, name).tolist()) for name in Sounds._fields if name != "visitors"}
    return Sounds(**lists, visitors=bool(message.visitors))
