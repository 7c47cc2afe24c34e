import cv2
import numpy as np
import pytest

from water_wall_ros.cli.main import main


def test_npz_holds_every_frame_with_the_start_and_the_video_is_as_long(tmp_path):
    scene, npz, video = tmp_path / "block.yaml", tmp_path / "out.npz", tmp_path / "out.mp4"
    scene.write_text("spacing: 0.02\nsolid_edges: [left, bottom]\nwater: [{min: [0, 0], max: [0.2, 0.4]}]\n")
    options = ["--seconds", "0.5", "--npz", str(npz), "--video", str(video), "--resolution", "320x180"]
    assert main(["simulate", str(scene), *options]) == 0
    with np.load(npz) as data:
        xy, offsets = data["xy"], data["offsets"]
        assert data["cpu_seconds"] > 0
    assert xy.dtype == np.float32
    assert np.diff(offsets).tolist() == [200] * 31
    assert xy[: offsets[1], 0].max() < 0.2 < 0.6 < xy[offsets[-2] :, 0].max()
    assert cv2.VideoCapture(str(video)).get(cv2.CAP_PROP_FRAME_COUNT) == 30


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["simulate", "curtain", "--seconds", "nan"], "--seconds"),
        (["simulate", "curtain", "--seconds", "1", "--npz", "no/folder/out.npz"], "folder that exists"),
        (["simulate", "curtian", "--seconds", "1"], "curtain"),
        (["simulat"], "did you mean 'simulate'"),
    ],
)
def test_mistake_gets_one_line(capsys, words, cause):
    assert main(words) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
