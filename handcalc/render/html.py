"""HTML with MathML, for a browser or a notebook."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from itertools import groupby

from markupsafe import Markup, escape

from handcalc.core.blocks import Block, Document, Heading, Inline, Plot, Strong, Table, Text, Verdict
from handcalc.engine.layout_nodes import Blank, LayoutNode, Number
from handcalc.render import fonts, plots, symbols, table_layout
from handcalc.render.mathml import MathMLRenderer
from handcalc.render.plain_text import terminate_title, to_plain_text
from handcalc.render.templating import Printer

_MAX_UNBROKEN_LENGTH = 28  # characters of inline mathematics that fit a phone screen
# A browser would otherwise start a line with the comma that follows a formula.
_MATH_WITH_PUNCTUATION = re.compile(r"\(?<math>(?>(?:[^<]++|<(?!/math>))*)</math>[,.;:)]+")


class HtmlPrinter(Printer):
    template_subdirectories: tuple[str, ...] = ("html",)
    is_long = staticmethod(table_layout.may_span_pages)

    def __init__(self, document: Document, blank: Callable[[Blank], str] | None = None) -> None:
        super().__init__(document)
        self._render_named_blank, self.is_form = blank, blank is not None
        self._mathml = MathMLRenderer(self.decimal_comma, self.render_blank)
        self.part_tag = "h3" if any(isinstance(block, Heading) for block in document.blocks) else "h2"

    def template(self, name: str, /, **values: object) -> Markup:
        return Markup(super().template(name, **values))

    def blocks(self, blocks: Iterable[Block], **values: object) -> Markup:
        return Markup("\n".join(self.each(blocks, **values)))

    def text(self, text: Text) -> Markup:
        return Markup(
            _MATH_WITH_PUNCTUATION.sub(
                r'<span class="together">\g<0></span>', "".join(map(self._render_inline, text))
            )
        )

    def bold(self, text: Text) -> Markup:
        """Render the words of `text` in the bold face. Mathematics keeps its own letters."""
        runs = (
            (is_bold, "".join(map(self._render_inline, run)))
            for is_bold, run in groupby(text, self._supports_bold)
        )
        return Markup("".join(f"<b>{run}</b>" if is_bold else run for is_bold, run in runs))

    def run_in(self, title: Text, lead: Text) -> Markup:
        """Render `title`, with a full stop if `lead` follows it."""
        return self.bold(terminate_title(title, lead))

    @staticmethod
    def _supports_bold(item: Inline) -> bool:
        return isinstance(item, Number) or (isinstance(item, str) and fonts.has_bold_glyphs(item))

    def _render_inline(self, item: Inline) -> str:
        match item:
            case str():
                return escape(symbols.sanitize_text(item))
            case Strong():
                return f"<strong>{self.bold(item.text)}</strong>"
            case Verdict():
                return self.template("verdict", verdict=item, word=self.words(item.word))
            case Number():
                return symbols.format_number(item, self.decimal_comma).replace(" ", "\u00a0")
        return self._render_math(item)

    def _render_math(self, node: LayoutNode) -> str:
        if isinstance(node, Blank):
            return self.render_blank(node)
        return "<wbr>".join(
            f"<math>{self._mathml.render_node(part)}</math>" for part in self._split_at_break_points(node)
        )

    @staticmethod
    def _split_at_break_points(node: LayoutNode) -> list[LayoutNode]:
        """Split `node` at its line-break opportunities, if it is long."""
        return (
            [node]
            if len(to_plain_text((node,))) <= _MAX_UNBROKEN_LENGTH
            else list(symbols.split_at_operators(node))
        )

    def render_blank(self, blank: Blank) -> str:
        if blank.name and self._render_named_blank:
            return self._render_named_blank(blank)
        return self.template("blank", blank=blank)

    def line(self, line: LayoutNode) -> Markup:
        """Render each side, and each term of a long side, as one <math>, which a browser cannot break."""
        parts = [
            part
            for side in symbols.split_at_operators(line, symbols.RELATIONS)
            for part in self._split_at_break_points(side)
        ]
        opening = '<math displaystyle="true">'
        return Markup("<wbr>".join(f"{opening}{self._mathml.render_node(part)}</math>" for part in parts))

    def build_columns(self, table: Table) -> list[table_layout.ColumnLayout]:
        # In this font, these two spaces are as wide as a digit and a decimal mark.
        return table_layout.lay_out_columns(table, self.decimal_comma, "\u2002", "\u2005")

    def render_cells(self, column: table_layout.ColumnLayout, table: Table) -> list[Markup]:
        """Render the cells. Only the label of the totals is bold, since bold digits would not align."""
        cells = [self.text(cell) for cell in column.cells]
        if table.totals and table_layout.is_one_word(column.cells[-1]):
            cells[-1] = self.bold(column.cells[-1])
        return cells

    def table(self, table: Table) -> dict[str, object]:
        columns = self.build_columns(table)
        return self._build_table_context(
            table, columns, [self.render_cells(column, table) for column in columns]
        )

    def _build_table_context(
        self, table: Table, columns: list[table_layout.ColumnLayout], cells: list[list[Markup]]
    ) -> dict[str, object]:
        """Return the variables of the table template. Each row is one string, for speed."""
        classes = [' class="words"' if column.is_text else "" for column in columns]

        def render_row(tag: str, texts: Iterable[str]) -> Markup:
            return Markup(
                "".join(
                    f"<{tag}{class_attribute}>{text}</{tag}>"
                    for class_attribute, text in zip(classes, texts, strict=True)
                )
            )

        rows, totals = table_layout.transpose_to_rows(table, cells)
        return {
            "head": any(table.head) and render_row("th", (self.text(column.header) for column in columns)),
            "rows": [render_row("td", texts or ["⋮"] * len(columns)) for texts in rows],
            "totals": totals and render_row("td", totals),
            "form": table_layout.has_blanks(table),
        }

    def drawing(self, plot: Plot, paired: bool) -> plots.Drawing:
        return plots.draw_plot(plot, paired, self.decimal_comma)
