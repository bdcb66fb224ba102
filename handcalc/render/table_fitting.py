"""Fits the columns of a table to a page. Widths are in ems."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from handcalc.core.blocks import Inline, Strong, Text, Verdict
from handcalc.engine.layout_nodes import LayoutNode
from handcalc.render import fonts, symbols, table_layout

_BOLD_WIDTH_FACTOR = 1.2
_PREFERRED_PADDING, MIN_PADDING = 1.5, 0.8  # of a column
_MIN_WRAPPED_WIDTH, _MAX_UNWRAPPED_HEADER_WIDTH = 7.0, 13.0
_BLANK_WIDTH, _MIN_BLANK_WIDTH = 6.0, 4.2


@dataclass(frozen=True)
class ColumnGroup:
    indexes: list[int]
    widths: list[float]  # with padding, before scaling
    scale: float  # of the font


@dataclass(frozen=True)
class TableFitter:
    available_width: float
    measure_math: Callable[[LayoutNode], list[float]]  # returns the widths of the unbreakable segments
    max_scale: float = 0.95
    min_scale: float = 0.72
    measure_string: Callable[[str], float] = fonts.measure_width

    def measure_table(self, columns: Sequence[table_layout.ColumnLayout]) -> float:
        """Return the least width at which no column wraps."""
        return sum(self.measure_column(column)[0] + MIN_PADDING for column in columns) * self.max_scale

    def fit_columns(
        self, columns: Sequence[table_layout.ColumnLayout], has_blanks: bool
    ) -> list[ColumnGroup]:
        """Fit `columns` by scaling them, or else in groups that repeat the first. Blanks are not scaled."""
        preferred_widths, min_widths = zip(*map(self.measure_column, columns), strict=True)
        max_table_width = self.available_width / (self.max_scale if has_blanks else self.min_scale)
        min_widths = tuple(
            min(width + MIN_PADDING, max_table_width / min(len(columns), 2)) for width in min_widths
        )
        groups = []
        for group_slice in symbols.pack_lines(min_widths[1:], max_table_width - min_widths[0]):
            indexes = [0, *range(1, len(columns))[group_slice]]
            spare_width = self.available_width / self.max_scale - sum(min_widths[index] for index in indexes)
            extra_widths = [
                max(preferred_widths[index] + _PREFERRED_PADDING - min_widths[index], 0) for index in indexes
            ]
            extra_share = min(max(spare_width, 0) / (sum(extra_widths) or 1), 1)
            widths = [
                min_widths[index] + extra_width * extra_share
                for index, extra_width in zip(indexes, extra_widths, strict=True)
            ]
            groups.append(
                ColumnGroup(indexes, widths, min(self.max_scale, self.available_width / sum(widths)))
            )
        return groups

    def measure_column(self, column: table_layout.ColumnLayout) -> tuple[float, float]:
        """Return the width at which `column` does not wrap, and its minimum readable width."""
        header_width, header_word_width = self.measure_text(column.header)
        preferred_width, min_width = (
            min(header_width, _MAX_UNWRAPPED_HEADER_WIDTH),
            max(header_word_width, min(header_width, _MIN_WRAPPED_WIDTH)),
        )
        for cell in column.cells:
            if blank := table_layout.get_blank(cell):
                line_width, word_width = max(_BLANK_WIDTH, 0.6 * blank.characters), _MIN_BLANK_WIDTH
            else:
                line_width, word_width = self.measure_text(cell)
                word_width = (
                    max(word_width, min(line_width, _MIN_WRAPPED_WIDTH)) if column.is_text else line_width
                )
            preferred_width, min_width = max(preferred_width, line_width), max(min_width, word_width)
        if column.cells and table_layout.is_one_word(column.cells[-1]):  # "Total", in bold
            min_width = max(min_width, self.measure_text(column.cells[-1])[0] * _BOLD_WIDTH_FACTOR)
        return max(preferred_width, min_width), min_width

    def measure_text(self, text: Text) -> tuple[float, float]:
        """Return the width of `text` on one line, and that of its widest unbreakable part."""
        measures = [self._measure_inline(item) for item in text]
        return sum(line_width for line_width, _ in measures), max(
            (word_width for _, word_width in measures), default=0
        )

    def _measure_inline(self, item: Inline) -> tuple[float, float]:
        if isinstance(item, str):
            return self.measure_string(item), min(
                max(map(self.measure_string, item.split(" "))), _MAX_UNWRAPPED_HEADER_WIDTH
            )
        if isinstance(item, Strong | Verdict):
            line_width, word_width = self.measure_text(
                item.text if isinstance(item, Strong) else (f"→\u00a0{item.word}",)
            )
            return line_width * _BOLD_WIDTH_FACTOR, (
                word_width if isinstance(item, Strong) else line_width
            ) * _BOLD_WIDTH_FACTOR
        widths = self.measure_math(item)
        return sum(widths), max(widths)
