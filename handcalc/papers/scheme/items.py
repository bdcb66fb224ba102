"""The lines of a mark scheme for one part: each mark beside what earns it."""

from collections.abc import Iterator, Sequence

from handcalc.checking.answer_ranges import AnswerRange
from handcalc.checking.marking_key import WrongAnswer
from handcalc.core.blocks import Block, Lines, PaperItem, Plots, Sentence, Table, Text
from handcalc.core.messages import MessageCatalog, join_texts
from handcalc.documents.hypothesis_test import decide_test
from handcalc.documents.sections import build_part
from handcalc.documents.step_lines import build_relation, lay_out_step, lay_out_step_formula
from handcalc.engine.columns import Column
from handcalc.engine.formula import FunctionCall
from handcalc.engine.layout_nodes import LayoutNode, Number, build_row
from handcalc.engine.real import Real
from handcalc.engine.rounding import get_decimal_exponent, pad_decimals
from handcalc.engine.steps import Step
from handcalc.papers.model import SolvedPart
from handcalc.papers.scheme.model import PartScheme, SchemeAnswer, SchemeMark
from handcalc.papers.solutions import list_answer_blocks, list_closing_sentences
from handcalc.papers.statement import format_part_label
from handcalc.render.formats import to_plain_text

MAX_WORKED_STEPS = 2  # a method mark for more steps lists only their values
MAX_LINE_LENGTH = 90  # characters; worked steps that would wrap get a line each
MAX_WRONG_ANSWERS, MAX_WRONG_ANSWERS_EACH = 3, 2  # of a part's only answer, and of each of several
SEPARATOR, NOTE_SEPARATOR = ";\N{EN SPACE} ", "\N{EM SPACE} "


def build_mark_items(part: SolvedPart, messages: MessageCatalog) -> Iterator[Block]:
    scheme = PartScheme(part)
    accuracy_marks = [mark for mark in scheme.marks if mark.point.kind == "accuracy"]
    if part.derivations:
        yield Lines(tuple(part.derivations))
    for mark in scheme.marks:
        blocks: list[Block]
        if mark.point.kind == "method":
            blocks = _build_method_blocks(mark, scheme)
        elif mark.point.kind == "accuracy":
            blocks = [block for answer in mark.answers for block in _build_answer_blocks(answer, scheme)]
            if mark is accuracy_marks[-1]:
                blocks += _list_conclusions(scheme)
        elif part.plot and mark.point.kind == "plot":
            texts = [] if part.answers or part.asks_for_words else part.model_answer
            blocks = [
                *map(Sentence, texts or [messages.format_message("scheme.mark.plot")]),
                Plots((part.plot,)),
            ]
        else:
            texts = [*part.explanations, *part.model_answer] or [messages.format_message("paper.no-answer")]
            blocks = list(map(Sentence, texts))
        if mark is scheme.marks[0] and part.working and part.working.test:
            blocks[:0] = _iter_hypotheses(scheme)
        if blocks and isinstance(blocks[0], Sentence):
            yield PaperItem(mark.code, blocks[0].text, tuple(blocks[1:]))
        else:
            yield PaperItem(mark.code, (), tuple(blocks))


def _iter_hypotheses(scheme: PartScheme) -> Iterator[Sentence]:
    """Yield the block of the test's section that starts with H₀, which each topic words itself."""
    context, test = scheme.working.context, scheme.working.test
    assert test
    prefix = to_plain_text((context.messages.lay_out_math("h0"),))
    for section in scheme.working.sections:
        if any(step.name == test.p_value for step in section.steps):
            for block in build_part(section, "", context).blocks:
                if isinstance(block, Lines | Sentence) and to_plain_text(text := _to_text(block)).startswith(
                    prefix
                ):
                    yield Sentence((*text, NOTE_SEPARATOR, *context.format_message("scheme.mark.hypotheses")))


def _to_text(block: Lines | Sentence) -> Text:
    return (
        block.text
        if isinstance(block, Sentence)
        else join_texts(((line,) for line in block.lines), SEPARATOR)
    )


