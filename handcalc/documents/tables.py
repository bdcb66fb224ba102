"""The tables of a solution."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from math import ceil
from typing import TypeVar

from handcalc.core.blocks import Block, Sentence, Table, Text
from handcalc.documents.context import DocumentContext
from handcalc.documents.step_lines import lay_out_step_formula
from handcalc.engine.columns import Column
from handcalc.engine.exact_forms import has_fraction_cells
from handcalc.engine.layout_nodes import LayoutNode, Number
from handcalc.engine.real import Real
from handcalc.engine.rounding import get_decimal_exponent, pad_decimals, to_exact_decimals, to_exact_formula
from handcalc.engine.steps import Step

ItemT = TypeVar("ItemT")
MAX_PRINTED_ROWS, HEAD_ROW_COUNT, TAIL_ROW_COUNT = 100, 15, 5


def list_printed_rows(context: DocumentContext, row_count: int) -> list[int]:
    """Return the indexes of the rows to print of a table of `row_count` rows."""
    if row_count <= MAX_PRINTED_ROWS or context.model.problem.options["all_rows"]:
        return list(range(row_count))
    return [*range(HEAD_ROW_COUNT), *range(row_count - TAIL_ROW_COUNT, row_count)]


def format_row_labels(context: DocumentContext, row_indexes: Sequence[int]) -> list[Text]:
    labels = context.model.row_labels
    return [(labels[index] if labels else Number(Decimal(index + 1)),) for index in row_indexes]


def split_evenly(items: Sequence[ItemT], max_size: int) -> list[Sequence[ItemT]]:
    """Return as few runs as hold `items`, of nearly equal length."""
    size = ceil(len(items) / ceil(len(items) / max_size))
    return [items[start : start + size] for start in range(0, len(items), size)]


def select_table_columns(steps: Sequence[Step], context: DocumentContext) -> list[Step]:
    """Return the columns among `steps`, after those that they are computed from."""
    columns = [step for step in steps if isinstance(step.value, Column)]
    sources = context.list_source_columns(columns)
    return [step for step in sources if isinstance(step.value, Column) and step not in columns] + columns


def format_column_header(step: Step, context: DocumentContext, with_formula: bool = True) -> Text:
    if with_formula and context.get_header_style(step.name) in ("guided", "always"):
        return (lay_out_step_formula(step, context.notation),)
    return (context.notation.lay_out_formula(step.name),)


def _prints_fractions(step: Step, printed_cells: Column) -> bool:
    return (step.is_unrounded or has_fraction_cells(step)) and to_exact_decimals(printed_cells) is None


def lay_out_cells(step: Step, row_indexes: Sequence[int], context: DocumentContext) -> list[LayoutNode]:
    column = step.column.select_rows(row_indexes)
    if _prints_fractions(step, column):
        return [context.notation.lay_out_formula(to_exact_formula(cell)) for cell in column]
    return [Number(cell) for cell in step.round_cells_for_display(column)]


def build_column_table(
    columns: Sequence[Step], context: DocumentContext, new_columns: Sequence[Step] = ()
) -> list[Block]:
    """The totals cover every row, printed or not. The headers of `new_columns` show their formulas."""
    row_count = len(columns[0].column)
    row_indexes = list_printed_rows(context, row_count)
    header = [context.format_message("solution.table.row")]
    header += [format_column_header(step, context, step in new_columns) for step in columns]
    body: list[list[Text]] = [format_row_labels(context, row_indexes)]
    totals = [context.format_message("solution.table.total")]
    has_rounded_cells = False
    for step in columns:
        cells, total, is_rounded = _lay_out_column(step, row_indexes, context)
        body.append([(cell,) for cell in cells])
        totals.append((total,) if context.has_total(step) else ())
        has_rounded_cells |= is_rounded
    for step in new_columns:
        if comments := context.build_comment_column(step, row_indexes):
            header.append(comments[0])
            body.append(comments[1])
            totals.append(())

    rows: list[tuple[Text, ...] | None] = list(zip(*body, strict=True))
    remarks: list[Text] = []
    if len(row_indexes) < row_count:
        rows.insert(HEAD_ROW_COUNT, None)
        remarks.append(
            context.format_message("solution.table.cut", printed=len(row_indexes), count=row_count)
        )
    if has_rounded_cells:
        remarks.append(context.format_message("solution.table.rounded"))
    elif any(step.was_rounded for step in columns):
        remarks.append(context.format_message("solution.table.rounded-first"))
    return [
        Table(tuple(header), tuple(rows), tuple(totals) if any(totals[1:]) else None),
        *(Sentence(remark, small=True) for remark in remarks),
    ]


def _lay_out_column(
    step: Step, row_indexes: Sequence[int], context: DocumentContext
) -> tuple[list[LayoutNode], LayoutNode, bool]:
    """Return the cells, the total, and whether any of them is rounded."""
    column, total = step.column.select_rows(row_indexes), step.column.compute_sum()
    if _prints_fractions(step, column):
        exact_total = context.notation.lay_out_formula(to_exact_formula(total))
        return lay_out_cells(step, row_indexes, context), exact_total, False
    cells = step.round_cells_for_display(column)
    if step.is_unrounded:
        (displayed_total,) = step.round_cells_for_display(Column.from_values([total]))
    else:
        displayed_total = step.precision.round_for_display(total)
    if not step.precision.figures:
        displayed_total = pad_decimals(displayed_total, -max(map(get_decimal_exponent, cells)))
    pairs = zip([*cells, displayed_total], [*column, total], strict=True)
    is_rounded = any(Real.from_number(displayed) != exact for displayed, exact in pairs)
    return [Number(cell) for cell in cells], Number(displayed_total), is_rounded


def build_value_table(
    header: Sequence[Text], rows: Sequence[Sequence[Text | str]], context: DocumentContext
) -> Table:
    """A string in `rows` names a quantity, whose cell is empty if the solution does not have it."""

    def format_cell(content: Text | str) -> Text:
        if not isinstance(content, str):
            return content
        return (Number(context.steps[content].display_value),) if content in context.steps else ()

    return Table(tuple(header), tuple(tuple(map(format_cell, row)) for row in rows))
