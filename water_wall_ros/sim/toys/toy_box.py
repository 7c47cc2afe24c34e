"""A scene's toys. The water moves them through a step, and pymunk then settles all else that they meet."""

import math
from collections.abc import Sequence

import numpy as np
import pymunk
import shapely
from numpy.typing import NDArray

from water_wall_ros.base.model.figures import Figures
from water_wall_ros.base.model.shapes import Mover
from water_wall_ros.base.model.state import STEP_S
from water_wall_ros.base.model.toys import Toy, ToyState
from water_wall_ros.scene.scene import Scene
from water_wall_ros.sim.toys.build import build
from water_wall_ros.sim.toys.hinges import HINGES, Fill
from water_wall_ros.sim.toys.people import shove
from water_wall_ros.sim.toys.surroundings import Surroundings, shapes_of

# A float that has been off the wall for this long comes back to where it started.
AWAY_S = 1.5

# In a step, no toy moves by more than this share of its narrower side, or it could jump a line.
_LONGEST_MOVE = 0.45
# In spacings. A contact shifts a toy by no more than this in a step, since the water cannot see that coming.
_LONGEST_SHIFT = 0.3
_FEELERS = 24
# Of a hinged toy, in kilograms. Its pin holds it whatever the value.
_PINNED_MASS = 1e6


class _Piece:
    """One toy, and its body in pymunk's space."""

    def __init__(self, toy: Toy, scene: Scene, space: pymunk.Space) -> None:
        self.toy, self.away_s = toy, 0.0
        self.body, parts, self.offset = build(toy, scene.spacing)
        corners = np.concatenate(self.body.outline.rings)
        self.reach = float(np.hypot(*corners.T).max())
        ring = shapely.LinearRing(max(self.body.outline.rings, key=len))
        feelers = shapely.line_interpolate_point(ring, np.arange(_FEELERS) / _FEELERS, normalized=True)
        self.feelers = shapely.get_coordinates(feelers) @ (1, 1j)
        self.rigid = pymunk.Body(_PINNED_MASS if toy.is_hinged else self.body.mass, self.body.inertia)
        self.rigid.position = self.body.start
        space.add(self.rigid, *(shape for part in parts for shape in shapes_of(part, self.rigid)))
        self.hinge = HINGES[toy.kind](toy, self.body.inertia, scene.gravity) if toy.is_hinged else None
        if self.hinge:
            space.add(pymunk.PivotJoint(space.static_body, self.rigid, self.body.start))
            if self.hinge.stops:
                space.add(pymunk.RotaryLimitJoint(space.static_body, self.rigid, *self.hinge.stops))


