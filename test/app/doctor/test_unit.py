"""The systemd unit, as far as it can be checked without running systemd."""

import os
import re
import shlex
import shutil
import subprocess

import pytest

from water_wall_ros.base.files.paths import config_folder
from water_wall_ros.cli.main import main

UNIT = config_folder() / "systemd" / "water-wall.service"


def test_systemd_accepts_the_unit(tmp_path):
    if not shutil.which("systemd-analyze"):
        pytest.skip("needs systemd-analyze")
    program = tmp_path / "water_wall_ros/.venv/bin/water-wall"
    program.parent.mkdir(parents=True)
    program.touch(0o755)
    environment = os.environ | {"HOME": str(tmp_path), "XDG_RUNTIME_DIR": str(tmp_path)}
    command = ["systemd-analyze", "--user", "verify", UNIT]
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert (result.returncode, UNIT.name in result.stderr) == (0, False), result.stderr


def test_every_end_is_restarted_and_only_a_mistake_in_the_configuration_slowly(tmp_path):
    (site := tmp_path / "site.yaml").write_text("physics:\n  sceen: garden\n")
    unit = dict(line.split("=", 1) for line in UNIT.read_text().splitlines() if re.match(r"\w+=", line))
    assert (unit["Restart"], unit.get("RestartPreventExitStatus")) == ("always", None)
    command = shlex.split(unit["ExecStopPost"].replace("$$", "$").replace("sleep", "echo"))
    mistake = main(["start", f"params:={site}"])
    waits = [
        int(subprocess.check_output(command, env={"EXIT_STATUS": str(status)}) or 0)
        for status in (0, os.EX_SOFTWARE, "KILL", mistake)
    ]
    assert waits[:3] == [0, 0, 0]
    assert 10 < waits[3] < int(unit["TimeoutStopSec"])
