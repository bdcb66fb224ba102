"""The report on a student's work: the first wrong step, then each value with its verdict."""

from collections.abc import Iterable, Iterator, Sequence

from handcalc.checking.parsing.unchecked import UncheckedItem
from handcalc.checking.results import ValueResult
from handcalc.core.blocks import Block, Box, Bullets, Document, Heading, Lines, Sentence, Table, Text
from handcalc.core.messages import join_texts
from handcalc.documents.feedback_text import FeedbackFormatter
from handcalc.documents.step_lines import lay_out_step

MAX_UNGROUPED_CELLS, MAX_LISTED_ROWS, MAX_CORRECTED_STEPS, MAX_TRACED_VALUES = 3, 6, 8, 3
MAX_UNCHECKED_LISTED = 40
ResultGroup = Sequence[ValueResult]  # one value, or cells of a column that share a verdict


def build_report_document(
    feedback: FeedbackFormatter, hints: bool, unchecked: Sequence[UncheckedItem] = ()
) -> Document:
    title = feedback.check_result.model.problem.options.get(
        "title"
    ) or feedback.context.messages.format_plain("check.title")
    return Document(title, tuple(build_report_blocks(feedback, hints, unchecked)), feedback.context.style)


def build_report_blocks(
    feedback: FeedbackFormatter, hints: bool, unchecked: Sequence[UncheckedItem] = ()
) -> Iterator[Block]:
    value_results = _remove_duplicates(feedback.check_result.value_results.values())
    groups = _group_results(value_results)
    first_wrong_by_name: dict[str, ValueResult] = {}
    for value_result in value_results:
        if value_result.verdict == "wrong":
            first_wrong_by_name.setdefault(value_result.submitted.name, value_result)
    corrected_results = list(first_wrong_by_name.values())[:MAX_CORRECTED_STEPS]
    notices = []
    if unchecked:
        message_key = "check-work.unchecked.summary" if unchecked[1:] else "check-work.unchecked.summary-one"
        notices.append(Sentence(feedback.context.format_message(message_key, count=len(unchecked))))
    if corrected_results:
        first_step_blocks = _build_wrong_step_blocks(corrected_results[0], "first", feedback, hints)
        summary = _build_follow_through_summary(value_results, len(first_wrong_by_name) - 1, feedback)
        yield Box("caution", (*first_step_blocks, *summary, *notices))
    else:
        rounding_count = sum(value_result.verdict == "rounding" for value_result in value_results)
        key, count = ("rounding", rounding_count) if rounding_count else ("all-right", len(value_results))
        yield Box("answer", (Sentence(_format_count_message(key, count, feedback)), *notices))

    yield Heading(feedback.format_message("heading.values"))
    yield _build_result_table(groups, feedback, hints)
    format_text = feedback.format_hint if hints else feedback.format_feedback
    remarks = [
        feedback.format_message(
            "table.remark", label=_format_group_label(group, feedback), text=format_text(group[0])
        )
        for group in _select_groups_with_remarks(groups, hints)
        if not any(group[0] is value_result for value_result in corrected_results)
    ]
    if remarks:
        yield Bullets(tuple(remarks))
    if corrected_results[1:]:
        yield Heading(feedback.format_message("heading.others"))
    for value_result in corrected_results[1:]:
        yield from _build_wrong_step_blocks(value_result, "also", feedback, hints)
    if unchecked:
        yield from _build_unchecked_blocks(unchecked, feedback)


def build_compact_report_blocks(feedback: FeedbackFormatter, hints: bool) -> Iterator[Block]:
    """Yield a line for each value with its verdict, and the correction under a wrong one."""
    corrected_names = set()
    for group in _group_results(_remove_duplicates(feedback.check_result.value_results.values())):
        result = group[0]
        key = "table.written-line" if len(group) == 1 else "table.group-line"
        label, verdict = _format_group_label(group, feedback), feedback.build_verdict(result)
        sentences = [
            feedback.format_message(
                key, label=label, written=feedback.format_submitted(result), verdict=verdict
            )
        ]
        needs_line = result.verdict == "wrong" and not hints and result.submitted.name not in corrected_names
        step = feedback.get_corrected_step(result) if needs_line else None
        if result.reason != "right":
            sentences.append(
                feedback.format_hint(result) if hints else feedback.format_feedback(result, step is None)
            )
        yield Sentence(join_texts(sentences))
        if step:
            corrected_names.add(step.name)
            yield Lines((lay_out_step(step, feedback.context.notation),))


def _build_unchecked_blocks(
    unchecked: Sequence[UncheckedItem], feedback: FeedbackFormatter
) -> Iterator[Block]:
    def format_message(key: str, **parameters: object) -> Text:
        return feedback.context.format_message(f"check-work.unchecked.{key}", **parameters)

    yield Heading(format_message("heading"))
    listed_items = unchecked[:MAX_UNCHECKED_LISTED]
    yield Bullets(tuple(format_message("item", text=item.text, reason=item.reason) for item in listed_items))
    if len(unchecked) > len(listed_items):
        yield Sentence(format_message("more", count=len(unchecked) - len(listed_items)))


