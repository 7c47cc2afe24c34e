import string

import pytest
from support.render import read_codes, video_frames

from water_wall_ros.output.display.graphics import Graphics
from water_wall_ros.output.display.pictures import Pictures
from water_wall_ros.output.display.show import Show
from water_wall_ros.output.sdl import pygame
from water_wall_ros.output.settings import DisplaySettings, RenderSettings
from water_wall_ros.output.stage.view import View
from water_wall_ros.output.warp import load_warp


@pytest.fixture
def show(monkeypatch, tmp_path):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    display = DisplaySettings(display="window", resolution="320x180")
    show = Show(
        Pictures(RenderSettings(), tmp_path / "warp.yaml"),
        display,
        Graphics("cpu"),
        0.0,
    )
    yield show
    show.close(0.0)


def press(show, keys, mod=0):
    for key in keys:
        for kind in (pygame.KEYDOWN, pygame.KEYUP):
            pygame.event.post(pygame.Event(kind, key=ord(key) if isinstance(key, str) else key, mod=mod))
    return show.read_input(0.0)


def scan(show):
    """Every key that types, in a line that a scanner ends with Enter."""
    keys = [*string.ascii_lowercase, *string.digits, *string.punctuation, "\r", pygame.K_KP_ENTER]
    return press(show, keys) + press(show, keys, pygame.KMOD_LSHIFT)


def test_typing_changes_nothing_and_staff_keys_take_ctrl(show, tmp_path):
    file = tmp_path / "warp.yaml"
    assert scan(show) == []
    assert not show.screen.window.full_screen
    assert press(show, "czy", pygame.KMOD_LCTRL) == ["clear", "undo", "redo"]
    assert press(show, "z", pygame.KMOD_RCTRL | pygame.KMOD_LSHIFT) == ["redo"]

    press(show, "a", pygame.KMOD_LCTRL)
    press(show, [pygame.K_RIGHT], pygame.KMOD_LSHIFT)
    assert scan(show) == []
    assert not file.exists()
    press(show, "\r", pygame.KMOD_LCTRL)
    assert load_warp(file).corners[0] == pytest.approx((10 / 320, 0), abs=1e-3)
    assert press(show, [pygame.K_ESCAPE]) == ["quit"]


def test_join_code_is_on_the_projector_and_not_in_the_video(monkeypatch, tmp_path):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    display = DisplaySettings(display="window", video=str(tmp_path / "out.avi"))
    pictures = Pictures(RenderSettings(), tmp_path / "warp.yaml")
    show, view = Show(pictures, display, Graphics("cpu"), 0.0), View(join_link="https://wall.test/play#CODE")
    show.draw(view, 0.0)
    assert read_codes(show.picture.backend.image()) == {view.join_link}
    show.record(view, 0.0)
    show.close(0.1)
    assert {len(read_codes(frame)) for frame in video_frames(tmp_path / "out.avi")} == {0}
