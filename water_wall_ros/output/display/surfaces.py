"""The two ways in which frames reach a window: copied from memory by SDL, or drawn there by OpenGL."""

from __future__ import annotations

import ctypes
from typing import Any

import numpy as np
from numpy.typing import NDArray

from water_wall_ros.output.display.graphics import Graphics
from water_wall_ros.output.gpu.backend import GpuBackend
from water_wall_ros.output.gpu.device import Gpu, GpuError, bind, draw_into
from water_wall_ros.output.gpu.opengl import moderngl
from water_wall_ros.output.sdl import pygame, sdl, video

Image = NDArray[np.uint8]
# BGRA pixels, or a back end whose frame is still on the GPU.
Frame = Image | GpuBackend

_OPENGL_ATTRIBUTES = {
    pygame.GL_CONTEXT_MAJOR_VERSION: 3,
    pygame.GL_CONTEXT_MINOR_VERSION: 3,
    pygame.GL_CONTEXT_PROFILE_MASK: pygame.GL_CONTEXT_PROFILE_CORE,
    pygame.GL_RED_SIZE: 8,
    pygame.GL_GREEN_SIZE: 8,
    pygame.GL_BLUE_SIZE: 8,
    pygame.GL_DEPTH_SIZE: 0,
}


def frame_size(frame: Frame) -> tuple[int, int]:
    return frame.size if isinstance(frame, GpuBackend) else (frame.shape[1], frame.shape[0])


def ask_for_opengl() -> None:
    """Before the window is made."""
    for attribute, value in _OPENGL_ATTRIBUTES.items():
        pygame.display.gl_set_attribute(attribute, value)


class CopiedSurface:
    def __init__(self, window: pygame.Window, accelerated: bool) -> None:
        self.waits_for_monitor = accelerated
        self._window = window
        self._renderer = video.Renderer(window, accelerated=-1 if accelerated else 0, vsync=accelerated)
        self._texture = video.Texture(self._renderer, window.size, streaming=True, scale_quality=1)
        self._renderer.draw_color = "black"
        self._renderer.clear()
        self._renderer.present()

    def show(self, frame: Frame, area: Any) -> None:
        image, size = frame.image() if isinstance(frame, GpuBackend) else frame, frame_size(frame)
        if self._texture.get_rect().size != size:
            self._texture = video.Texture(self._renderer, size, streaming=True, scale_quality=1)
        self._texture.update(pygame.image.frombuffer(image.data, size, "BGRA"))
        if area.size != self._window.size:
            self._renderer.clear()
        self._texture.draw(dstrect=area)
        self._renderer.present()

    def close(self) -> None:
        del self._texture, self._renderer  # they must go before the window that they belong to


class OpenGlSurface:
    def __init__(self, window: pygame.Window, graphics: Graphics) -> None:
        sdl.SDL_GL_GetProcAddress.restype = ctypes.c_void_p
        self.waits_for_monitor = sdl.SDL_GL_SetSwapInterval(1) == 0
        self._window, self._graphics = window, graphics
        self._gpu = graphics.open(
            lambda: Gpu.current(lambda name: sdl.SDL_GL_GetProcAddress(name.encode()) or 0)
        )
        self._copy = self._gpu.whole_target("copy")
        self._uploaded: tuple[Image, moderngl.Texture] | None = None
        self._gpu.context.screen.clear(alpha=1.0)
        window.flip()

    def show(self, frame: Frame, area: Any) -> None:
        screen = self._gpu.context.screen
        screen.scissor = (0, 0, *self._window.size)  # moderngl would keep to the size that it first had
        screen.viewport = (area.x, self._window.size[1] - area.bottom, area.width, area.height)
        if isinstance(frame, GpuBackend):
            self._uploaded = None
            frame.project(screen)
        else:
            self._draw_image(frame, screen)
        try:
            self._window.flip()
        except pygame.error as error:
            raise GpuError(str(error)) from None

    def close(self) -> None:
        self._graphics.close()

    def _draw_image(self, image: Image, screen: moderngl.Framebuffer) -> None:
        """Only the aligner's test card comes this way, and it is a new array when it changes."""
        if not self._uploaded or self._uploaded[0] is not image:
            self._gpu.context.gc()
            self._uploaded = image, self._gpu.texture_of(image)
        screen.clear(alpha=1.0)
        draw_into(screen)
        bind(image=self._uploaded[1])
        self._copy.program["flipped"] = True
        self._copy.render()
