"""Simulated streams as each back end draws them, on a computer that sheds particles and resolution."""

from contextlib import nullcontext
from functools import cache

import numpy as np
import pytest
from support.render import difference, software_gpu

from water_wall_ros.output.picture import COARSEST, Picture
from water_wall_ros.output.settings import DisplaySettings, RenderSettings
from water_wall_ros.output.stage.view import View
from water_wall_ros.scene.scene import Block, Emitter, Scene
from water_wall_ros.sim.fluid.fluid import Fluid
from water_wall_ros.sim.fluid.settings import FluidSettings
from water_wall_ros.sim.pacing import ParticleGovernor

pytestmark = pytest.mark.slow

SCENE = Scene(
    solid_edges=("left", "right", "bottom"),
    emitters=(Emitter(0.785, 0.815), Emitter(1.9, 2.1)),
    water=(Block((0, 0), (3.2, 0.3)),),
)


@pytest.fixture(scope="module", params=[nullcontext, software_gpu], ids=["cpu", "gpu"])
def picture(request):
    """The left part of a 1280x720 wall, where the thin stream falls."""
    display = DisplaySettings(viewport=(0, 0, 0.375, 1))
    with request.param() as gpu:
        yield Picture(SCENE.layout, (480, 720), RenderSettings(), display, gpu=gpu)


@cache
def moments(limit):
    """While the water over the limit drains, and afterwards."""
    fluid, taken = Fluid(SCENE, FluidSettings(), np.random.default_rng(0)), []
    for step in range(181):
        if step == 60:
            fluid.particle_limit = limit
        fluid.step()
        if step in (75, 100, 180):
            taken.append(fluid.water())
    return taken


@pytest.mark.parametrize("coarseness", range(COARSEST + 1))
@pytest.mark.parametrize("limit", [20_000, 4000, ParticleGovernor.LEAST])
def test_three_centimetre_stream_is_drawn_all_the_way_down(picture, limit, coarseness):
    picture.set_coarseness(coarseness)
    dry = picture.draw(View())
    for water in moments(limit):
        fall = difference(picture.draw(View(water=water)), dry)[:560, 300:340]
        assert (fall.max(axis=1) > 20).mean() > 0.95
