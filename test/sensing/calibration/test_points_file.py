import re

import numpy as np
import pytest
from support.cameras import Room, named

from water_wall_ros.cli.main import main
from water_wall_ros.errors import WallError
from water_wall_ros.sensing.calibration.camera_map import load_map
from water_wall_ros.sensing.calibration.points_file import points_as_csv, read_points

HEADER = "image_x,image_y,wall_x,wall_y\n"
PLAIN = HEADER + "0.25,0.5,1.5,-0.125\n0.75,1,3,0.5\n"
EUROPEAN = PLAIN.replace(",", ";").replace(".", ",")

FORMS = {
    "plain": PLAIN.encode(),
    "semicolons": PLAIN.replace(",", ";").encode(),
    "decimal commas": EUROPEAN.encode(),
    "quoted decimal commas": re.sub(r"[^;\n]+", r'"\g<0>"', EUROPEAN).replace(";", ",").encode(),
    "BOM": PLAIN.encode("utf-8-sig"),
    "CRLF": PLAIN.replace("\n", "\r\n").encode(),
    "CR": PLAIN.replace("\n", "\r").encode(),
    "tabs in UTF-16": PLAIN.replace(",", "\t").encode("utf-16"),
    "spaces": PLAIN.replace(",", "   ").encode(),
    "letter case": PLAIN.upper().replace("_", " ").replace(",", " , ").encode(),
    "empty rows": ("\n" + PLAIN.replace("\n", "\n,,,\n\n")).encode(),
    "title row": ("Halle Süd; Kamera 1, Mai\n" + EUROPEAN).encode("cp1252"),
    "title with a stray quote": ('"North wall, 120 inch\n' + PLAIN).encode(),
    "comment": (PLAIN + "# measured by tape, twice\n").encode(),
    "all at once": ("Points;;;\n;;;\n" + EUROPEAN.upper()).replace("\n", "\r\n").encode("utf-8-sig"),
    "Chinese units": PLAIN.replace("wall_x", "wall_x\uff08米\uff09").encode("utf-16"),
    "GBK": "图,image_x,image_y,wall_x/厘米,wall_y (毫米)\n甲,.25,.5,150,-125\n乙,.75,1,3米,500\n".encode(
        "gbk"
    ),
    "full width": PLAIN.replace(",", "\uff0c").replace("5", "\uff15").replace("-", "\uff0d").encode(),
    "other columns": b"n,wall_y,wall_x,image_y,image_x,note\n1,-.125,1.5,.5,.25,a\n2,.5,3,1,.75\n",
    "units": b"image_x (0..1),image_y [%],wall_x_m,Wall Y (mm)\n25%,50,150 cm,-125\n7.5E-1,100,3 m,500\n",
}


@pytest.mark.parametrize("content", FORMS.values(), ids=FORMS)
def test_file_reads_the_same_however_it_was_saved(tmp_path, content):
    (path := tmp_path / "points.csv").write_bytes(content)
    pairs = read_points(path)
    assert np.allclose(pairs.image, [(0.25, 0.5), (0.75, 1)])
    assert np.allclose(pairs.wall, [(1.5, -0.125), (3, 0.5)])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("image_x,image_y,wall_x\n", "no column is headed wall_y;"),
        ("", "the header needs image_x, image_y, wall_x, wall_y"),
        (HEADER + "0,25,0,5,1,5,1,0\n", "line 2 has more cells.*semicolons"),
        (HEADER + "0.25,0.5,1.5\n", "line 2: wall_y is empty"),
        (HEADER + "\n#N/A,0.5,1.5,1\n", "line 3: image_x is '#N/A'"),
        (HEADER + "0.25,nan,1.5,1\n", "not a number"),
        (HEADER + "320,240,1.5,1\n", "divide pixels"),
        (HEADER + "0.25,0.5,1500,900\n", "in metres"),
        (HEADER + "0.25 m,0.5,1.5,1\n", "image_x cannot be in m"),
        (HEADER.replace("wall_x", "wall_x (英寸)"), "the unit of the column"),
        (HEADER.replace("wall_x", "wall_x (')"), "the unit of the column"),
        (HEADER.replace("wall_x", "wall_x\uff08米\uff09".encode("gbk").decode("cp1252")), "as CSV UTF-8"),
        (HEADER + '0.25,0.5,"1,500 mm",1\n', "line 2: .*thousands or decimals"),
        ("wall_x," + HEADER, "two columns are headed wall_x"),
        ("PK\x03\x04", "workbook"),
        (PLAIN * 10_000, "limit of 200,000 bytes"),
    ],
    ids=lambda text: text[-24:],
)
def test_bad_file_names_the_line_and_the_cause(tmp_path, content, cause):
    (path := tmp_path / "points.csv").write_text(content)
    with pytest.raises(WallError, match=cause):
        read_points(path)


def calibrate(folder, pairs, out="camera.yaml"):
    (folder / "points.csv").write_text(points_as_csv(pairs))
    return main(["calibrate", "--points", str(folder / "points.csv"), "--out", str(folder / out)])


def test_command_prints_the_left_out_error_first_and_saves_the_map(tmp_path, capsys):
    room = Room()
    pairs = room.pairs(noise=0.003)
    pairs.wall[4] += 0.4
    assert calibrate(tmp_path, pairs) == 0
    printed = capsys.readouterr().out
    assert 3 < float(re.search(r"([\d.]+) mm", printed)[1]) < 10
    assert "Ignored line 6" in printed
    assert room.fresh_error(load_map(tmp_path / "camera.yaml")) < 0.01


@pytest.mark.parametrize(
    ("image", "cause"),
    [
        (np.linspace((0.1, 0.1), (0.9, 0.9), 12), "collinear"),
        (np.tile([(0.1, 0.1), (0.9, 0.1), (0.5, 0.9)], (4, 1)), "repeated"),
        (np.array([(0.1, 0.1), (0.9, 0.1), (0.5, 0.9)]), "too few"),
        (np.empty((0, 2)), "too few"),
    ],
)
def test_refusal_leaves_the_old_file_intact(tmp_path, capsys, image, cause):
    (tmp_path / "camera.yaml").write_text("the old calibration")
    assert calibrate(tmp_path, named(image, 2 * image)) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert (tmp_path / "camera.yaml").read_text() == "the old calibration"


def test_points_file_is_never_overwritten(tmp_path):
    assert calibrate(tmp_path, Room().pairs(), out="points.csv") == 1
    assert len(read_points(tmp_path / "points.csv").names) == 12