def _build_method_blocks(mark: SchemeMark, scheme: PartScheme) -> list[Block]:
    """An answer's own step is shown without its value, which its accuracy mark has."""
    context, texts, substitutions = scheme.working.context, list[Text](), list[LayoutNode]()
    is_worked = len(mark.point.labels) <= MAX_WORKED_STEPS
    for name in mark.point.labels:
        step = context.steps[name]
        answer_steps = [other for other in scheme.part.answers.values() if other.name == name]
        lines = [
            _lay_out_substitution(other, scheme) for other in answer_steps if isinstance(other.value, Real)
        ]
        if lines and lines != [context.notation.lay_out_formula(name)]:
            substitutions += lines
        elif answer_steps or not isinstance(step.value, Real):
            section = next(other for other in scheme.working.sections if step in other.steps)
            title, lead = context.describe_section(section)
            texts.append(lead or title)
        else:
            texts.append(
                (lay_out_step(step, context.notation) if is_worked else context.lay_out_result(step),)
            )
    if is_worked or not texts:
        texts += ((line,) for line in substitutions[:MAX_WORKED_STEPS])
        del substitutions[:MAX_WORKED_STEPS]
    if not is_worked or len(to_plain_text(join_texts(texts, SEPARATOR))) <= MAX_LINE_LENGTH:
        texts = [join_texts(texts, SEPARATOR)]
    return [*map(Sentence, texts), *([Lines(tuple(substitutions))] if substitutions else [])]


def _lay_out_substitution(step: Step, scheme: PartScheme) -> LayoutNode:
    notation, substitution = scheme.working.context.notation, step.substitution
    definition = lay_out_step_formula(step, notation)
    if substitution is None or not isinstance(substitution.formula, FunctionCall):
        return definition
    numbers = notation.lay_out_formula(notation.reorder_terms(step.name, substitution.formula))
    return build_row(definition, build_relation(substitution.is_exact), numbers)


def _build_answer_blocks(answer: SchemeAnswer, scheme: PartScheme) -> Iterator[Block]:
    context, step, entry = scheme.working.context, answer.step, answer.entry
    notes = join_texts([_describe_accepted(answer, scheme), _describe_follow_through(answer, scheme)], "; ")
    if scheme.part.states_answer:
        notes = context.format_message("scheme.mark.given")
    suffix: Text = (NOTE_SEPARATOR, *notes) if notes else ()
    if isinstance(step.value, Column):
        yield Sentence(
            (*context.format_message("scheme.mark.table", what=context.describe_quantity(step.name)), *suffix)
        )
        sections = [section for section in context.list_sections() if step in section.steps]
        blocks = (block for section in sections for block in build_part(section, "", context).blocks)
        yield from (block for block in blocks if isinstance(block, Table))
        return
    if entry is None:
        yield Sentence((lay_out_step(step, context.notation), *suffix))
        return
    has_method = any(mark.point.kind == "method" for mark in scheme.marks)
    result: Text = (context.lay_out_result(step) if has_method else lay_out_step(step, context.notation),)
    if entry.row:
        row_labels = context.model.row_labels
        row = (
            row_labels[entry.row - 1]
            if row_labels
            else context.format_message("scheme.mark.row", row=entry.row)
        )
        result = context.format_message("scheme.mark.cell", row=row, value=result)
    elif interval_prefix := context.get_box_prefix(step.name):
        result = (f"{interval_prefix} ", *result)
    yield Sentence((*result, *suffix))
    if scheme.part.states_answer:
        return
    if alternatives := _describe_alternatives(answer, scheme):
        yield Sentence(context.format_message("scheme.accept.also", values=alternatives), small=True)
    max_count = MAX_WRONG_ANSWERS if len(scheme.part.answers) == 1 else MAX_WRONG_ANSWERS_EACH
    errors = [
        context.format_message(
            "scheme.mark.error", value=wrong_range.value, cause=scheme.notes.describe_cause(cause, entry.name)
        )
        for cause, wrong_range in _list_common_errors(answer)[:max_count]
    ]
    if errors:
        yield Sentence(
            context.format_message("scheme.mark.errors", errors=join_texts(errors, "; ")), small=True
        )


