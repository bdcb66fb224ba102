"""LaTeX output, compiled by pdflatex and read back by Poppler."""

import io
import random
import re
import subprocess
import sys
from decimal import Decimal
from pathlib import Path
from unicodedata import normalize

import pytest
from pypdf import PdfReader
from support import HOURS, SCORES, compute_textbook_line, find_converter

import handcalc
from handcalc.api.renderable import list_documents
from handcalc.core.blocks import Box, Document, Lines, Part, Plot, Plots, Sentence, Series, Table
from handcalc.engine.layout_nodes import Letter, MatrixNode, Number, Operator, Quotient, Row, Word
from handcalc.render.latex.escaping import escape_text, find_foreign_characters, get_math_command
from handcalc.render.latex.printer import render_latex

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "worked_examples"


@pytest.fixture
def compile_latex(tmp_path):
    """Return a function from LaTeX to the text of each page. An overfull box or a missing glyph fails."""

    def compile_pages(latex):
        (tmp_path / "sheet.tex").write_text(latex, encoding="utf-8")
        command = [find_converter("pdflatex"), "-interaction=batchmode", "-halt-on-error", "sheet.tex"]
        exit_code = subprocess.run(command, cwd=tmp_path, capture_output=True).returncode
        log = (tmp_path / "sheet.log").read_text(encoding="utf-8", errors="replace")
        assert exit_code == 0, log[-2000:]
        assert not re.findall("Overfull.*|Missing character.*|.*Rerun.*", log)
        command = [find_converter("pdftotext"), "-layout", "sheet.pdf", "-"]
        text = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout.decode()
        return [" ".join(normalize("NFC", page).split()) for page in text.split("\f")[:-1]]

    return compile_pages


def render_blocks(*blocks):
    return render_latex([Document("Title", blocks)])


def test_solution_prints_the_textbook_line_on_letter_paper(compile_latex, tmp_path):
    handcalc.solve(x=HOURS, y=SCORES, paper="letter").save(tmp_path / "solution.tex")
    latex = (tmp_path / "solution.tex").read_text(encoding="utf-8")
    intercept, slope = compute_textbook_line(HOURS, SCORES)
    assert f"= {float(intercept):.4f} + {float(slope):.4f}x" in compile_latex(latex)[0]
    assert latex.startswith("% Compile with pdflatex")
    assert all(name in latex for name in (r"\begin{align*}", r"\toprule", r"\begin{tikzpicture}"))
    page = PdfReader(io.BytesIO((tmp_path / "sheet.pdf").read_bytes())).pages[0]
    assert (round(page.mediabox.width), round(page.mediabox.height)) == (612, 792)


@pytest.mark.parametrize("build_result", [handcalc.solve, handcalc.worksheet])
def test_worked_examples_compile_within_the_margins(compile_latex, build_result):
    paths = sorted([*EXAMPLES.glob("*.toml"), *EXAMPLES.glob("papers/*.toml")])
    latex = render_latex([document for path in paths for document in list_documents(build_result(path))])
    assert latex.startswith("% Compile with pdflatex")
    assert sum(page.endswith("Page 1") for page in compile_latex(latex)) == len(paths)


def test_formula_sheets_mark_scheme_and_report_compile(compile_latex):
    results = [
        *map(handcalc.describe_topic, handcalc.list_topics()),
        handcalc.worksheet(EXAMPLES / "papers" / "end_of_term_test.toml").key,
        handcalc.check(x=HOURS, y=SCORES, work={"slope": "6.4", "intercept": "50"}),
    ]
    pages = compile_latex(render_latex([sheet for result in results for sheet in list_documents(result)]))
    assert sum(page.endswith("Page 1") for page in pages) == len(results)
    assert "× wrong" in pages[-1]


def test_paper_prints_marks_at_the_end_of_each_part(compile_latex):
    paper = handcalc.worksheet(EXAMPLES / "papers" / "end_of_term_test.toml")
    assert "(a) Find the median and the interquartile range. [3]" in compile_latex(paper.render("latex"))[0]


