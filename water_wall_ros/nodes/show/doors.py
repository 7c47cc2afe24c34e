"""Tells the wall whether it is open."""

import time

from std_msgs.msg import Float64
from std_srvs.srv import SetBool

from water_wall_ros.app.graph import topics
from water_wall_ros.errors import WallError
from water_wall_ros.nodes.shell.base import WallNode
from water_wall_ros.venue.folders import console_folder
from water_wall_ros.venue.show.settings import ShowSettings
from water_wall_ros.venue.show.staying import STAY_OPEN_FILE, StayOpen


class Doors:
    """It sets no parameter of `physics`, so the staff's Pause and Blank stay as they left them."""

    def __init__(self, node: WallNode, settings: ShowSettings) -> None:
        self.closed = False
        self._node = node
        self._staying = StayOpen(console_folder(node.get_namespace()) / STAY_OPEN_FILE)
        self._closed_for, self._stay_open_for = map(node.publisher, (topics.CLOSED_FOR, topics.STAY_OPEN_FOR))
        self.configure(settings)
        node.create_service(topics.STAY_OPEN.type, topics.STAY_OPEN.name, self._on_request)
        node.every(1.0, self._publish)

    def configure(self, settings: ShowSettings) -> None:
        self._hours, self._stay_s = settings.hours, 3600 * settings.stay_open_hours
        self._publish()

    def stay_open(self, wanted: bool) -> None:
        try:
            self._staying.set(time.time(), self._stay_s if wanted else 0.0)
        except WallError as error:
            self._node.faults.set("stay_open", error)
        else:
            self._node.faults.clear("stay_open")
        self._publish()

    def open_at(self, moment: float) -> bool:
        now = time.time()
        return self._staying.seconds_left(now) > moment - now or not self._hours.closed_for(moment)

    def _on_request(self, request: SetBool.Request, response: SetBool.Response) -> SetBool.Response:
        self.stay_open(request.data)
        response.success = True
        return response

    def _publish(self) -> None:
        now = time.time()
        staying_s = self._staying.seconds_left(now)
        closed_s = 0.0 if staying_s else self._hours.closed_for(now)
        if self.closed != (closed_s > 0):
            self.closed = closed_s > 0
            self._node.get_logger().info("The wall has closed" if self.closed else "The wall has opened")
        self._closed_for.publish(Float64(data=closed_s))
        if self._hours.spans:
            self._stay_open_for.publish(Float64(data=staying_s))
