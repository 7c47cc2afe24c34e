"""Parameters of the `hand_tracker` and `gesture` nodes."""

from dataclasses import dataclass

from water_wall_ros.base.settings import Settings, setting
from water_wall_ros.errors import WallError

WHOLE_IMAGE = (0.0, 0.0, 1.0, 1.0)
# Those of `GestureSettings` by which a `GripTrigger` judges. Other nodes ask `gesture` for them.
GRIP_PARAMETERS = ("pinch_close", "pinch_open", "fist_close", "fist_open", "confirm_frames")


@dataclass(frozen=True)
class TrackerSettings(Settings):
    model: str = setting(
        "", "`full` (when empty), the quicker and rougher `lite`, or a MediaPipe HandLandmarker .task file."
    )
    source: str = setting("camera", "Names this camera in `hands`, `pointers` and calibrations.")
    image_topic: str = setting("camera/image_raw", "The Image or CompressedImage topic to follow.")
    max_hands: int = setting(4, "The most hands followed at once.", within=(1, 16), live=True)
    region: tuple[float, ...] = setting(
        WHOLE_IMAGE,
        "Left, top, right and bottom of the part of the unmirrored image in which a palm counts.",
        within=(0.0, 1.0),
        live=True,
    )
    min_hand_size: float = setting(
        0.0,
        "Hands whose palm is shorter than this share of the image's width are bystanders'.",
        within=(0.0, 0.5),
        live=True,
    )
    search_rate: float = setting(
        10.0,
        "Searches for more hands while one is followed and something else moves. Each costs about as much as "
        "one hand in one frame. Two in three go to far hands.",
        unit="Hz",
        within=(3.0, 60.0),
        live=True,
    )
    far_search: bool = setting(True, "Also search parts of the image enlarged, for far hands.", live=True)
    carry_time: float = setting(
        0.16,
        "How long a hand that keeps its shape is moved by optical flow before the network looks again. "
        "0 runs the network in every frame.",
        unit="s",
        within=(0.0, 0.2),
        live=True,
    )
    engagement: bool = setting(
        True, "Send a hand on only once it is raised to the wall. When false, every hand is sent.", live=True
    )

    def check(self) -> None:
        if not self.source:
            raise WallError("parameter 'source' is empty; give this camera a name, such as 'camera'")
        if len(self.region) != 4 or self.region[0] >= self.region[2] or self.region[1] >= self.region[3]:
            raise WallError(
                f"parameter 'region' is {list(self.region)}; give [left, top, right, bottom] "
                "with left below right and top below bottom, such as [0.2, 0.0, 0.8, 1.0]"
            )


@dataclass(frozen=True)
class GestureSettings(Settings):
    pinch_close: float = setting(
        0.33,
        "A pinch starts when the thumb's tip is nearer than this to the index's.",
        unit="palm lengths",
        within=(0.05, 1.5),
        live=True,
    )
    pinch_open: float = setting(
        0.52,
        "A pinch ends when it is farther than this.",
        unit="palm lengths",
        within=(0.05, 2.0),
        live=True,
    )
    fist_close: float = setting(
        1.35,
        "A fist starts when every fingertip is nearer to the wrist than this, with its knuckle at 1.",
        within=(0.5, 2.0),
        live=True,
    )
    fist_open: float = setting(
        1.52, "A fist ends when one is farther than this.", within=(0.5, 2.5), live=True
    )
    confirm_frames: int = setting(
        2, "Frames in a row that a new grip must last before it counts.", within=(1, 30), live=True
    )
    coast_time: float = setting(
        0.2, "How long a hand that is out of sight keeps its grip.", unit="s", within=(0.0, 2.0), live=True
    )
    smoothing_cutoff: float = setting(
        1.5,
        "Cut-off of the One Euro filter for a still hand. Lower is steadier.",
        unit="Hz",
        within=(0.05, 100.0),
        live=True,
    )
    smoothing_beta: float = setting(
        2.0,
        "How the cut-off rises with the hand's speed. Higher lags less.",
        unit="Hz per palm length/s",
        within=(0.0, 100.0),
        live=True,
    )
    mirror: bool = setting(True, "Without a calibration: the camera faces the visitors.", live=True)
    margin: float = setting(
        0.12,
        "Without a calibration: the share of the image, on each side, that lies beyond the wall's edge.",
        within=(0.0, 0.45),
        live=True,
    )
    calibration: str = setting("", "The camera's calibration file; when empty, the one `calibrate` writes.")

    def check(self) -> None:
        for grip in ("pinch", "fist"):
            closes, opens = getattr(self, f"{grip}_close"), getattr(self, f"{grip}_open")
            if closes >= opens:
                raise WallError(
                    f"parameter '{grip}_close' ({closes:g}) must be below '{grip}_open' ({opens:g}); "
                    "change the other one first"
                )
