import pytest

from water_wall_ros.app.graph import topics

# More pictures than the show takes to reach its first pinch.
PICTURES = 120


@pytest.mark.slow
def test_visitor_holds_up_its_hand_until_the_last_node_that_it_needs_has_come(wall):
    (wall.folder / "stream.yaml").write_text("spacing: 0.03\nemitters: [{from: 1.5, to: 1.7, speed: 1}]\n")
    pointers, ink = wall.listen(topics.POINTERS), wall.listen(topics.INK)
    wall.start(camera="sim", scene="stream.yaml", parts="sensing,physics", bodies="false", packets="false")

    def palms():
        return [pointer.palm.x for message in list(pointers) for pointer in message.pointers]

    wall.until(lambda: len(palms()) > PICTURES, "the raised hand is seen")
    assert max(palms()) - min(palms()) < 0.1
    wall.start_node("renderer", display="none", resolution="320x180")
    wall.until(lambda: ink and ink[-1].strokes, "it draws, now that there is a picture")
