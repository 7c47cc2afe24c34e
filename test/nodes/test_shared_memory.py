import os
import signal
from pathlib import Path

import psutil

from water_wall_ros import msg
from water_wall_ros.app.graph import topics

# In a port, the domain's name follows 1,024 listeners' states of 20 bytes each.
LISTENER_BYTES = 1024 * 20
IN_USE = 1


def freeze_between_messages(process):
    """By chance, a kill finds a busy listener in this state once in some hundred times."""
    process.send_signal(signal.SIGSTOP)
    os.waitpid(process.pid, os.WUNTRACED)
    locks = [file.path for file in psutil.Process(process.pid).open_files()]
    ports = [Path(lock.removesuffix("_el")) for lock in locks if "fastrtps_port" in lock]
    assert ports
    for port in ports:
        with port.open("r+b") as file:
            data = file.read()
            state = data.index(b"fastrtps\0") - LISTENER_BYTES
            assert data[state] & IN_USE
            file.seek(state)
            file.write(bytes([IN_USE]))


def test_successor_of_a_node_that_was_killed_between_two_messages_hears_its_publishers(wall):
    pointers = wall.listen(topics.POINTERS)
    gesture = wall.start_node("gesture")
    hands = wall.publisher(topics.HANDS)

    def is_answered(source):
        hands.publish(msg.HandArray(source=source))
        return any(item.source == source for item in list(pointers))

    wall.until(lambda: is_answered("before"), "gesture answers")
    freeze_between_messages(gesture)
    gesture.kill()
    gesture.wait()
    wall.start_node("gesture")
    assert wall.until(lambda: is_answered("after"), "its successor answers", timeout=60)
