"""How loud the wall is: as the site and the staff have set it, while somebody is there."""

import math

from water_wall_ros.base.model.sounds import Sounds
from water_wall_ros.output.sound.settings import FIRST_STAFF_VOLUME, SoundSettings


class Loudness:
    def __init__(self, settings: SoundSettings) -> None:
        self.settings, self.staff_volume, self.blank = settings, FIRST_STAFF_VOLUME, False
        self._visited_at = -math.inf

    def hear(self, sounds: Sounds, now: float) -> None:
        if sounds.visitors:
            self._visited_at = now

    def is_wanted(self, now: float) -> bool:
        patience = self.settings.quiet_after
        return not self.blank and (not patience or now - self._visited_at < patience)

    def volume(self, now: float) -> float:
        """The square makes the slider's steps sound even."""
        return (self.settings.volume * self.staff_volume) ** 2 * self.is_wanted(now)
