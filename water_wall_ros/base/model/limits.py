"""Limits on what other programs may send. Each is far above real use, and bounds the cost of a step."""

from collections.abc import Iterable

MAX_SOURCES = 64  # of pointers, and again of obstacles, at one time
MAX_SOURCE_LENGTH = 128  # characters
MAX_POINTERS = 32  # in one message
MAX_POINTERS_IN_ALL = 104
MAX_PHONES = 40  # each is one source with one pointer
MAX_OBSTACLES = 64  # in one message, and in all
MAX_OBSTACLE_POINTS = 32
MAX_SILHOUETTES = 8  # sources of them at one time
MAX_MASK_PIXELS = 2_100_000  # a little over 1920x1080; the wall uses about 20,000
MAX_COORDINATE_M = 100.0
SMALLEST_WALL_M = 0.1
# Of each topic, in 1/60 s. A pointer with a skeleton is 240 bytes, and an obstacle's point 24.
MAX_BYTES_A_STEP = 16_384


def check_source_name(source: str) -> None:
    if len(source) > MAX_SOURCE_LENGTH:
        raise ValueError(f"the source's name is longer than the limit of {MAX_SOURCE_LENGTH} characters")


def are_lengths(*values: float) -> bool:
    """Whether each could be a wall's width or height."""
    return all(SMALLEST_WALL_M <= value <= MAX_COORDINATE_M for value in values)


def check_coordinates(values: Iterable[float]) -> None:
    for value in values:
        if not abs(value) <= MAX_COORDINATE_M:
            raise ValueError(f"{value} is not a number within {MAX_COORDINATE_M:g} m of the wall's origin")
