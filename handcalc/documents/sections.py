"""A section as a numbered part: a title, a sentence on why, and the working."""

from collections.abc import Iterator, Mapping, Sequence

from handcalc.core.blocks import Block, Lines, Part
from handcalc.documents.context import DocumentContext
from handcalc.documents.records import Section
from handcalc.documents.step_lines import lay_out_step
from handcalc.documents.tables import build_column_table, select_table_columns
from handcalc.engine.columns import Column
from handcalc.engine.formula import FunctionCall, Name
from handcalc.engine.layout_nodes import LayoutNode, Word, build_row
from handcalc.engine.steps import Step

MAX_UNSPLIT_LINES = 3


def build_part(section: Section, label: str, context: DocumentContext) -> Part:
    title, lead = context.describe_section(section)
    return Part(
        label, title, lead, tuple(context.extend_section(section, _build_step_blocks(section, context)))
    )


def _build_step_blocks(section: Section, context: DocumentContext) -> list[Block]:
    steps = [step for step in section.steps if step.name not in context.result.cell_rows]
    columns = [step for step in steps if isinstance(step.value, Column)]
    table = context.build_section_tables(section) or []
    if columns and not table:
        table = build_column_table(select_table_columns(columns, context), context, columns)
    lines = {step: lay_out_step(step, context.notation) for step in steps if step not in columns}
    return [*table, *group_step_lines(lines, context), *_build_cell_lines(section.steps, context)]


def _build_cell_lines(steps: Sequence[Step], context: DocumentContext) -> Iterator[Lines]:
    """Yield the worked lines of the columns that are needed only in some rows, one block for each row."""
    for row_number, cells in context.result.group_cells(steps).items():
        first_line, *other_lines = (lay_out_step(cell, context.notation) for cell in cells)
        prefix = Word(context.messages.format_plain("solution.in-row", row=row_number))
        yield Lines((build_row(prefix, first_line), *other_lines))


def group_step_lines(lines: Mapping[Step, LayoutNode], context: DocumentContext) -> list[Lines]:
    """Totals that are added up in full are long, and read best in a block of their own."""
    totals = (
        [step for step in lines if _is_variable_total(step, context)]
        if len(lines) > MAX_UNSPLIT_LINES
        else []
    )
    groups = totals, [step for step in lines if step not in totals]
    return [Lines(tuple(lines[step] for step in group)) for group in groups if group]


def _is_variable_total(step: Step, context: DocumentContext) -> bool:
    """Return whether `step` adds up a data column, or a column that is a function of that one alone."""
    match step.rule.formula if step.rule else None:
        case FunctionCall("total", (Name(name),)):
            column = step.inputs[name]
            return column.rule is None or context.get_header_style(name) == "always"
    return False
