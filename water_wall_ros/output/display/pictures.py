"""Makes the renderer's pictures from the site's backdrop and warp, whatever has become of those files."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from water_wall_ros.base.files.last_good import LastGood
from water_wall_ros.base.files.paths import file_signature, user_path
from water_wall_ros.base.model.state import Layout
from water_wall_ros.base.phrase import Phrase
from water_wall_ros.errors import WallError
from water_wall_ros.output.gpu.device import Gpu
from water_wall_ros.output.picture import Picture
from water_wall_ros.output.settings import DisplaySettings, RenderSettings
from water_wall_ros.output.warp import ProjectorWarp, load_warp, save_warp


class Pictures:
    """`problems` holds a sentence for each of the two files, which is empty while it is sound."""

    def __init__(
        self, look: RenderSettings, warp_file: Path, last_good: LastGood, warn_of_wait: Callable[[], None]
    ) -> None:
        """`warn_of_wait` is called before work that can take seconds on a slow machine."""
        self.problems = {"backdrop": "", "warp": ""}
        self._look, self._warp_file, self._last_good = look, warp_file, last_good
        self._warn_of_wait = warn_of_wait
        self._seen = self._signatures()
        self._warp = self._read_warp()

    def make(
        self, layout: Layout, size: tuple[int, int], gpu: Gpu | None, display: DisplaySettings | None = None
    ) -> Picture:
        """With `display` it is the projector's, and is warped."""

        def with_backdrop(path: Path | str) -> Picture:
            look = replace(self._look, backdrop=str(path))
            return Picture(layout, size, look, display, self._warp if display else None, gpu)

        self._warn_of_wait()
        if not self._look.backdrop:
            return with_backdrop("")
        picture, problem = self._last_good.read_or_recall(user_path(self._look.backdrop), with_backdrop)
        if not picture:
            problem = Phrase("The built-in backdrop is shown: {cause}", cause=problem)
        self.problems["backdrop"] = problem
        return picture or with_backdrop("")

    def save_warp(self, warp: ProjectorWarp) -> None:
        save_warp(self._warp_file, warp)
        self._last_good.note_saved(self._warp_file)
        self._warp, self.problems["warp"] = warp, ""

    def try_again(self) -> bool:
        """True when a file has changed since there was a problem, so that pictures are to be made anew."""
        if not any(self.problems.values()) or (signatures := self._signatures()) == self._seen:
            return False
        self._seen, self._warp = signatures, self._read_warp()
        return True

    def _signatures(self) -> list[object]:
        backdrop = self._look.backdrop and file_signature(user_path(self._look.backdrop))
        return [backdrop, file_signature(self._warp_file)]

    def _read_warp(self) -> ProjectorWarp:
        warp, self.problems["warp"] = self._last_good.read_or_recall(self._warp_file, load_warp)
        if warp:
            return warp
        self.problems["warp"] = Phrase("The picture may be out of line: {cause}", cause=self.problems["warp"])
        with suppress(WallError):
            return load_warp(self._warp_file.with_name(f"{self._warp_file.name}.previous"))
        return ProjectorWarp()
