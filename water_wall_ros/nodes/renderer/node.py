"""The `renderer` node."""

import secrets
import time
from collections import deque
from dataclasses import replace

from rclpy.client import Client
from rclpy.task import Future
from std_srvs.srv import Trigger

from water_wall_ros.calibration.projector import warp_path
from water_wall_ros.common.last_good import LastGood
from water_wall_ros.common.meters import Meter
from water_wall_ros.common.pacing import SETTLING_S
from water_wall_ros.graph import topics
from water_wall_ros.model.pointers import PointerFrame
from water_wall_ros.model.state import STEP_S
from water_wall_ros.nodes.convert.common import serialize_image
from water_wall_ros.nodes.convert.pointers import pointers_to_message
from water_wall_ros.nodes.convert.sounds import sounds_from_message
from water_wall_ros.nodes.renderer.feed import StageFeed
from water_wall_ros.nodes.shell.base import Health, Level, WallNode
from water_wall_ros.nodes.shell.process import run_node
from water_wall_ros.nodes.shell.rest import RESTING, Rest
from water_wall_ros.phrase import Phrase
from water_wall_ros.render.display.governor import Governor
from water_wall_ros.render.display.graphics import NEXT_STEP, Graphics
from water_wall_ros.render.display.pacer import Pacer
from water_wall_ros.render.display.pictures import Pictures
from water_wall_ros.render.display.screen import check_screen
from water_wall_ros.render.display.show import Show
from water_wall_ros.render.display.video import LiveVideo
from water_wall_ros.render.picture import COARSEST
from water_wall_ros.render.settings import DisplaySettings, RenderSettings
from water_wall_ros.render.stage.stage import Stage
from water_wall_ros.render.stage.view import View

PREVIEW_PERIOD_S = 1 / 15

# Simulated time that has not ticked for this long is paused, and the picture holds still with it.
_CLOCK_PAUSE_S = 0.25
# A stamp that is older than this, or in the future, is on another machine's clock or from a recording.
_OLDEST_STAMP_S = 2.0
# A stall of this node counts for no more than this, so that it does not time its own inputs out.
_LONGEST_FRAME_S = 0.25
# After a frame this slow, the next may well outlast the watchdog's patience without being a hang.
_SLOW_FRAME_S = 1.5
_RESTING_FRAME_S = 0.2
_MAX_PENDING_CALLS = 16
# A renderer that dies after this long did not die of a driver that cannot be used.
_PROVEN_S = 600.0
# Longer than DDS takes to forget a publisher that has died.
_DEAF_S = 25.0


