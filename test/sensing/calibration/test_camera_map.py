import numpy as np
import pytest
import yaml

from water_wall_ros.errors import WallError
from water_wall_ros.sensing.calibration.camera_map import (
    CameraMap,
    calibration_path,
    default_map,
    load_map,
    save_map,
    watch_calibration,
)

CORNERS = [(0.15, 0.15), (0.85, 0.85)]


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))


def shifted(metres):
    return CameraMap(np.eye(3), np.full((3, 4, 2), float(metres)))


def test_default_map_reaches_the_corners_inside_the_image():
    assert np.allclose(
        default_map((3.2, 1.8), mirror=True, margin=0.15).to_wall(CORNERS), [(3.2, 1.8), (0, 0)]
    )
    assert np.allclose(
        default_map((3.2, 1.8), mirror=False, margin=0.15).to_wall(CORNERS), [(0, 1.8), (3.2, 0)]
    )


def test_mesh_reproduces_a_linear_field_and_holds_its_rim_outside():
    vertices = np.stack(np.meshgrid(np.linspace(0, 1, 5), np.linspace(0, 1, 3)), axis=-1)
    slope = np.array([[0.3, -0.2], [0.1, 0.5]])
    points = np.random.default_rng(0).uniform(-0.5, 1.5, (200, 2))
    mapped = CameraMap(np.eye(3), vertices @ slope).to_wall(points)
    assert np.allclose(mapped, points + points.clip(0, 1) @ slope)


def test_map_is_finite_and_continuous_across_triangles_and_the_horizon():
    steep = CameraMap(
        np.array([[1.0, 0, 0], [0, 1, 0], [0, -1.2, 1]]), np.random.default_rng(0).normal(0, 0.1, (6, 6, 2))
    )
    path = steep.to_wall(np.linspace((-0.7, -1.0), (1.9, 2.0), 100_000))
    assert np.linalg.norm(np.diff(path, axis=0), axis=1).max() < 0.03


def test_saving_keeps_the_previous_file(tmp_path):
    path = tmp_path / "site" / "camera.yaml"
    assert save_map(path, shifted(1), {}) is None
    previous = save_map(path, shifted(2), {})
    assert [load_map(file).to_wall([(0, 0)])[0, 0] for file in (previous, path)] == [1, 2]


def test_running_reader_takes_up_a_new_file_and_outlasts_a_bad_one():
    def settled():
        assert [file.poll(), file.poll()] == [False, True]
        return file.value

    file = watch_calibration("", "left")
    assert file.checked() is None
    save_map(calibration_path("left"), shifted(1), {})
    first = settled()
    assert first.to_wall([(0, 0)])[0, 0] == 1
    file.path.write_text("homography: [")
    assert settled() is first
    assert str(file.path) in file.problem
    save_map(file.path, shifted(2), {})
    assert settled().to_wall([(0, 0)])[0, 0] == 2
    assert not file.problem
    file.path.unlink()
    assert settled() is None


def test_source_cannot_name_a_file_elsewhere():
    assert calibration_path("../../keys/a").parent == calibration_path("camera").parent


def test_named_file_must_exist(tmp_path):
    with pytest.raises(WallError, match="No such file"):
        watch_calibration(str(tmp_path / "gone.yaml"), "camera").checked()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"version": 2}, "version is 2"),
        ({"homography": [[1, 0, 0], [1, 0, 0], [0, 0, 1]]}, "invertible"),
        ({"homography": "eye"}, "not a table"),
        ({"mesh_x": [[0, 0], [0, float("nan")]]}, "not a table"),
        ({"mesh_y": [[0, 0], [0, 0]]}, "differ in size"),
    ],
)
def test_damaged_file_names_its_fault(tmp_path, change, cause):
    path = tmp_path / "camera.yaml"
    save_map(path, shifted(1), {})
    path.write_text(yaml.safe_dump(yaml.safe_load(path.read_text()) | change))
    with pytest.raises(WallError, match=cause):
        load_map(path)
