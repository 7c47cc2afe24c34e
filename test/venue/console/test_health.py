import pytest

from water_wall_ros.app.graph.arguments import Arguments
from water_wall_ros.app.graph.plan import processes_for
from water_wall_ros.app.graph.roles import ROLES
from water_wall_ros.venue.console.health import MAX_NODES, SILENT_S, STARTING_S, HealthBoard


@pytest.fixture
def board():
    board = HealthBoard("/wall", ROLES)
    for name in ("physics", "left/renderer"):
        board.note(f"/wall/{name}: status", 0, "Running", {"fps": "60"}, 0.0)
    return board


def test_the_headline_is_the_worst_news(board):
    assert board.summary(1.0)["headline"] == "All is well"
    board.note("/wall/rewards: status", 1, "The stock is spent", {}, 1.0)
    board.note("/wall/left/camera: status", 2, "Unplugged", {}, 1.0)
    assert board.summary(1.0)["headline"] == "Camera (left): Unplugged"


def test_a_node_that_falls_silent_or_never_starts_is_reported(board):
    assert board.summary(SILENT_S)["headline"].startswith("Water: Not answering")
    assert (board.stations("renderer", 1.0), board.stations("renderer", SILENT_S)) == (["left"], [])
    assert HealthBoard("/wall", ROLES).summary(0.0)["headline"].startswith("Water: Has not started yet")


def test_a_node_that_ought_to_run_is_named_though_it_never_reported():
    board = HealthBoard("/wall", ROLES, ["physics", "left/renderer", "right/renderer", "rewards"])
    for now, level in ((1.0, "warn"), (STARTING_S, "error")):
        for name in ("physics", "left/renderer"):
            board.note(f"/wall/{name}: status", 0, "Running", {}, now)
        named = [(item["level"], item["text"].partition(":")[0]) for item in board.summary(now)["warnings"]]
        assert named == [(level, "Projector (right)"), (level, "Prizes")]


@pytest.mark.parametrize("words", [{}, {"camera": "none", "packets": "false"}, {"station": "left"}])
def test_the_console_expects_just_what_is_launched_with_it(words):
    processes = processes_for(Arguments(namespace="wall", **words))
    expected = next(item for item in processes if item.name == "console").parameters["expected_nodes"]
    board = HealthBoard("/wall", ROLES, expected)
    for missing, process in enumerate(processes):
        assert len(board.summary(0.0)["warnings"]) == len(processes) - missing
        board.note(f"{process.namespace}/{process.name}: status", 0, "Running", {}, 0.0)
    assert board.summary(0.0)["headline"] == "All is well"


def test_no_warning_hides_another_or_a_pause(board):
    board.note("/wall/physics: status", 1, "Busy\nThe scene is damaged", {}, 1.0)
    board.note("/wall/left/camera: status", 2, "Unplugged", {}, 1.0)
    board.paused = board.blank = True
    assert [item["text"].partition(".")[0] for item in board.summary(1.0)["warnings"]] == [
        "Camera (left): Unplugged",
        "Water: The wall is blank",
        "Water: The wall is paused",
        "Water: Busy",
        "Water: The scene is damaged",
    ]


@pytest.mark.parametrize(
    "name",
    [
        "/wall_2/physics: status",
        "/wall/inner/physics: status",
        "/wall/a b/camera: status",
        "/wall/usb_cam: status",
        "physics: status",
    ],
)
def test_other_walls_and_other_programs_are_left_out(board, name):
    assert board.note(name, 2, "Broken", {}, 0.0) is None
    assert board.summary(0.0)["level"] == "ok"


def test_the_board_is_bounded(board):
    for number in range(2 * MAX_NODES):
        board.note(f"/wall/s{number}/camera: status", 0, "", {}, 0.0)
    assert len(board.reports()) == MAX_NODES
