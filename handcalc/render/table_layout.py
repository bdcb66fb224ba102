"""Column alignment that all formats share."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from handcalc.core.blocks import Block, Box, PaperItem, Part, Table, Text, Verdict
from handcalc.engine.layout_nodes import Blank, Number
from handcalc.render import symbols

CellT = TypeVar("CellT")
MAX_UNBROKEN_ROWS = 16  # a table with at most this many rows stays on one page
_FRACTIONAL_PART = re.compile("[.,].*")


@dataclass(frozen=True)
class ColumnLayout:
    header: Text
    cells: list[Text]  # of the printed rows, then of the totals
    is_text: bool  # text is left-aligned, and numbers are right-aligned


def lay_out_columns(
    table: Table, decimal_comma: bool, digit_space: str, separator_space: str
) -> list[ColumnLayout]:
    """Format the numbers of `table`, padded so that right alignment aligns their decimal separators."""
    rows = [cells for cells in table.rows if cells is not None]
    all_rows = [*rows, table.totals] if table.totals else rows
    columns = []
    for index in range(max(map(len, [table.head, *all_rows]))):
        head, *cells = (cells[index] if index < len(cells) else () for cells in [table.head, *all_rows])
        filled_cells = [cell for cell in cells[: len(rows)] if cell]
        is_text = (
            bool(filled_cells)
            and not any(map(_is_numeric_cell, filled_cells))
            and any(map(_has_words, filled_cells))
        )
        numbers = {
            row_index: symbols.format_number(number, decimal_comma)
            for row_index, cell in enumerate(cells)
            if (number := _get_number(cell))
        }
        fraction_lengths = {
            row_index: _measure_fractional_part(text)
            for row_index, text in numbers.items()
            if "×" not in text
        }
        max_length = max(fraction_lengths.values(), default=0)
        for row_index, text in numbers.items():
            padding_length = max_length - fraction_lengths.get(row_index, max_length)
            is_integer = padding_length and not fraction_lengths[row_index]
            cells[row_index] = (
                text
                + (
                    separator_space + digit_space * (padding_length - 1)
                    if is_integer
                    else digit_space * padding_length
                ),
            )
        columns.append(ColumnLayout(head, cells, is_text))
    return columns


def transpose_to_rows(
    table: Table, cells: Sequence[Sequence[CellT]]
) -> tuple[list[tuple[CellT, ...] | None], tuple[CellT, ...]]:
    """Convert `cells`, which are by column, to the rows and the totals of `table`."""
    rows = zip(*cells, strict=True)
    return [None if row is None else next(rows) for row in table.rows], next(rows, ())


def get_blank(cell: Text) -> Blank | None:
    return cell[0] if len(cell) == 1 and isinstance(cell[0], Blank) else None


def is_one_word(cell: Text) -> bool:
    return len(cell) == 1 and isinstance(cell[0], str) and cell[0].isalpha()


def has_blanks(table: Table) -> bool:
    """Return whether a cell of `table` is a Blank."""
    return any(get_blank(cell) for cells in (*table.rows, table.totals) for cell in cells or ())


def may_span_pages(block: Block) -> bool:
    """Return whether `block` is or contains a long table, or contains several tables with blanks."""
    if isinstance(block, Part | Box | PaperItem):
        form_count = sum(isinstance(child, Table) and has_blanks(child) for child in block.blocks)
        return form_count > 1 or any(map(may_span_pages, block.blocks))
    return isinstance(block, Table) and len(block.rows) > MAX_UNBROKEN_ROWS


def _get_number(cell: Text) -> Number | None:
    return cell[0] if len(cell) == 1 and isinstance(cell[0], Number) else None


def _is_numeric_cell(cell: Text) -> bool:
    return bool(_get_number(cell) or get_blank(cell))


def _has_words(cell: Text) -> bool:
    return any(isinstance(item, Verdict) or (isinstance(item, str) and not item.isdigit()) for item in cell)


def _measure_fractional_part(number: str) -> int:
    match = _FRACTIONAL_PART.search(number)
    return len(match[0]) if match else 0
