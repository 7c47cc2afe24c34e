import numpy as np
import pytest

from water_wall_ros.output.cpu import raster
from water_wall_ros.output.cpu.raster import FAR
from water_wall_ros.output.pixels import pack


def channels(pixels):
    return np.ascontiguousarray(pixels).view(np.uint8).reshape(*pixels.shape, 4).astype(float)


@pytest.mark.parametrize("seed", range(5))
def test_traced_layer_holds_the_distance_to_the_nearest_segment(seed):
    segments = np.random.default_rng(seed).uniform(-20, 100, (6, 4))
    segments[0, 2:] = segments[0, :2]
    tracer, brush = raster.Tracer((83, 61)), np.arange(FAR + 1, dtype=np.uint32)
    tracer.trace(segments[::-1] + 7, 9.0, brush)  # must leave nothing behind
    layer = tracer.trace(segments, 9.0, brush)

    points = np.indices((61, 83))[::-1].reshape(2, -1).T[:, None] + 0.5 - segments[:, :2]
    spans = segments[:, 2:] - segments[:, :2]
    along = np.clip((points * spans).sum(-1) / np.maximum((spans**2).sum(-1), 1e-9), 0, 1)
    expected = np.minimum(
        np.linalg.norm(points - along[..., None] * spans, axis=-1).min(axis=1) / 9 * FAR, FAR
    )
    runs, levels = raster.new_runs((83, 61), FAR)
    runs[layer.runs] = layer.colours
    np.testing.assert_allclose(levels.ravel(), expected, atol=1.01)


def test_layer_is_laid_over_the_frame_without_carrying_between_channels():
    rng = np.random.default_rng(0)
    colour, alpha = rng.choice([0, 1, 100, 254, 255], (5000, 3)), rng.random(5000)
    frame = pack(rng.choice([0, 128, 255], (5000, 3)), np.ones(5000))
    expected = colour[:, ::-1] * alpha[:, None] + channels(frame)[:, :3] * (1 - alpha[:, None])
    raster.paint_layer(frame.reshape(-1, 8), *raster.layer_of(pack(colour, alpha)[None]), 1.0)
    np.testing.assert_allclose(channels(frame)[:, :3], expected, atol=2.6)


def test_sprite_is_copied_exactly_when_upright_and_turned_by_its_pose():
    sprite = pack(np.random.default_rng(0).integers(0, 256, (10, 10, 3)), np.ones((10, 10)))
    frame = np.zeros((20, 40), np.uint32)
    poses = np.array([[(4, 10), (9, 10), (4, 5)], [(30, 10), (30, 5), (25, 10)]], float)
    raster.paint_sprites(frame, sprite, poses, np.ones(2))
    assert (frame[5:15, :9] == sprite[:, 1:]).all()
    turned = channels(frame[6:14, 26:34])
    np.testing.assert_allclose(turned, channels(np.rot90(sprite)[1:9, 1:9]), atol=4)
