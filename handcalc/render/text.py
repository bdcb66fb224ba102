"""Aligned text for a terminal."""

from __future__ import annotations

from handcalc.core.blocks import Document, Plot, Strong, Table, Text
from handcalc.engine.layout_nodes import LayoutNode, MatrixNode, Row
from handcalc.render import symbols, table_layout
from handcalc.render.encoding_fallback import transliterate_text
from handcalc.render.plain_text import PlainTextFormatter
from handcalc.render.templating import Printer
from handcalc.render.text_plots import draw_text_plot

LINE_WIDTH = 79
_MAX_TABLE_WIDTH = 110  # exceeds LINE_WIDTH, because a split table is harder to read
_MAX_HEADER_WIDTH = 20
_COLUMN_GAP = "  "
_NO_BREAK_MARKER = "\0"  # a no-break space; `sanitize_text` removes it from user input


def measure_width(text: str) -> int:
    """Return the width of `text` in terminal cells."""
    if text.isascii():
        return len(text)
    import wcwidth  # slow to import, and only the text format needs it

    return wcwidth.width(text.replace(_NO_BREAK_MARKER, " "))


def _pad_text(text: str, width: int, is_left_aligned: bool = False) -> str:
    spaces = " " * (width - measure_width(text))
    return text + spaces if is_left_aligned else spaces + text


