import io
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path
from unicodedata import normalize

import pytest
from pypdf import PdfReader
from support import HOURS, SCORES

import handcalc

EXAMPLES = Path(__file__).parents[2] / "worked_examples"
SAMPLE_VALUES = [(row * 37 % 101) / 4 for row in range(60)]
LONG_NAME = "Total number of overnight stays by international visitors in registered accommodation"
EDGE_CASES = {
    "long-names": {"x": range(2015, 2021), "y": [1204500, 1251200, 1298750, 1310000, 1402300, 1100250]}
    | {"x_name": LONG_NAME, "y_name": "W" * 150, "title": LONG_NAME * 2, "predict": 2026},
    "many-digits": {
        "x": [f"{x}.{'123456789' * 3}" for x in (1, 5, 4, 9)],
        "y": ["1e30", "3e30", "2e30", "7e31"],
    },
    "high-degree": {"x": [-9 + row / 2.7 for row in range(12)], "y": SAMPLE_VALUES[:12], "degree": 8},
    "inference": {"x": HOURS, "y": SCORES, "inference": True, "predict": 3, "decimals": 12},
    "two-predictors": {"data": EXAMPLES / "two_predictors.toml"},
}


def parse_pdf(content):
    return PdfReader(io.BytesIO(content))


def extract_page_texts(content):
    return [" ".join(normalize("NFKC", page.extract_text()).split()) for page in parse_pdf(content).pages]


@pytest.fixture(scope="module")
def scores_pdf():
    return handcalc.solve(x=HOURS, y=SCORES, title="Scores").pdf()


def test_pdf_is_tagged_numbered_and_bookmarked(scores_pdf):
    reader = parse_pdf(scores_pdf)
    assert "/StructTreeRoot" in reader.root_object
    assert reader.metadata.title == "Scores"
    assert [
        f"Page {number} of 2" in text for number, text in enumerate(extract_page_texts(scores_pdf), 1)
    ] == [True, True]
    assert [bookmark.title for bookmark in reader.outline[1] if not isinstance(bookmark, list)] == [
        "Working",
        "Checking the fit",
        "What it means",
    ]


def test_bundled_fonts_are_embedded(scores_pdf):
    fonts = [font.get_object() for font in parse_pdf(scores_pdf).pages[0]["/Resources"]["/Font"].values()]
    assert fonts
    for font in fonts:
        assert "handcalc" in font["/BaseFont"]
        assert "/FontFile2" in font["/DescendantFonts"][0]["/FontDescriptor"]


def test_pdf_is_deterministic(scores_pdf):
    assert handcalc.solve(x=HOURS, y=SCORES, title="Scores").pdf() == scores_pdf


def test_long_table_repeats_its_header():
    pages = extract_page_texts(handcalc.solve(x=SAMPLE_VALUES, y=sorted(SAMPLE_VALUES), find="sxy").pdf())
    assert len(pages) == 2
    assert all("Row" in page for page in pages)


def test_no_step_is_split_across_pages():
    pages = extract_page_texts(handcalc.solve(EXAMPLES / "inference.toml").pdf())
    assert len(pages) > 2
    for page in pages[1:]:
        assert re.match(
            r"\d+ ?\. |Inference|Checking the fit|What it means|.{0,80}Temperature \(°C\)", page
        ), page


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs Poppler's pdftotext")
@pytest.mark.parametrize("build_result", [handcalc.solve, handcalc.worksheet])
@pytest.mark.parametrize("name", EDGE_CASES)
def test_no_text_overflows_the_margin(name, build_result):
    content = build_result(**EDGE_CASES[name], paper="letter").pdf()
    boxes = subprocess.run(["pdftotext", "-bbox", "-", "-"], input=content, capture_output=True, check=True)
    right_edges = [float(edge) for edge in re.findall(rb'xMax="([\d.]+)"', boxes.stdout)]
    assert 500 < max(right_edges) < 612 - 54


