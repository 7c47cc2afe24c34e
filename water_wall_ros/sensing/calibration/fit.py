"""Fits a `CameraMap` to pairs of points, and refuses pairs that would give a bad one.

RANSAC turns away gross mistakes. Of the homography alone, with a radial lens, and with a bent wall, it keeps
whichever best predicts each point when that point is left out.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import pdist, squareform

from water_wall_ros.base.model.state import Layout
from water_wall_ros.errors import WallError
from water_wall_ros.sensing.calibration.camera_map import CameraMap, Points
from water_wall_ros.sensing.calibration.smooth_map import PLAIN, SUPPLENESS, SmoothMap, Suppleness

Indices = NDArray[np.intp]
Area = tuple[float, float, float, float]  # left, bottom, right and top, in metres

# Four points fix a homography and say nothing of its error. Six leave a check when any one is left out.
MIN_POINTS = 6
# Far more than anyone pinches. The time to fit grows with the cube of the count.
MAX_POINTS = 300

# The shares below are of the points' extent on the wall: the longer side of their bounding box.
MAX_ERROR_SHARE = 0.03  # a cursor this far from the hand feels broken
GROSS_SHARE = 0.08  # no lens or curve moves a point so far from the plain homography
NEGLIGIBLE_SHARE = 0.01  # a point that misses by less is never called bad

# A point is bad when the others miss it by this many times their own error.
OUTLIER_FACTOR = 3.5
MAX_OUTLIER_SHARE = 0.25

# Points that span less than this share of the wall say too little of the lens for the rest.
MIN_COVERED = 0.25
# A model that misses the points by up to this many times the best one's error fits them about as well.
RIVAL_FACTOR = 1.5

# Points nearer than this share of their extent are one point.
SAME_SHARE = 0.002
# Points whose spread across their main direction is below this share of that along it lie on a line.
LINE_SHARE = 0.04

# Up to this many points are left out one at a time, and more than that in this many groups.
FOLDS = 16
# The wall beyond the points is tried on a grid of this many places a side.
PROBES_A_SIDE = 33


@dataclass(frozen=True, eq=False)
class Pairs:
    image: Points  # 0..1 across the unmirrored image
    wall: Points  # metres
    names: tuple[str, ...]  # how the user finds each one, such as "line 7" or "target 3"


@dataclass(frozen=True, eq=False)
class Fit:
    camera_map: CameraMap
    error: float  # root mean square miss, in metres, at points that were left out of the fit in turn
    worst: float
    used: int
    ignored: dict[str, float]  # the name of each bad point, and how far it is from where the others put it
    wall_error: float  # the likely miss, in metres, where the whole wall is least certain
    warning: str


@dataclass(frozen=True, eq=False)
class _Trial:
    """The best model of some of the pairs."""

    model: SmoothMap
    misses: NDArray[np.float64]
    folds: list[SmoothMap]

    @property
    def error(self) -> float:
        return float(np.sqrt(np.mean(self.misses**2)))


class _Reach:
    """How far a fit can be trusted over the part of `area` that the points' plain homography sees."""

    def __init__(self, image: Points, wall: Points, area: Area) -> None:
        sides = (np.linspace(area[axis], area[axis + 2], PROBES_A_SIDE) for axis in (0, 1))
        places = np.stack(np.meshgrid(*sides), axis=-1).reshape(-1, 2)
        probes = cv2.perspectiveTransform(places[None], cv2.findHomography(wall, image)[0])[0]
        seen = ((probes >= 0) & (probes <= 1)).all(axis=1)
        self._probes = np.vstack([image, probes[seen]])
        whole = np.vstack([wall, places[seen]])
        self.extent = float(np.ptp(whole, axis=0).max())
        self.covered = _hull_area(wall) / _hull_area(whole)  # the share that lies among the points

    def error(self, folds: list[SmoothMap]) -> float:
        """The jackknife's standard error where it is greatest. Each fold was fitted without some points."""
        places = np.array([model(self._probes) for model in folds])
        return float(np.sqrt((len(folds) - 1) * places.var(axis=0).sum(axis=1).max()))


