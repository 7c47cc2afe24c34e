from water_wall_ros.errors import WallError
from water_wall_ros.nodes.shell.faults import Faults, Health, Level, english


def test_no_fault_hides_another_and_the_worst_comes_first():
    faults = Faults(lambda key, text: None)
    faults.set("scene", WallError("a.yaml is empty;\nrestore it"))
    faults.set("screen", "No screen.", "Switch it on.", Level.ERROR)
    lines = faults.lines_with(Health("Busy", {"fps": 3}, Level.WARN))
    assert english(lines) == "No screen. Switch it on.\nBusy\na.yaml is empty; restore it"
    assert [(line.code, line.level) for line in lines] == [
        ("screen", Level.ERROR),
        ("state", Level.WARN),
        ("scene", Level.WARN),
    ]
    faults.clear("screen")
    faults.set("scene", "")
    assert faults.lines_with(Health("Drawing")) == [Health("Drawing")]


def test_a_fault_is_logged_once_while_it_stands():
    logged = []
    faults = Faults(lambda key, text: logged.append(text))
    for cause in ("Gone", "Gone", "", "Gone"):
        faults.set("file", cause, "Restore it.")
    assert logged == ["Gone. Restore it."] * 2
