"""`./run` and its installer, as far as they go without installing anything."""

import os
import runpy
import shutil
import signal
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

ROOT = Path(__file__).parents[1]
# Passes the script's checks, and makes an environment in which each step runs the variable of its name.
PYTHON = """#!/bin/sh
case "$*" in
"-m venv "*) mkdir -p "$3/bin" && cp "$0" "$3/bin/python" && cp /bin/echo "$3/bin/water-wall" ;;
*requirements-libraries*) eval "$LIBRARIES" ;;
*" -e ."*) eval "$MESSAGES" ;;
*warm_up*) eval "$WATER" ;;
*sysconfig*) dirname "$0" ;;
esac
"""
SOURCES = (
    *("run", "constraints.txt", "requirements-libraries.txt", "requirements-ros.txt", "msg/Ink.msg"),
    *("srv/SpawnPacket.srv", "cmake/ros_wheels.cmake", "CMakeLists.txt", "package.xml", "setup.py"),
    *("pyproject.toml", "water_wall_ros/base/model/state.py", "water_wall_ros/base/kernels/cache.py"),
    *("water_wall_ros/sensing/hands/model.py", "water_wall_ros/sensing/camera/networks.py"),
)
ENDLESS = "sleep 60 & echo $! >pid.new; mv pid.new pid; wait"


class Checkout:
    def __init__(self, folder):
        self.root, self._tools = folder / "checkout", folder / "tools"
        for name in SOURCES:
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, self.root / name)
        self._tools.mkdir()
        (self._tools / "Python.h").touch()
        for name, script in (("python", PYTHON), ("apt-get", "#!/bin/sh\n"), ("sudo", "#!/bin/sh\n")):
            (self._tools / name).write_text(script)
            (self._tools / name).chmod(0o755)

    def start(self, **steps):
        tools = {"PYTHON": str(self._tools / "python"), "PATH": f"{self._tools}:{os.environ['PATH']}"}
        output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.Popen([self.root / "run", "started"], env=os.environ | tools | steps, **output)

    def run(self, **steps):
        process = self.start(**steps)
        output = process.communicate(timeout=30)[0]
        return process.returncode, output

    def endless_step_has_ended(self):
        with suppress(psutil.NoSuchProcess):
            step = psutil.Process(int((self.root / "pid").read_text()))
            deadline = time.monotonic() + 10
            while step.status() != psutil.STATUS_ZOMBIE:
                if time.monotonic() > deadline:
                    return False
                time.sleep(0.01)
        return True


@pytest.fixture
def checkout(tmp_path):
    return Checkout(tmp_path)


def after(name):
    return f"until [ -e {name} ]; do sleep 0.02; done"


def test_steps_run_side_by_side_and_only_once(checkout):
    status, output = checkout.run(WATER=f"touch a; {after('b')}", MESSAGES=f"touch b; {after('a')}")
    assert (status, output.count(": done in"), output.splitlines()[-1]) == (0, 4, "started")
    assert checkout.run() == (0, "started\n")


def test_failed_step_is_named_ends_the_others_and_is_tried_again(checkout):
    status, output = checkout.run(WATER=ENDLESS, MESSAGES=f"{after('pid')}; echo no compiler; exit 1")
    assert status == 1 and "no compiler\nerror: Generating the messages failed" in output
    assert checkout.endless_step_has_ended()
    status, output = checkout.run()
    assert (status, "the water" in output, "the messages" in output, "libraries" in output) == (0, 1, 1, 0)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_interruption_says_so_and_leaves_nothing_running(checkout, number):
    process = checkout.start(LIBRARIES=ENDLESS)
    while not (checkout.root / "pid").exists():
        assert process.poll() is None
        time.sleep(0.02)
    process.send_signal(number)
    assert process.communicate(timeout=30)[0].endswith("Run this again to finish it.\n")
    assert process.returncode == 128 + number
    assert checkout.endless_step_has_ended()


def test_moved_checkout_keeps_its_environment_when_another_cannot_be_built(checkout):
    venv = checkout.root / ".venv"
    venv.mkdir()
    (venv / ".root").write_text("/where/it/was\n")
    (venv / "library").touch()
    status, output = checkout.run(LIBRARIES="echo no network; exit 1")
    assert status == 1
    assert "/where/it/was" in output
    assert (venv / "library").exists()
    assert "no network" in (venv / "setup.log").read_text()
    assert not (checkout.root / ".venv.previous").exists()


def test_uv_gets_the_settings_of_pip_or_is_not_used(tmp_path, monkeypatch):
    installer = runpy.run_path(str(ROOT / "scripts/install_packages.py"))
    (tmp_path / "pip.conf").write_text(
        "[global]\nindex-url = file:///global\nfind-links = /global\n"
        "[install]\nindex-url = file:///mirror\nextra-index-url =\n  file:///a\n  file:///b\n"
    )
    monkeypatch.setenv("PIP_CONFIG_FILE", str(tmp_path / "pip.conf"))
    monkeypatch.setenv("PIP_FIND_LINKS", "/one /two")
    monkeypatch.setenv("UV_DEFAULT_INDEX", "file:///elsewhere")
    settings = installer["pip_settings"]()
    ours = {name: settings[name] for name in ("index-url", "extra-index-url", "find-links")}
    environment = installer["uv_environment"](ours)
    found = [environment.get(f"UV_{name}") for name in ("INDEX_URL", "EXTRA_INDEX_URL", "FIND_LINKS")]
    assert found == ["file:///mirror", "file:///a file:///b", "/one,/two"]
    assert "UV_DEFAULT_INDEX" not in environment
    for name in ("no-index", "proxy", "client-cert", "no-binary"):
        assert installer["uv_environment"](ours | {name: "1"}) is None
