"""Screens that come late, go and come back."""

import os

import pytest
from support.randr import switch_monitor
from support.render import virtual_desktop

from benchmarks.xvfb import unused_display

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