def test_linked_image_is_not_fetched(tmp_path, caplog):
    (tmp_path / "html").mkdir()
    (tmp_path / "crest.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="30"><text y="20">CREST</text></svg>'
    )
    header = tmp_path / "html/header.jinja"
    header.write_text(f'<p>Hill School</p><img src="{(tmp_path / "crest.svg").as_uri()}">')
    linked = extract_page_texts(handcalc.solve(line="y = 1 + 3x", templates=tmp_path).pdf())[0]
    assert "Hill School" in linked
    assert "CREST" not in linked
    caplog.clear()
    header.write_text('<img alt="Crest" src="{{ embed("crest.svg") }}">')
    os.utime(header, (1, 1))
    assert "CREST" in extract_page_texts(handcalc.solve(line="y = 1 + 3x", templates=tmp_path).pdf())[0]


def test_duplex_pack_keeps_order_and_starts_sheets_on_odd_pages():
    names = [f"Student{letter}" for letter in "ABCDEFGHI"]
    finished = []
    content = handcalc.practice(seed=1, roster=names, guidance="questions", duplex=True).pdf(finished.append)
    pages = extract_page_texts(content)
    assert [name in page for name, page in zip(names, pages[::2], strict=True)] == [True] * 9
    assert pages[1::2] == [""] * 9
    assert [bookmark.title.partition(",")[0] for bookmark in parse_pdf(content).outline] == [
        f"Sheet {number}" for number in range(1, 10)
    ]
    assert sum(finished) == 9


def start_command(directory, *arguments, **environment):
    (directory / "scratch").mkdir(exist_ok=True)
    return subprocess.Popen(
        [sys.executable, "-m", "handcalc", *arguments],
        cwd=directory,
        env=os.environ | {"TMPDIR": str(directory / "scratch")} | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    )


def test_command_matches_library_and_removes_temporary_files(tmp_path, scores_pdf):
    (tmp_path / "data.csv").write_text("".join(f"{x},{y}\n" for x, y in zip(HOURS, SCORES, strict=True)))
    assert start_command(
        tmp_path, "solve", "data.csv", "--title", "Scores", "-o", "out.pdf"
    ).communicate() == (
        "",
        "",
    )
    assert extract_page_texts((tmp_path / "out.pdf").read_bytes()) == extract_page_texts(scores_pdf)
    assert not list((tmp_path / "scratch").iterdir())


def test_missing_pango_gives_install_instructions_and_html_works(tmp_path):
    (tmp_path / "weasyprint.py").write_text("print('advice')\nraise OSError('cannot load library')")
    problem = "solve", "--line", "y = 1 + 3x"
    process = start_command(tmp_path, *problem, "-o", "out.pdf", PYTHONPATH=str(tmp_path))
    printed, message = process.communicate()
    assert (process.returncode, printed) == (2, "")
    assert re.fullmatch(r"handcalc: Making a PDF needs the Pango library: .*pango.*\n", message)
    assert start_command(tmp_path, *problem, "-o", "out.html", PYTHONPATH=str(tmp_path)).communicate() == (
        "",
        "",
    )
    assert [path.name for path in tmp_path.glob("out.*")] == ["out.html"]


@pytest.mark.skipif(not hasattr(os, "killpg"), reason="sends Ctrl-C as a POSIX terminal does")
def test_ctrl_c_leaves_no_file_and_no_process(tmp_path):
    process = start_command(tmp_path, "practice", "--count", "200", "--seed", "1", "-o", "class.pdf")
    while process.poll() is None and not list((tmp_path / "scratch").rglob("weasyprint-*")):
        time.sleep(0.05)  # until the first sheet is being laid out
    os.killpg(process.pid, signal.SIGINT)
    assert "Traceback" not in process.communicate()[1]
    assert process.returncode
    assert [path.name for path in tmp_path.rglob("*")] == ["scratch"]
    with pytest.raises(ProcessLookupError):
        os.killpg(process.pid, 0)
