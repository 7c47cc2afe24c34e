"""Where a robot, wand or tracked arm points."""

import math

from water_wall_ros.base.model.pointers import Point3
from water_wall_ros.geometry.rays import ray_plane
from water_wall_ros.sim.frames import Pose


def aimed_point(pose: Pose, frame: Pose) -> Point3 | None:
    """Where the ray along a pose's +x meets the wall's plane. `frame` places the pose's frame on the wall."""
    origin, ahead = frame.apply(pose.apply([(0, 0, 0), (1, 0, 0)]))
    direction = ahead - origin
    reach = ray_plane(tuple(origin), tuple(direction), (0.0, 0.0, 0.0), (0.0, 0.0, 1.0))
    if not 0 <= reach < math.inf:
        return None
    x, y, _ = origin + reach * direction
    return float(x), float(y), 0.0
