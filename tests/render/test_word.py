"""Word output, read back with python-docx, pandoc and LibreOffice."""

import io
import re
import subprocess
import sys
import zipfile
from decimal import Decimal
from pathlib import Path

import docx
import pytest
from pypdf import PdfReader
from support import HOURS, SCORES, find_converter

import handcalc
from handcalc.core.blocks import Document, Lines, PaperItem, Part, Sentence, Space, Style, Table
from handcalc.engine import layout_nodes as nodes
from handcalc.engine.layout_nodes import Letter, Operator, Word, build_row
from handcalc.render.word.package import render_docx

EXAMPLES = Path(__file__).parents[2] / "worked_examples"
X, EQUALS, PLUS = Letter("x"), Operator("="), Operator("+")
# The order of children in ECMA-376, for those that are written. Word refuses a file with another.
SCHEMA_ORDER = {
    "pPr": "pStyle keepNext keepLines widowControl numPr pBdr tabs spacing ind jc outlineLvl sectPr",
    "rPr": "nor sty rStyle rFonts b bCs color sz szCs",
    "tblPr": "tblStyle tblW tblInd tblBorders tblLayout tblCellMar tblLook",
    "tcPr": "tcW tcBorders shd vAlign",
    "tcBorders": "top left bottom right",
    "tblBorders": "top left bottom right insideH insideV",
    "sectPr": "footerReference type pgSz pgMar pgNumType",
    "style": "name basedOn qFormat pPr rPr tblPr",
}


def build_number(text):
    return nodes.Number(Decimal(text))


def run_pandoc(content, output_format="markdown"):
    command = [find_converter("pandoc"), "--from=docx", f"--to={output_format}", "--wrap=none"]
    return subprocess.run(command, input=content, capture_output=True, check=True).stdout.decode()


def convert_to_pages(content, directory):
    (directory / "input.docx").write_bytes(content)
    profile = f"-env:UserInstallation={(directory / 'profile').as_uri()}"
    command = [find_converter("soffice"), profile, "--headless", "--convert-to", "pdf", "input.docx"]
    subprocess.run(command, cwd=directory, capture_output=True, check=True, timeout=180)
    return PdfReader(directory / "input.pdf").pages


def render_blocks(*blocks, **style):
    return render_docx([Document("Title", blocks, Style(**style))])


def open_docx(content):
    return docx.Document(io.BytesIO(content))


def list_equation_texts(content):
    equations = open_docx(content).element.xpath("//m:oMath")
    return [
        "".join(text.text or "" for text in equation.iter("{*}t")).strip("\u200b") for equation in equations
    ]


def assert_valid_structure(content):
    document = open_docx(content)
    for root in (document.element, document.styles.element):
        for parent, order in SCHEMA_ORDER.items():
            for element in root.iter(f"{{*}}{parent}"):
                indexes = [order.split().index(child.tag.partition("}")[2]) for child in element]
                assert indexes == sorted(set(indexes))
    select = document.element.xpath
    assert not select("//w:tc[not(*[last()][self::w:p])] | //w:tbl[not(w:tr)]")
    assert not select("//w:tbl[following-sibling::*[1][self::w:tbl]]")
    used_styles = select("(//w:pStyle | //w:rStyle | //w:tblStyle)/@w:val")
    assert set(used_styles) <= {style.style_id for style in document.styles}
    assert len(set(select("//wp:docPr/@id"))) == len(select("//wp:docPr[@descr != '']"))


MATH_CASES = [
    (nodes.Quotient(X, build_number("2.50")), r"\frac{x}{2.50}"),
    (nodes.Root(build_row(X, PLUS, build_number("1"))), r"\sqrt{x+1}"),
    (nodes.ScriptNode(Letter("S"), Letter("xy")), "S_{xy}"),
    (nodes.ScriptNode(X, Letter("i"), build_number("2")), "x_{i}^{2}"),
    (Letter("y", "hat"), r"\widehat{y}"),
    (Letter("x", "bar"), r"\overline{x}"),
    (Letter("X", is_bold=True), r"\mathbf{X}"),
    (Word("SSE"), r"\text{SSE}"),
    (build_number("-3.2e-9"), r"-3.2\times10^{-9}"),
    (nodes.Brackets(nodes.Quotient(X, X), "|"), r"\left|\frac{x}{x}\right|"),
    (nodes.Brackets(X, is_plain_text_only=True), "x"),
    (nodes.MatrixNode(((X, build_number("1")),)), r"\begin{bmatrix}x&1\\\end{bmatrix}"),
    (nodes.Root(nodes.Blank(characters=4)), r"\sqrt{\boxed{\text{\_\_\_\_}}}"),
]


@pytest.mark.parametrize(("node", "expected"), MATH_CASES)
def test_pandoc_reads_each_node(node, expected):
    tex = re.sub(r"\s|\$", "", run_pandoc(render_blocks(Lines((node,)))))
    assert tex.replace(r"\\\end", r"\end") == expected.replace(r"\\\end", r"\end")


def test_pandoc_reads_a_solution():
    markdown = run_pandoc(handcalc.solve(x=HOURS, y=SCORES).export("word"))
    assert "\n# Working\n" in markdown
    assert r"\frac{S_{xy}}{S_{xx}}" in markdown
    assert "6.4027" in markdown  # 147.0625 / 22.96875


