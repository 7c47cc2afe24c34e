"""Draws coupons as cards along the foot of the wall."""

from functools import lru_cache

import numpy as np
import segno

from water_wall_ros.languages.money import money
from water_wall_ros.model.easing import ramp
from water_wall_ros.phrase import Phrase
from water_wall_ros.render.canvas import WHITE, Canvas
from water_wall_ros.render.painters.artwork import GOLD, RED, Artwork, gradient
from water_wall_ros.render.painters.writer import Writer
from water_wall_ros.render.pixels import Pixels, stamp
from water_wall_ros.render.settings import RenderSettings
from water_wall_ros.render.stage.coupon_board import coupon_places
from water_wall_ros.render.stage.view import CouponCard

# The QR standard's blank border, in modules.
_QUIET = 4

# A card's width and height, in sides of its code.
_WIDTH, _HEIGHT = 1.08, 1.28


def paint_coupon(
    canvas: Canvas, writer: Writer, card: CouponCard, settings: RenderSettings, show_real_code: bool
) -> None:
    wall_size = canvas.projection.wall_size
    side = settings.coupon_size * min(wall_size)
    code = card.code if card.demo or show_real_code else ""
    sprite = _card(writer, code, money(card.value_cents, settings.currency), card.demo, side * canvas.scale)
    half_width, half_height = np.array(sprite.shape[::-1]) / canvas.scale / 2
    places = coupon_places(wall_size, settings)
    x = min(max(places[card.place % len(places)], half_width), wall_size[0] - half_width)
    y = half_height + 0.03 * side
    flown = ramp(card.age, 0.3, 0.9)
    from_x, from_y = card.origin or (x, y)
    centre = (from_x + (x - from_x) * flown, from_y + (y - from_y) * flown)
    canvas.sprite(sprite, centre, flown, ramp(card.seconds_left, 0.0, 0.5))


@lru_cache(maxsize=32)
def _card(writer: Writer, code: str, value: str, demo: bool, side: float) -> Pixels:
    """Only the code and the heading are drawn anew for each coupon, so that one arrives within a frame."""
    face = _code(code, side) if code else _cover(writer, round(side) + 1)
    side = len(face)
    card = _blank_card(demo, side).copy()
    heading = writer.label(
        Phrase("DEMO {value}", value=value) if demo else value,
        0.16 * side,
        WHITE if demo else GOLD,
        0.9 * side,
        halo=False,
    )
    for sprite, down in ((face, 0.1), (heading, -0.51)):
        stamp(
            card,
            sprite,
            (card.shape[1] - sprite.shape[1]) // 2,
            round((len(card) - len(sprite)) / 2 + down * side),
        )
    return card


@lru_cache(maxsize=8)
def _blank_card(demo: bool, side: int) -> Pixels:
    art = Artwork(_WIDTH * side, _HEIGHT * side)
    card = art.box(_WIDTH * side, _HEIGHT * side, 0.06 * side)
    colours = ((104, 114, 138), (62, 70, 92)) if demo else (RED, (170, 10, 32))
    art.fill(card, gradient(*colours, art.y / side + 0.6))
    art.outline(card + 0.01 * side, 0.012 * side, WHITE if demo else GOLD, 0.8)
    return art.sprite()


@lru_cache(maxsize=4)
def _cover(writer: Writer, side: int) -> Pixels:
    """Stands in for a real code everywhere but on the projector."""
    art = Artwork(side, side)
    art.fill(art.box(side, side), WHITE)
    art.wash(art.centred(writer.lettering(Phrase("Scan it on the wall"), 0.1 * side, 0.9 * side)), RED)
    return art.sprite()


def _code(code: str, side: float) -> Pixels:
    """The QR code, about `side` pixels wide, with a whole number of pixels to a module."""
    # A fixed mask spares the search among eight, which would cost a frame.
    dark = np.pad(np.array(segno.make_qr(code, error="L", mask=2).matrix, np.bool_), _QUIET)
    pixels = max(round(side / len(dark)), 1)
    modules = np.where(dark, np.uint32(0xFF000000), np.uint32(0xFFFFFFFF))
    return modules.repeat(pixels, axis=0).repeat(pixels, axis=1)
