from pathlib import Path

from water_wall_ros.base.kernels import compiling

PACKAGE = Path(compiling.__file__).parents[2]


def test_digest_follows_the_shared_files_and_a_kernels_own_folder(tmp_path):
    assert all(list(PACKAGE.glob(pattern)) for pattern in compiling._SHARED)
    digests = set()
    for text in ("A = 1", "A = 2"):
        (tmp_path / "constants.py").write_text(text)
        digests.add(compiling._digest.__wrapped__(tmp_path))
    assert len(digests) == 2
