"""The notes under the boxes of Check my work. Marks with the same hint share one note."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from markupsafe import Markup

from handcalc.checking.results import ValueResult
from handcalc.core.blocks import Block, Lines, Sentence, Text
from handcalc.core.messages import join_texts
from handcalc.documents.feedback_text import FeedbackFormatter
from handcalc.documents.step_lines import lay_out_step
from handcalc.inputs.limits import quote_text
from handcalc.render.formats import to_plain_text
from handcalc.render.html import HtmlPrinter
from handcalc.web.attempt import Attempt
from handcalc.web.messages import format_message
from handcalc.web.problem_layout import build_problem_layout
from handcalc.web.saved_answers import WORK_FIELD_PREFIX

MAX_UNREADABLE_NOTES = 12
MAX_ANSWERS_PER_NOTE = 12
MAX_LISTED_ITEMS = 8


@dataclass(frozen=True)
class BoxNote:
    """The feedback under the first of `boxes`. `answer` is shown collapsed."""

    boxes: Sequence[str]
    verdict: str
    hint: Markup
    announcement: str  # the hint for a screen reader
    answer: Markup | None = None
    is_first: bool = False


def build_notes(attempt: Attempt) -> Iterator[BoxNote]:
    printer = HtmlPrinter(attempt.document)
    for box in [*attempt.parse_errors, *attempt.missing_value_boxes][:MAX_UNREADABLE_NOTES]:
        message = _describe_unreadable(attempt, box, printer)
        yield BoxNote([box], "unreadable", Markup("<p>{}</p>").format(message), message.striptags())
    if attempt.report is None:
        return
    feedback, first_wrong = attempt.report.feedback, attempt.wrong_boxes[:1]
    for hint, boxes in _group_by_hint(attempt, feedback):
        value_results = [attempt.value_results[box] for box in boxes]
        verdict, is_first = value_results[0].verdict, boxes[0] in first_wrong
        if verdict == "wrong":
            text = _describe_wrong(value_results, hint, is_first, feedback)
        else:
            text = feedback.format_message(
                "table.remark", label=_list_quantities(value_results, feedback), text=hint
            )
        answer = None if verdict == "carried" else printer.blocks(_build_answers(value_results, feedback))
        yield BoxNote(boxes, verdict, printer.blocks([Sentence(text)]), format_plain(hint), answer, is_first)


def _describe_unreadable(attempt: Attempt, box: str, printer: HtmlPrinter) -> Markup:
    """Return the parser's message for `box`, with the sheet's symbol in place of its identifier."""
    context, text, name = attempt.context, attempt.form[box].strip(), attempt.boxes[box].name
    if box in attempt.missing_value_boxes:
        return printer.text(context.format_message("check-page.missing", text=quote_text(text)))
    if "±" in text:  # the parser's advice is to rename the line, and a box has no name to change
        return printer.text(context.format_message("check-page.plus-minus", text=quote_text(text)))
    labels = {}
    if name in context.steps:
        labels[name] = printer.text((context.notation.lay_out_formula(name),))
    elif cell := re.fullmatch(r"(\w+)\[(\d+)\]", name):
        column = (context.notation.lay_out_formula(cell[1]),)
        labels[name] = printer.text(
            context.format_message("check.what.cell", column=column, row=int(cell[2]))
        )
    return format_message(attempt.parse_errors[box], build_problem_layout(attempt.problem.topic), {}, labels)


def format_plain(text: Text) -> str:
    """Return `text` without markup; a subscript that has no Unicode form follows a space, as in `t crit`."""
    return to_plain_text(text).replace("_", " ")


def _group_by_hint(attempt: Attempt, feedback: FeedbackFormatter) -> list[tuple[Text, list[str]]]:
    """Wrong cells are grouped within their column; other verdicts across the sheet."""
    groups: dict[object, tuple[Text, list[str]]] = {}
    for box, value_result in attempt.value_results.items():
        hint = _build_hint(value_result, attempt, feedback)
        if value_result.verdict == "correct" and hint == feedback.format_message("hint.right"):
            continue
        scope = None
        if value_result.verdict == "wrong":
            scope = value_result.submitted.name if value_result.submitted.row else box
        # "Repeats your earlier value" needs no note beside the one that explains carried values.
        is_routine = value_result.verdict == "carried" and not value_result.domain_violation
        groups.setdefault(
            (value_result.verdict, scope, None if is_routine else to_plain_text(hint)), (hint, [])
        )[1].append(box)
    return list(groups.values())


def _build_hint(value_result: ValueResult, attempt: Attempt, feedback: FeedbackFormatter) -> Text:
    """The report asks for more values by their identifiers; the page can ask only for those with a box."""
    hint = feedback.format_hint(replace(value_result, suggested_names=()))
    symbols = [
        (feedback.lay_out_symbol(name),)
        for name in value_result.suggested_names
        if WORK_FIELD_PREFIX + name in attempt.boxes or f"{WORK_FIELD_PREFIX}{name}[2]" in attempt.boxes
    ]
    if not symbols:
        return hint
    return join_texts(
        [hint, feedback.format_message("mark.narrow", names=feedback.context.messages.format_list(symbols))]
    )


def _describe_wrong(
    value_results: Sequence[ValueResult], hint: Text, is_first: bool, feedback: FeedbackFormatter
) -> Text:
    value_result, *others = value_results
    lead = feedback.format_message(
        "summary.first" if is_first else "summary.also",
        what=feedback.describe_quantity(value_result.submitted.name, value_result.submitted.row),
        written=feedback.format_submitted(value_result),
    )
    if not others:
        return join_texts([lead, hint])
    rows = _format_list([other.submitted.row for other in others], feedback)
    key = "check-page.same-hint-rows" if others[1:] else "check-page.same-hint-row"
    return join_texts([lead, hint, feedback.context.format_message(key, rows=rows)])


def _list_quantities(value_results: Sequence[ValueResult], feedback: FeedbackFormatter) -> Text:
    if len(value_results) == 1:
        return feedback.describe_quantity(value_results[0].submitted.name, value_results[0].submitted.row)
    names = dict.fromkeys(value_result.submitted.name for value_result in value_results)
    return _format_list([(feedback.lay_out_symbol(name),) for name in names], feedback)


def _format_list(items: Sequence[object], feedback: FeedbackFormatter) -> Text:
    if len(items) > MAX_LISTED_ITEMS:
        listed = items[: MAX_LISTED_ITEMS - 1]
        items = [*listed, feedback.context.format_message("check-page.more", count=len(items) - len(listed))]
    return feedback.context.messages.format_list(items)


def _build_answers(value_results: Sequence[ValueResult], feedback: FeedbackFormatter) -> Iterator[Block]:
    for value_result in value_results[:MAX_ANSWERS_PER_NOTE]:
        step = feedback.get_corrected_step(value_result)
        has_line = value_result.verdict == "wrong" and step is not None
        text = feedback.format_feedback(replace(value_result, suggested_names=()), with_answer=not has_line)
        if len(value_results) > 1:
            text = feedback.format_message(
                "table.remark",
                label=feedback.describe_quantity(value_result.submitted.name, value_result.submitted.row),
                text=text,
            )
        yield Sentence(text)
        if step and has_line:
            yield Lines((lay_out_step(step, feedback.context.notation),))
