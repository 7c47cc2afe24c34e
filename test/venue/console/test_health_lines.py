import json

import pytest

from water_wall_ros.app.graph.roles import ROLES
from water_wall_ros.base.languages.catalogues import catalogue_for
from water_wall_ros.base.phrase import Phrase, then
from water_wall_ros.venue.console.health import HealthBoard
from water_wall_ros.venue.console.health_lines import LINES_KEY, encode_lines

FAULT = then(Phrase("Playing {name}", name="Paused"), Phrase("Call the technician."))


def camera_part(encoded, language):
    board = HealthBoard("/wall", ROLES)
    board.note("/wall/camera: status", 1, FAULT, {"fps": "3", LINES_KEY: encoded}, 0.0)
    return next(
        part for part in board.summary(0.0, catalogue_for(language))["parts"] if part["node"] == "camera"
    )


def test_a_line_crosses_with_its_code_and_values_and_is_translated_but_for_those():
    encoded = encode_lines([("file", "warn", FAULT)])
    assert json.loads(encoded)["lines"][0]["code"] == "file"
    assert camera_part(encoded, "en")["message"] == "Playing Paused. Call the technician."
    part = camera_part(encoded, "zh")
    assert (part["message"], part["figures"]) == ("正在播放：Paused。请联系技术人员。", [["每秒帧数", "3"]])


@pytest.mark.parametrize(
    "encoded",
    ["", "[]", "[" * 9000, '{"version": 1, "lines": []}', '{"version": 1, "lines": [{"phrase": 3}]}'],
    ids=["none", "no mapping", "deep", "empty", "no phrase"],
)
def test_without_sound_lines_the_english_is_shown(encoded):
    assert camera_part(encoded, "zh")["message"] == FAULT
