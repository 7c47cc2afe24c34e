import gc
import os

import pytest

from water_wall_ros.app.graph import checks
from water_wall_ros.base.system import LINUX


@pytest.mark.skipif(not LINUX, reason="only Linux runs a check in a process of its own")
def test_check_runs_apart_and_never_finalises_the_garbage_of_its_caller(tmp_path, monkeypatch):
    class Decoder:
        def __del__(self):
            (tmp_path / f"finalised by {os.getpid()}").touch()

    def check_source(device):
        garbage.clear()
        (tmp_path / f"checked by {os.getpid()}").touch()
        return [[] for _ in range(10 * gc.get_threshold()[0])]  # enough to start a collection

    monkeypatch.setattr(checks, "check_source", check_source)
    gc.collect()
    garbage = [Decoder()]
    garbage[0].itself = garbage[0]
    checks.check_camera({})
    (mark,) = tmp_path.iterdir()
    garbage.clear()
    gc.collect()
    assert mark.name.startswith("checked") and mark.name != f"checked by {os.getpid()}"
    assert gc.isenabled()