def test_user_text_prints_as_typed_everywhere(compile_latex):
    title = r"R&D 100% _of_ {it} \input"
    text = r"""[a] *b ~^#$ <<c>> -- ,, 'd' "e" `f Łódź \end{document}"""
    blocks = (
        Sentence((text,)),
        Part("1", (text,), (), (Lines((Word(text),)),)),
        Table(((text,),), (((text,),), ((text,),))),
        Plots((Plot((text,), (), (text,), (Series("points", [1, 2], [1, 2]),)),)),
    )
    (page,) = compile_latex(render_latex([Document(title, blocks)]))
    assert page.count(title) == 2  # and in the footer
    assert page.replace(" ", "").count(text.replace(" ", "")) == 8


def test_every_character_that_is_not_marked_foreign_compiles(compile_latex):
    characters = [
        character
        for character in map(chr, [*range(0x21, 0x2C00), *range(0x1D400, 0x1D800)])
        if character.isprintable() and not find_foreign_characters(escape_text(character))
    ]
    wording = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("templates/wording/**/*.toml"))
    assert not find_foreign_characters(escape_text(wording))
    assert set("∼∩∪→∈÷≈χΦ°²₁") <= set(characters)
    formulas = [Row((Letter(each, "hat"), Operator(each))) for each in characters if get_math_command(each)]
    assert compile_latex(
        render_blocks(Sentence((" ".join(characters),)), *(Sentence((row,)) for row in formulas))
    )


@pytest.mark.parametrize("name", ["Иван Петров", "李明", "محمد علي", "Γιώργος", "Hương"])
def test_first_line_names_lualatex_for_other_scripts(name):
    assert "LuaLaTeX" in render_latex([Document(name, ())]).partition("\n")[0]


def test_pdflatex_prints_a_placeholder_for_other_scripts(compile_latex):
    assert "Zoë ???? ??" in compile_latex(render_blocks(Sentence(("Zoë Иван 李明",))))[0]


def test_duplex_pack_starts_each_student_on_an_odd_page(compile_latex):
    sheets = [Document(name, (Sentence(("Text",)),)) for name in ("Ann", "Bob")]
    assert [page[:3] for page in compile_latex(render_latex(sheets, duplex=True))] == ["Ann", "", "Bob", ""]


def test_long_table_repeats_its_head_and_keeps_every_row(compile_latex):
    rows = tuple(((Number(Decimal(index)),), (f"item{index}z",)) for index in range(150))
    pages = compile_latex(render_blocks(Part("1", ("Data",), (), (Table((("Index",), ("Label",)), rows),))))
    assert len(pages) > 1 and all("Index Label" in page for page in pages)
    assert re.findall(r"item(\d+)z", " ".join(pages)) == list(map(str, range(150)))


def test_oversized_content_loses_nothing(compile_latex):
    numbers = [Number(Decimal(7_000_000 + index)) for index in range(480)]
    total = Row(tuple(node for number in numbers[:40] for node in (Operator("+"), number))[1:])
    matrix = MatrixNode(tuple(tuple(numbers[start : start + 12]) for start in range(0, 480, 12)))
    for block, expected_count in [
        (
            Lines(tuple(Row((Letter("y"), Operator("="), side)) for side in (total, Quotient(total, total)))),
            120,
        ),
        (Lines((Row((Letter("X"), Operator("="), matrix)),)), 480),
        (Table((), ((("x",), *((number,) for number in numbers[:40])),)), 40),
        (Part("1", ("Tall",), (), (Box("answer", tuple(Sentence((each,)) for each in numbers[:90])),)), 90),
    ]:
        assert len(re.findall(r"7000\d{3}", " ".join(compile_latex(render_blocks(block))))) == expected_count


def test_plots_of_100000_points_fit_in_memory(compile_latex):
    generator = random.Random(1)
    xs, ys = ([generator.random() for _ in range(100_000)] for _ in range(2))
    plot = Plot(("Across",), ("Up",), (), (Series("points", xs, ys), Series("stems", xs, ys, xs)))
    assert compile_latex(render_blocks(Plots((plot, plot))))[0].count("Across") == 2


def test_other_formats_import_neither_latex_nor_pictures():
    script = (
        "import handcalc, sys; handcalc.solve(x=[1, 2, 4], y=[1, 3, 4]).render('html'); print(*sys.modules)"
    )
    modules = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout
    assert "handcalc.render.html" in modules
    assert not re.findall(r"render\.latex|render\.pictures|resvg", modules)
