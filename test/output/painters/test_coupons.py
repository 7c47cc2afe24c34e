from dataclasses import replace
from datetime import date

import cv2
import numpy as np
import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from support.render import difference, pool, read_codes

from water_wall_ros.base.languages.money import money
from water_wall_ros.base.model.state import Layout
from water_wall_ros.output.picture import Picture
from water_wall_ros.output.settings import DisplaySettings, RenderSettings
from water_wall_ros.output.stage.view import CouponCard, View
from water_wall_ros.output.warp import SQUARE, ProjectorWarp
from water_wall_ros.rewards.coupons import Prize, decode, encode

KEY = Ed25519PrivateKey.from_private_bytes(bytes(range(32)))


def card(number=0, demo=False):
    return CouponCard(encode(Prize(f"{number:010X}", 888, demo, date(2026, 2, 17)), KEY), 888, demo, number)


@pytest.mark.parametrize("size", [(960, 540), (1280, 720), (1366, 768), (1920, 1080)])
def test_opencv_reads_a_genuine_coupon_from_the_frame(size):
    picture = Picture(Layout(), size, RenderSettings())
    for number in range(4):
        image = picture.draw(View(water=pool(), coupons=[card(number)]), for_projector=True)
        text = cv2.QRCodeDetector().detectAndDecode(cv2.cvtColor(image, cv2.COLOR_BGRA2BGR))[0]
        assert decode(text, KEY.public_key()).serial == f"{number:010X}"


def test_full_row_of_coupons_can_be_read():
    cards = [card(number) for number in range(8)]
    image = Picture(Layout(), (1280, 720), RenderSettings()).draw(View(coupons=cards), for_projector=True)
    seen = set().union(*(read_codes(image[440:, 160 * index : 160 * (index + 1)]) for index in range(8)))
    assert seen == {item.code for item in cards}


def test_rear_projected_coupon_reads_from_the_front():
    picture = Picture(Layout(), (1280, 720), RenderSettings(), DisplaySettings(rear_projection=True))
    assert read_codes(picture.draw(View(coupons=[card()]), for_projector=True)[:, ::-1]) == {card().code}


def test_real_code_leaves_no_trace_off_the_projector():
    picture = Picture(Layout(), (1280, 720), RenderSettings())
    one, other = (picture.draw(View(coupons=[CouponCard(card(n).code, 888, False)])) for n in (1, 2))
    assert not difference(one, other).any()
    assert read_codes(picture.draw(View(coupons=[card(demo=True)]))) == {card(demo=True).code}


def test_demo_coupon_looks_unlike_a_real_one():
    picture = Picture(Layout(), (1280, 720), RenderSettings())
    real, demo = (
        picture.draw(View(coupons=[CouponCard("SAME", 5, d)]), for_projector=True) for d in (False, True)
    )
    assert (difference(real, demo) > 80).sum() > 3000


def test_money_shows_cents_only_when_there_are_some():
    assert [money(cents, "$") for cents in (5, 100, 888)] == ["$0.05", "$1", "$8.88"]


def test_coupon_reads_through_a_corner_pin():
    warp = ProjectorWarp(SQUARE + np.array([(0.06, 0.05), (-0.03, 0.02), (-0.05, -0.04), (0.02, -0.03)]))
    picture = Picture(Layout(), (1280, 720), RenderSettings(), warp=warp)
    assert read_codes(picture.draw(View(coupons=[card(2)]), for_projector=True)) == {card(2).code}


def test_a_rehearsals_coupon_can_be_read_and_looks_unlike_a_real_one_and_a_demo():
    picture = Picture(Layout(), (1280, 720), RenderSettings())
    real, demo, rehearsal = (
        picture.draw(View(coupons=[replace(card(), **marks)]), for_projector=True).copy()
        for marks in ({}, {"demo": True}, {"rehearsal": True})
    )
    assert read_codes(rehearsal) == {card().code}
    assert (difference(real, rehearsal) > 80).sum() > 3000
    assert (difference(demo, rehearsal) > 80).sum() > 300