def _list_common_errors(answer: SchemeAnswer) -> list[WrongAnswer]:
    """Return one value for each slip. A positive answer has no sign to lose."""
    by_cause: dict[tuple[str, str], WrongAnswer] = {}
    for wrong in answer.wrong_answers:
        if wrong.cause.id != "sign-lost" or answer.step.number.sign < 0:
            by_cause.setdefault((wrong.cause.id, wrong.cause.step_name), wrong)
    return list(by_cause.values())


def _describe_accepted(answer: SchemeAnswer, scheme: PartScheme) -> Text:
    """An exact answer needs no range."""
    texts = (
        _describe_range(accepted, scheme.working.context.messages)
        for accepted in (answer.entry.ranges if answer.entry else ())
        if not accepted.convention and (accepted.half_unit or accepted.value != answer.step.display_value)
    )
    return join_texts(texts, ", ")


def _describe_alternatives(answer: SchemeAnswer, scheme: PartScheme) -> Text:
    context, test, texts = scheme.working.context, scheme.working.test, list[Text]()
    assert answer.entry
    if test and answer.label == test.p_value and (critical := context.steps.get(test.critical_value or "")):
        texts.append(context.format_message("scheme.accept.critical-value", value=critical.display_value))
    for accepted in answer.entry.ranges:
        if accepted.convention:
            limits = _describe_range(accepted, context.messages)
            convention = scheme.notes.describe_convention(accepted.convention)
            texts.append(
                context.format_message("scheme.accept.convention", range=limits, convention=convention)
            )
    if answer.step.is_unrounded and answer.entry.single_values:
        values = context.messages.format_list(sorted(answer.entry.single_values))
        texts.append(context.format_message("scheme.accept.counts", values=values))
    return join_texts(texts, "; ")


def _describe_range(accepted: AnswerRange, messages: MessageCatalog) -> Text:
    if accepted.first != accepted.last:
        decimals = -get_decimal_exponent(accepted.half_unit) - 1
        first, last = (pad_decimals(limit, decimals) for limit in (accepted.first, accepted.last))
        return messages.format_message("scheme.accept.range", first=first, last=last)
    if accepted.half_unit:
        return messages.format_message("scheme.accept.rounded", value=accepted.first)
    return (Number(accepted.value),)


def _describe_follow_through(answer: SchemeAnswer, scheme: PartScheme) -> Text:
    context = scheme.working.context
    sources: list[object] = [context.notation.lay_out_formula(name) for name in answer.source_names]
    sources += (format_part_label(letter, context.messages) for letter in answer.source_letters)
    if not sources:
        return ()
    return context.format_message("scheme.follow.sources", sources=context.messages.format_list(sources))


def _list_conclusions(scheme: PartScheme) -> Sequence[Block]:
    """Return what the solution's answer says beyond the values: an equation, a decision or a sentence."""
    part, context = scheme.part, scheme.working.context
    # The answer block only points to a table, and repeats the working of a cell.
    results = [
        context.lay_out_result(step)
        for label, step in part.answers.items()
        if isinstance(step.value, Real) and label == step.name
    ]
    blocks: list[Block] = []
    if results or scheme.working.test:
        blocks = list_answer_blocks(scheme.working) or list_closing_sentences(scheme.working)
    equations: list[Text] = [
        (line,) for block in blocks if isinstance(block, Lines) for line in block.lines if line not in results
    ]
    sentences = [
        block.text
        for block in blocks
        if isinstance(block, Sentence) and not block.small and not any(item in results for item in block.text)
    ]
    texts = equations or sentences
    if scheme.working.test and (decision := decide_test(scheme.working.test, context)):
        is_stated = any(to_plain_text(decision.statement) in to_plain_text(text) for text in sentences)
        conclusion = join_texts(sentences if is_stated else [decision.statement, *sentences])
        texts = [join_texts([conclusion, context.format_message("scheme.follow.decision")], NOTE_SEPARATOR)]
    if not part.asks_for_words:
        texts += part.model_answer
    return [Sentence(text) for text in texts if text not in part.explanations]
