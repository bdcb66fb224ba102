"""Fonts, missing glyphs, terminal widths and currency signs."""

import base64
import io
import re
import shutil
import subprocess

import pytest
from click.testing import CliRunner
from fontTools.ttLib import TTFont

import handcalc
from handcalc.cli import handcalc as command
from handcalc.errors import MissingGlyphWarning
from handcalc.render import font_fonttools, fonts
from handcalc.render.fonts import build_font_face_css
from handcalc.render.text import measure_width

UNSUPPORTED_CHARACTER = "\U00018b00"  # Khitan small script, which fonts rarely have


@pytest.mark.parametrize("for_pdf", [False, True])
def test_each_face_keeps_its_licence_and_missing_glyph_box(for_pdf):
    faces = re.findall(r'base64,([^"]+)', build_font_face_css(False, for_pdf))
    assert len(faces) >= 2
    for face in faces:
        font = TTFont(io.BytesIO(base64.b64decode(face)))
        assert "STIX Fonts Project" in font["name"].getDebugName(0)
        assert "Open Font License" in font["name"].getDebugName(13)
        assert "OFL" in font["name"].getDebugName(14)
        assert font["glyf"][".notdef"].numberOfContours > 0


@pytest.mark.skipif(not shutil.which("pdftoppm"), reason="needs Poppler's pdftoppm")
def test_a_missing_glyph_is_drawn_and_named():
    def count_dark_pixels(title):
        content = handcalc.solve(line="y = 1 + 3x", title=title).pdf()
        image = subprocess.run(["pdftoppm", "-gray", "-r", "50"], input=content, capture_output=True).stdout
        return sum(pixel < 200 for pixel in image)

    with pytest.warns(MissingGlyphWarning, match=rf"has {UNSUPPORTED_CHARACTER} \(U\+18B00\), so"):
        pixel_count = count_dark_pixels("A" + UNSUPPORTED_CHARACTER * 5)
    assert pixel_count > count_dark_pixels("A") + 100


def test_the_command_warns_once_for_sheets_and_keys(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    arguments = ["worksheet", "--x", "1 2 3", "--y", "2 4 7", "--title", UNSUPPORTED_CHARACTER]
    result = CliRunner().invoke(
        command, [*arguments, "-o", "sheet.pdf", "--key", "key.pdf"], catch_exceptions=False
    )
    assert (result.exit_code, result.stderr.count("U+18B00")) == (0, 1)


@pytest.mark.parametrize(("text", "expected"), [("x\u0304 = 2", 5), ("身長", 4), ("x\u0304\0=\0√2", 6)])
def test_width_is_in_terminal_cells(text, expected):
    assert measure_width(text) == expected


@pytest.mark.parametrize(("unit", "expected"), [("$", r"\$8.5"), ("€", "€8.5"), ("£", "£8.5")])
def test_a_number_after_a_currency_sign_is_plain_markdown(unit, expected):
    solution = handcalc.solve(line="y = 1 + 3x", y_name="Price", y_unit=unit, predict=2.5)
    assert f"predicts {expected}" in solution.render("markdown")


def test_the_pure_python_font_backend_agrees_with_harfbuzz(monkeypatch):
    def describe_fonts():
        for function in (
            fonts.build_font_face_css,
            fonts.get_advance,
            fonts.get_vertical_extent,
            fonts._load_source_font,
        ):
            function.cache_clear()
        characters = sorted(fonts._BASIC_CHARACTERS | fonts._EXTENDED_CHARACTERS)
        measures = [
            (fonts.get_advance(c), fonts.get_vertical_extent(c), fonts.get_accent_centre(c))
            for c in characters
        ]
        measures += [(fonts.get_advance(c, True), fonts.get_vertical_extent(c, True)) for c in "()√"]
        faces = re.findall(
            r'base64,([^"]+)', build_font_face_css(False, True) + build_font_face_css(False, False)
        )
        return measures, [describe_face(TTFont(io.BytesIO(base64.b64decode(face)))) for face in faces]

    def describe_face(font):
        outlines = {
            code: (font["hmtx"][name], list(font["glyf"][name].getCoordinates(font["glyf"])[0]))
            for code, name in (font.getBestCmap() | {0: ".notdef"}).items()
        }
        return outlines, "MATH" in font, "GPOS" in font, font["name"].getDebugName(13)

    pytest.importorskip("uharfbuzz")
    with monkeypatch.context() as patch:
        patch.setattr(fonts, "Font", font_fonttools.Font)
        actual = describe_fonts()
    assert actual == describe_fonts()
