import pytest

from water_wall_ros.base.files.watched import WatchedFile, until_saved
from water_wall_ros.base.files.yaml_file import read_yaml
from water_wall_ros.errors import WallError

WHOLE, VALUE = "one: 1\ntwo: 22\n", {"one": 1, "two": 22}


def read(path):
    return read_yaml(path, "file")


def watch(path, **options):
    return WatchedFile(path, read, path.parent / "run", **options)


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "site.yaml").write_text(WHOLE)
    watch(path)
    return path


@pytest.mark.parametrize("left", [None, "", WHOLE[:-2], "one: ["])
def test_damaged_file_is_refused_or_recalled_even_if_what_is_left_is_valid(file, left):
    running = watch(file, edited=True)
    file.unlink() if left is None else file.write_text(left)
    running.read()
    for watched in (running, watch(file)):
        assert watched.value == VALUE
        assert "last good copy" in watched.problem and str(file) in watched.problem
        with pytest.raises(WallError, match="site"):
            watched.checked()
    assert watch(file, edited=True, recall=False).value is None


def test_file_without_its_last_line_is_taken_only_when_somebody_asks_for_it(file):
    file.write_text("one: 1\n")
    assert "cut short" in watch(file, edited=True).problem
    assert watch(file, edited=True, recall=False).checked() == {"one": 1}
    file.unlink()
    assert watch(file).value == {"one": 1}
    assert WatchedFile(file, read).value is None


def test_save_is_read_once_it_has_settled_and_so_is_one_of_a_named_file(file, tmp_path):
    watched = watch(file, named=lambda: [tmp_path / "logo.svg"])
    assert not watched.poll()
    file.write_text("one: 5\n")
    assert [watched.poll() for _ in range(3)] == [False, True, False]
    assert watched.value == {"one": 5}
    (tmp_path / "logo.svg").touch()
    assert [watched.poll() for _ in range(3)] == [False, True, False]


def test_save_during_the_reading_is_not_missed(file):
    def read_slowly(path):
        value = read(path)
        path.write_text("one: 5\n")
        return value

    watched = WatchedFile(file, read_slowly)
    assert [watched.is_outdated() for _ in range(2)] == [False, True]


def test_own_shorter_save_is_no_damage(file):
    watched = watch(file)
    file.write_text("one: 1\n")
    watched.note_saved()
    assert (watched.value, watched.problem) == ({"one": 1}, "")


def test_cached_reading_lasts_until_the_file_is_saved(file):
    cached = until_saved(2)(read)
    assert cached(file) is cached(file)
    file.write_text("one: 5\n")
    assert cached(file) == {"one": 5}
