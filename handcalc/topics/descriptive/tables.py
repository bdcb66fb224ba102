"""The data as a book prints them: a list, a frequency table, or the values in order."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import TYPE_CHECKING

from handcalc.core.blocks import Block, Sentence, Table, Text
from handcalc.core.messages import join_texts
from handcalc.documents.problem_statement import CELL_PADDING, DATA_WIDTH
from handcalc.documents.tables import lay_out_cells, list_printed_rows, split_evenly
from handcalc.engine.columns import Column
from handcalc.engine.layout_nodes import Number, build_row
from handcalc.engine.steps import Step
from handcalc.render.formats import to_plain_text
from handcalc.topics.linear_unknown import parse_columns

if TYPE_CHECKING:
    from handcalc.topics.descriptive.context import DescriptiveContext


def _build_wide_tables(
    labels: tuple[Text, Text], top: Sequence[Text], bottom: Sequence[Text]
) -> Iterator[Table]:
    width = max(2, *(len(to_plain_text(cell).replace(" ", "")) for cell in (*top, *bottom)))
    for indexes in split_evenly(range(len(top)), max(1, DATA_WIDTH // (width + CELL_PADDING))):
        yield Table((labels[0], *(top[i] for i in indexes)), ((labels[1], *(bottom[i] for i in indexes)),))


def _format_cells(column: Column, row_indexes: Sequence[int], context: DescriptiveContext) -> list[Text]:
    step = Step("", column, context.model.precision)
    return [(build_row(cell),) for cell in lay_out_cells(step, row_indexes, context)]


def build_data_blocks(context: DescriptiveContext) -> Iterator[Block]:
    problem, unknown = context.model.problem, context.details.unknown
    if problem.data is None:
        return
    row_indexes = list_printed_rows(context, len(problem.data))
    cells: dict[str, list[Text]] = {}
    for name, (variable,) in problem.data.inputs.items():
        if variable.classes:
            cells[name] = [(variable.classes[index].label,) for index in row_indexes]
        elif unknown and name in unknown.input_names:
            lay_out = context.notation.lay_out_formula
            cells[name] = [(build_row(lay_out(cell.to_formula())),) for cell in parse_columns(problem)[name]]
        else:
            cells[name] = _format_cells(
                Column(variable.numerators, variable.denominator), row_indexes, context
            )
    label = context.format_variable_label("x")
    if context.details.classes:
        name = context.model.labels["x"].name or context.messages.format_plain("descriptive.table.class")
        label = context.append_unit((name,), "x")
    if "freq" in cells:
        key = "weight" if context.details.kind == "weights" else "frequency"
        labels = label, context.format_message(f"descriptive.table.{key}")
        yield from _build_wide_tables(labels, cells["x"], cells["freq"])
    else:
        yield Sentence((*label, ": ", *join_texts(cells["x"], context.list_separator)))
    if len(row_indexes) < len(problem.data):
        remark = context.format_message("worksheet.cut", printed=len(row_indexes), count=len(problem.data))
        yield Sentence(remark, small=True)


def build_ordered_tables(context: DescriptiveContext) -> Iterator[Table]:
    """Yield the values in ascending order with their positions, unless they are too many to print."""
    values = context.get_column("x")
    if len(row_indexes := list_printed_rows(context, len(values))) == len(values):
        yield from _build_wide_tables(
            (
                context.format_message("descriptive.table.position"),
                context.format_message("descriptive.table.ordered"),
            ),
            [(Number(Decimal(index + 1)),) for index in row_indexes],
            _format_cells(Column(sorted(values.numerators), values.denominator), row_indexes, context),
        )
