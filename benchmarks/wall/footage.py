"""A clip as a 720p USB camera would send it."""

from pathlib import Path

import cv2

from benchmarks.hands.people.manifest import Footage
from benchmarks.hands.stage import HEIGHT, WIDTH
from water_wall_ros.sensing.camera.video_file import VideoFile


def as_camera(clip: Path, folder: Path) -> Path:
    """Writes it as Motion JPEG, fitted into the frame."""
    video, path = VideoFile(clip), folder / "camera.avi"
    video.close()
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), video.rate, (WIDTH, HEIGHT))
    for _, frame in Footage(clip, "", "", video.rate).frames(video.rate):
        writer.write(cv2.cvtColor(frame, cv2.COLOR_RGB2BGR))
    writer.release()
    return path
