from water_wall_ros.venue.scenes import named_scene  # noqa: F401  (until the launcher's checks have moved)
