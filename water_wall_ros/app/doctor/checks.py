"""Which checks a site needs, in the order in which they are shown."""

from collections.abc import Callable, Iterable, Iterator

from water_wall_ros.app.doctor import files, promotion
from water_wall_ros.app.doctor.camera import check_camera
from water_wall_ros.app.doctor.disk import check_folders
from water_wall_ros.app.doctor.display import check_display, check_graphics
from water_wall_ros.app.doctor.findings import Finding, fail, failure, note, ok
from water_wall_ros.app.doctor.service import check_kernels, check_paths
from water_wall_ros.app.doctor.site import Site
from water_wall_ros.app.graph.plan import absolute
from water_wall_ros.base.files.paths import data_folder
from water_wall_ros.errors import WallError
from water_wall_ros.output.settings import DisplaySettings, RenderSettings
from water_wall_ros.rewards.settings import KeySettings, RewardSettings
from water_wall_ros.sensing.camera.settings import CameraSettings
from water_wall_ros.sim.packets.settings import PacketSettings
from water_wall_ros.venue.console.health import Report
from water_wall_ros.venue.phones.settings import PhoneSettings
from water_wall_ros.venue.show.settings import ShowSettings

Check = Callable[[], Iterable[Finding]]


def checks_for(site: Site, running: list[Report]) -> dict[str, Check]:
    """`running` holds the reports of this wall's nodes that are up."""
    signs = site.runs("physics") and site.settings("physics", PacketSettings).packets
    rewards_folder = site.settings("rewards", KeySettings).folder(site.namespace)
    table: dict[str, tuple[bool, Check]] = {
        "scene": (site.runs("physics"), lambda: files.check_scene(site)),
        "playlist": (
            site.runs("show") and bool(site.settings("show", ShowSettings).playlist),
            lambda: files.check_playlist(site),
        ),
        "camera": (site.runs("hand_tracker"), lambda: _camera(site, running)),
        "display": (site.runs("renderer"), lambda: check_display(site.settings("renderer", DisplaySettings))),
        "graphics": (
            site.runs("renderer"),
            lambda: check_graphics(site.settings("renderer", RenderSettings)),
        ),
        "picture": (site.runs("renderer"), lambda: files.check_picture(site)),
        "model": (site.runs("hand_tracker"), lambda: files.check_model(site)),
        "bodies": (site.runs("body_tracker"), lambda: files.check_bodies(site)),
        "calibration": (site.runs("gesture"), lambda: files.check_calibration(site)),
        "alignment": (site.runs("renderer"), lambda: files.check_alignment(site)),
        "keys": (site.runs("rewards") or signs, lambda: files.check_keys(site)),
        "prizes": (
            site.runs("rewards") and bool(site.settings("rewards", RewardSettings).prize_list),
            lambda: promotion.check_prizes(site),
        ),
        "phones": (
            site.runs("console") and site.settings("console", PhoneSettings).phones,
            lambda: promotion.check_phones(site),
        ),
        "paths": (True, lambda: check_paths(site)),
        "kernels": (True, check_kernels),
        "disk": (True, lambda: check_folders([data_folder(), rewards_folder])),
        "wall": (True, lambda: _wall(site, running)),
    }
    return {name: check for name, (wanted, check) in table.items() if wanted}


def findings_of(check: Check) -> Iterator[Finding]:
    """A check that is cut short by an error reports it, and the others still run."""
    try:
        yield from check()
    except WallError as error:
        yield failure(error)
    except OSError as error:
        yield fail(f"{error.filename}: {error.strerror}", "run this as the user who runs the wall")


def _camera(site: Site, running: list[Report]) -> Iterable[Finding]:
    if not site.runs("camera"):
        return [ok("none is wanted")]
    reports = {absolute(site.namespace, report.station, report.node): report for report in running}
    return check_camera(site.settings("camera", CameraSettings), reports.get(site.full_name("camera")))


def _wall(site: Site, running: list[Report]) -> Iterator[Finding]:
    yield ok(
        f"{site.namespace} is running, with {len(running)} node(s)"
        if running
        else f"{site.namespace} is not running"
    )
    for report in running:
        if report.level != "ok" and report.node != "camera":
            make = fail if report.level == "error" else note
            yield make(f"{report.title}: {report.message}", "look that message up in docs/runbook.md")
