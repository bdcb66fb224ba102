"""The markup for WeasyPrint: the HTML templates, with mathematics and tables measured in advance."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Any

from markupsafe import Markup, escape

from handcalc.core.blocks import (
    Block,
    Box,
    Document,
    Lines,
    Part,
    Plot,
    Plots,
    Sentence,
    Space,
    Table,
)
from handcalc.engine.layout_nodes import LayoutNode
from handcalc.render import fonts, plots, symbols, table_layout
from handcalc.render.html import HtmlPrinter
from handcalc.render.page_layout import BLOCK_INSET, PAGE_WIDTH, format_footer
from handcalc.render.pdf import box_model
from handcalc.render.pdf.math_layout import Typesetter
from handcalc.render.speech import format_speech
from handcalc.render.table_fitting import TableFitter

_FONT_SIZE = 10  # in points
_PLOT_ASIDE_SHARE, _PART_ASIDE_SHARE, _COLUMN_GAP = 0.48, 0.62, 1.2
_MAX_COLUMN_BLOCKS, _MAX_COLUMN_TABLE_ROWS = 8, 12
_PLAIN_NUMBER = re.compile(r"[\d.,]*")
_NUMBER_LABEL = re.compile("−?[0-9.,]+")


def _has_table(block: Block) -> bool:
    return isinstance(block, Part) and any(isinstance(child, Table) for child in block.blocks)


def _merge_number_labels(labels: Iterable[tuple[float, float, str]]) -> list[Any]:
    """Merge the numbers among `labels` into one label, whose x and y list a coordinate for each character.

    WeasyPrint makes a transparency group of each <text>, which costs more than its characters do.
    """
    characters, other_labels = [], []
    for x, y, text in labels:
        if _NUMBER_LABEL.fullmatch(text):
            advances = (fonts.get_advance(character) * plots.FONT_SIZE for character in text)
            starts = accumulate(advances, initial=x)
            characters += [
                (f"{start:.3f}", str(y), character) for start, character in zip(starts, text, strict=False)
            ]
        else:
            other_labels.append((x, y, text))
    if not characters:
        return other_labels
    xs, ys, texts = zip(*characters, strict=True)
    return [(" ".join(xs), " ".join(ys), "".join(texts)), *other_labels]


class PdfMarkupPrinter(HtmlPrinter):
    template_subdirectories = ("pdf", "html")

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._available_width = PAGE_WIDTH
        self._is_in_column = False

    def render_document(self) -> str:
        return self.template("page", footer=format_footer(self.document))

    def template(self, name: str, /, **values: object) -> Markup:
        inset = BLOCK_INSET if name in ("part", "box", "item") else 0
        outer_width = self._available_width
        self._available_width -= inset
        markup = super().template(name, **values)
        self._available_width = outer_width
        return markup

    def each(self, blocks: Iterable[Block], **values: object) -> list[str]:
        """Render `blocks`, two to a row where `get_column_widths` allows it."""
        rendered: list[str] = []
        pending = deque(blocks)
        while pending:
            block = pending.popleft()
            if pending and (widths := self.get_column_widths(block, pending[0])):
                left_width, right_width = widths
                left = self._render_column(block, left_width)
                right = self._render_column(pending.popleft(), right_width)
                rendered.append(self.template("columns", left=left, right=right, widths=widths))
            else:
                rendered += super().each([block], **values)
        return rendered

    def get_column_widths(self, block: Block, next_block: Block) -> tuple[float, float] | None:
        """Return the column widths for an aside and its neighbour, or for two parts with narrow tables."""
        is_aside = isinstance(block, Plots | Part) and block.is_aside
        if is_aside:
            share = _PART_ASIDE_SHARE if isinstance(block, Part) else _PLOT_ASIDE_SHARE
        elif _has_table(block) and _has_table(next_block):
            share = (1 - _COLUMN_GAP / PAGE_WIDTH) / 2
        else:
            return None
        left_width, right_width = PAGE_WIDTH * share, PAGE_WIDTH * (1 - share) - _COLUMN_GAP
        fits = (is_aside or self._fits_column(block, left_width)) and self._fits_column(
            next_block, right_width
        )
        return (left_width, right_width) if fits and self._available_width == PAGE_WIDTH else None

    def _render_column(self, block: Block, width: float) -> Markup:
        outer_width, self._available_width, self._is_in_column = self._available_width, width, True
        markup = self.template(block.template_name, block=block)
        self._available_width, self._is_in_column = outer_width, False
        return markup

    def _fits_column(self, block: Block, width: float) -> bool:
        """Return whether `block` is short, and has no plot, and no table or formula wider than `width`."""
        match block:
            case Part() | Box():
                is_short = len(block.blocks) <= _MAX_COLUMN_BLOCKS
                return is_short and all(
                    self._fits_column(child, width - BLOCK_INSET) for child in block.blocks
                )
            case Table() if len(block.rows) <= _MAX_COLUMN_TABLE_ROWS:
                return self._table_fitter.measure_table(self.build_columns(block)) <= width
            case Lines():
                typesetter = Typesetter(self.decimal_comma, PAGE_WIDTH)
                return len(block.lines) <= _MAX_COLUMN_BLOCKS and all(
                    typesetter.lay_out_node(line).width <= width - 0.5 for line in block.lines
                )
        return isinstance(block, Sentence | Space)

    def drawing(self, plot: Plot, paired: bool) -> plots.Drawing:
        aside_width = self._available_width * _FONT_SIZE if self._is_in_column else None
        drawing = plots.draw_plot(plot, paired, self.decimal_comma, aside_width)
        return replace(drawing, labels=_merge_number_labels(drawing.labels))

    def _lay_out_boxes(self, node: LayoutNode) -> list[box_model.LayoutBox]:
        typesetter = Typesetter(self.decimal_comma, self._available_width - 2)
        return [
            typesetter.lay_out_node(part).shrink_to_fit(self._available_width, 50)
            for part in self._split_at_break_points(node)
        ]

    def _render_math(self, node: LayoutNode) -> str:
        """Render `node` inline. The line may break only at the space before each segment's operator."""
        parts = []
        for segment, box in zip(self._split_at_break_points(node), self._lay_out_boxes(node), strict=True):
            markup = box_model.render_box(box)
            stripped = markup.strip(" ")
            unbroken = f'<nobr data-speech="{escape(self.speech([segment]))}">{stripped}</nobr>'
            parts.append(
                markup if _PLAIN_NUMBER.fullmatch(stripped) else markup.replace(stripped, unbroken, 1)
            )
        return "".join(parts)

    def speech(self, lines: Sequence[LayoutNode]) -> str:
        """Return `lines` in words, as the alternative text of their element."""
        speech = ". ".join(format_speech(line, self.decimal_comma) for line in lines)
        return symbols.sanitize_text(speech)

    def rows(self, lines: Sequence[LayoutNode]) -> list[Markup]:
        typesetter = Typesetter(self.decimal_comma, self._available_width - 0.5)
        return [Markup(box_model.render_box(row)) for row in typesetter.lay_out_rows(lines)]

    def groups(self, table: Table) -> list[dict[str, object]]:
        """Fit `table` to the page by scaling it, or else in groups of columns that repeat the first."""
        columns = self.build_columns(table)
        cells = [self.render_cells(column, table) for column in columns]
        return [
            self._build_table_context(
                table, [columns[index] for index in group.indexes], [cells[index] for index in group.indexes]
            )
            | {"widths": group.widths, "size": group.scale}
            for group in self._table_fitter.fit_columns(columns, table_layout.has_blanks(table))
        ]

    def render_cells(self, column: table_layout.ColumnLayout, table: Table) -> list[Markup]:
        """Render a Blank as an empty cell, whose borders form the answer box."""
        return super().render_cells(
            table_layout.ColumnLayout(
                column.header, [() if table_layout.get_blank(cell) else cell for cell in column.cells], False
            ),
            table,
        )

    @property
    def _table_fitter(self) -> TableFitter:
        return TableFitter(
            self._available_width, lambda node: [box.width for box in self._lay_out_boxes(node)]
        )
