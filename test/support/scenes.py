"""Scene files with small artwork of their own."""

import numpy as np
import shapely
import yaml
from PIL import Image

from water_wall_ros.scene.file import read_scene
from water_wall_ros.scene.venue import VenueSettings

RED, GREEN = (200, 16, 46), (20, 160, 60)


def scene_from(folder, venue=None, **document):
    path = folder / "site.yaml"
    path.write_text(yaml.safe_dump(document, allow_unicode=True, sort_keys=False), "utf-8")
    return read_scene(path, VenueSettings(**(venue or {})))


def picture(file, centre=(1.0, 1.0), width=1.0):
    return {"picture": {"file": file, "centre": list(centre), "width": width}}


def svg(body, attributes='viewBox="0 0 100 100"'):
    names = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return f"<svg {names} {attributes}>{body}</svg>"


def save_frame(path):
    """A square frame a quarter as thick as it is wide: red above the middle, and green below."""
    pixels = np.full((40, 40, 4), 255, np.uint8)
    pixels[:20, :, :3], pixels[20:, :, :3], pixels[10:30, 10:30, 3] = RED, GREEN, 0
    Image.fromarray(pixels).save(path)
    return path.name


def blocks(region, x, y):
    rings = (shapely.Polygon(ring) for ring in region.rings if len(ring) > 2)
    return sum(shapely.contains_xy(ring, x, y).astype(int) for ring in rings) % 2 == 1


def bounds(region):
    points = np.concatenate(region.rings)
    return [*points.min(axis=0), *points.max(axis=0)]
