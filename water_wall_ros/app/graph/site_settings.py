"""The site's parameters, for the commands that do the nodes' work without them."""

from pathlib import Path
from typing import Any

from water_wall_ros.app.graph.arguments import Arguments
from water_wall_ros.app.graph.plan import absolute
from water_wall_ros.app.graph.roles import ROLES
from water_wall_ros.app.graph.site_file import read_site_file, values_for
from water_wall_ros.base.files.paths import user_path
from water_wall_ros.base.settings import S
from water_wall_ros.output.settings import RenderSettings
from water_wall_ros.scene.venue import VenueSettings


class SiteSettings:
    """The site's parameter file, as the nodes would read it."""

    def __init__(self, path: Path | None, namespace: str = Arguments.namespace) -> None:
        self._sections = read_site_file(user_path(path)) if path else []
        self._namespace = namespace

    def settings(self, kind: type[S], station: str = "", **defaults: Any) -> S:
        """`defaults` stand in for the class's own, where the file is silent."""
        role = next(role for role in ROLES if kind in role.settings)
        values = values_for(self._sections, role, absolute(self._namespace, station, role.name))
        return kind.among(defaults | values)

    def venue(self) -> VenueSettings:
        look = self.settings(RenderSettings)
        return self.settings(VenueSettings, language=look.language, font=look.font)
