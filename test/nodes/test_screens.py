"""Screens that come late, go and come back."""

import os
import signal
import time

import numpy as np
import pytest
from support.randr import set_monitor, switch_monitor
from support.render import virtual_desktop

from benchmarks.recovery import has_ended
from benchmarks.xvfb import unused_display
from water_wall_ros.app.graph import topics

pytestmark = pytest.mark.slow


def renderer_says(wall, words):
    wall.until(lambda: words(wall.health("renderer")[0].message), "the renderer notices")


def is_lit(desktop):
    return desktop.screenshot()[50:150, 50:250, 0].min() > 0


def test_only_projector_can_be_switched_off_and_on_and_the_wall_stopped_while_it_is_off(wall, tmp_path):
    with virtual_desktop(tmp_path, (480, 270)) as desktop:
        renderer = wall.start_node("renderer", env=desktop.env, display="0")
        for on in (False, True, False):
            wall.until(lambda: is_lit(desktop), "the picture fills the monitor")
            switch_monitor(desktop, on)
            renderer_says(wall, lambda message, on=on: on != ("none is switched on" in message))
        assert wall.stop(renderer) == 0


def test_screen_that_comes_late_is_used_and_again_after_its_server_has_stopped(wall, tmp_path):
    number = unused_display()
    environment = os.environ | {"DISPLAY": f":{number}"}
    launcher = wall.start(
        environment, parts="projector", station="left", display="auto", resolution="320x180"
    )
    for _ in range(2):
        wall.until(lambda: "Waiting for a screen" in wall.health("left/renderer")[0].message, "it waits")
        with virtual_desktop(tmp_path, (320, 180), number) as desktop:
            wall.until(lambda desktop=desktop: is_lit(desktop), "the window opens")
    assert wall.stop(launcher) == 0


def test_one_start_shows_a_stroke_unbroken_across_two_projectors_one_of_them_late(wall, tmp_path):
    """Each monitor shows 3.2 m at 150 pixels a metre, and they overlap by 96 pixels."""
    width, height, overlap = 480, 270, 96
    (tmp_path / "dry.yaml").write_text("emitters: [{from: 0.1, to: 0.15}]")
    (tmp_path / "site.yaml").write_text(
        "physics: {wall_size: [5.76, 1.8], showers: false, ink_lifetime: 600}\n"
        "renderer: {overlap: 0.11111111, buttons: never, idle_seconds: 0}"
    )
    with virtual_desktop(tmp_path, (2 * width, height)) as desktop:

        def light_on_the_wall():
            """Of red, which the first ink is full of."""
            light = (desktop.screenshot()[..., 2] / 255) ** 2.2
            left, right = light[:, :width], light[:, width:]
            return np.pad(left, ((0, 0), (0, width - overlap))) + np.pad(
                right, ((0, 0), (width - overlap, 0))
            )

        def is_unbroken():
            along = light_on_the_wall()[100, 210:650]
            return along.min() > 0.9 and along.max() < 1.1

        def says(node):
            return wall.health(node)[0].message

        set_monitor(desktop, "HDMI-1", (0, 0, width, height))
        ink = wall.listen(topics.INK, 1)
        launcher = wall.start(
            desktop.env,
            display="HDMI-1,HDMI-2",
            params="site.yaml",
            scene="dry.yaml",
            parts="physics,projector",
        )
        wall.until(lambda: "Waiting for the monitor 'HDMI-2'" in says("hdmi_2/renderer"), "the second waits")
        wall.until(lambda: "Waiting" not in says("renderer") and is_lit(desktop), "the first draws meanwhile")
        set_monitor(desktop, "HDMI-2", (width, 0, width, height))
        wall.until(lambda: desktop.screenshot()[:, 600:900, 0].min() and is_lit(desktop), "both draw")

        moves = ["mousemove_relative", 20, 0, "sleep", 0.02] * 28  # SDL follows these, as a real mouse's
        desktop.xdotool("mousemove", 200, 100, "mousedown", 1, *moves)
        wall.until(lambda: any(s.x[-1] > 4.4 for s in ink[-1].strokes), "it ends under the mouse", timeout=20)
        desktop.xdotool("mouseup", 1, "mousemove", 900, 200)
        wall.until(is_unbroken, "the line runs through the overlap at an even brightness", timeout=20)
        time.sleep(0.3)  # for its last point
        (stroke,) = ink[-1].strokes
        assert (stroke.x[0], stroke.x[-1]) == pytest.approx((200 / 150, (760 - overlap) / 150), abs=0.02)
        desktop.xdotool("mousedown", 1, "mousemove", 900, 240, "mouseup", 1)
        wall.until(lambda: len(ink[-1].strokes) == 2, "the second monitor takes a line", timeout=20)
        assert list(ink[-1].strokes[0].x) == list(stroke.x)
        assert ink[-1].strokes[1].x[0] == pytest.approx((900 - overlap) / 150, abs=0.02)

        set_monitor(desktop, "HDMI-2", None)
        wall.until(lambda: "Waiting for the monitor" in says("hdmi_2/renderer"), "it is missed", 20)
        assert light_on_the_wall()[100, 210:380].min() > 0.9
        set_monitor(desktop, "HDMI-2", (width, 0, width, height))

        before = wall.children(launcher)
        before["hdmi_2.renderer"].send_signal(signal.SIGSTOP)
        wall.until(lambda: has_ended(before["hdmi_2.renderer"]), "the watchdog ends the one that hangs")
        wall.health("hdmi_2/renderer")
        wall.until(is_unbroken, "the line is whole again", timeout=20)
        assert wall.children(launcher)["renderer"] == before["renderer"]
        desktop.xdotool("key", "Escape")
        assert launcher.wait(30) == 0
