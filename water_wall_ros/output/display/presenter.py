"""The loop of the projector's picture: input, pace, drawing, video and the end of the show."""

import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from water_wall_ros.base.meters import Meter
from water_wall_ros.base.model.pointers import PointerFrame
from water_wall_ros.base.model.state import SETTLING_S, STEP_S
from water_wall_ros.output.display.governor import Governor
from water_wall_ros.output.display.graphics import Graphics
from water_wall_ros.output.display.pacer import Pacer
from water_wall_ros.output.display.pictures import Pictures
from water_wall_ros.output.display.show import Show
from water_wall_ros.output.display.video import LiveVideo
from water_wall_ros.output.picture import COARSEST
from water_wall_ros.output.settings import DisplaySettings, RenderSettings
from water_wall_ros.output.stage.stage import Stage
from water_wall_ros.output.stage.view import View

# A stall of this process counts for no more than this, so that it does not time its own inputs out.
_LONGEST_FRAME_S = 0.25


class Presenter:
    """For each frame: `read_input`, hand the `stage` what has arrived, and `draw`.

    `now` is `perf_counter`. That is `monotonic` on Linux, and on Windows the only clock that is fine enough.
    """

    def __init__(
        self,
        look: RenderSettings,
        display: DisplaySettings,
        warp_file: Path,
        run_folder: Path | None = None,
        warn_of_wait: Callable[[], None] = lambda: None,
    ) -> None:
        self._display = display
        self.pictures = Pictures(look, warp_file, run_folder)
        self.graphics = Graphics(look.graphics, run_folder and run_folder / "renderer.gpu")
        self.show = Show(self.pictures, display, self.graphics, time.perf_counter())
        self.stage = Stage(look, display, start=time.time())
        self.governor = Governor(COARSEST if display.shed_resolution else 0)
        self.draws = Meter()
        self.last_frame = time.perf_counter()
        self._frame_s = 1 / LiveVideo.FPS if display.video and display.display == "none" else STEP_S
        self._pacer = Pacer(self._frame_s)
        self._started: float | None = None  # when the first water was drawn
        self._frames = 0

    @property
    def seconds_shown(self) -> float:
        seconds = 0.0 if self._started is None else self.last_frame - self._started
        return min(seconds, self._display.duration or seconds)

    @property
    def is_over(self) -> bool:
        return 0 < self._display.duration <= self.seconds_shown

    def frame_period_s(self) -> float:
        """Ask now and then, since the window may have moved to another monitor."""
        window = self.show.screen.window
        self.governor.refresh_s = window.refresh_s if window else self._frame_s
        self._pacer.refresh_s = self.governor.refresh_s if window and window.has_opengl else 0.0
        return self._pacer.timer_period_s

    def read_input(self, source: str, now: float) -> tuple[list[str], list[PointerFrame]]:
        """The commands that were given, and the mouse's and fingers' reports, which the stage has had."""
        commands = self.show.read_input(now)
        frames = [PointerFrame(source, pointers) for pointers in self.show.touch.take_reports(now)]
        for frame in frames:
            self.stage.set_pointers(frame)
        return commands, frames

    def draw(self, now: float, *, frozen: bool = False, resting: bool = False, excused: bool = False) -> View:
        """A `resting` wall is black. Slow frames that are `excused` do not make the water coarser."""
        show = self.show
        elapsed, self.last_frame = now - self.last_frame, now
        show.fit(self.stage.layout, now)
        show.picture.water.set_coarseness(self.governor.coarseness)
        began = time.perf_counter()
        step_s = self._pacer.step(min(elapsed, _LONGEST_FRAME_S))
        view = self.stage.advance(0.0 if frozen else step_s)
        if resting:
            view = replace(view, blank=True)
        show.draw(view, now)
        draw_s = time.perf_counter() - began
        self.draws.add(now, draw_s)
        if self.seconds_shown > SETTLING_S and not excused:
            self.governor.note(draw_s, elapsed, show.gpu.busy_s if show.gpu else 0.0)
        show.present()
        if self._started is None and (view.water is not None or resting):
            self._started = now
        return view

    def record(self, view: View) -> None:
        """After `draw`."""
        if self._started is not None:
            self._frames += 1
            self.show.record(view, self.seconds_shown)

    def problems(self) -> dict[str, str]:
        """By fault. Each is empty while all is well."""
        show = self.show
        return self.pictures.problems | {
            "monitor": show.screen.problem,
            "gpu": self.graphics.problem,
            "font": show.picture.writer.problem,
            "packet_picture": show.picture.packets.problem,
            "video": show.video_problem,
        }

    def close(self) -> str:
        """Returns a line about what was shown."""
        seconds, stage = self.seconds_shown, self.stage
        self.show.close(seconds)
        wrote = self._display.video and self._frames and not self.show.video_problem
        video = f"; video in {self._display.video}" if wrote else ""
        return (
            f"showed {seconds:.1f} s at {self._frames / max(seconds, STEP_S):.0f} frames a second: "
            f"up to {stage.most_particles} particles, {stage.strokes_seen} strokes, "
            f"{stage.catches} packets caught{video}"
        )
