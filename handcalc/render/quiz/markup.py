"""HTML for a quiz server: inline styles, since a question has no stylesheet, and TeX for its MathJax."""

import html
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal
from functools import lru_cache
from xml.etree import ElementTree

from handcalc.core.blocks import (
    Block,
    Box,
    Bullets,
    Heading,
    Inline,
    Lines,
    Part,
    Plot,
    Plots,
    Sentence,
    Strong,
    Style,
    Table,
    Text,
    Verdict,
)
from handcalc.engine.layout_nodes import Blank, LayoutNode, Number, Row
from handcalc.render import symbols, table_layout
from handcalc.render.pictures import Picture, draw_picture
from handcalc.render.plain_text import terminate_title
from handcalc.render.tex_math import TexMathFormatter

PIXELS_PER_POINT = 1.6  # the labels of a plot are then about as large as a page's text
MAX_UNBROKEN_TEX_LENGTH = 60  # MathJax cannot break a formula, so a longer one is split at its operators
MAX_POSITIONAL_EXPONENT = 15
# MathJax finds no delimiter that spans two elements. In Canvas, a backtick starts AsciiMath.
_MATH_DELIMITER_START = re.compile(r"[\\`]|\$(?=\$)")
# What Moodle would take for the start of a gap, or for a link to an embedded file.
_MOODLE_SYNTAX_START = re.compile(r"\{(?=\d*:|#)|@(?=@)")
_CELL_STYLE = "padding:0.2em 0.7em;text-align:{}"
_RULE = "1px solid #777"
_BOX_COLOURS = {"answer": "#1b4672", "caution": "#a3301f"}


def escape_markup(text: str) -> str:
    return _MOODLE_SYNTAX_START.sub(lambda match: f"&#{ord(match[0])};", html.escape(text, quote=False))


@lru_cache(maxsize=4096)
def escape_text(text: str) -> str:
    """Return HTML in which no part of `text` is a tag, a gap or a math delimiter."""
    return _MATH_DELIMITER_START.sub(r"<span>\g<0></span>", escape_markup(symbols.sanitize_text(text)))


def format_decimal(number: Decimal) -> str:
    """Format `number` for a server's parser, with a decimal point in every locale."""
    return f"{number:f}" if abs(number.adjusted()) <= MAX_POSITIONAL_EXPONENT else f"{number:e}"


def add_element(
    parent: ElementTree.Element, path: str, text: str = "", /, **attributes: str
) -> ElementTree.Element:
    """Append the nested elements of `path`, and return the innermost, which has `text` and `attributes`."""
    for tag in path.split("/"):
        parent = ElementTree.SubElement(parent, tag)
    parent.text = text
    parent.attrib.update(attributes)
    return parent


def serialize_xml(root: ElementTree.Element) -> str:
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, encoding="unicode")}\n'


