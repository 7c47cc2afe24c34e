import numpy as np
import pytest

from water_wall_ros.base.kernels.lanes import WIDTH
from water_wall_ros.output.cpu import field
from water_wall_ros.output.cpu.shading import SURFACE

SPACING = 1.3


def fields_of(points, foam=0.0):
    table = np.zeros((field.PARTICLE_ROWS, len(points) + WIDTH), np.float32)
    table[[field.X, field.Y], : len(points)] = np.transpose(points)
    table[field.FOAM], table[field.LUCK] = foam, 0.5
    fields = field.Fields((120, 120), SPACING)
    fields.update(table, len(points), len(points))
    return fields


def test_spreading_matches_the_kernel_written_plainly():
    rng = np.random.default_rng(0)
    x, y = rng.uniform(30, 90, (2, 40))
    a, c = rng.uniform(0.03, 0.2, (2, 40))
    b, amounts = rng.uniform(-0.02, 0.02, 40), rng.uniform(0.1, 1, (3, 40))
    ellipses = np.array([x, y, *np.full((2, 40), 8), a, b, c, *amounts], np.float32)
    planes = np.zeros((3, 120, 120), np.float32)
    field._spread(ellipses[: field.PARTICLE_ROWS], ellipses, 40, *planes)

    dy, dx = np.indices((120, 120))[..., None] - np.array([y, x])[:, None, None]
    weights = np.maximum(1 - a * dx**2 - b * dx * dy - c * dy**2, 0) ** 2
    np.testing.assert_allclose(planes, np.einsum("ijn,kn->kij", weights, amounts), atol=1e-4)


def test_density_is_one_inside_the_water_and_foam_is_weighted_by_it():
    fields = fields_of(np.indices((45, 45)).reshape(2, -1).T * SPACING + 30, foam=0.5)
    assert fields.density[45:75, 45:75] == pytest.approx(1.0, abs=0.06)
    np.testing.assert_allclose(fields.foam, 0.5 * fields.density, atol=1e-5)


@pytest.mark.parametrize("angle", [0.0, 0.5, 0.8, 2.0])
def test_rows_of_particles_with_gaps_are_a_thread_and_not_beads(angle):
    way, aside = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    row = 60.3 + np.arange(-12, 13)[:, None] * 1.6 * SPACING * way
    assert fields_of(row).density.max() < SURFACE  # one alone is left to the spray
    density = fields_of(np.concatenate([row + side * SPACING * aside for side in (-1, 0, 1)])).density
    along = (np.indices(density.shape)[::-1].T - 60.3) @ way
    sections = [(density.T * np.exp(-((along - place) ** 2))).sum() for place in np.linspace(-10, 10, 41)]
    assert np.ptp(sections) < 0.12 * np.mean(sections)
