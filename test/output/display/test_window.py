import pytest

from water_wall_ros.output.cpu.canvas import CpuCanvas
from water_wall_ros.output.display.graphics import Graphics
from water_wall_ros.output.display.touch import Phase, Touch
from water_wall_ros.output.display.window import Key, Window, connect
from water_wall_ros.output.projection import Projection
from water_wall_ros.output.sdl import pygame


@pytest.fixture
def window(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    assert connect()
    window = Window((400, 100), Graphics("cpu"))
    yield window
    window.close()
    pygame.display.quit()


def test_fingers_are_placed_in_the_frame_though_the_window_has_another_shape(window):
    window.show(CpuCanvas(Projection((2.0, 1.0), (400, 200))))
    for finger in range(10):
        pygame.event.post(pygame.Event(pygame.FINGERDOWN, touch_id=3, finger_id=finger, x=0.375, y=0.5))
    assert list(window.events()) == [Touch(Phase.DOWN, (3, finger), (100, 100)) for finger in range(10)]


def test_held_key_is_told_from_a_new_press(window):
    for kind in (pygame.KEYDOWN, pygame.KEYDOWN, pygame.KEYUP, pygame.KEYDOWN):
        pygame.event.post(pygame.Event(kind, key=pygame.K_ESCAPE, mod=0))
    assert list(window.events()) == [Key("escape"), Key("escape", repeat=True), Key("escape")]


@pytest.mark.parametrize("size", [(400, 100), (100, 50)])
def test_frame_is_shown_in_its_colours_between_black_bars(window, size):
    frame = CpuCanvas(Projection((2.0, 1.0), size))
    frame.fill((200, 100, 50))
    window.show(frame)
    surface = window._window.get_surface()
    assert surface.get_at((200, 50))[:3] == (200, 100, 50)
    assert surface.get_at((90, 50))[:3] == ((200, 100, 50) if size == window.size else (0, 0, 0))
