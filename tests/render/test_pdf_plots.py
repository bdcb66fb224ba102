"""The labels of a plot in a PDF, whose numbers are merged into one SVG text element."""

import shutil
import subprocess

import pytest

import handcalc
from handcalc.render.pdf import markup


def render_first_page(**options):
    content = handcalc.solve(x="-1.5 0 2 3.5", y="-1200 400 150 2500", **options).pdf()
    command = ["pdftotext", "-bbox", "-l", "1", "-", "-"]
    return subprocess.run(command, input=content, capture_output=True, check=True).stdout.decode()


def parse_word_positions(page):
    fields = (line.split('"') for line in page.splitlines() if "<word" in line)
    return sorted((field[-1], float(field[1]), float(field[3])) for field in fields)


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs Poppler")
@pytest.mark.parametrize("decimal_comma", [False, True])
def test_merged_numbers_keep_the_positions_of_separate_labels(monkeypatch, decimal_comma):
    merged_words = parse_word_positions(render_first_page(decimal_comma=decimal_comma))
    monkeypatch.setattr(markup, "_merge_number_labels", list)
    expected_words = parse_word_positions(render_first_page(decimal_comma=decimal_comma))
    assert any("−2000" in text for text, _, _ in merged_words)
    assert merged_words == [pytest.approx(word, abs=0.05) for word in expected_words]
