import pytest
from support.languages import add_translation, po_text

from water_wall_ros.base.languages.catalogues import (
    MAX_BYTES,
    catalogue_for,
    catalogue_problems,
    check_language,
    read_messages,
)
from water_wall_ros.base.languages.money import money
from water_wall_ros.base.phrase import Phrase
from water_wall_ros.cli.main import main
from water_wall_ros.errors import WallError

WELL = Phrase("All is well")
SOUND = po_text({"All is well": "都好"})


@pytest.fixture(autouse=True)
def empty_site(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))


@pytest.mark.parametrize(
    ("wishes", "language"),
    [
        (["zh-CN"], "zh"),
        (["ZH_hans_CN"], "zh"),
        (["zh-TW"], "zh-tw"),
        (["zh-HK"], "zh"),
        (["pt"], "pt-br"),
        (["de", "zh"], "zh"),
        (["en-US", "zh"], "en"),
        (["../zh", ""], "en"),
    ],
)
def test_the_first_wish_that_can_be_met_is(wishes, language):
    for name in ("zh_TW.po", "pt_BR.po"):
        add_translation(name, {})
    assert catalogue_for(*wishes).language == language


def test_a_site_overrides_some_of_ours_and_a_change_is_followed():
    for own in ("都好", "一切都好"):
        add_translation("zh_CN.po", {"All is well": own, "Undo": ""})
        assert catalogue_for("zh").say_all([WELL, Phrase("Undo"), "Undo"]) == [own, "撤销", "Undo"]
    assert (catalogue_for("en").say(WELL), catalogue_problems()) == (WELL, [])


@pytest.mark.parametrize(
    "data",
    [
        SOUND.replace("\n", "\r\n").encode("utf-8-sig"),
        SOUND.replace("UTF-8", "GBK").encode("gbk"),
        SOUND.replace('"都好"', '""\n"都"\n"好"').encode() + b'\n#~ msgid "Old"\n#~ msgstr "Vieux"\n',
    ],
    ids=["from Windows", "in its declared encoding", "wrapped"],
)
def test_files_are_read_as_editors_save_them(data):
    add_translation("fr.po", data)
    assert (catalogue_for("fr").say(WELL), catalogue_problems()) == ("都好", [])


def test_a_translation_that_needs_work_is_not_shown():
    add_translation("fr.po", SOUND.replace('msgid "All', '#, fuzzy\nmsgid "All').encode())
    assert catalogue_for("fr").say(WELL) == WELL


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("zh.po", SOUND.encode()[:-5], "line 16 is not valid"),
        ("zh.po", b"\xde\x12\x04\x95\x00\x00", "line 1 is not valid"),
        ("zh.po", SOUND.encode("utf-16"), "save it as UTF-8"),
        ("zh.po", SOUND.encode("gbk"), "save it as UTF-8"),
        ("zh.po", SOUND.replace("UTF-8", "KLINGON").encode(), "header"),
        ("zh.po", b"#" * (MAX_BYTES + 1), "limit"),
        ("chinese (1).po", SOUND.encode(), "name it like"),
    ],
    ids=["cut short", "compiled", "utf-16", "undeclared", "no charset", "huge", "misnamed"],
)
def test_a_broken_file_is_named_and_harms_nothing(name, data, cause):
    path = add_translation(name, data)
    (problem,) = catalogue_problems()
    assert str(path) in problem and cause in problem
    assert catalogue_for("zh").say(WELL) == "一切正常"


def test_a_translation_with_other_placeholders_is_named_and_the_rest_is_used():
    add_translation("fr.po", {"DEMO {value}": "DÉMO {valeur}", "All is well": "Tout va bien"})
    assert catalogue_for("fr").say_all([Phrase("DEMO {value}", value=5), WELL]) == ["DEMO 5", "Tout va bien"]
    assert "'DEMO {value}'" in catalogue_problems()[0]


def test_an_unknown_language_is_refused_with_the_known_ones():
    with pytest.raises(WallError, match="choose from en, zh, or put its"):
        check_language("fr")


def test_yuan_follow_the_amount_in_chinese():
    amounts = [money(888, currency) for currency in ("¥", "￥", "元", "$")]
    assert amounts == ["¥8.88", "¥8.88", "8.88元", "$8.88"]
    assert catalogue_for("zh").say_all(amounts) == ["8.88元", "8.88元", "8.88元", "$8.88"]


def test_the_command_adds_every_text_and_loses_no_translation():
    path = add_translation("fr_FR.po", {"All is well": "Tout va bien", "No longer used": "Disparu"})
    assert main(["language", "fr-fr"]) == 0
    assert read_messages(path)["Undo"].string == ""
    assert catalogue_for("fr").say(WELL) == "Tout va bien"
    assert "Disparu" in path.read_text("utf-8")

    path.write_text("broken")
    assert (main(["language", "fr_FR"]), path.read_text()) == (1, "broken")
    assert main(["language", "ja"]) == 0
    check_language("ja")
