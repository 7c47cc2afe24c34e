"""What a `World` shows after a step, for a stage in the same process."""

from typing import NamedTuple

from water_wall_ros.base.model.ghost import Ghost
from water_wall_ros.base.model.rounds import Round
from water_wall_ros.base.model.state import Packet, Stroke, Water
from water_wall_ros.base.model.toys import GoalState, ToyState
from water_wall_ros.output.stage.stage import Stage
from water_wall_ros.sim.world import Events, World


class Report(NamedTuple):
    """A copy, so the world may go on in another thread."""

    events: Events
    water: Water
    packets: list[Packet]
    score: int
    round: Round
    toys: list[ToyState]
    goals: list[GoalState]
    ghost: Ghost | None
    strokes: list[Stroke] | None  # if they have changed

    @classmethod
    def of(cls, world: World, events: Events) -> "Report":
        strokes = world.strokes() if events.ink_changed else None
        game = world.packets(), world.score, world.round
        return cls(events, world.water(), *game, world.toys(), world.goals(), world.ghost, strokes)

    def show_on(self, stage: Stage) -> None:
        stage.add_water(self.water)
        stage.add_packets(self.packets, self.score)
        stage.contest.set_round(self.round)
        stage.playthings.add_toys(self.toys)
        stage.playthings.set_goals(self.goals)
        stage.playthings.set_ghost(self.ghost)
        if self.strokes is not None:
            stage.set_ink(self.strokes)
        for opened in self.events.opened:
            stage.add_catch(opened.packet_id, opened.position[:2])
