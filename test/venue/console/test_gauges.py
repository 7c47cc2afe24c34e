from support.clips import hand, hand_frame

from water_wall_ros.base.model.pointers import Grip
from water_wall_ros.venue.console.gauges import Gauges


def test_a_hand_has_the_grip_of_its_own_cameras_pointer_whatever_its_shape():
    gauges = Gauges()
    gauges.frame = hand_frame(0, hand(1, pinch=1.0), hand(2), hand(3))
    gauges.note_grips(gauges.frame.source, {2: Grip.FIST, 3: 200})
    gauges.note_grips("another source", {1: Grip.PINCH})
    assert [reading["grip"] for reading in gauges.readings()] == ["open", "fist", "open"]
    measure, closes, opens = gauges.readings()[0]["pinch"]
    assert measure < closes < opens
