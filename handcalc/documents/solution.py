"""The worked solution: the problem, the answer, the numbered working and what it means."""

from collections.abc import Iterator, Mapping, Sequence

from handcalc.core.blocks import Block, Box, Bullets, Document, Heading, Lines, Sentence
from handcalc.documents.context import DocumentContext
from handcalc.documents.notes import build_caution_boxes
from handcalc.documents.problem_statement import build_data_tables, build_problem_blocks, get_title
from handcalc.documents.sections import build_part
from handcalc.documents.step_lines import lay_out_step
from handcalc.engine.exact_forms import get_exact_form
from handcalc.engine.real import Real
from handcalc.engine.steps import Step


def build_solution_document(context: DocumentContext) -> Document:
    blocks = (
        *build_problem_blocks(context),
        *(build_data_tables(context) if context.states_data else ()),
        *build_caution_boxes(context),
        *context.build_opening_plots(),
        Box("answer", tuple(context.build_answer_blocks())),
        *_build_working_blocks(context),
        *_build_interpretation_blocks(context),
    )
    return Document(get_title(context), blocks, context.style)


def build_result_blocks(
    steps: Sequence[Step], context: DocumentContext, message_keys: Mapping[str, str]
) -> Iterator[Block]:
    """Yield the value of each step; in words if its symbol is ambiguous or `message_keys` has its name."""
    symbols = [context.notation.lay_out_formula(step.name) for step in steps]
    ambiguous_steps = [
        step
        for step, symbol in zip(steps, symbols, strict=True)
        if symbols.count(symbol) > 1
        or step.name in message_keys
        or step.name in context.model.sheet.interval_by_part
    ]
    if lines := tuple(context.lay_out_result(step) for step in steps if step not in ambiguous_steps):
        yield Lines(lines)
    for step in ambiguous_steps:
        what, value = context.describe_quantity(step.name), context.lay_out_result(step)
        key = message_keys.get(step.name, "solution.answer.named")
        yield Sentence(context.format_message(key, what=what, value=value))


def build_requested_column_blocks(context: DocumentContext) -> Iterator[Block]:
    """Yield the answer to each --find of a cell, a column or a matrix."""
    for name, row_number in dict.fromkeys(context.result.requests):
        step = context.steps.get(name)
        if step and row_number:
            cell = step.get_cell_step(row_number - 1)
            line = lay_out_step(cell, context.notation) if cell.rule else context.lay_out_result(cell)
            yield Sentence(context.format_message("solution.answer.cell", row=row_number, line=line))
        elif step and not isinstance(step.value, Real):
            yield Sentence(
                context.format_message("solution.answer.below", what=context.describe_quantity(name))
            )


def _build_working_blocks(context: DocumentContext) -> Iterator[Block]:
    sections = context.list_sections()
    if sections:
        yield Heading(context.format_message("solution.heading.working"))
    if context.model.problem.options["round_steps"]:
        yield Sentence(context.format_message("solution.round-steps"), small=True)
    if context.model.precision.shows_exact_forms and any(
        isinstance(step.value, Real) and get_exact_form(step) is None for step in context.steps.values()
    ):
        yield Sentence(context.format_message("exact.decimal-only"), small=True)
    if any(step.rule and step.rule.uses_tables for step in context.steps.values()):
        yield Sentence(context.format_message("solution.tables"), small=True)
    parts = [build_part(section, str(number), context) for number, section in enumerate(sections, 1)]
    yield from context.extend_working(sections, parts)


def _build_interpretation_blocks(context: DocumentContext) -> Iterator[Block]:
    if sentences := context.list_interpretations():
        yield Heading(context.format_message("solution.heading.meaning"))
        yield Bullets(tuple(sentences))
