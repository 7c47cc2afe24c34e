import csv
import io
import shutil
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta

import cv2
import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from support.rewards import PRIZES, reach

from benchmarks.rewards.cheats import Booth
from water_wall_ros.base.model.state import Layout
from water_wall_ros.cli.main import main
from water_wall_ros.errors import WallError
from water_wall_ros.output.picture import Picture
from water_wall_ros.output.settings import RenderSettings
from water_wall_ros.output.stage.view import CouponCard, View
from water_wall_ros.rewards.coupons import Prize, encode
from water_wall_ros.rewards.desk import REPEAT_S, Desk, Status
from water_wall_ros.rewards.keys import ensure_keys


@pytest.fixture
def coupon(folder, capsys):
    """Runs the command, and returns its status and all that it printed."""

    def run(*words):
        status = main(["coupon", *map(str, words), "--folder", str(folder)])
        return status, "".join(capsys.readouterr())

    return run


@pytest.mark.parametrize("size", [(1280, 720), (1920, 1080)])
def test_code_read_from_a_rendered_frame_verifies(coupon, tmp_path, size):
    # A fixed key fixes the codes: OpenCV's reader takes the data of a few random ones for a finder pattern.
    key, public = Ed25519PrivateKey.from_private_bytes(bytes(32)), tmp_path / "coupon.pub"
    public.write_bytes(key.public_key().public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo))
    picture = Picture(Layout(), size, RenderSettings())
    for place in range(4):
        prize = Prize(f"ABCDEF000{place}", 100, bool(place % 2), date(2030, 5, 17))
        card = CouponCard(encode(prize, key), prize.value_cents, prize.demo, place)
        frame = picture.draw(View(coupons=[card]), for_projector=True)
        scanned, _, _ = cv2.QRCodeDetector().detectAndDecode(frame[..., :3].copy())
        status, text = coupon("verify", scanned, "--public-key", public)
        assert status == 0
        assert f"{prize.serial} of 2030-05-17 for 100 cents" in text


def test_coupon_is_redeemed_once(booth, coupon):
    issued = booth.play(reach(0))
    status, text = coupon("redeem", issued.code)
    assert status == 0
    assert f"{issued.prize.value_cents} cents" in text
    for action in ("redeem", "verify"):
        status, text = coupon(action, issued.code)
        assert status == 1
        assert "already redeemed" in text


def test_two_desks_at_once_redeem_each_coupon_once(booth, folder):
    codes, together = [booth.play(reach(seed)).code for seed in range(25)], threading.Barrier(2)

    def serve(desk):
        return [(together.wait(60), desk.redeem(code, booth.now).status)[1] for code in codes]

    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(serve, [Desk(folder), Desk(folder)])
    assert all({*pair} == {Status.REDEEMED, Status.SPENT} for pair in zip(first, second, strict=True))


def test_demo_is_genuine_but_cannot_be_redeemed(booth, coupon):
    code = booth.play(reach(0, "mouse")).code
    assert [coupon(action, code)[0] for action in ("verify", "redeem")] == [0, 1]
    assert coupon("verify", code)[1].startswith("demo")


def test_verify_needs_only_the_public_key(booth, folder, coupon, tmp_path):
    code = booth.play(reach(0)).code
    key = shutil.copy(folder / "coupon.pub", tmp_path)
    shutil.rmtree(folder)
    assert coupon("verify", code, "--public-key", key)[0] == 0
    assert "copy coupon.pub" in coupon("verify", code)[1]


def test_code_may_be_typed_loosely(booth, desk):
    code = booth.play(reach(0)).code
    spaced = " ".join(code[start : start + 5] for start in range(0, len(code), 5))
    for text in (
        f"\ufeff {code}\r\n",
        code.lower(),
        spaced,
        spaced.replace(" ", "-"),
        code.replace("O", "0"),
    ):
        assert desk.verify(text).status is Status.VALID


def test_no_changed_cut_or_foreign_code_is_valid(booth, desk, tmp_path):
    code = booth.play(reach(0)).code
    changed = [code[:at] + ("A" if code[at] != "A" else "C") + code[at + 1 :] for at in range(len(code))]
    other = Booth(tmp_path / "other", PRIZES)
    foreign = other.play(reach(0)).code
    for text in (*changed, foreign, code[:-1], code + "A", "", "WW" + "é" * 120, "W" * 10**6):
        assert desk.redeem(text, booth.now).status is Status.INVALID


