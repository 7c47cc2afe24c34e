"""An OpenGL context, and the programs compiled for it."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from importlib.resources import files
from types import SimpleNamespace
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from water_wall_ros.base.system import HEADLESS_OPENGL
from water_wall_ros.output.gpu.opengl import GpuError, moderngl

# A sampler's name in the shaders says which texture unit it reads.
SAMPLERS = ("image", "table", "backdrop", "crowd", "spread", "swirl", "haze", "body", "ripples")

_ONE, _ONE_MINUS_SRC_ALPHA = 0x0001, 0x0303  # OpenGL's own numbers
PREMULTIPLIED, ADDITIVE = (_ONE, _ONE_MINUS_SRC_ALPHA), (_ONE, _ONE)

# Timing is read this many frames late, when it seldom needs a wait. No more can then pile up in the driver.
_FRAMES_IN_FLIGHT = 2

_SHADERS = files(__package__) / "shaders"
_SOFTWARE = ("llvmpipe", "softpipe", "swrast", "swiftshader", "basic render")


def is_software(name: str) -> bool:
    return any(word in name.lower() for word in _SOFTWARE)


class Gpu:
    """Only one may be open at a time. What is made with it is freed when it is no longer referred to."""

    def __init__(self, context: moderngl.Context) -> None:
        self.context = context
        self.name: str = context.info["GL_RENDERER"]
        context.gc_mode = "context_gc"
        for file in _SHADERS.iterdir():
            context.includes[file.name] = file.read_text(encoding="utf-8")
        context.enable_only(moderngl.BLEND)
        self._programs: dict[tuple[str, str], moderngl.Program] = {}
        self._headless = context.screen is None
        self._timings = deque(context.query(time=True) for _ in range(_FRAMES_IN_FLIGHT))
        self.busy_s = 0.0  # with a recent frame

    @classmethod
    def headless(cls) -> Gpu:
        options: dict[str, Any] = HEADLESS_OPENGL
        if not moderngl:
            raise GpuError("moderngl is not installed; run 'pip install moderngl', which needs a compiler")
        try:
            return cls(moderngl.create_context(330, standalone=True, **options))
        except Exception as error:  # glcontext raises nothing narrower
            raise GpuError(str(error)) from None

    @classmethod
    def current(cls, find_function: Callable[[str], int]) -> Gpu:
        """Adopts the context that a window has made."""
        moderngl.init_context(SimpleNamespace(load_opengl_function=find_function, release=lambda: None))
        return cls(moderngl.get_context())

    def program(self, vertex: str, fragment: str) -> moderngl.Program:
        if (vertex, fragment) not in self._programs:
            sources = self.context.includes
            program = self.context.program(sources[f"{vertex}.vert"], sources[f"{fragment}.frag"])
            for unit, sampler in enumerate(SAMPLERS):
                if program.get(sampler, None):
                    program[sampler] = unit
            self._programs[vertex, fragment] = program
        return self._programs[vertex, fragment]

    def whole_target(self, fragment: str) -> moderngl.VertexArray:
        """Rendering this runs a fragment shader on every pixel."""
        triangle = self.context.vertex_array(self.program("whole", fragment), [])
        triangle.vertices = 3
        return triangle

    def texture(self, size: Sequence[int], channels: int = 4, kind: str = "f1") -> moderngl.Texture:
        texture = self.context.texture((size[0], size[1]), channels, dtype=kind)
        texture.repeat_x = texture.repeat_y = False
        return texture

    def texture_of(self, image: NDArray[Any]) -> moderngl.Texture:
        """From BGRA pixels. The top row is the texture's first, as in every picture here."""
        texture = self.texture(image.shape[1::-1])
        texture.write(np.ascontiguousarray(image))
        texture.swizzle = "BGRA"
        return texture

    def target(self, size: Sequence[int], kind: str = "f1", layers: int = 1) -> moderngl.Framebuffer:
        return self.context.framebuffer([self.texture(size, 4, kind) for _ in range(layers)])

    def timed(self) -> moderngl.Query:
        """A context for the drawing of one frame. It never waits."""
        self._timings.rotate(-1)
        return self._timings[-1]

    def catch_up(self) -> None:
        """Reads the oldest frame's time. OpenGL waits here if the GPU has yet to finish that frame."""
        self.busy_s = self._timings[0].elapsed * 1e-9

    def check(self) -> None:
        """Raises if a call has failed since the last check. It makes a threaded driver wait."""
        if (error := self.context.error) != "GL_NO_ERROR":
            raise GpuError(error)

    def close(self) -> None:
        if self._headless:
            self.context.__exit__(None, None, None)  # while it is current, no window can have a context
        self.context.release()


def texture_in(target: moderngl.Framebuffer) -> moderngl.Texture:
    """Of a target that `Gpu.target` made."""
    return cast(moderngl.Texture, target.color_attachments[0])


def bind(**textures: Any) -> None:
    for sampler, texture in textures.items():
        texture.use(SAMPLERS.index(sampler))


def draw_into(target: moderngl.Framebuffer, blend: tuple[int, int] | None = None) -> None:
    """With no `blend`, what is drawn replaces what was there."""
    target.use()
    if blend:
        target.ctx.enable(moderngl.BLEND)
        target.ctx.blend_func = blend
    else:
        target.ctx.disable(moderngl.BLEND)
