import json
import subprocess
import sys

import cv2
import pytest
from support.clips import FPS, SIZE, joints, picture

from water_wall_ros.cli.main import main
from water_wall_ros.output.display.video import VideoWriter


def track(*words):
    command = [sys.executable, "-m", "water_wall_ros.cli.main", "track", *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.fixture
def video(tmp_path, hand_model_folder):
    with VideoWriter(tmp_path / "hand.mp4", SIZE, FPS) as writer:
        for pinch in [0] * 3 + [0.5] + [1] * 8:
            writer.write(picture(joints(0.3, 0.6, pinch=pinch))[..., ::-1].copy())
    return writer.path


def test_prints_a_line_for_every_frame_and_annotates(video, tmp_path):
    result = track(video, "--annotate", tmp_path / "out.mp4")
    assert (result.returncode, result.stderr) == (0, "")
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    assert [line["frame"] for line in lines] == list(range(12))
    place = {"x": pytest.approx(0.3, abs=0.02), "y": pytest.approx(0.6, abs=0.03)}
    assert lines[0]["hands"] == [{"id": 1, "grip": "open", "engaged": False, **place}]
    assert lines[-1]["hands"] == [{"id": 1, "grip": "pinch", "engaged": True, **place}]
    assert cv2.VideoCapture(str(tmp_path / "out.mp4")).get(cv2.CAP_PROP_FRAME_COUNT) == 12


def test_mistakes_get_one_line_and_spare_the_video(video, tmp_path, capfd):
    before = video.read_bytes()
    (tmp_path / "empty.mp4").touch()
    mistakes = {
        "no such file": [tmp_path / "absent.mp4"],
        "not a video": [tmp_path / "empty.mp4"],
        "would overwrite": [video, "--annotate", video],
    }
    for cause, words in mistakes.items():
        assert main(["track", *map(str, words)]) != 0
        printed = capfd.readouterr()
        assert cause in printed.err
        assert (len(printed.err.splitlines()), printed.out) == (1, "")
    assert video.read_bytes() == before
