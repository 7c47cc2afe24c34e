import base64
import gzip
import os

import numpy as np
import pytest
from support.scenes import blocks, bounds, picture, save_frame, scene_from, svg

from water_wall_ros.errors import WallError
from water_wall_ros.scene.artwork import svg_drawer
from water_wall_ros.scene.artwork.images import decoded

SQUARE = '<rect x="25" y="25" width="50" height="50"/>'
ILLUSTRATOR = """<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "svg11.dtd" [<!ENTITY ns_svg "http://www.w3.org/2000/svg">]>
<svg xmlns="&ns_svg;" width="100px" height="100px"><style>.st0{display:none}</style>
<switch><foreignObject requiredExtensions="x" width="1" height="1"/>
<g><rect class="st0" width="100" height="100"/>
<rect x="25" y="25" width="50" height="50"/></g></switch></svg>"""


@pytest.fixture
def load(tmp_path):
    def load(text, name="logo.svg"):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return scene_from(tmp_path, obstacles=[picture(name)])

    return load


@pytest.mark.parametrize(
    "text",
    [
        ILLUSTRATOR,
        svg('<rect x="1" y="1" width="2" height="2"/>', 'width="0.4mm" height="0.4mm" viewBox="0 0 4 4"'),
        svg('<rect x=".375" y=".1" width=".75" height=".75"/>', 'viewBox="0 0 1.5 0.95"'),
        svg('<path transform="translate(50 50) scale(5)" d="M-5 0H5" stroke="red" stroke-width="10"/>'),
        svg(f'<clipPath id="c">{SQUARE}</clipPath><rect width="100" height="100" clip-path="url(#c)"/>'),
        svg(f'<script>for(;;);</script><rect width="99" height="99" opacity=".3"/><a href="x">{SQUARE}</a>'),
        f'<svg viewBox="0 0 100 100">{SQUARE}</svg>',
    ],
    ids=["illustrator", "millimetres", "small page", "stroke", "clip", "script and wash", "no namespace"],
)
def test_each_way_to_draw_a_square_blocks_that_square(load, text):
    (region,) = load(text).obstacles
    assert len(region.rings) == 1
    assert bounds(region) == pytest.approx([0.75, 0.75, 1.25, 1.25], abs=0.003)


def test_curves_and_holes_are_followed_and_colours_are_kept(load):
    ring = svg('<circle cx="50" cy="30" r="20" fill="none" stroke="#c8102e" stroke-width="10"/>')
    scene = load(gzip.compress(ring.encode()), "logo.svgz")
    x, y = np.random.default_rng(0).uniform(0.5, 1.5, (2, 5000))
    depth = 0.05 - np.abs(np.hypot(x - 1.0, y - 1.2) - 0.2)
    sure = np.abs(depth) > 0.004
    assert np.array_equal(blocks(scene.obstacles[0], x, y)[sure], depth[sure] > 0)
    image = decoded(scene.scenery.finishes[0].decal.image)
    assert image.getpixel((image.width // 2, image.height // 10)) == (0xC8, 0x10, 0x2E, 255)


def test_live_text_is_drawn_in_the_walls_fonts(load):
    (region,) = load(svg('<text y="60" font-size="40" font-family="Absent">O口</text>')).obstacles
    assert len(region.rings) == 4


def test_embedded_image_is_drawn_but_cannot_read_a_file_either(load, tmp_path):
    def embedded(kind, data):
        return svg(
            f'<image width="100" height="100" href="data:{kind};base64,{base64.b64encode(data).decode()}"/>'
        )

    frame = tmp_path / save_frame(tmp_path / "frame.png")
    assert len(load(embedded("image/png", frame.read_bytes())).obstacles[0].rings) == 2
    with pytest.raises(WallError, match="would block no water"):
        load(embedded("image/svg+xml", svg(f'<image width="100" height="100" href="{frame}"/>').encode()))


def multiplied(levels):
    uses = (f'<g id="g{level + 1}">' + f'<use href="#g{level}"/>' * 10 + "</g>" for level in range(levels))
    return svg(f'<defs><rect id="g0" width="99" height="99"/>{"".join(uses)}</defs><use href="#g{levels}"/>')


def laughs():
    entities = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(10))
    return f'<!DOCTYPE svg [<!ENTITY e0 "ha">{entities}]>' + svg("<title>&e10;</title>")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (svg('<image xlink:href="frame.png" width="9" height="9"/>'), "it links to 'frame.png'"),
        (svg('<image href="http://localhost/a.png"/>'), "no link is followed"),
        (svg('<image href="#frame"/>'), "no link is followed"),
        (svg('<filter><feImage href="#/../frame.png"/></filter>'), "no link is followed"),
        (svg('<use href="other.svg#a"/>'), "no link is followed"),
        ('<!DOCTYPE svg [<!ENTITY x SYSTEM "frame.png">]>' + svg("<text>&x;</text>"), "not readable as SVG"),
        (laughs(), "not readable as SVG"),
        (svg("<g>" * 5000 + "</g>" * 5000), "nested too deeply"),
        (svg("<flowRoot><flowPara>Hi</flowPara></flowRoot>"), "turn the text into paths"),
        (svg("<text>\U0001f4a7</text>"), "U+1F4A7"),
        (svg(SQUARE, 'width="0" height="0"'), "cannot be drawn"),
        ("<html/>", "and not <svg>"),
        ("", "not readable as SVG"),
        (svg(" " * svg_drawer.MAX_BYTES), "larger than the limit"),
    ],
    ids=lambda value: value[:30],
)
def test_file_that_links_swells_or_is_broken_is_refused_with_the_reason(tmp_path, text, message):
    (tmp_path / "logo.svg").write_text(text, "utf-8")
    with pytest.raises(WallError) as raised:
        svg_drawer.draw(tmp_path / "logo.svg", "")
    assert message in str(raised.value)


def test_file_that_multiplies_itself_is_refused_by_its_place(load):
    with pytest.raises(WallError, match=r"obstacles\[0\].picture cannot be used: picture .*logo.svg: "):
        load(multiplied(9))


def test_library_that_will_not_load_is_named_and_the_file_is_not_blamed(load, tmp_path, monkeypatch):
    (tmp_path / "resvg_py.py").write_text("raise ImportError('DLL load failed')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    with pytest.raises(WallError, match=r"logo.svg: ImportError: DLL load failed"):
        load(svg(SQUARE))
