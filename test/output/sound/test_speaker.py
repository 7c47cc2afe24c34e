import os
import subprocess
import sys

# It keeps the GIL busy, so that SDL's thread is often waiting for it when the card is closed.
OPEN_AND_CLOSE = """
import time
from water_wall_ros.output.sound.speaker import Speaker
speaker = Speaker("")
for turn in range(40):
    speaker.keep_open(1e4 * turn)
    assert speaker.synthesiser
    until = time.monotonic() + 0.04 + turn / 1000
    while time.monotonic() < until:
        pass
    speaker.close()
"""


def test_card_can_be_closed_in_mid_play_and_opened_again():
    environment = os.environ | {"SDL_AUDIODRIVER": "dummy"}
    assert (
        subprocess.run([sys.executable, "-c", OPEN_AND_CLOSE], env=environment, timeout=120).returncode == 0
    )
