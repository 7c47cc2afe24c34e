import pytest

from water_wall_ros.errors import WallError
from water_wall_ros.rewards.evidence import read_site_key
from water_wall_ros.rewards.keys import ensure_keys, read_public_key
from water_wall_ros.rewards.settings import KeySettings


def test_keys_are_made_once_for_their_owner_alone(booth, folder):
    assert not any(path.stat().st_mode & 0o077 for path in (folder, *folder.iterdir()))
    before = {path: path.read_bytes() for path in folder.iterdir()}
    (folder / "site.key").chmod(0o644)
    keys = ensure_keys(folder)
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
    assert (folder / "site.key").stat().st_mode & 0o777 == 0o600
    assert repr(keys) == "Keys()"


@pytest.mark.parametrize("name", ["site.key", "coupon.key", "coupon.pub"])
def test_damaged_key_is_named_and_never_replaced(folder, name):
    ensure_keys(folder)
    (folder / name).write_bytes(b"\xff\x00half")
    with pytest.raises(WallError, match=f"{name}: damaged"):
        ensure_keys(folder)
    assert (folder / name).read_bytes() == b"\xff\x00half"


def test_lost_private_key_does_not_silently_void_the_coupons(folder):
    ensure_keys(folder)
    (folder / "coupon.key").unlink()
    with pytest.raises(WallError, match="restore it"):
        ensure_keys(folder)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_keys_survive_being_saved_on_windows(folder, encoding):
    keys = ensure_keys(folder)
    for path in folder.iterdir():
        path.write_text(path.read_text() + "\n", encoding, newline="\r\n")
    assert read_site_key(folder) == keys.site
    assert read_public_key(folder / "coupon.pub") == keys.coupon.public_key()


def test_each_namespace_has_its_own_folder():
    folders = [KeySettings().folder(name) for name in ("/a", "a", "/a/b", "/a_b", "/")]
    assert folders[0] == folders[1]
    assert len(set(folders)) == 4
