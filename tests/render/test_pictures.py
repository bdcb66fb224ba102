"""Standalone plots, read back by Pillow and an XML parser."""

import io
from xml.etree import ElementTree

import pytest
from PIL import Image
from support import HOURS, SCORES

import handcalc
from handcalc.core.blocks import Plot, Series, Style
from handcalc.render.pictures import draw_picture

SVG = "{http://www.w3.org/2000/svg}"


def test_svg_is_the_scatter_plot_with_labels_as_outlines(tmp_path):
    handcalc.solve(x=HOURS, y=SCORES, x_name="R&D <hours>", y_name="Score").save(tmp_path / "plot.svg")
    root = ElementTree.parse(tmp_path / "plot.svg").getroot()
    assert root.find(f"{SVG}title").text.startswith("Score against R&D <hours>")
    assert root.get("width").endswith("pt") and root.find(f"{SVG}text") is None
    outlines = {path.get("aria-label"): path.get("d") for path in root.iter(f"{SVG}path")}
    assert outlines["R&D <hours>"] and outlines["Score"] and outlines["100"]


def test_png_has_print_resolution_and_draws_its_labels():
    image = Image.open(io.BytesIO(handcalc.solve(x=HOURS, y=SCORES).export("png")))
    assert image.width == 330 / 72 * 300
    assert image.info["dpi"] == pytest.approx((300, 300), abs=0.01)
    assert image.convert("RGBA").getpixel((0, 0)) == (255, 255, 255, 255)
    x_title_area = image.convert("L").crop((0, image.height - 50, image.width, image.height - 10))
    assert x_title_area.getextrema()[0] < 50


def test_label_in_another_script_stays_text():
    picture = draw_picture(Plot(("学习",), ("y",), (), (Series("points", [1, 2], [1, 2]),)), Style())
    assert [text.text for text in ElementTree.fromstring(picture.svg).iter(f"{SVG}text")] == ["学习"]
    assert Image.open(io.BytesIO(picture.to_png())).format == "PNG"


def test_document_without_a_plot_is_refused_by_name(tmp_path):
    with pytest.raises(handcalc.InputError, match="formula sheet' has no plot"):
        handcalc.describe_topic("mean").save(tmp_path / "sheet.html", tmp_path / "plot.png")
    assert not list(tmp_path.iterdir())


def test_pack_is_refused():
    with pytest.raises(handcalc.InputError, match="has 2 sheets"):
        handcalc.practice(count=2, seed=1).export("svg")
