"""The file that `simulate --wav` writes."""

import wave
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from water_wall_ros.base.model.snapshot import Snapshot
from water_wall_ros.base.model.state import STEP_S
from water_wall_ros.errors import WallError
from water_wall_ros.output.sound.synthesiser import Synthesiser
from water_wall_ros.output.sound.voices import RATE

# The format counts its bytes in 32 bits.
MAX_WAV_SECONDS = 21_600


class WavWriter:
    def __init__(self, path: Path) -> None:
        self._path, self._synthesiser = path, Synthesiser()
        with self._guarding():
            self._file = path.open("wb")
            self._wave = wave.open(self._file, "wb")  # noqa: SIM115
            self._wave.setparams((2, 2, RATE, 0, "NONE", ""))

    def add(self, snapshot: Snapshot) -> None:
        if snapshot.sounds:
            self._synthesiser.hear(snapshot.sounds)
        samples = self._synthesiser.play(round(RATE * STEP_S))
        with self._guarding():
            self._wave.writeframesraw((samples * 32767).round().astype("<i2").tobytes())

    def close(self) -> None:
        with self._guarding(), self._file:
            self._wave.close()

    @contextmanager
    def _guarding(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise WallError(f"--wav {self._path}: {error.strerror}; choose another place") from None
