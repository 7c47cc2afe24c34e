"""Steps a tank of water with SPlisHSPlasH's DFSPH. race.py describes the exchange on stdin and stdout."""

import ctypes
import json
import os
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TextIO

import numpy as np

DFSPH = 4
VOLUME_MAPS = 2


def scene_file(job: dict[str, Any], models: Path) -> dict[str, Any]:
    """Its own 2D dam break, at our size, without the surface tension and vorticity that would slow it."""
    spacing, (width, height), (columns, rows) = job["spacing"], job["size"], job["lattice"]
    return {
        "Configuration": {
            "sim2D": True,
            "stopAt": 3600,
            "particleRadius": spacing / 2,
            "simulationMethod": DFSPH,
            "gravitation": [0, -job["gravity"], 0],
            "cflMethod": 1,
            "cflFactor": 1,
            "cflMaxTimeStepSize": 0.005,
            "boundaryHandlingMethod": VOLUME_MAPS,
            "DFSPH": {"maxError": 0.1, "maxErrorV": 0.1},
        },
        "Materials": [{"id": "Fluid", "viscosityMethod": 1, "Standard viscosity": {"viscosity": 0.002}}],
        # Its particles rest a whole spacing from a wall, and start a spacing inside their block.
        "RigidBodies": [
            {
                "geometryFile": str(models / "UnitBox.obj"),
                "translation": [width / 2, height / 2, 0],
                "scale": [width + spacing, height + spacing, 1],
                "isWall": True,
                "mapInvert": True,
                "mapResolution": [60, 40, 3],
            }
        ],
        "FluidBlocks": [
            {
                "start": [-spacing / 2, -spacing / 2, -1],
                "end": [(columns + 0.5) * spacing, (rows + 0.5) * spacing, 1],
            }
        ],
    }


def _answer_frames(sph: Any, step: float, answers: TextIO) -> Iterator[None]:
    """Yields whenever it wants another time step, because the library keeps the loop to itself."""
    for frame, _ in enumerate(sys.stdin, start=1):
        cpu, wall = time.process_time(), time.perf_counter()
        while sph.TimeManager.getCurrent().getTime() < frame * step:
            yield
        times = [time.process_time() - cpu, time.perf_counter() - wall]
        water = sph.Simulation.getCurrent().getFluidModel(0)
        points = np.array(water.getFieldBuffer("position"))[: water.numActiveParticles(), :2]
        print(json.dumps(times + points.ravel().tolist()), file=answers, flush=True)
    sys.exit()


def main() -> None:
    job = json.loads(sys.argv[1])
    # The library logs to stdout, so the answers get a copy of it and the log goes to stderr.
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    # Its bundled OpenGL crashes on import unless the system's is loaded first.
    ctypes.CDLL("libGL.so.1", ctypes.RTLD_GLOBAL)
    import pysplishsplash as sph

    site = Path(sph.__file__).parent
    models = (
        next(root for root in (site, Path(sys.prefix)) if (root / "bin/data").is_dir()) / "bin/data/models"
    )
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "tank.json"
        path.write_text(json.dumps(scene_file(job, models)))
        simulator = sph.Exec.SimulatorBase()
        simulator.init(
            sceneFile=str(path), outputDir=folder, useGui=False, useCache=False, initialPause=False
        )
        simulator.initSimulation()
        frames = _answer_frames(sph, job["step"], answers)
        simulator.setTimeStepCB(lambda: next(frames))
        simulator.runSimulation()


if __name__ == "__main__":
    main()
