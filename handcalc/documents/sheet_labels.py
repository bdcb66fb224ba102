"""The labels and questions of a printed sheet, for matching the headings of a class's answers."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress

from handcalc.checking.decisions import DECISION
from handcalc.checking.sheet_questions import EQUATION_BOX, SheetQuestions, normalize_label
from handcalc.documents.context import DocumentContext
from handcalc.documents.error_exercise import find_faulty_step, get_numbered_sections
from handcalc.documents.handout import Handout
from handcalc.engine.steps import Step
from handcalc.errors import InputError
from handcalc.generation.error_injection import get_result_steps
from handcalc.render.formats import to_plain_text


def build_sheet_questions(handout: Handout) -> SheetQuestions:
    context = handout.context
    candidates: defaultdict[str, set[tuple[str, ...]]] = defaultdict(set)
    box_names: list[str] = []
    for text, steps, has_equation in _list_questions(handout):
        names = tuple(step.name for step in steps) or ((EQUATION_BOX,) if has_equation else ())
        box_names += [*names, EQUATION_BOX] if has_equation else names
        for label in (text, text.partition(". ")[0], text.partition(", and ")[0]) if names else ():
            candidates[normalize_label(label)].add(names)
        for step in steps:
            for label in _list_box_labels(step, context):
                candidates[normalize_label(label)].add((step.name,))
    names_by_label = {label: names.pop() for label, names in candidates.items() if label and len(names) == 1}
    faulty_step, steps_by_name = None, {}
    if handout.work:
        with suppress(InputError):  # work with no single known error has no single faulty step
            faulty_step = find_faulty_step(handout)
        for number, section in enumerate(get_numbered_sections(context), 1):
            steps_by_name[normalize_label(to_plain_text(context.describe_section(section)[0]))] = number
            steps_by_name |= {step.name: number for step in section.steps}
    step_names = set(context.steps)
    if any(question.asks_decision for question in handout.questions):
        step_names.add(DECISION)
        names_by_label[normalize_label(context.messages.format_plain("decision.prompt"))] = (DECISION,)
    return SheetQuestions(
        names_by_label, tuple(dict.fromkeys(box_names)), step_names, faulty_step, steps_by_name
    )


def list_answer_headings(handout: Handout) -> list[str]:
    """Return a column heading for each value that `handout` asks for."""
    steps = (step for _, steps, _ in _list_questions(handout) for step in steps)
    symbols = (to_plain_text((handout.context.notation.lay_out_formula(step.name),)) for step in steps)
    return list(dict.fromkeys(symbols))


def _list_questions(handout: Handout) -> Iterator[tuple[str, Sequence[Step], bool]]:
    """Yield each question's text, the steps that have a box, and whether it asks for an equation."""
    if handout.work:
        context = handout.context
        yield (
            to_plain_text(context.format_message("worksheet.mistake.correct")),
            get_result_steps(context.result),
            False,
        )
    for question in handout.questions:
        yield (
            to_plain_text(question.text),
            question.result_steps,
            question.equation is not None and bool(question.equation.name),
        )


def _list_box_labels(step: Step, context: DocumentContext) -> list[str]:
    description, symbol = (
        to_plain_text(context.describe_quantity(step.name)),
        to_plain_text((context.notation.lay_out_formula(step.name),)),
    )
    labels = [description, symbol, f"{description} {symbol}"]
    if prefix := context.get_box_prefix(step.name):
        labels.append(f"{prefix} {symbol}")
    return labels
