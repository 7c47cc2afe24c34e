"""The `renderer` node."""

import secrets
import time
from collections import deque

from rclpy.client import Client
from rclpy.task import Future
from std_srvs.srv import Trigger

from water_wall_ros.app.graph import topics
from water_wall_ros.base.meters import Meter
from water_wall_ros.base.model.state import STEP_S
from water_wall_ros.base.phrase import Phrase
from water_wall_ros.nodes.convert.common import serialize_image
from water_wall_ros.nodes.convert.pointers import pointers_to_message
from water_wall_ros.nodes.convert.sounds import sounds_from_message
from water_wall_ros.nodes.renderer.feed import StageFeed
from water_wall_ros.nodes.shell.base import Health, Level, WallNode
from water_wall_ros.nodes.shell.process import run_node
from water_wall_ros.nodes.shell.rest import RESTING, Rest
from water_wall_ros.output.display.graphics import NEXT_STEP
from water_wall_ros.output.display.presenter import Presenter
from water_wall_ros.output.display.screen import check_screen
from water_wall_ros.output.settings import DisplaySettings, RenderSettings
from water_wall_ros.output.stage.view import View
from water_wall_ros.output.warp import warp_path

PREVIEW_PERIOD_S = 1 / 15

# Simulated time that has not ticked for this long is paused, and the picture holds still with it.
_CLOCK_PAUSE_S = 0.25
# A stamp that is older than this, or in the future, is on another machine's clock or from a recording.
_OLDEST_STAMP_S = 2.0
# After a frame this slow, the next may well outlast the watchdog's patience without being a hang.
_SLOW_FRAME_S = 1.5
_RESTING_FRAME_S = 0.2
_MAX_PENDING_CALLS = 16
# A renderer that dies after this long did not die of a driver that cannot be used.
_PROVEN_S = 600.0
# Longer than DDS takes to forget a publisher that has died.
_DEAF_S = 25.0
# The other problems name their own fix.
_REMEDIES = {
    "monitor": (Phrase("Check the projector's power and cable."), Level.ERROR),
    "gpu": (NEXT_STEP, Level.WARN),
}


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
        self._presenter = presenter = Presenter(
            look, self._display, warp_file, self.run_folder, self.expect_delay
        )
        self._show, self._stage, self._governor = presenter.show, presenter.stage, presenter.governor
        self._feed = StageFeed(self, self._stage, self._source)
        self._sounds = self.inbox(topics.SOUNDS) if self._display.video else None
        self._pointers, self._preview = self.publisher(topics.POINTERS), self.publisher(topics.PREVIEW)
        self._calls = {name: self.client(service) for name, service in topics.COMMANDS.items()}
        self._pending: deque[tuple[Client, Future]] = deque()
        self._heard_at = self._next_preview = self._clock_ticked = time.monotonic()
        self._clock_reading = self.seconds()
        self._camera_ages = Meter(window_s=5.0)
        self._rest.poll()
        self._frame_timer = self.every(presenter.frame_period_s(), self._tick)
        self.every(1.0, self._note_refresh)
        self.every(1.0, self._check_hearing)
        self.every(_PROVEN_S, presenter.graphics.note_sound)

    def _note_refresh(self) -> None:
        self._frame_timer.period_s = self._presenter.frame_period_s()

    def _check_hearing(self) -> None:
        """A last resort for a renderer that sees the water's publisher, and gets no water.

        A kill on an overloaded machine can leave it so, for no known cause. Only one that has had water gives
        up, so it cannot become a loop; and not while that would lose a video.
        """
        now, stage = time.monotonic(), self._stage
        expects_water = stage.most_particles and not (stage.paused or self._rest.excused)
        if not (expects_water and stage.physics_lost and self._feed.has_water_publisher):
            self._heard_at = now
        may_restart = self.run_folder and not (self._display.video or self._display.duration)
        if may_restart and now - self._heard_at > _DEAF_S:
            raise SystemExit("physics is there, but its water does not arrive; exiting to be restarted")

    def _tick(self) -> None:
        now, resting = time.monotonic(), self._rest.resting
        if resting and now - self._presenter.last_frame < _RESTING_FRAME_S:
            return
        with self._show.surviving_the_gpu(now):
            self._frame(now, resting)

    def _frame(self, now: float, resting: bool) -> None:
        presenter = self._presenter
        if now - presenter.last_frame > _SLOW_FRAME_S:
            self.expect_delay()
        self._read_input(now)
        stamps = self._feed.take()
        # A closed wall is black without waiting for `physics` to say so.
        view = presenter.draw(
            now, frozen=not self._clock_runs(now), resting=resting, excused=self._rest.excused
        )
        self._note_camera_ages(stamps, now)
        for message in self._sounds.take() if self._sounds else ():
            self._show.hear(sounds_from_message(message))
        presenter.record(view)
        if presenter.is_over:
            self.finish()
        self._publish_preview(view, now)

    def _clock_runs(self, now: float) -> bool:
        reading = self.seconds()
        if reading != self._clock_reading:
            self._clock_reading, self._clock_ticked = reading, now
        return not reading or now - self._clock_ticked < _CLOCK_PAUSE_S  # 0 means that no /clock has come

    def _read_input(self, now: float) -> None:
        commands, frames = self._presenter.read_input(self._source, now)
        for command in commands:
            if command == "quit":
                self.finish()
            else:
                self._call(command)
        for frame in frames:
            self._pointers.publish(pointers_to_message(frame, self.header()))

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
        now, draws, graphics = time.monotonic(), self._presenter.draws, self._presenter.graphics
        width, height = self._show.picture.projection.size
        values: dict[str, float | int | str] = {
            "fps": draws.rate(now),
            "frames": draws.total,
            "draw_ms": 1e3 * draws.percentile(now),
            "resolution": f"{width}x{height}",
            "graphics": graphics.back_end,
            "coarseness": self._governor.coarseness,
            "coupons_waiting": len(self._stage.coupons.waiting),
        }
        if self._show.gpu:
            values["gpu_ms"] = 1e3 * self._show.gpu.busy_s
        if self._camera_ages.rate(now):
            values["camera_age_ms"] = 1e3 * self._camera_ages.percentile(now)
            values["camera_age_p95_ms"] = 1e3 * self._camera_ages.percentile(now, 95)
        faults = self.faults
        for key, problem in self._presenter.problems().items():
            faults.set(key, problem, *_REMEDIES.get(key, ("", Level.WARN)))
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
        if self._rest.resting:
            return Health(RESTING, values)
        return Health(
            Phrase("Drawing") if self._show.screen.window else Phrase("Drawing, without a screen"), values
        )

    def close(self) -> None:
        self.expect_delay()  # the video's encoder may be behind
        self.get_logger().info(self._presenter.close())


def main() -> int:
    return run_node(RendererNode)
