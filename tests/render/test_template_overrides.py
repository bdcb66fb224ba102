"""Template paths are public: renaming a block class must not drop a user's override."""

from decimal import Decimal
from typing import get_args

import pytest

from handcalc.core import blocks
from handcalc.engine.layout_nodes import Blank, Number
from handcalc.render.formats import render_documents
from handcalc.render.pdf.markup import PdfMarkupPrinter

MARKER = "OVERRIDDEN"
TEXT = ("text",)
PLOT = blocks.Plot(TEXT, TEXT, TEXT, (blocks.Series("points", [1, 2], [3, 4]),))
BLOCKS = {
    "heading": blocks.Heading(TEXT),
    "sentence": blocks.Sentence((blocks.Verdict("correct", "correct"), Blank())),
    "bullets": blocks.Bullets((TEXT,)),
    "lines": blocks.Lines((Number(Decimal(1)),)),
    "table": blocks.Table((TEXT, TEXT), ((TEXT, TEXT),)),
    "plots": blocks.Plots((PLOT,)),
    "space": blocks.Space(2),
    "fields": blocks.Fields((("Name", ""),)),
    "box": blocks.Box("answer", (blocks.Sentence(TEXT),)),
    "part": blocks.Part("1", TEXT, TEXT, (blocks.Sentence(TEXT),)),
    "item": blocks.PaperItem("1", TEXT, (blocks.Sentence(TEXT),), "[2]"),
}


def render_with_override(directory, output_format, name):
    (directory / output_format).mkdir()
    (directory / output_format / f"{name}.jinja").write_text(MARKER)
    document = blocks.Document("Title", tuple(BLOCKS.values()), blocks.Style(templates=directory))
    if output_format == "pdf":
        return PdfMarkupPrinter(document).render_document()
    return render_documents([document], output_format)


def test_blank_override_is_used_in_html(tmp_path):
    assert MARKER in render_with_override(tmp_path, "html", "blank")


def test_every_block_class_is_covered():
    assert set(map(type, BLOCKS.values())) == set(get_args(blocks.Block))


@pytest.mark.parametrize("output_format", ["text", "markdown", "html", "pdf"])
@pytest.mark.parametrize("name", [*BLOCKS, "header"])
def test_block_override_is_used(tmp_path, output_format, name):
    assert MARKER in render_with_override(tmp_path, output_format, name)


@pytest.mark.parametrize("output_format", ["html", "pdf"])
@pytest.mark.parametrize("name", ["page", "document", "title", "plot", "verdict"])
def test_html_only_override_is_used(tmp_path, output_format, name):
    assert MARKER in render_with_override(tmp_path, output_format, name)