def fit_camera_map(pairs: Pairs, max_error: float | None = None, area: Area | None = None) -> Fit:
    """Raises `WallError` for too few, repeated, collinear or huddled points, or an error over `max_error` m.

    `area` is the part of the wall that the camera is to serve.
    """
    _check(pairs)
    count, extent = len(pairs.names), _extent(pairs.wall)
    least = max(MIN_POINTS, count - int(MAX_OUTLIER_SHARE * count))
    kept = _without_gross_outliers(pairs, least)
    trial = _best_trial(pairs, kept)
    if len(kept) > FOLDS:
        # Among so many, the bad points stand out all at once, which saves a round of fits for each.
        usual = max(OUTLIER_FACTOR * float(np.median(trial.misses)), NEGLIGIBLE_SHARE * extent)
        rest = kept[trial.misses <= usual]
        if least <= len(rest) < len(kept) and not _on_a_line(pairs.wall[rest]):
            kept, trial = rest, _best_trial(pairs, rest)
    while len(kept) > least:
        suspect = _most_suspect(pairs, kept, trial)
        rest = kept[kept != suspect]
        if _on_a_line(pairs.wall[rest]):
            break
        without = _best_trial(pairs, rest)
        if _misses(pairs, without.model)[suspect] <= _tolerance(without, extent):
            break
        kept, trial = rest, without
    # The first, rough sifting may have turned away good points, as in the corners of a wide lens.
    cleared = np.union1d(kept, np.flatnonzero(_misses(pairs, trial.model) <= _tolerance(trial, extent)))
    if len(cleared) > len(kept):
        kept, trial = cleared, _best_trial(pairs, cleared)

    limit = MAX_ERROR_SHARE * extent if max_error is None else max_error
    if not trial.error <= limit:
        raise WallError(
            f"the points disagree: the error on left-out points is {1000 * trial.error:.0f} mm, over the "
            f"limit of {1000 * limit:.0f} mm, and worst at {pairs.names[kept[trial.misses.argmax()]]}; "
            "measure again, with the camera fixed and the hand always as far from the wall"
        )
    reach = _Reach(pairs.image[kept], pairs.wall[kept], area or _likely_area(pairs.wall[kept]))
    wall_limit = max(MAX_ERROR_SHARE * reach.extent, limit)
    if reach.error(trial.folds) > wall_limit:
        # A supple model may win among the points by chance, and swing wildly beyond them.
        rivals = (item for item in _trials(pairs, kept) if item.error <= RIVAL_FACTOR * trial.error)
        trial = min(rivals, key=lambda item: reach.error(item.folds))
    wall_error = reach.error(trial.folds)
    warning = _judge_reach(reach, wall_error, wall_limit)
    misses = _misses(pairs, trial.model)
    ignored = {pairs.names[index]: float(misses[index]) for index in range(count) if index not in kept}
    worst = float(trial.misses.max())
    return Fit(trial.model.to_camera_map(), trial.error, worst, len(kept), ignored, wall_error, warning)


def _judge_reach(reach: _Reach, error: float, limit: float) -> str:
    huddled, unsure = reach.covered < MIN_COVERED, not error <= limit
    if not huddled and not unsure:
        return ""
    miss = f"{1000 * error:.0f} mm, over the limit of {1000 * limit:.0f} mm" if unsure else "more than this"
    sentence = (
        f"the points span {reach.covered:.0%} of the wall that the camera sees, and toward its edges the "
        f"cursor may miss by {miss}; add points near the corners, or give --area if the wall is smaller"
    )
    if huddled and unsure:
        raise WallError(sentence)
    return sentence


