"""Renders documents through templates/latex/. Widths are in ems."""

from __future__ import annotations

import re
from collections.abc import Sequence

from handcalc.core.blocks import Block, Document, Inline, Lines, Plot, Sentence, Strong, Table, Text, Verdict
from handcalc.engine.layout_nodes import Blank, LayoutNode, Number
from handcalc.render import fonts, plots, symbols, table_layout
from handcalc.render.latex import tikz
from handcalc.render.latex.escaping import escape_text, find_foreign_characters, find_scripts
from handcalc.render.latex.maths import WIDTH_FACTOR, LatexMathFormatter
from handcalc.render.page_layout import BLOCK_INSET, PAGE_WIDTH, format_footer
from handcalc.render.plain_text import terminate_title
from handcalc.render.table_fitting import MIN_PADDING, ColumnGroup, TableFitter
from handcalc.render.templating import Printer

_MAX_UNBROKEN_WIDTH = 15  # of inline mathematics
_COLUMN_PADDING = 1.4
_TABLE_RULES_WIDTH = 1.0  # reserved for the vertical rules of a table with blanks
# The em of each size, relative to that of 10-point type. Latin Modern's small sizes are wide.
_FONT_SCALES = {"normalsize": 1.0, "small": 0.925, "footnotesize": 0.85, "scriptsize": 0.797}
# These spaces stand for the padding of a number: a digit, and a decimal mark.
_DIGIT_SPACE, _SEPARATOR_SPACE = "\u2002", "\u2005"
_PADDED_NUMBER = re.compile(f"(.*[0-9])([{_DIGIT_SPACE}{_SEPARATOR_SPACE}]+)")
_PHANTOM_TRANSLATION = str.maketrans({_DIGIT_SPACE: "0", _SEPARATOR_SPACE: "."})


def render_latex(documents: Sequence[Document], duplex: bool = False) -> str:
    """Render one file. With `duplex`, each document starts on a new leaf."""
    sheets = [LatexPrinter(document).template("document").strip() for document in documents]
    foreign_characters = find_foreign_characters("".join(sheets))
    latex = LatexPrinter(documents[0]).template(
        "page",
        sheets=sheets,
        duplex=duplex,
        foreign_code_points=[f"{ord(character):04X}" for character in foreign_characters],
        scripts=find_scripts("".join(sheets)),
    )
    return re.sub(r"\n{3,}", "\n\n", latex).strip() + "\n"


def _measure_string(text: str) -> float:
    """Return an upper estimate of the width of `text` in Latin Modern, whose digits are half an em wide."""
    return sum(
        0.51 if character.isdigit() else fonts.get_advance(character) * WIDTH_FACTOR for character in text
    )


