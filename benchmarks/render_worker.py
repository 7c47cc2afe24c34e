"""Draws frames on request with whichever checkout is on the path, so it uses few of its names.

Requests and answers are pickles on standard input and output. The first request sets the picture up, and each
later one is a run of steps, answered with the CPU time of each frame.
"""

import pickle
import sys
import time

import cv2

from water_wall_ros.base.model.state import Stroke, Water
from water_wall_ros.output.picture import Picture
from water_wall_ros.output.settings import RenderSettings
from water_wall_ros.output.stage.view import View
from water_wall_ros.scene.file import load_scene


def main() -> None:
    cv2.setNumThreads(0)
    scene, size, line = pickle.load(sys.stdin.buffer)
    picture = Picture(load_scene(scene).layout, size, RenderSettings())
    picture.warm_up()
    strokes = [Stroke(0, line, 0.012, 60.0)]
    while steps := pickle.load(sys.stdin.buffer):
        times = []
        for seconds, water in steps:
            began = time.thread_time()
            picture.draw(View(seconds, Water(*water), strokes), reuse=True)
            times.append(time.thread_time() - began)
        pickle.dump(times, sys.stdout.buffer)
        sys.stdout.flush()


if __name__ == "__main__":
    main()
