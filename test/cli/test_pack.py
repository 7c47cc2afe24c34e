import json
import shutil
import subprocess
import sys

from water_wall_ros.base.files.paths import config_folder
from water_wall_ros.cli.main import main


def test_folder_that_holds_anything_is_left_alone(tmp_path, capsys):
    (tmp_path / "photo.jpg").touch()
    assert main(["pack", str(tmp_path)]) == 1
    assert "not an empty folder" in capsys.readouterr().err


def test_pack_for_another_python_is_refused_before_anything_is_made(tmp_path):
    shutil.copy(config_folder() / "offline/install.py", tmp_path)
    (tmp_path / "pack.json").write_text(json.dumps({"version": 1, "python": "2.7", "platform": "win32"}))
    done = subprocess.run(
        [sys.executable, tmp_path / "install.py", tmp_path / "wall"], capture_output=True, text=True
    )
    assert (done.returncode, "for Python 2.7 on win32" in done.stderr) == (1, True)
    assert not (tmp_path / "wall").exists()