class LatexPrinter(Printer):
    template_subdirectories = ("latex",)
    is_long = staticmethod(table_layout.may_span_pages)

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._available_width = PAGE_WIDTH

    @property
    def _maths(self) -> LatexMathFormatter:
        return LatexMathFormatter(self.decimal_comma, self._available_width)

    def template(self, name: str, /, **values: object) -> str:
        outer_width = self._available_width
        if name in ("part", "box", "item"):
            self._available_width -= BLOCK_INSET
        latex = super().template(name, **values)
        self._available_width = outer_width
        return latex

    def blocks(self, blocks: Sequence[Block], **values: object) -> str:
        """Render `blocks` as paragraphs. A display belongs to the paragraph before it."""
        pieces = []
        is_in_paragraph = True
        for block, latex in zip(blocks, self.each(blocks, **values), strict=True):
            if isinstance(block, Lines):
                # Without \noindent, a display that starts a paragraph has an empty line above it.
                pieces.append("\n" if is_in_paragraph else "\n\n\\noindent\n")
            else:
                pieces.append("\n\n")
            pieces.append(latex.strip())
            is_in_paragraph = isinstance(block, Lines) or (isinstance(block, Sentence) and not block.small)
        return "".join(pieces)

    @staticmethod
    def arguments(*values: object) -> str:
        """Put each of `values` in braces, which are awkward to write beside Jinja's."""
        return "".join(f"{{{value}}}" for value in values)

    def text(self, text: Text) -> str:
        latex = "".join(map(self._render_inline, text))
        # After \item or \\, these would start an optional argument.
        return f"{{}}{latex}" if latex.lstrip().startswith(("[", "*")) else latex

    def run_in(self, title: Text, lead: Text) -> str:
        return self.text(terminate_title(title, lead))

    def footer(self) -> str:
        return self.words(format_footer(self.document, max_title_length=55, max_label_length=35))

    def _render_inline(self, item: Inline) -> str:
        match item:
            case str():
                return escape_text(item)
            case Strong():
                return rf"\textbf{{{self.text(item.text)}}}"
            case Verdict():
                return rf"\verdict{item.kind}{{{self.words(item.word)}}}"
            case Blank():
                return self._maths.format_blank(item)
            case Number() if item.value >= 0 and item.mantissa_and_exponent[1] is None:
                return symbols.format_number(item, self.decimal_comma)
        terms = self._maths.split_terms(item)
        is_long = sum(term.width for term in terms) > _MAX_UNBROKEN_WIDTH
        # TeX breaks after a relation or a sign, but not after a comma.
        tex = " ".join(
            rf"{term.tex} \allowbreak" if is_long and term.tex.endswith((",", ";")) else term.tex
            for term in terms
        ).strip()
        if r"\frac" in tex:
            tex = rf"\displaystyle {tex}"
        return f"${tex}$" if tex else ""

    def align(self, lines: Sequence[LayoutNode]) -> list[list[str]]:
        return self._maths.align_lines(lines)

    def plot(self, plot: Plot, paired: bool) -> dict[str, object]:
        drawing = plots.draw_plot(plot, paired, self.decimal_comma)
        return {"width": drawing.width, "commands": list(tikz.iter_commands(drawing))}

    def groups(self, table: Table) -> list[dict[str, object]]:
        """Return the variables of the table template, for each group of columns that fits the page."""
        columns = table_layout.lay_out_columns(table, self.decimal_comma, _DIGIT_SPACE, _SEPARATOR_SPACE)
        fitter = TableFitter(
            self._available_width - _TABLE_RULES_WIDTH,
            lambda node: [term.width for term in self._maths.split_terms(node)],
            max(_FONT_SCALES.values()),
            min(_FONT_SCALES.values()),
            _measure_string,
        )
        return [
            self._build_table_context(table, [columns[index] for index in group.indexes], group, fitter)
            for group in fitter.fit_columns(columns, table_layout.has_blanks(table))
        ]

    def _build_table_context(
        self, table: Table, columns: list[table_layout.ColumnLayout], group: ColumnGroup, fitter: TableFitter
    ) -> dict[str, object]:
        is_form = table_layout.has_blanks(table)
        size = next((name for name, scale in _FONT_SCALES.items() if scale <= group.scale), "scriptsize")
        spare_widths = [
            width - fitter.measure_column(column)[1]
            for column, width in zip(columns, group.widths, strict=True)
        ]
        padding = min(max(min(spare_widths), MIN_PADDING), _COLUMN_PADDING)
        specifications = []
        for column, width in zip(columns, group.widths, strict=True):
            natural_width = max(fitter.measure_column(column)[0], fitter.measure_text(column.header)[0])
            # With fixed widths, a longtable needs only one run.
            is_fixed = is_form or self.is_long(table) or natural_width + padding > width + 0.01
            alignment = "l" if column.is_text else "r"
            fixed = f"{alignment.upper()}{{{width - padding:.2f}em}}"
            specifications.append(fixed if is_fixed else alignment)
        cells = [list(map(self._render_cell, column.cells)) for column in columns]
        if table.totals and table_layout.is_one_word(columns[0].cells[-1]):
            cells[0][-1] = rf"\textbf{{{cells[0][-1]}}}"
        rows, totals = table_layout.transpose_to_rows(table, cells)
        return {
            "columns": f"|{'|'.join(specifications)}|" if is_form else "".join(specifications),
            "size": size,
            "padding": round(padding / 2, 2),
            "form": is_form,
            "head": any(table.head) and " & ".join(self.text(column.header) for column in columns),
            "rows": [" & ".join(row or [r"$\vdots$"] * len(columns)) for row in rows],
            "totals": " & ".join(totals),
        }

    def _render_cell(self, cell: Text) -> str:
        if table_layout.get_blank(cell):
            return ""  # the rules of the table form the answer box
        if len(cell) == 1 and isinstance(cell[0], str) and (match := _PADDED_NUMBER.fullmatch(cell[0])):
            return rf"{self.words(match[1])}\phantom{{{match[2].translate(_PHANTOM_TRANSLATION)}}}"
        return self.text(cell)