class ToyBox:
    """Call `load`, let the water move `motion`, and then call `settle`."""

    def __init__(self, scene: Scene) -> None:
        self._scene, self._space = scene, pymunk.Space()
        self._space.collision_slop = 0.1 * scene.spacing
        self._space.collision_bias = 0.7 ** (1 / STEP_S)
        self.surroundings = Surroundings(self._space, scene)
        self._pieces = [_Piece(toy, scene, self._space) for toy in scene.scenery.toys]
        self.bodies = [piece.body for piece in self._pieces]
        # As `RigidBodies` takes it. The other tables have a column each for x, y and angle.
        self.motion = np.array([(*body.start, *(0.0,) * 7) for body in self.bodies])
        free = np.array([(not piece.hinge,) * 2 + (True,) for piece in self._pieces])
        self._masses = (
            np.array([(piece.rigid.mass,) * 2 + (piece.rigid.moment,) for piece in self._pieces]) * free
        )
        self._weights = self._masses * (0.0, -scene.gravity, 0.0)
        per_reach = np.array([(1.0, 1.0, 1 / piece.reach) for piece in self._pieces]) * free
        narrowest = [piece.reach if piece.hinge else min(piece.toy.size) for piece in self._pieces]
        self._top_speeds = (
            per_reach * np.maximum(narrowest, 4 * scene.spacing)[:, None] * (_LONGEST_MOVE / STEP_S)
        )
        self._longest_shifts = per_reach * _LONGEST_SHIFT * scene.spacing
        # The change of velocity that contacts gave in the last step, and the part given twice running.
        self._bumps, self._support = np.zeros((2, len(self._pieces), 3))

    def states(self) -> list[ToyState]:
        states = []
        for piece, (x, y, angle, vx, vy, spin) in zip(self._pieces, self.motion[:, :6].tolist(), strict=True):
            arm = complex(*piece.offset) * complex(math.cos(angle), math.sin(angle))
            velocity = vx + spin * arm.imag, vy - spin * arm.real
            states.append(ToyState(piece.toy.name, x - arm.real, y - arm.imag, angle, *velocity, spin))
        return states

    def load(self, fill: Fill) -> None:
        """What a toy rests on goes on bearing it through the step, or it would sink in and stir the water."""
        self.motion[:, 6:] = self._weights + self._masses * self._support / STEP_S
        for piece, row in zip(self._pieces, self.motion, strict=True):
            if piece.hinge:
                row[8] += piece.hinge.torque(float(row[2]), float(row[5]), fill)

    def settle(self, movers: Sequence[Mover], figures: Figures) -> list[float]:
        """Returns the x of each toy that knocks."""
        places, speeds = self.motion[:, :3], self.motion[:, 3:6]
        unsupported = speeds - self._support
        after = self._collide(places, unsupported, movers, figures)
        bumps = after[:, 3:] - unsupported
        self._support = np.clip(bumps, np.minimum(self._bumps, 0.0), np.maximum(self._bumps, 0.0))
        self._bumps = bumps
        # A contact is taken to have acted evenly through the step.
        shifts = after[:, :3] - places + (after[:, 3:] - speeds) * (STEP_S / 2)
        places += np.clip(shifts, -self._longest_shifts, self._longest_shifts)
        speeds[:] = np.clip(after[:, 3:], -self._top_speeds, self._top_speeds)
        knocks = []
        for index, (piece, (x, y, angle)) in enumerate(zip(self._pieces, places.tolist(), strict=True)):
            if not piece.hinge:
                self._bring_back(index, x, y)
            elif piece.hinge.knocked(angle):
                knocks.append(x)
        return knocks

    def _collide(
        self,
        places: NDArray[np.float64],
        speeds: NDArray[np.float64],
        movers: Sequence[Mover],
        figures: Figures,
    ) -> NDArray[np.float64]:
        """pymunk moves its bodies before it looks for contacts, so they are put one step back."""
        rows, discs = np.hstack([places - speeds * STEP_S, speeds]).tolist(), []
        for piece, (x, y, angle, vx, vy, spin) in zip(self._pieces, rows, strict=True):
            rigid = piece.rigid
            rigid.position, rigid.angle, rigid.velocity, rigid.angular_velocity = (
                (x, y),
                angle,
                (vx, vy),
                spin,
            )
            discs.append((x, y, piece.reach + self._scene.spacing))
            if len(figures.distance):
                shove(rigid, piece.feelers, figures, piece.toy.is_hinged)
        self.surroundings.set_movers(movers, discs)
        self._space.step(STEP_S)
        bodies = (piece.rigid for piece in self._pieces)
        return np.array(
            [(*body.position, body.angle, *body.velocity, body.angular_velocity) for body in bodies]
        )

    def _bring_back(self, index: int, x: float, y: float) -> None:
        piece, (width, height) = self._pieces[index], self._scene.size
        on_wall = -piece.reach < x < width + piece.reach and -piece.reach < y < height + piece.reach
        piece.away_s = 0.0 if on_wall else piece.away_s + STEP_S
        if piece.away_s > AWAY_S:
            turns = round(self.motion[index, 2] / math.tau)
            self.motion[index, :6] = *piece.body.start, turns * math.tau, 0.0, 0.0, 0.0
            self._bumps[index] = self._support[index] = 0.0
