"""A throwaway site for benchmarks that run the real graph."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

from benchmarks.harness import Wall
from water_wall_ros.app.graph.network import join_network
from water_wall_ros.base.files.paths import data_folder
from water_wall_ros.sensing.bodies.model import ensure_body_model
from water_wall_ros.sensing.hands.model import ensure_model


@contextmanager
def scratch_wall() -> Iterator[Wall]:
    """On loopback, and with a data folder of its own, so that no real ledger or calibration is touched."""
    models = ensure_model(), ensure_body_model()
    join_network("localhost")
    with (
        tempfile.TemporaryDirectory() as folder,
        patch.dict(os.environ, XDG_DATA_HOME=folder, XDG_STATE_HOME=f"{folder}/state"),
    ):
        data_folder().mkdir()
        for model in models:
            shutil.copy(model, data_folder())
        with Wall(Path(folder)) as wall:
            yield wall
