import os
import subprocess
import sys

import pytest

from water_wall_ros.base.model.sounds import Sounds
from water_wall_ros.output.sound.loudspeaker import Loudspeaker
from water_wall_ros.output.sound.settings import SoundSettings
from water_wall_ros.output.sound.synthesiser import Synthesiser

# It keeps the GIL busy, so that SDL's thread is often waiting for it when the card is closed.
OPEN_AND_CLOSE = """
import time
from water_wall_ros.output.sound.loudspeaker import Loudspeaker
from water_wall_ros.output.sound.settings import SoundSettings
speaker = Loudspeaker(SoundSettings())
for turn in range(40):
    speaker.keep_open(1e4 * turn)
    assert speaker.synthesiser
    until = time.monotonic() + 0.04 + turn / 1000
    while time.monotonic() < until:
        pass
    speaker.close()
"""


@pytest.mark.parametrize(
    ("quiet_after", "blank", "now", "volume"),
    [(30, False, 29, 0.04), (30, False, 31, 0), (0, False, 1e5, 0.04), (0, True, 1, 0)],
)
def test_it_is_as_loud_as_it_is_set_while_somebody_is_there(quiet_after, blank, now, volume):
    speaker = Loudspeaker(SoundSettings(volume=0.5, quiet_after=quiet_after))
    speaker.synthesiser, speaker.staff_volume, speaker.blank = Synthesiser(), 0.4, blank
    speaker.play([Sounds(visitors=True), Sounds()], 0)
    speaker.play([], now)
    assert speaker.synthesiser.volume == pytest.approx(volume)


@pytest.mark.slow
def test_card_can_be_closed_in_mid_play_and_opened_again():
    environment = os.environ | {"SDL_AUDIODRIVER": "dummy"}
    assert (
        subprocess.run([sys.executable, "-c", OPEN_AND_CLOSE], env=environment, timeout=120).returncode == 0
    )