class RendererNode(WallNode):
    """Draws the wall, owns the projector's window, and publishes the mouse and fingers as pointers."""

    def __init__(self) -> None:
        super().__init__("renderer")
        look, self._display = self.settings(RenderSettings), self.settings(DisplaySettings)
        self._rest = Rest(self)
        name = self.get_fully_qualified_name()
        self._source = f"touch:{name[-100:]}:{secrets.token_hex(3)}"
        warp_file = warp_path(self._display.projector_file, name)
        if not self.run_folder:  # a launcher has looked already, and a screen that has gone since may return
            check_screen(self._display)
        self._pictures = Pictures(look, warp_file, LastGood(self.run_folder), self.expect_delay)
        self.expect_delay()  # the graphics driver may be slow to answer
        self._graphics = Graphics(
            look.graphics, self.run_folder and self.run_folder / f"{self.get_name()}.gpu"
        )
        self._show = Show(self._pictures, self._display, self._graphics, time.monotonic())
        self._stage = Stage(look, self._display, start=time.time())
        self._feed = StageFeed(self, self._stage, self._source)
        self._sounds = self.inbox(topics.SOUNDS) if self._display.video else None
        self._governor = Governor(COARSEST if self._display.shed_resolution else 0)
        self._pointers, self._preview = self.publisher(topics.POINTERS), self.publisher(topics.PREVIEW)
        self._calls = {
            service.name: self.client(service) for service in (topics.CLEAR, topics.UNDO, topics.REDO)
        }
        self._pending: deque[tuple[Client, Future]] = deque()
        self._last_frame = self._next_preview = self._clock_ticked = time.monotonic()
        self._clock_reading = self.seconds()
        self._started: float | None = None  # when the first water was drawn
        self._frames = 0
        self._draws, self._camera_ages = Meter(), Meter(window_s=5.0)
        only_filmed = self._display.video and self._display.display == "none"
        self._frame_s = 1 / LiveVideo.FPS if only_filmed else STEP_S
        self._rest.poll()
        self._pacer = Pacer(self._frame_s)
        self._frame_timer = self.every(self._frame_s, self._tick)
        self._heard_at = self._last_frame
        self.every(1.0, self._note_refresh)
        self.every(1.0, self._check_hearing)
        self.every(_PROVEN_S, self._graphics.note_sound)

    def _note_refresh(self) -> None:
        window = self._show.screen.window
        self._governor.refresh_s = window.refresh_s if window else self._frame_s
        self._pacer.refresh_s = self._governor.refresh_s if window and window.has_opengl else 0.0
        self._frame_timer.period_s = self._pacer.timer_period_s

    def _check_hearing(self) -> None:
        """A last resort for a renderer that sees the water's publisher, and gets no water.

        That has happened once after a kill on an overloaded machine, for no known cause. Only one that has
        had water gives up, so it cannot become a loop; and not while that would lose a video.
        """
        now, stage = time.monotonic(), self._stage
        expects_water = self._feed.most_particles and not (stage.paused or self._rest.excused)
        if not (expects_water and stage.physics_lost and self._feed.has_water_publisher):
            self._heard_at = now
        may_restart = self.run_folder and not (self._display.video or self._display.duration)
        if may_restart and now - self._heard_at > _DEAF_S:
            raise SystemExit("physics is there, but its water does not arrive; exiting to be restarted")

    def _tick(self) -> None:
        now, resting = time.monotonic(), self._rest.resting
        if resting and now - self._last_frame < _RESTING_FRAME_S:
            return
        with self._show.surviving_the_gpu(now):
            self._frame(now, resting)

    def _frame(self, now: float, resting: bool) -> None:
        elapsed, self._last_frame = now - self._last_frame, now
        if elapsed > _SLOW_FRAME_S:
            self.expect_delay()
        self._read_input(now)
        stamps = self._feed.take()
        self._show.fit(self._stage.layout, now)
        self._show.picture.water.set_coarseness(self._governor.coarseness)

        began = time.monotonic()
        step_s = self._pacer.step(min(elapsed, _LONGEST_FRAME_S))
        view = self._stage.advance(step_s if self._clock_runs(now) else 0.0)
        if resting:  # without waiting for `physics` to say so
            view = replace(view, blank=True)
        self._show.draw(view, now)
        draw_s = time.monotonic() - began
        self._draws.add(now, draw_s)
        if self._seconds_shown > SETTLING_S and not self._rest.excused:
            self._governor.note(draw_s, elapsed, self._show.gpu.busy_s if self._show.gpu else 0.0)
        self._show.present()
        self._note_camera_ages(stamps, now)

        if self._started is None and (view.water is not None or resting):
            self._started = now
        if self._started is not None:
            self._frames += 1
            for message in self._sounds.take() if self._sounds else ():
                self._show.hear(sounds_from_message(message))
            self._show.record(view, self._seconds_shown)
            if 0 < self._display.duration <= self._seconds_shown:
                self.finish()
        self._publish_preview(view, now)

    @property
    def _seconds_shown(self) -> float:
        seconds = 0.0 if self._started is None else self._last_frame - self._started
        return min(seconds, self._display.duration or seconds)

    def _clock_runs(self, now: float) -> bool:
        reading = self.seconds()
        if reading != self._clock_reading:
            self._clock_reading, self._clock_ticked = reading, now
        return not reading or now - self._clock_ticked < _CLOCK_PAUSE_S  # 0 means that no /clock has come

    def _read_input(self, now: float) -> None:
        for command in self._show.read_input(now):
            if command == "quit":
                self.finish()
            else:
                self._call(command)
        for pointers in self._show.touch.take_reports(now):
            frame = PointerFrame(self._source, pointers)
            self._pointers.publish(pointers_to_message(frame, self.header()))
            self._stage.set_pointers(frame)

    def _call(self, command: str) -> None:
        client = self._calls[command]
        if not client.service_is_ready():
            self.warn("service", f"cannot {command}: physics is not running")
            return
        self._pending.append((client, client.call_async(Trigger.Request())))
        if len(self._pending) > _MAX_PENDING_CALLS:  # a call that is never answered must not be kept for ever
            client, future = self._pending.popleft()
            client.remove_pending_request(future)

    def _note_camera_ages(self, stamps: list[float], now: float) -> None:
        for stamp in stamps:
            if 0 <= (age := self.clock_ns() * 1e-9 - stamp) < _OLDEST_STAMP_S:
                self._camera_ages.add(now, age)

    def _publish_preview(self, view: View, now: float) -> None:
        if now >= self._next_preview:
            self._next_preview = now + PREVIEW_PERIOD_S * (1 + self._governor.coarseness) - STEP_S / 2
            if self._preview.get_subscription_count():
                self._preview.publish(serialize_image(self._show.preview(view), self.header()))

    def health(self) -> Health:
        now = time.monotonic()
        width, height = self._show.picture.projection.size
        values: dict[str, float | int | str] = {
            "fps": self._draws.rate(now),
            "frames": self._draws.total,
            "draw_ms": 1e3 * self._draws.percentile(now),
            "resolution": f"{width}x{height}",
            "graphics": self._graphics.back_end,
            "coarseness": self._governor.coarseness,
            "coupons_waiting": len(self._stage.coupons.waiting),
        }
        if self._show.gpu:
            values["gpu_ms"] = 1e3 * self._show.gpu.busy_s
        if self._camera_ages.rate(now):
            values["camera_age_ms"] = 1e3 * self._camera_ages.percentile(now)
            values["camera_age_p95_ms"] = 1e3 * self._camera_ages.percentile(now, 95)
        faults, show = self.faults, self._show
        faults.set(
            "monitor", show.screen.problem, Phrase("Check the projector's power and cable."), Level.ERROR
        )
        lost = (
            self._stage.physics_lost and not self._rest.excused and Phrase("Waiting for water from physics")
        )
        faults.set(
            "water", lost, Phrase("If this lasts a minute, check the network, or restart the computer.")
        )
        busy = (
            self._governor.coarseness
            and not self._rest.resting
            and Phrase("The computer is busy, so the water is drawn coarser")
        )
        faults.set("busy", busy, Phrase("Close other programs, or lower the resolution."))
        faults.set("gpu", self._graphics.problem, NEXT_STEP)
        faults.set("font", show.picture.writer.problem)
        faults.set("packet_picture", show.picture.packets.problem)
        for key, problem in (self._pictures.problems | {"video": show.video_problem}).items():
            faults.set(key, problem)
        if self._rest.resting:
            return Health(RESTING, values)
        return Health(
            Phrase("Drawing") if self._show.screen.window else Phrase("Drawing, without a screen"), values
        )

    def close(self) -> None:
        seconds, feed = self._seconds_shown, self._feed
        self.expect_delay()  # the video's encoder may be behind
        self._show.close(seconds)
        wrote = self._display.video and self._frames and not self._show.video_problem
        video = f"; video in {self._display.video}" if wrote else ""
        self.get_logger().info(
            f"showed {seconds:.1f} s at {self._frames / max(seconds, STEP_S):.0f} frames a second: "
            f"up to {feed.most_particles} particles, {feed.strokes_seen} strokes, "
            f"{feed.catches} packets caught{video}"
        )


def main() -> int:
    return run_node(RendererNode)
