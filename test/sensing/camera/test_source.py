import os
import subprocess
import sys

import pytest
from support.cameras import write_video

from water_wall_ros.errors import WallError
from water_wall_ros.sensing.camera.settings import CameraSettings
from water_wall_ros.sensing.camera.source import Kind, check_source, first_device, kind_of, local_path, redact


@pytest.mark.parametrize(
    ("device", "kind"),
    [
        ("auto", Kind.AUTO),
        ("SIM", Kind.SIM),
        ("2", Kind.DEVICE),
        ("/dev/v4l/by-id/usb-late-video-index0", Kind.DEVICE),
        ("rtsp://camera.invalid/main", Kind.STREAM),
        ("clip.mp4", Kind.FILE),
        ("file:///clips/a.mp4", Kind.FILE),
    ],
)
def test_device_parameter_is_told_apart(device, kind):
    assert kind_of(device) is kind


def test_index_stands_for_its_device():
    assert str(local_path("2")) == "/dev/video2"


def test_first_device_prefers_a_usb_cameras_lasting_name(tmp_path):
    assert first_device(tmp_path) is None
    (tmp_path / "video0").touch()
    assert first_device(tmp_path) == tmp_path / "video0"
    links = tmp_path / "v4l/by-id"
    links.mkdir(parents=True)
    (links / "usb-a-video-index0").symlink_to(tmp_path / "unplugged")
    (links / "usb-a-video-index1").symlink_to(tmp_path / "video0")
    (links / "usb-b-video-index0").symlink_to(tmp_path / "video0")
    assert first_device(tmp_path) == links / "usb-b-video-index0"


def test_only_a_bad_file_is_refused_with_its_cause(tmp_path):
    for device in (
        "auto",
        "sim",
        "/dev/video-late",
        "rtsp://camera.invalid",
        write_video(tmp_path / "a b.avi"),
    ):
        check_source(str(device))
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "notes.txt").write_text("not a video\n" * 500)
    os.mkfifo(tmp_path / "pipe")
    causes = {
        "gone.mp4": "No such file",
        "empty.mp4": "not a video",
        "notes.txt": "not a video",
        "pipe": "a pipe",
        "": "directory",
    }
    for name, cause in causes.items():
        with pytest.raises(WallError, match=f"{name}: .*{cause}"):
            check_source(str(tmp_path / name))


def test_ffmpeg_adds_nothing_to_a_refusal(tmp_path):
    """In a process of its own, because FFmpeg takes its log level once."""
    (tmp_path / "empty.mp4").touch()
    code = "from water_wall_ros.sensing.camera.source import check_source; check_source('empty.mp4')"
    errors = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True).stderr
    assert errors.startswith("Traceback")
    assert "not a video" in errors


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("rtsp://admin:secret@cam:554/main", "rtsp://***@cam:554/***"),
        ("rtsp://admin:se@cr/et#1@cam", "rtsp://***@cam"),
        ("http://cam/video?user=a&pwd=secret", "http://cam/***"),
        ("http://cam/video?pwd=se@cret", "http://***"),
        ("rtsp://cam/user=admin_password=secret_channel=1", "rtsp://cam/***"),
        ("rtsp:/admin:secret@cam", "***@cam"),
        ("rtsp://cam:554/", "rtsp://cam:554"),
        ("/clips/me@2x.mp4", "/clips/me@2x.mp4"),
    ],
)
def test_redacted_url_keeps_the_host_and_no_password(url, shown):
    assert redact(url) == shown


def test_rotation_is_a_quarter_turn():
    with pytest.raises(WallError, match="0, 90, 180, 270"):
        CameraSettings(rotation=45)