def _remove_duplicates(value_results: Iterable[ValueResult]) -> list[ValueResult]:
    """Keep the first of the results that have the same label and the same digits."""
    unique_results: dict[tuple[str, object], ValueResult] = {}
    for value_result in value_results:
        submitted = value_result.submitted
        unique_results.setdefault((submitted.label, submitted.decimal_value or submitted.text), value_result)
    return list(unique_results.values())


def _select_groups_with_remarks(groups: Sequence[ResultGroup], hints: bool) -> Iterator[ResultGroup]:
    """The summary explains carried values, so only the first MAX_TRACED_VALUES get a remark."""
    carried_count = 0
    for group in groups:
        carried_count += group[0].verdict == "carried"
        is_routine = group[0].verdict == "carried" and (hints or carried_count > MAX_TRACED_VALUES)
        if group[0].reason != "right" and (group[0].domain_violation or not is_routine):
            yield group


def _format_count_message(key: str, count: int, feedback: FeedbackFormatter) -> Text:
    suffix = "-one" if count == 1 else "-two" if (key, count) == ("all-right", 2) else ""
    return feedback.format_message(f"summary.{key}{suffix}", count=count)


def _build_wrong_step_blocks(
    value_result: ValueResult, key: str, feedback: FeedbackFormatter, hints: bool
) -> Iterator[Block]:
    submitted = value_result.submitted
    lead = feedback.format_message(
        f"summary.{key}",
        what=feedback.describe_submitted(submitted),
        written=feedback.format_submitted(value_result),
    )
    if hints:
        yield Sentence(join_texts([lead, feedback.format_hint(value_result)]))
        return
    step = feedback.get_corrected_step(value_result)
    has_line = step is not None and feedback.get_check_total_column(submitted.name) is None
    sentences = [lead, feedback.format_feedback(value_result, with_answer=not has_line)]
    if has_line:
        sentences.append(feedback.format_message("summary.right-line"))
    yield Sentence(join_texts(sentences))
    if step and has_line:
        yield Lines((lay_out_step(step, feedback.context.notation),))


def _build_follow_through_summary(
    value_results: Sequence[ValueResult], other_wrong_count: int, feedback: FeedbackFormatter
) -> Iterator[Block]:
    carried_count = sum(value_result.verdict == "carried" for value_result in value_results)
    sentences = [] if value_results[0].verdict == "wrong" else [feedback.format_message("summary.before")]
    sentences += [
        _format_count_message(key, count, feedback)
        for key, count in (("carried", carried_count), ("more", other_wrong_count))
        if count
    ]
    if sentences:
        yield Sentence(join_texts(sentences))


def _group_results(value_results: Sequence[ValueResult]) -> list[ResultGroup]:
    results_by_key: dict[object, list[ValueResult]] = {}
    for value_result in value_results:
        submitted = value_result.submitted
        cell_key = (submitted.name, value_result.verdict, value_result.reason, *value_result.error_ids[:1])
        results_by_key.setdefault(cell_key if submitted.row else submitted, []).append(value_result)
    groups: list[ResultGroup] = []
    for cells in results_by_key.values():
        is_listed_singly = cells[0].verdict == "wrong" and len(cells) <= MAX_UNGROUPED_CELLS
        groups += [[value_result] for value_result in cells] if is_listed_singly else [cells]
    return groups


def _format_group_label(group: ResultGroup, feedback: FeedbackFormatter) -> Text:
    submitted = group[0].submitted
    symbol = (submitted.written_label or feedback.lay_out_symbol(submitted.name),)
    if submitted.row is None:
        return (
            feedback.describe_quantity(submitted.name)
            if feedback.is_interval_part(submitted.name)
            else symbol
        )
    rows = [value_result.submitted.row for value_result in group]
    if len(rows) == 1:
        return feedback.format_message("table.cell", column=symbol, row=submitted.row)
    if len(rows) == feedback.check_result.reference.get_row_count(submitted.name):
        return feedback.format_message("table.whole", column=symbol, count=len(rows))
    key = "table.rows" if len(rows) <= MAX_LISTED_ROWS else "table.many-rows"
    return feedback.format_message(
        "table.cells",
        column=symbol,
        rows=feedback.format_message(key, rows=feedback.context.messages.format_list(rows), count=len(rows)),
    )


def _build_result_table(groups: Sequence[ResultGroup], feedback: FeedbackFormatter, hints: bool) -> Table:
    def build_table_row(group: ResultGroup) -> tuple[Text, ...]:
        value_result, is_single = group[0], len(group) == 1
        cells = [
            _format_group_label(group, feedback),
            feedback.format_submitted(value_result) if is_single else (),
        ]
        if not hints:
            cells.append(feedback.format_expected(value_result) if is_single else ())
        return *cells, (feedback.build_verdict(value_result),)

    keys = ("quantity", "written", "verdict") if hints else ("quantity", "written", "expected", "verdict")
    header = tuple(feedback.format_message(f"table.{key}") for key in keys)
    return Table(header, tuple(map(build_table_row, groups)))
