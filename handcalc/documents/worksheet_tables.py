"""The tables of a sheet, with cells to fill in."""

from collections.abc import Iterator, Sequence

from handcalc.core.blocks import Block, Sentence, Table, Text
from handcalc.core.messages import join_texts
from handcalc.documents.context import DocumentContext
from handcalc.documents.tables import (
    HEAD_ROW_COUNT,
    format_column_header,
    format_row_labels,
    lay_out_cells,
    list_printed_rows,
    select_table_columns,
    split_evenly,
)
from handcalc.engine.formula import Name
from handcalc.engine.layout_nodes import Blank
from handcalc.engine.real import Real
from handcalc.engine.steps import Step
from handcalc.render.formats import to_plain_text

MAX_BLANK_COLUMNS = 5  # more would be too narrow for handwriting


def build_blank_tables(columns: Sequence[Step], context: DocumentContext, is_guided: bool) -> Iterator[Block]:
    for table_columns in split_evenly(columns, MAX_BLANK_COLUMNS):
        yield _build_blank_table(table_columns, context, is_guided)
    legend = [
        context.format_message(f"worksheet.column.{step.name}", symbol=Name(step.name))
        for step in columns
        if context.messages.get_template(f"worksheet.column.{step.name}")
    ]
    if legend and not is_guided:
        yield Sentence((*join_texts(legend, "; "), "."), small=True)


def _build_blank_table(columns: Sequence[Step], context: DocumentContext, is_guided: bool) -> Table:
    row_count = len(columns[0].column)
    row_indexes = list_printed_rows(context, row_count)
    data_columns = [step for step in select_table_columns(columns, context) if step.rule is None]
    header = [context.format_message("solution.table.row")]
    header += [format_column_header(step, context, with_formula=False) for step in data_columns]
    body: list[list[Text]] = [format_row_labels(context, row_indexes)]
    body += [[(cell,) for cell in lay_out_cells(step, row_indexes, context)] for step in data_columns]
    for step in columns:
        header.append(
            format_column_header(step, context, is_guided or context.get_header_style(step.name) == "always")
        )
        cells = [build_blank_cell(step.name, index + 1, context) for index in row_indexes]
        if is_guided and not _reveals_answer(step, context):
            cells[0] = (lay_out_cells(step, [0], context)[0],)
        body.append(cells)

    rows: list[tuple[Text, ...] | None] = list(zip(*body, strict=True))
    if len(row_indexes) < row_count:
        rows.insert(HEAD_ROW_COUNT, None)
    # A total is asked for by name below the table, so here it has a cell but no second input.
    totals = None
    if any(_is_total_of_columns(step, columns) for step in context.steps.values()):
        totals = (context.format_message("solution.table.total"), *(() for _ in header[1:]))
    return Table(tuple(header), tuple(rows), totals)


def build_blank_cell(name: str, row_number: int, context: DocumentContext) -> Text:
    symbol = to_plain_text((context.notation.lay_out_formula(name),))
    label = context.messages.format_plain("worksheet.cell", column=symbol, row=row_number)
    return (Blank(f"{name}[{row_number}]", label),)


def _is_total_of_columns(step: Step, columns: Sequence[Step]) -> bool:
    return isinstance(step.value, Real) and any(column.name in step.inputs for column in columns)


def _reveals_answer(step: Step, context: DocumentContext) -> bool:
    """Return whether the first cell of `step` is requested by --find, or prints as a number to be found.

    For example, where row 1 has x = 0, its deviation is −x̄.
    """
    requests = context.result.requests
    if len(step.column) == 1 or (step.name, None) in requests or (step.name, 1) in requests:
        return True
    answers = [
        other.number
        for name, other in context.steps.items()
        if other.rule
        and isinstance(other.value, Real)
        and context.model.sheet.get_quantity(name).domain != "count"
    ]
    answers += [
        context.steps[name].column[row - 1] for name, row in requests if row and name in context.steps
    ]
    round_for_display = context.model.precision.round_for_display
    return round_for_display(abs(step.column[0])) in {round_for_display(abs(answer)) for answer in answers}
