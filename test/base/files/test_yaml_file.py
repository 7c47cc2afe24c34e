import pytest

from water_wall_ros.base.files.reading import decode_text
from water_wall_ros.base.files.yaml_file import read_yaml
from water_wall_ros.errors import WallError

COMMA, COLON, SPACE, HASH, YUAN = "\uff0c", "\uff1a", "\u3000", "\uff03", "\uffe5"


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "a.yaml").write_bytes(text.encode(encoding))
        return read_yaml(tmp_path / "a.yaml", "file")

    return read


@pytest.mark.parametrize("encoding", ["gbk", "utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        f'renderer:\n  currency: "{YUAN}"\n  display: 投影机\n',
        "# 科技馆\ngravity: 9.81\n",
        "renderer:\n  backdrop: 大厅.png\n",
        "gravity: 9.81\n" * 1000 + f'currency: "{YUAN}"\n',
    ],
    ids=["currency", "comment", "file name", "one sign in a long file"],
)
def test_chinese_text_is_read_as_it_was_saved(text, encoding):
    assert decode_text(text.encode(encoding)) == text


@pytest.mark.parametrize("line", ["currency: €", "font: 圣赫勒拿", "# Бенин"])
def test_utf_8_is_never_taken_for_another_encoding(line):
    text = f"renderer:\n  {line}\nphysics:\n  scene: garden\n  wall_size: [6.0, 2.5]\n"
    assert decode_text(text.encode()) == text


@pytest.mark.parametrize("words", ["免費咖啡", "電影票", "折價券一張"])
def test_big5_is_refused_and_not_taken_for_gbk(read, words):
    with pytest.raises(WallError, match="save it as UTF-8"):
        read(f"name: {words}\n", "big5")
    assert read(f"name: {words}\n", "gbk") == {"name": words}


def test_gbk_comment_that_is_also_valid_utf_8_does_no_harm(read):
    assert read("# 水幕\ngravity: 9.81\n", "gbk") == {"gravity": 9.81}


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
@pytest.mark.parametrize("value", ["€", "£", "¥", "é", "Halle Süd", "entrée.png", "Größe", "señal"])
def test_western_text_is_not_taken_for_chinese(read, value, encoding):
    assert read(f'renderer:\n  a: "{value}"\n', encoding) == {"renderer": {"a": value}}


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("010000", 10000),
        ("-010", -10),
        ("09", 9),
        ("0x10", 16),
        ("01.5", 1.5),
        ("-.5", -0.5),
        ("2e-2", 0.02),
        ("9:30", "9:30"),
        (f"HDMI-1{SPACE}# 投影机", "HDMI-1"),
        (f"HDMI-1 {HASH} 投影机", "HDMI-1"),
        (f"{SPACE}HDMI-1\u200b{SPACE}", "HDMI-1"),
        (f"[a,{SPACE}b]", ["a", "b"]),
        (f"\n{SPACE}b: 1\n  c: 2", {"b": 1, "c": 2}),
        (f"大厅{SPACE}一{COMMA}二{COLON}三.png", f"大厅{SPACE}一{COMMA}二{COLON}三.png"),
        (f'["a{COMMA}b{SPACE}# c"]', [f"a{COMMA}b{SPACE}# c"]),
        (f"{{zh: 你好{COMMA}世界}}", {"zh": f"你好{COMMA}世界"}),
        ("[&a {x: 1}, *a, {<<: *a, x: 2}]", [{"x": 1}, {"x": 1}, {"x": 2}]),
    ],
)
def test_value_is_read_as_it_was_meant(read, typed, meant):
    assert read(f"key: {typed}\n") == {"key": meant}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"gravity{COLON}9.81\nsize: [3, 2]\n", "line 1: .*full-width colon"),
        (f"a: 1\ngravity{COLON} 9.81\n", "line 2: .*full-width colon"),
        (f"a: b\n  c{COLON}d\n", "line 2: .*full-width colon"),
        (f"a: [left{COMMA}right]\n", "line 1: .*full-width comma"),
        ("a: [左、右]\n", "full-width comma"),
        (f'a: ["left"{COMMA}"right"]\n', "full-width"),
        (f"a: {{from: 1{COMMA}to: 2}}\n", "full-width comma"),
        ("a: 【left】\n", "full-width brackets"),
        ("a: “HDMI-1”\n", "curly quotes"),
        ("a:\n  - left, right\n", "line 2: .*looks like a list"),
        ("a:\n  -left\n  -right\n", "line 2: .*space after its dash"),
        ("gravity:9.81\nsize: [3, 2]\n", "line 1: .*space after its colon"),
        ("a: 1\nA: 2\n", "line 2: .*twice"),
        ("a: &a [*a]\n", "aliases"),
    ],
)
def test_slip_is_named_with_its_line(read, text, cause):
    with pytest.raises(WallError, match=cause):
        read(text)


@pytest.mark.parametrize("level", ["[{0}, {0}, {0}]", "{{<<: [{0}, {0}, {0}]}}"])
def test_aliases_that_multiply_are_refused(read, level):
    lines = [f"k{n + 1}: &a{n + 1} {level.format(f'*a{n}')}" for n in range(40)]
    with pytest.raises(WallError, match=r"aliases.*limit"):
        read("\n".join(["k0: &a0 {x: 1}", *lines]))