def _check(pairs: Pairs) -> None:
    count = len(pairs.names)
    if count < MIN_POINTS:
        raise WallError(f"too few points: {count}, and at least {MIN_POINTS} are needed; twelve are better")
    if count > MAX_POINTS:
        raise WallError(f"too many points: {count}, over the limit of {MAX_POINTS}")
    same_in_image, same_on_wall = _coincidences(pairs.image), _coincidences(pairs.wall)
    for first, second in np.argwhere(same_in_image & same_on_wall):
        raise WallError(
            f"repeated points: {pairs.names[second]} is the same as {pairs.names[first]}; give each once"
        )
    for place, points, same in (
        ("on the wall", pairs.wall, same_on_wall),
        ("in the image", pairs.image, same_in_image),
    ):
        if (distinct := count - int(same.any(axis=0).sum())) < MIN_POINTS:
            raise WallError(
                f"repeated points: only {distinct} of the {count} differ {place}, "
                f"and at least {MIN_POINTS} must"
            )
        if _on_a_line(points):
            raise WallError(
                f"collinear points: all, or all but one, lie on one line {place}; spread them over the wall"
            )


def _likely_area(wall: Points) -> Area:
    """A wall that has these points in its middle, and is no smaller than the default one."""
    low = np.minimum(wall.min(axis=0), 0.0)
    high = np.maximum(wall.max(axis=0) + wall.min(axis=0) - low, Layout.size)
    return float(low[0]), float(low[1]), float(high[0]), float(high[1])


def _hull_area(points: Points) -> float:
    return cv2.contourArea(cv2.convexHull(points.astype(np.float32)))


def _extent(points: Points) -> float:
    return float(np.ptp(points, axis=0).max())


def _coincidences(points: Points) -> NDArray[np.bool_]:
    """True at [i, j] when the later point j is where point i is."""
    return np.triu(squareform(pdist(points)) <= SAME_SHARE * _extent(points), k=1)


def _on_a_line(points: Points) -> bool:
    """Whether all, or all but one, are collinear. Such points do not fix a homography."""
    others = (np.delete(points, index, axis=0) for index in range(len(points)))
    spreads = (np.linalg.svd(rest - rest.mean(axis=0), compute_uv=False) for rest in others)
    return any(across <= LINE_SHARE * along for along, across in spreads)


def _without_gross_outliers(pairs: Pairs, least: int) -> Indices:
    """RANSAC's consensus, or all the pairs when that is too small to trust."""
    _, mask = cv2.findHomography(pairs.image, pairs.wall, cv2.RANSAC, GROSS_SHARE * _extent(pairs.wall))
    kept = np.flatnonzero(mask)
    return kept if len(kept) >= least and not _on_a_line(pairs.wall[kept]) else np.arange(len(pairs.names))


def _best_trial(pairs: Pairs, kept: Indices) -> _Trial:
    return min(_trials(pairs, kept), key=lambda trial: trial.error)


def _trials(pairs: Pairs, kept: Indices) -> list[_Trial]:
    choices = SUPPLENESS if len(kept) > MIN_POINTS else (PLAIN,)
    return [_trial(pairs, kept, suppleness) for suppleness in choices]


def _trial(pairs: Pairs, kept: Indices, suppleness: Suppleness) -> _Trial:
    misses = np.empty(len(kept))
    folds = np.arange(len(kept)) % FOLDS
    models = [_model(pairs, kept[folds != fold], suppleness) for fold in np.unique(folds)]
    for fold, model in enumerate(models):
        misses[folds == fold] = _misses(pairs, model)[kept[folds == fold]]
    return _Trial(_model(pairs, kept, suppleness), misses, models)


def _most_suspect(pairs: Pairs, kept: Indices, trial: _Trial) -> int:
    """Of the worst-missed points, the one without which the rest agree best.

    The largest miss alone would mislead: a bad point also makes the corner next to it look bad.
    """

    def disagreement(index: int) -> float:
        return min(_model(pairs, kept[kept != index], suppleness).cost for suppleness in SUPPLENESS[:2])

    return int(min(kept[np.argsort(-trial.misses)[:FOLDS]], key=disagreement))


def _model(pairs: Pairs, chosen: Indices, suppleness: Suppleness) -> SmoothMap:
    return SmoothMap(pairs.image[chosen], pairs.wall[chosen], suppleness)


def _misses(pairs: Pairs, model: SmoothMap) -> NDArray[np.float64]:
    return np.linalg.norm(model(pairs.image) - pairs.wall, axis=1)


def _tolerance(trial: _Trial, extent: float) -> float:
    return max(OUTLIER_FACTOR * trial.error, NEGLIGIBLE_SHARE * extent)
