"""A sheet's key: the solution's own working under the sheet's letters, and a pack's table of answers."""

from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal

from handcalc.core.blocks import Block, Document, Part, Table, Text
from handcalc.documents.context import DocumentContext
from handcalc.documents.handout import Handout, build_name_fields
from handcalc.documents.notes import build_caution_boxes, build_remarks
from handcalc.documents.problem_statement import build_statement, get_title
from handcalc.documents.records import Question
from handcalc.documents.sections import build_part
from handcalc.engine.layout_nodes import Number

MAX_ANSWER_COLUMNS = 6


def build_key_document(handout: Handout, seed: int | None) -> Document:
    context = handout.context
    parts = (
        Part(question.letter, question.text, (), tuple(build_answer_blocks(question, context)))
        for question in handout.questions
    )
    return assemble_key_document(handout, seed, [*parts, *context.build_key_appendix(handout.questions)])


def assemble_key_document(handout: Handout, seed: int | None, blocks: Sequence[Block]) -> Document:
    context = handout.context
    format_plain = context.messages.format_plain
    body = (
        *build_name_fields(handout.student, context.messages),
        *build_statement(context),
        *build_caution_boxes(context),
        *build_remarks(context),
        *blocks,
    )
    label = handout.label
    if seed is not None:
        label = handout.append_pack_code(
            format_plain("worksheet.key.label", number=handout.number, seed=seed)
        )
    return Document(format_plain("worksheet.key.title", title=get_title(context)), body, context.style, label)


def build_answer_blocks(question: Question, context: DocumentContext) -> Iterator[Block]:
    for section in question.sections:
        yield from build_part(section, question.letter, context).blocks
    yield from question.build_answer()


def collect_final_answers(handout: Handout) -> dict[Text, Text]:
    return handout.context.collect_final_answers()


def collect_step_values(names: Iterable[str], context: DocumentContext) -> dict[Text, Text]:
    """Return by symbol the values of the last few of `names` that are printed. Equal symbols are numbered."""
    steps = [context.steps[name] for name in dict.fromkeys(names) if name in context.steps]
    steps = steps[-MAX_ANSWER_COLUMNS:]
    symbols = [context.notation.lay_out_formula(step.name) for step in steps]
    values: dict[Text, Text] = {}
    for index, (step, symbol) in enumerate(zip(steps, symbols, strict=True)):
        header: Text = (symbol,)
        if symbols.count(symbol) > 1:
            number = symbols[: index + 1].count(symbol)
            header = context.format_message("solution.table.numbered", symbol=symbol, number=number)
        values[header] = (Number(step.display_value),)
    return values


def build_answers_document(
    handouts: Sequence[Handout], answers: Sequence[dict[Text, Text]], seed: int | None
) -> Document:
    """Return a table with a row for each sheet. Sheets that ask for different things get different tables."""
    context = handouts[0].context
    has_names = any(handout.student for handout in handouts)
    rows_by_header: dict[tuple[Text, ...], list[tuple[Text, ...]]] = {}
    for handout, sheet_answers in zip(handouts, answers, strict=True):
        name_cell: list[Text] = [(handout.student,)] if has_names else []
        row = ((Number(Decimal(handout.number or 1)),), *name_cell, *sheet_answers.values())
        rows_by_header.setdefault(tuple(sheet_answers), []).append(row)
    identity_header = [context.format_message("worksheet.key.sheet")]
    if has_names:
        identity_header.append(context.format_message("worksheet.name"))
    tables = tuple(Table((*identity_header, *header), tuple(rows)) for header, rows in rows_by_header.items())
    label = "" if seed is None else context.messages.format_plain("worksheet.key.seed", seed=seed)
    title = context.messages.format_plain("worksheet.key.answers")
    return Document(title, tables, context.style, handouts[0].append_pack_code(label))
