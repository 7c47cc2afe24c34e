"""`play`, in a process that cannot import ROS."""

import re
import subprocess
import sys
import time

import pytest
from support.clips import real_clip
from support.render import video_frames, virtual_desktop

from water_wall_ros.cli.main import main

# As on Arm Linux, which has wheels of neither.
BARE = """import sys
sys.modules.update(rclpy=None, moderngl=None)
from water_wall_ros.cli.main import main
sys.exit(main())"""


def start(folder, *words, env=None):
    command = [sys.executable, "-c", BARE, *words]
    return subprocess.Popen(command, cwd=folder, env=env, stderr=subprocess.PIPE, text=True)


def strokes_in(log):
    assert "Traceback" not in log
    return int(re.search(r"(\d+) strokes", log)[1])


@pytest.mark.slow
@pytest.mark.alone
def test_bare_command_falls_back_to_play_which_draws_from_a_real_clip_and_films_it(site_folder, tmp_path):
    (tmp_path / "thin.yaml").write_text("emitters: [{from: 1.5, to: 1.55}]")
    (tmp_path / "site.yaml").write_text("hand_tracker: {engagement: false}")
    words = (
        f"camera:={real_clip('pinch_drag_b').path}",
        "scene:=thin.yaml",
        "params:=site.yaml",
        "packets:=false",
    )
    process = start(tmp_path, *words, "resolution:=320x180", "duration:=20")
    log = process.communicate(timeout=300)[1]
    assert (process.returncode, "without topics, the console" in log) == (0, True), log
    assert strokes_in(log) >= 1
    assert len(list(video_frames(tmp_path / "water-wall-demo.mp4"))) == pytest.approx(600, abs=3)


@pytest.mark.slow
def test_mouse_draws_in_the_window_and_escape_ends_it(site_folder, tmp_path):
    with virtual_desktop(tmp_path) as desktop:
        process = start(tmp_path, "play", "camera:=none", "packets:=false", env=desktop.env)
        try:
            deadline = time.monotonic() + 300
            while desktop.screenshot().max() < 100:
                assert time.monotonic() < deadline and process.poll() is None
            desktop.xdotool("mousemove", 500, 200, "mousedown", 1, "mousemove", 820, 200, "mouseup", 1)
            while desktop.screenshot()[200, 560, 2] < 200:
                assert time.monotonic() < deadline
            desktop.xdotool("key", "Escape")
            assert strokes_in(process.communicate(timeout=60)[1]) == 1
            assert process.returncode == 0
        finally:
            process.kill()


@pytest.mark.parametrize(
    ("word", "cause"),
    [
        ("rviz:=true", "needs the node graph"),
        ("camara:=0", "did you mean 'camera'"),
        ("camera:=no.mp4", "no.mp4"),
    ],
)
def test_mistake_is_named_before_anything_starts(site_folder, capsys, word, cause):
    assert main(["play", word]) == 1
    assert cause in capsys.readouterr().err
