"""Draws frames on request with whichever checkout is on the path, so it uses few of its names.

Requests and answers are pickles on standard input and output. The first request sets the picture up, and each
later one is a run of steps, answered with the CPU time of each frame.
"""

import pickle
import sys
import time
from importlib import import_module
from importlib.resources import files
from typing import Any

import cv2

# The modules of a checkout with today's packages, and of one from before they were grouped.
_MODULES = (
    "base.model.state",
    "base.model.pointers",
    "output.picture",
    "output.settings",
    "output.stage.view",
)
_OLDER = ("model.state", "model.pointers", "render.picture", "render.settings", "render.stage.view")


def main() -> None:
    cv2.setNumThreads(0)
    names = _MODULES if files("water_wall_ros").joinpath("output").is_dir() else _OLDER
    modules: list[Any] = [import_module(f"water_wall_ros.{name}") for name in (*names, "scene.file")]
    state, pointers, pictures, settings, views, scenes = modules
    scene, size, line, joints = pickle.load(sys.stdin.buffer)
    picture = pictures.Picture(scenes.load_scene(scene).layout, size, settings.RenderSettings())
    picture.warm_up()
    strokes = [state.Stroke(0, line, 0.012, 60.0)]
    while steps := pickle.load(sys.stdin.buffer):
        times = []
        for seconds, water in steps:
            hand = pointers.Pointer(0, pointers.Grip.OPEN, (1.0, 1.1, 0.0), (1.0, 1.0, 0.0), 0.3, joints)
            began = time.thread_time()
            picture.draw(views.View(seconds, state.Water(*water), strokes, [hand]), reuse=True)
            times.append(time.thread_time() - began)
        pickle.dump(times, sys.stdout.buffer)
        sys.stdout.flush()


if __name__ == "__main__":
    main()
