import pytest
import yaml
from rclpy.qos import DurabilityPolicy, QoSCompatibility, QoSProfile, ReliabilityPolicy, qos_check_compatible

from water_wall_ros.app.graph import topics
from water_wall_ros.base.files.paths import config_folder

MANAGER = yaml.safe_load((config_folder() / "wall.rviz").read_text())["Visualization Manager"]

# As rviz_default_plugins declares them, and as rviz_common names the policies.
MESSAGE_TYPES = {
    "rviz_default_plugins/PointCloud2": "sensor_msgs/msg/PointCloud2",
    "rviz_default_plugins/MarkerArray": "visualization_msgs/msg/MarkerArray",
    "rviz_default_plugins/Image": "sensor_msgs/msg/Image",
}
RELIABILITY = {"Reliable": ReliabilityPolicy.RELIABLE, "Best Effort": ReliabilityPolicy.BEST_EFFORT}
DURABILITY = {"Volatile": DurabilityPolicy.VOLATILE, "Transient Local": DurabilityPolicy.TRANSIENT_LOCAL}


def watch(wall, display):
    """Subscribes as rviz would from the wall's namespace, and returns the first message."""
    wanted, received = display["Topic"], []
    topic = topics.Interface(wanted["Value"], MESSAGE_TYPES[display["Class"]], "")
    qos = QoSProfile(
        depth=wanted["Depth"],
        reliability=RELIABILITY[wanted["Reliability Policy"]],
        durability=DURABILITY[wanted["Durability Policy"]],
    )
    name = wall.probe.resolve_topic_name(topic.name)
    (offer,) = wall.until(lambda: wall.probe.get_publishers_info_by_topic(name), f"{name} exists")
    assert offer.topic_type == topic.type_name
    # rviz leaves liveliness to the middleware, which always earns a warning here.
    assert qos_check_compatible(offer.qos_profile, qos)[0] != QoSCompatibility.ERROR
    subscription = wall.probe.create_subscription(topic.type, topic.name, lambda m: received.append(m), qos)
    wall.until(lambda: received, f"a message arrives on {name}")
    wall.probe.destroy_subscription(subscription)
    return received[0]


@pytest.mark.slow
def test_every_display_gets_messages_that_it_can_show_from_the_running_graph(wall):
    wall.start(camera="sim", resolution="320x180")
    displays = {display["Name"]: display for display in MANAGER["Displays"]}
    shown = {name: watch(wall, display) for name, display in displays.items()}
    assert shown.keys() == {"Water", "Wall", "Camera", "Preview"}
    assert shown["Water"].header.frame_id == MANAGER["Global Options"]["Fixed Frame"]
    assert {"x", "y", "z", displays["Water"]["Channel Name"]} <= {
        field.name for field in shown["Water"].fields
    }
    assert {marker.ns for marker in shown["Wall"].markers} <= displays["Wall"]["Namespaces"].keys()
    for image in (shown["Camera"], shown["Preview"]):
        assert (image.encoding, image.step) == ("rgb8", 3 * image.width)
