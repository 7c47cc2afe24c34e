"""No kernel is first needed in mid-show."""

import subprocess
import sys

# In a process of its own, since other tests have loaded everything.
PROGRAM = """
import gc
from pathlib import Path
from numba.core.dispatcher import Dispatcher
from water_wall_ros.sim.aim import aimed_point
from water_wall_ros.sim.frames import Pose
from water_wall_ros.base.model.state import Layout
from water_wall_ros.output.display.aligner import Aligner
from water_wall_ros.output.display.presenter import Presenter
from water_wall_ros.output.display.window import Key
from water_wall_ros.output.picture import Picture
from water_wall_ros.output.settings import DisplaySettings, RenderSettings

def loaded():
    kernels = [item for item in gc.get_objects() if isinstance(item, Dispatcher)]
    return {(kernel.__qualname__, signature) for kernel in kernels for signature in kernel.signatures}

look, display = RenderSettings(graphics="cpu"), DisplaySettings(display="none", resolution="320x180")
picture = Presenter(look, display, Path("warp.yaml")).picture
aimed_point(Pose(), Pose())
at_start = loaded()

assert aimed_point(Pose((1.0, 1.0, 2.0), (0.0, 0.7, 0.0, 0.7)), Pose())
aligner = Aligner(picture.projection, picture.writer)
for name in ("+", "tab", "down", "+"):
    aligner.handle(Key(name, shift=name == "down", ctrl=True))
    aligner.card()
assert aligner.projection.warp.is_bent
Picture(Layout(), (320, 180), look, display, aligner.projection.warp).warm_up()
print(*loaded() - at_start)
"""


def test_aiming_and_aligning_need_no_kernel_that_the_start_has_not_loaded(tmp_path):
    assert not subprocess.check_output([sys.executable, "-c", PROGRAM], cwd=tmp_path, text=True).strip()
