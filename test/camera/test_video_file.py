import pytest
from support.cameras import frame_number, write_video

from water_wall_ros.camera.video_file import VideoFile


@pytest.fixture
def video(tmp_path):
    playing = VideoFile(write_video(tmp_path / "clip.avi", frames=5, rate=25))
    yield playing
    playing.close()


def test_file_loops_at_its_own_rate_despite_a_timers_jitter(video):
    assert video.rate == 25
    numbers = [frame_number(video.advance(seconds)) for seconds in (0.03, 0.05) * 6]
    assert numbers == [0, 1, 2, 3, 4, 0, 1, 2, 3, 4, 0, 1]


def test_late_caller_skips_frames_and_an_early_one_gets_none(video):
    assert [frame_number(video.advance(0.12)) for _ in range(3)] == [2, 0, 3]
    assert video.advance(0.005) is None


def test_jitter_drops_nothing_after_a_stall_of_half_a_frame(video):
    numbers = [frame_number(video.advance(seconds)) for seconds in (0.059, *(0.042, 0.038) * 3)]
    assert numbers == [0, 1, 2, 3, 4, 0, 1]


def test_pictures_are_rgb(video):
    assert video.advance(0.04)[8, 8].tolist() == pytest.approx([255, 0, 0], abs=10)
