"""Message definitions, and messages to and from their bytes. The fields are those of ROS's own classes."""

from functools import cache
from typing import Any

from rosbags.serde import SerdeError
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

from water_wall_ros.base.files.paths import PACKAGE, config_folder


@cache
def typestore() -> Typestore:
    """Jazzy's standard messages, and the wall's."""
    store = get_typestore(Stores.ROS2_JAZZY)
    types = {}
    for path in (config_folder().parent / "msg").glob("*.msg"):
        types.update(get_types_from_msg(path.read_text("utf-8"), f"{PACKAGE}/msg/{path.stem}"))
    store.register(types)
    return store


def decode(data: bytes, type_name: str) -> Any:
    """Raises `ValueError` for bytes that are not such a message."""
    try:
        return typestore().deserialize_cdr(data, type_name)
    except SerdeError:
        raise ValueError(f"it is damaged, or not this release's {type_name}") from None


def encode(message: Any) -> bytes:
    return bytes(typestore().serialize_cdr(message, message.__msgtype__))