class QuizHtmlPrinter:
    """`store_picture` adds a picture to the output, and returns its URL."""

    def __init__(self, style: Style, store_picture: Callable[[Picture], str], has_outlines: bool) -> None:
        self._style, self._store_picture, self._has_outlines = style, store_picture, has_outlines
        self._tex = TexMathFormatter(style.decimal_comma)
        self._pictures: dict[int, Picture] = {}  # by the identity of a plot, which the quiz keeps alive
        self._gap_markup: Mapping[str, str] = {}

    def render_form(self, blocks: Iterable[Block], gap_markup: Mapping[str, str]) -> str:
        """Render `blocks` with each Blank replaced by the `gap_markup` of its name."""
        self._gap_markup = gap_markup
        return self.render_blocks(blocks)

    def render_blocks(self, blocks: Iterable[Block]) -> str:
        return "\n".join(filter(None, map(self._render_block, blocks)))

    def render_paragraphs(self, paragraphs: Sequence[Text], label: str = "") -> str:
        first, *others = paragraphs or [()]
        texts = [(Strong((label,)), " ", *first) if label else first, *others]
        return self.render_blocks(Sentence(text) for text in texts if text)

    def render_text(self, text: Text) -> str:
        return "".join(map(self._render_inline, text))

    def _render_inline(self, item: Inline) -> str:
        match item:
            case str():
                return escape_text(item)
            case Strong():
                return f"<strong>{self.render_text(item.text)}</strong>"
            case Verdict():
                return escape_text(item.word)
            case Number() | Row(items=(Number(),)):
                number = item.items[0] if isinstance(item, Row) else item
                assert isinstance(number, Number)
                return symbols.format_number(number, self._style.decimal_comma)
            case Blank():
                return self._gap_markup[item.name]
        return self._render_math(item)

    def _render_math(self, node: LayoutNode, prefix: str = "") -> str:
        pieces: list[str] = []
        for tex in map(self._tex.format_math, symbols.split_at_operators(node)):
            if pieces and len(pieces[-1]) + len(tex) <= MAX_UNBROKEN_TEX_LENGTH:
                pieces[-1] += f" {tex}"
            else:
                pieces.append(f"{{}} {tex}" if pieces else tex)  # the empty group keeps an operator binary
        return " ".join(rf"\({prefix}{escape_markup(tex)}\)" for tex in pieces)

    def _render_block(self, block: Block) -> str:
        match block:
            case Heading():
                return f"<h4>{self.render_text(block.text)}</h4>"
            case Sentence():
                style = ' style="font-size:0.9em"' if block.small else ""
                return f"<p{style}>{self.render_text(block.text)}</p>"
            case Bullets():
                return f"<ul>{''.join(f'<li>{self.render_text(item)}</li>' for item in block.items)}</ul>"
            case Lines():
                lines = (self._render_math(line, r"\displaystyle ") for line in block.lines)
                return "\n".join(f'<p style="margin-left:1.5em">{line}</p>' for line in lines)
            case Table():
                return self._render_table(block)
            case Plots():
                return "\n".join(map(self._render_plot, block.plots))
            case Box():
                style = f"border-left:3px solid {_BOX_COLOURS[block.kind]};padding-left:0.8em"
                return f'<div style="{style}">{self.render_blocks(block.blocks)}</div>'
            case Part():
                label = f"{block.label}. " if block.label else ""
                title = Strong((label, *terminate_title(block.title, block.lead)))
                return self.render_blocks([Sentence((title, " ", *block.lead)), *block.blocks])
        return ""  # space and fields are for handwriting

    def _render_table(self, table: Table) -> str:
        columns = table_layout.lay_out_columns(
            table, self._style.decimal_comma, "\N{FIGURE SPACE}", "\N{PUNCTUATION SPACE}"
        )
        styles = [_CELL_STYLE.format("left" if column.is_text else "right") for column in columns]

        def render_row(cells: Iterable[Text], tag: str = "td", border: str = "") -> str:
            opening = f'<tr style="border-{border}:{_RULE}">' if border else "<tr>"
            markup = (
                f'<{tag} style="{style}">{self.render_text(cell)}</{tag}>'
                for style, cell in zip(styles, cells, strict=True)
            )
            return f"{opening}{''.join(markup)}</tr>"

        rows, totals = table_layout.transpose_to_rows(table, [column.cells for column in columns])
        lines = [render_row((column.header for column in columns), "th", "bottom")] if any(table.head) else []
        lines += (render_row(row or [("⋮",)] * len(columns)) for row in rows)
        if totals:
            lines.append(render_row(totals, border="top"))
        style = f"border-collapse:collapse;border-top:{_RULE};border-bottom:{_RULE};margin-bottom:1em"
        return "\n".join([f'<div style="overflow-x:auto"><table style="{style}">', *lines, "</table></div>"])

    def _render_plot(self, plot: Plot) -> str:
        if id(plot) not in self._pictures:
            self._pictures[id(plot)] = draw_picture(plot, self._style, has_outlines=self._has_outlines)
        picture = self._pictures[id(plot)]
        description = escape_markup(picture.description).replace('"', "&quot;")
        image = (
            f'<img src="{self._store_picture(picture)}" alt="{description}" '
            f'width="{round(picture.width * PIXELS_PER_POINT)}" style="max-width:100%">'
        )
        return f"<p>{image}<br>{self.render_text(plot.caption)}</p>"