@pytest.mark.parametrize(
    "build_result",
    [
        lambda: handcalc.solve(EXAMPLES / "three_predictors.toml"),
        lambda: handcalc.solve(EXAMPLES / "independence.toml"),
        lambda: handcalc.worksheet(EXAMPLES / "test_scores.toml"),
        lambda: handcalc.worksheet(EXAMPLES / "papers/regression_homework.toml"),
        lambda: handcalc.worksheet(EXAMPLES / "papers/regression_homework.toml").key,
        lambda: handcalc.practice(2, seed=1, topic="mean").key,
        lambda: handcalc.check(x=HOURS, y=SCORES, work={"b1": "0.156"}),
        lambda: handcalc.describe_topic("normal"),
    ],
)
def test_structure_follows_the_schema(build_result):
    assert_valid_structure(build_result().export("word"))


def test_table_repeats_its_header_and_aligns_decimal_marks():
    rows = tuple(((build_number(text),),) for text in ("1.25", "10.5", "7"))
    (table,) = open_docx(render_blocks(Table((("Mass",),), rows), decimal_comma=True)).tables
    assert [bool(row._tr.xpath("w:trPr/w:tblHeader")) for row in table.rows] == [True, False, False, False]
    # A no-break space is as wide as a comma, and half as wide as a digit.
    assert [cell.text for cell in table.column_cells(0)] == [
        "Mass",
        "1,25",
        "10,5" + 2 * "\xa0",
        "7" + 5 * "\xa0",
    ]


def test_long_equation_breaks_before_equals_signs():
    side = [build_number("1234.5678"), PLUS] * 4 + [build_number("1")]
    line = build_row(X, EQUALS, *side, EQUALS, *side, EQUALS, *side)
    expected = "=" + "1234.5678+" * 4 + "1"
    assert list_equation_texts(render_blocks(Lines((line,)))) == ["x" + expected, expected, expected]


def test_large_matrix_keeps_every_cell():
    cells = [[f"{1000 + row}.{100 + column}" for column in range(12)] for row in range(35)]
    matrix = nodes.MatrixNode(tuple(tuple(map(build_number, row)) for row in cells))
    texts = list_equation_texts(render_blocks(Lines((build_row(X, EQUALS, matrix),))))
    assert len(texts) > 2
    assert sorted(re.findall(r"\d{4}\.\d{3}", "".join(texts))) == [cell for row in cells for cell in row]


def test_text_is_escaped_and_forbidden_characters_are_removed():
    name = 'R&D <w:p> "100%"\x00\x0b\ufffe!'
    blocks = (Part("1", (name,), (), (Lines((Word(name),)),)),)
    document = open_docx(render_docx([Document(name, blocks, label=name)]))
    expected = 'R&D <w:p> "100%" !'
    assert [paragraph.text for paragraph in document.paragraphs[:2]] == [
        f"{expected}\t{expected}",
        f"1.\t{expected}",
    ]
    assert document.core_properties.title == expected


@pytest.mark.parametrize(("paper", "expected"), [("a4", (210, 297)), ("letter", (216, 279))])
def test_paper_size(paper, expected):
    (section,) = open_docx(render_blocks(paper=paper)).sections
    assert (round(section.page_width.mm), round(section.page_height.mm)) == expected


def test_duplex_sheets_start_on_odd_pages():
    content = handcalc.practice(2, seed=1, topic="mean", duplex=True).export("word")
    assert [section.start_type.name for section in open_docx(content).sections] == ["ODD_PAGE"] * 2


def test_identical_plots_share_one_image():
    (document,) = handcalc.solve(x=HOURS, y=SCORES)._documents
    content = render_docx([document, document])
    names = zipfile.ZipFile(io.BytesIO(content)).namelist()
    assert len(open_docx(content).inline_shapes) == 2 * sum(name.endswith(".png") for name in names) > 0


def test_libreoffice_prints_each_sheet_with_its_footer_marks_and_equations(tmp_path):
    operators = [build_row(X, Operator(sign), X) for sign in "∼∩|→÷·,:±≠"]
    lines = (*(node for node, _ in MATH_CASES), *operators, build_row(EQUALS, X), Word('a "b" \\'))
    question = PaperItem("1", ("Solve it.",), (Sentence(("Explain.",)), Lines(lines), Space(2)), "[3]")
    documents = [Document("Test", (question,), label="Ann"), Document("Test", (), label="Bo")]
    first, second = (page.extract_text() for page in convert_to_pages(render_docx(documents), tmp_path))
    assert "[3]" in first
    assert "SSE" in first
    assert "¿" not in first  # LibreOffice's mark for an equation that it cannot parse
    assert re.search(r"Test · Ann\s*Page 1", first)
    assert re.search(r"Test · Bo\s*Page 1", second)


def test_other_formats_do_not_import_the_word_libraries():
    script = (
        "import sys, handcalc; handcalc.solve(x=[1, 2, 3], y=[2, 4, 7]).export('html'); "
        "print({'docx', 'resvg_py'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_format_of_another_result_is_refused_by_name(tmp_path):
    with pytest.raises(handcalc.InputError, match=r"CSV output is only for the gradebook.*\.docx"):
        handcalc.solve(x=HOURS, y=SCORES).save(tmp_path / "out.csv")