def test_scanner_can_feed_codes_line_by_line(booth, coupon, monkeypatch):
    lines = "".join(f"{booth.play(reach(seed)).code}\r\n\r\n" for seed in range(2))
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(lines.encode("utf-8-sig"))))
    status, text = coupon("redeem")
    assert (status, text.count("redeemed:")) == (0, 2)


def test_export_holds_no_code_and_no_formula(booth, coupon, tmp_path):
    real = booth.play(reach(0))
    booth.play(reach(1, '=1+1,"x"\n'))
    coupon("redeem", real.code)
    assert coupon("export", tmp_path / "out.csv")[0] == 0
    text = (tmp_path / "out.csv").read_text()
    first, second = csv.DictReader(text.splitlines())
    assert (first["serial"], first["demo"], bool(first["redeemed_at"])) == (real.prize.serial, "false", True)
    assert second["source"] == '\'=1+1,"x"?'
    assert real.code not in text


def test_export_never_overwrites_the_ledger(booth, folder, coupon):
    status, text = coupon("export", folder / "ledger.sqlite")
    assert status == 1
    assert "choose another name" in text


def test_desk_without_a_ledger_says_where_to_look(coupon, desk):
    assert "rewards node" in coupon("export")[1]
    assert desk.daily_counts() == {}


# What a computer with that layout makes of a scanner set to US, and the reverse.
SCANNERS = {
    "QWERTZ": ("YZ", "ZY"),
    "AZERTY": ("AQZWM234567", "QAWZ?é\"'(-è"),
    "AZERTY with Caps Lock": ("AQZWM234567", "qawz,É\"'(-È"),
    "Belgian": ("AQZWM234567", "QAWZ?é\"'(§è"),
    "Czech": ("YZ234567", "ZYěščřžý"),
    "Russian": ("QWERTYUIOPASDFGHJKLZXCVBNM", "ЙЦУКЕНГШЩЗФЫВАПРОЛДЯЧСМИТЬ"),
    "an AZERTY scanner on US": ("AQZWM234567", "QAWZ:@#$%^&"),
}


@pytest.mark.parametrize("layout", SCANNERS)
def test_scanner_s_layout_and_prefix_do_not_matter(booth, folder, coupon, layout):
    table = str.maketrans(*SCANNERS[layout])
    for seed, prefix in enumerate(("", "]Q1", "\x02QR:", "]Q1", "")):
        code = booth.play(reach(seed)).code
        typed, forged = ((prefix + text).translate(table) for text in (code, f"{code[:-9]}{'A' * 9}"))
        key = ("--public-key", folder / "coupon.pub")
        assert (
            coupon("verify", typed, *key) == coupon("verify", prefix + code, *key) == coupon("verify", code)
        )
        assert "forged" in coupon("verify", forged, *key)[1]
        assert [coupon("redeem", text)[0] for text in (typed, code)] == [0, 1]


def test_attempt_whose_answer_was_lost_gets_it_again_for_a_while_and_nobody_else_does(booth, desk):
    code, other = (booth.play(reach(seed)).code for seed in range(2))
    desk.redeem(other, booth.now)
    late = booth.now + timedelta(seconds=REPEAT_S + 1)
    asks = [(code, booth.now, attempt) for attempt in ("mine", "mine", "theirs", "")]
    answers = [desk.redeem(*ask).status for ask in (*asks, (other, booth.now, "mine"), (code, late, "mine"))]
    assert answers == [Status.REDEEMED] * 2 + [Status.SPENT] * 4
    assert desk.daily_counts()["2030-05-17"]["redeemed"] == 2


def test_verify_refuses_what_redeem_refuses(booth, folder, desk):
    elsewhere = encode(Prize("ABCDEF0123", 100, False, date(2030, 5, 17)), ensure_keys(folder).coupon)
    assert desk.verify(elsewhere).status is desk.redeem(elsewhere, booth.now).status is Status.UNKNOWN
    (folder / "ledger.sqlite").unlink()
    with pytest.raises(WallError, match="missing"):
        desk.verify(elsewhere)


def test_another_wall_s_key_is_not_checked_against_this_wall_s_ledger(booth, coupon, tmp_path):
    other = Booth(tmp_path / "other", PRIZES)
    code = other.play(reach(0)).code
    assert coupon("verify", code, "--public-key", tmp_path / "other" / "coupon.pub")[0] == 0
