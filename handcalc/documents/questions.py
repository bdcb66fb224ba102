"""What every topic's questions have in common: which values they ask for, and in what words."""

from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import groupby
from operator import itemgetter

from handcalc.core.blocks import Lines, Text
from handcalc.core.messages import join_texts
from handcalc.core.name_resolution import split_index
from handcalc.documents.context import DocumentContext
from handcalc.documents.records import Question, Section
from handcalc.engine.layout_nodes import LayoutNode, Word
from handcalc.engine.real import Real
from handcalc.engine.steps import Step

MAX_DESCRIBED_TARGETS = 3
TEST_LINE_COUNT, INTERVAL_LINE_COUNT = 3, 2
# Returns a phrase for each name, or for several together.
NameDescriber = Callable[[list[str]], list[Text]]


def group_sections(
    sections: Sequence[Section], get_group: Callable[[Section], str], preliminary_names: Collection[str]
) -> Iterator[tuple[str, list[Section]]]:
    """Yield each run of sections that makes one question. Preliminary steps open the question after them."""
    keys = [(get_group(section), section.subject) for section in sections]
    for index in reversed(range(len(sections) - 1)):
        steps = sections[index].steps
        if steps and all(step.name in preliminary_names for step in steps):
            keys[index] = keys[index + 1]
    for (group, _), run in groupby(zip(keys, sections, strict=True), itemgetter(0)):
        yield group, [section for _, section in run]


def is_internal(name: str, context: DocumentContext) -> bool:
    return context.model.sheet.get_quantity(name).role == "internal"


def select_result_steps(steps: list[Step], context: DocumentContext) -> list[Step]:
    """An intermediate value that only leads to another value of the same question is its working."""
    scalars = [step for step in steps if isinstance(step.value, Real)]
    used_names = {name for step in scalars for name in step.inputs}

    def is_result(name: str) -> bool:
        role = context.model.sheet.get_quantity(name).role
        is_working = role == "internal" or (role == "intermediate" and name in used_names)
        return name in context.result.requested_names or not is_working

    return [step for step in scalars if is_result(step.name)] or (scalars if scalars == steps else [])


def describe_targets(
    result_steps: Sequence[Step], steps: Sequence[Step], context: DocumentContext, describe: NameDescriber
) -> Text:
    """Return what a question asks for: its `result_steps`, or else its `steps`, and any single cells."""
    result = context.result
    needed_cells = {step.name: result.cell_rows[step.name] for step in steps if step.name in result.cell_rows}
    requested_cells = {
        name: [row for row in rows if (name, row) in result.requests] for name, rows in needed_cells.items()
    }
    cells = {name: rows for name, rows in requested_cells.items() if rows} or needed_cells
    phrases = [context.describe_cells(name, rows) for name, rows in cells.items()]
    names = [
        step.name
        for step in result_steps or [step for step in steps if step.name not in needed_cells]
        if step.name in result.requested_names or not is_internal(step.name, context)
    ]
    if name_phrases := describe(names):
        phrases.insert(0, context.messages.format_list(name_phrases))
    return context.messages.format_list(phrases) if phrases else ()


def describe_names(names: Sequence[str], context: DocumentContext) -> list[Text]:
    """Return each name in words with its symbol, or by symbol alone where words would run on."""
    if len(names) > MAX_DESCRIBED_TARGETS:
        return [(context.notation.lay_out_formula(name),) for name in names]
    return [_describe_with_symbol(name, context) for name in names]


def _describe_with_symbol(name: str, context: DocumentContext) -> Text:
    description, symbol = context.describe_quantity(name), context.notation.lay_out_formula(name)
    key = f"worksheet.called.{split_index(name)[0]}"
    if context.messages.get_template(key):
        description = context.format_message(key)
    has_maths = len(description) > 1 or description == (symbol,)
    if has_maths or name in context.model.sheet.interval_by_part or _repeats_word(description, symbol):
        return description
    return join_texts([description, (symbol,)])


def _repeats_word(description: Text, symbol: LayoutNode) -> bool:
    return (
        isinstance(symbol, Word) and isinstance(description[0], str) and symbol.text in description[0].split()
    )


def build_copy_questions(context: DocumentContext, describe: NameDescriber) -> Iterator[Question]:
    """What --find asks for may be given, and so need no working."""
    steps = (context.steps.get(name) for name in dict.fromkeys(context.result.requested_names))
    if given_steps := [step for step in steps if step and step.rule is None and isinstance(step.value, Real)]:
        text = context.format_message(
            "worksheet.ask.copy", wanted=describe_targets(given_steps, (), context, describe)
        )
        answer = Lines(tuple(map(context.lay_out_result, given_steps)))
        yield Question(text, result_steps=given_steps, build_answer=lambda: [answer])