class TextPrinter(Printer):
    template_subdirectories = ("text",)
    width_of = staticmethod(measure_width)

    def __init__(self, document: Document, encoding: str) -> None:
        super().__init__(document)
        self._formatter = PlainTextFormatter(self.decimal_comma)
        self._encoding = encoding

    def render_document(self) -> str:
        page = self.template("document", width=LINE_WIDTH)
        return (
            self._transliterate_text("\n".join(line.rstrip() for line in page.strip("\n").split("\n"))) + "\n"
        )

    def _transliterate_text(self, text: str) -> str:
        return transliterate_text(text, self._encoding)

    def text(self, text: Text) -> str:
        return self._transliterate_text(self._formatter.format_text(text))

    def paragraph(self, text: Text, width: int) -> str:
        lines = symbols.wrap_text(self._protect_math_spaces(text), width, measure_width)
        return "\n".join(lines).replace(_NO_BREAK_MARKER, " ")

    def _protect_math_spaces(self, text: Text) -> str:
        parts = []
        for item in text:
            part = self._protect_math_spaces(item.text) if isinstance(item, Strong) else self.text((item,))
            is_short_math = not isinstance(item, str | Strong) and len(part) <= LINE_WIDTH // 2
            parts.append(part.replace(" ", _NO_BREAK_MARKER) if is_short_math else part)
        return "".join(parts)

    def line(self, line: LayoutNode, width: int) -> str:
        """Render `line`. If it exceeds `width`, each side starts a row, aligned with the first relation."""
        if any(isinstance(item, MatrixNode) for item in symbols.flatten_row(line)):
            return self._render_matrix_line(line, width)
        sides = [
            self._transliterate_text(self._formatter.format_math(side))
            for side in symbols.split_at_operators(line, symbols.RELATIONS)
        ]
        indent = measure_width(sides[0]) if measure_width(sides[0]) <= 12 else 2
        rows = [sides[0]]
        for side in sides[1:]:
            if measure_width(rows[-1] + side) <= width or (
                len(rows) == 1 and measure_width(rows[0]) <= indent
            ):
                rows[-1] += side
            else:
                rows.append(" " * indent + " " + side.lstrip())
        return "\n".join(self._wrap_at_operators(row, width, indent + 3) for row in rows)

    @staticmethod
    def _wrap_at_operators(row: str, width: int, indent: int) -> str:
        for sign in "+−-±×*/":
            row = row.replace(f" {sign} ", f"{_NO_BREAK_MARKER} {sign} ")
        terms = row.split(_NO_BREAK_MARKER)
        lines = symbols.pack_lines([measure_width(term) for term in terms], width, width - indent)
        return ("\n" + " " * (indent - 1)).join("".join(terms[line]) for line in lines)

    def _render_matrix_line(self, line: LayoutNode, width: int) -> str:
        blocks: list[list[str]] = []
        pending_nodes: list[LayoutNode] = []
        for item in symbols.flatten_row(line):
            if isinstance(item, MatrixNode):
                blocks += [
                    [self._transliterate_text(self._formatter.format_math(Row(tuple(pending_nodes))))],
                    *self._render_matrix(item, width),
                ]
                pending_nodes = []
            else:
                pending_nodes.append(item)
        blocks.append([self._transliterate_text(self._formatter.format_math(Row(tuple(pending_nodes))))])
        rendered_lines = []
        for line_slice in symbols.pack_lines([measure_width(block[0]) for block in blocks], width):
            height = max(map(len, blocks[line_slice]))
            rows = [""] * height
            for block in blocks[line_slice]:
                top_padding = (height - len(block)) // 2
                for index in range(height):
                    is_inside = 0 <= index - top_padding < len(block)
                    rows[index] += block[index - top_padding] if is_inside else " " * measure_width(block[0])
            rendered_lines.append("\n".join(rows))
        return "\n\n".join(rendered_lines) + "\n"

    def _render_matrix(self, matrix: MatrixNode, width: int) -> list[list[str]]:
        """Return the rows of each group of columns that fits `width`."""
        columns = [[self.text((cell,)) for cell in cells] for cells in zip(*matrix.rows, strict=True)]
        widths = [max(map(measure_width, cells)) for cells in columns]
        padded = [
            [_pad_text(cell, column_width) for cell in cells]
            for cells, column_width in zip(columns, widths, strict=True)
        ]
        groups = []
        for group in symbols.pack_lines(
            [column_width + len(_COLUMN_GAP) for column_width in widths], width - 6
        ):
            left, right = "..." if group.start else "[", "..." if group.stop < len(widths) else "]"
            groups.append(
                [f"{left} {_COLUMN_GAP.join(row)} {right}" for row in zip(*padded[group], strict=True)]
            )
        return groups

    def table(self, table: Table) -> list[dict[str, object]]:
        """Split `table` into groups of columns, each of which repeats the first column."""
        heads, cells, widths = [], [], []
        for column in table_layout.lay_out_columns(table, self.decimal_comma, " ", " "):
            texts = [self.text(cell) for cell in column.cells]
            column_width = max(map(measure_width, texts), default=0)
            head = self.paragraph(column.header, max(column_width, _MAX_HEADER_WIDTH)).split("\n")
            column_width = max(column_width, *map(measure_width, head))
            heads.append([_pad_text(line, column_width, column.is_text) for line in head])
            cells.append([_pad_text(text, column_width, column.is_text) for text in texts])
            widths.append(column_width + len(_COLUMN_GAP))
        groups: list[dict[str, object]] = []
        for group_slice in symbols.pack_lines(widths[1:], _MAX_TABLE_WIDTH - widths[0]):
            column_indexes = [0, *range(1, len(widths))[group_slice]]
            height = max(len(heads[index]) for index in column_indexes)
            head_cells = [
                [" " * (widths[i] - len(_COLUMN_GAP))] * (height - len(heads[i])) + heads[i]
                for i in column_indexes
            ]
            rows, totals = table_layout.transpose_to_rows(table, [cells[index] for index in column_indexes])
            groups.append(
                {
                    "head": [
                        _COLUMN_GAP.join(line) for line in zip(*head_cells, strict=True) if any(table.head)
                    ],
                    "rows": [row and _COLUMN_GAP.join(row) for row in rows],
                    "totals": _COLUMN_GAP.join(totals),
                    "width": sum(widths[index] for index in column_indexes) - len(_COLUMN_GAP),
                }
            )
        return groups

    def plot(self, plot: Plot) -> str:
        return draw_text_plot(plot, self.decimal_comma, self.paragraph, self._transliterate_text, LINE_WIDTH)
