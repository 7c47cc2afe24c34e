"""The wall that some launch arguments would start, worked out without fetching or opening anything."""

from water_wall_ros.app.graph import plan
from water_wall_ros.app.graph.arguments import Arguments
from water_wall_ros.app.graph.checks import Values
from water_wall_ros.base.settings import S
from water_wall_ros.sensing.hands.settings import TrackerSettings
from water_wall_ros.venue.console.health import Report


class Site:
    def __init__(self, arguments: Arguments) -> None:
        """Raises `WallError` for a mistake in the arguments or the parameter file."""
        self.arguments = arguments
        self.running: list[Report] = []  # from this wall's nodes that are up
        self.namespace = plan.absolute(arguments.namespace)
        self.processes = {process.label: process for process in plan.processes_for(arguments)}
        self.renderers = [label for label, process in self.processes.items() if process.name == "renderer"]

    def runs(self, node: str) -> bool:
        return node in self.processes

    def values(self, node: str) -> Values:
        """Empty for a node that does not run here."""
        return self.processes[node].parameters if self.runs(node) else {}

    def settings(self, node: str, kind: type[S]) -> S:
        return kind.among(self.values(node))

    def full_name(self, node: str) -> str:
        return plan.absolute(self.processes[node].namespace, self.processes[node].name)

    @property
    def driver_topic(self) -> str:
        """The full name of the topic on which another driver is to supply the images, if one is."""
        topic = self.settings("hand_tracker", TrackerSettings).image_topic
        if self.runs("camera") or not self.runs("hand_tracker") or topic == TrackerSettings.image_topic:
            return ""
        return (
            topic if topic.startswith("/") else plan.absolute(self.processes["hand_tracker"].namespace, topic)
        )
