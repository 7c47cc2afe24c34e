import pytest

from water_wall_ros.base.files.last_good import LastGood
from water_wall_ros.base.files.yaml_file import read_yaml
from water_wall_ros.errors import WallError

WHOLE = "one: 1\ntwo: 22\n"


def read(path):
    return read_yaml(path, "file")


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "site.yaml").write_text(WHOLE)
    LastGood(tmp_path / "run").read(path, read)
    return path


@pytest.mark.parametrize("left", [None, "", WHOLE[:-2], "one: ["])
def test_damaged_file_is_refused_or_recalled_even_if_what_is_left_is_valid(tmp_path, file, left):
    file.unlink() if left is None else file.write_text(left)
    with pytest.raises(WallError, match="site"):
        LastGood(tmp_path / "run").read(file, read)
    value, problem = LastGood(tmp_path / "run").read_or_recall(file, read)
    assert value == {"one": 1, "two": 22}
    assert str(file) in problem


def test_file_without_its_last_line_is_taken_only_when_somebody_asks_for_it(tmp_path, file):
    file.write_text("one: 1\n")
    assert "cut short" in LastGood(tmp_path / "run").read_or_recall(file, read)[1]
    assert LastGood(tmp_path / "run").read(file, read) == {"one": 1}
    file.unlink()
    assert LastGood(tmp_path / "run").read_or_recall(file, read)[0] == {"one": 1}
    assert LastGood(None).read_or_recall(file, read)[0] is None
