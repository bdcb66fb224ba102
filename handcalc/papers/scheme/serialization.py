"""The JSON of a mark scheme."""

from typing import Any

from handcalc.checking.answer_ranges import AnswerRange
from handcalc.checking.decisions import DECISION
from handcalc.documents.hypothesis_test import decide_test
from handcalc.documents.solution_json import format_json_decision, format_json_number
from handcalc.engine.columns import Column
from handcalc.papers.model import SolvedPaper
from handcalc.papers.scheme.model import PartScheme, SchemeAnswer, SchemeMark
from handcalc.papers.solutions_json import serialize_paper
from handcalc.render.formats import to_plain_text


def serialize_scheme(paper: SolvedPaper) -> dict[str, Any]:
    """Return the JSON of the solutions, with a `scheme` in each part."""
    record = serialize_paper(paper)
    part_records = (part for question in record["questions"] for part in question["parts"])
    for part, part_record in zip(paper.parts, part_records, strict=True):
        scheme = PartScheme(part)
        part_record["scheme"] = [_serialize_mark(mark, scheme) for mark in scheme.marks]
    return record


def _serialize_mark(mark: SchemeMark, scheme: PartScheme) -> dict[str, Any]:
    point = mark.point
    record: dict[str, Any] = {"code": mark.code, "kind": point.kind, "marks": point.marks}
    if point.kind == "method":
        record["steps"] = list(point.labels)
    if point.kind == "accuracy":
        record["answers"] = [_serialize_answer(answer, scheme) for answer in mark.answers]
    test = scheme.working.test if mark.has_decision else None
    if test and (decision := decide_test(test, scheme.working.context)):
        record[DECISION] = format_json_decision(decision.is_rejected)
    return record


def _serialize_answer(answer: SchemeAnswer, scheme: PartScheme) -> dict[str, Any]:
    record: dict[str, Any] = {
        "name": answer.label,
        "follow_through": {"parts": list(answer.source_letters), "names": list(answer.source_names)},
    }
    if isinstance(answer.step.value, Column):
        record["cells"] = list(map(format_json_number, answer.step.round_cells_for_display()))
    if entry := answer.entry:
        record["shown"] = format_json_number(answer.step.display_value)
        record["accept"] = [
            {**_serialize_range(accepted), "convention": accepted.convention or None}
            for accepted in entry.ranges
        ]
        record["also_accept"] = list(map(format_json_number, entry.single_values))
        record["wrong_answers"] = [
            {
                **_serialize_range(wrong_range),
                "mistake": cause.id,
                "step": cause.step_name,
                "text": to_plain_text(scheme.notes.describe_cause(cause, entry.name)),
            }
            for cause, wrong_range in answer.wrong_answers
        ]
    return record


def _serialize_range(answer_range: AnswerRange) -> dict[str, str]:
    numbers = {"value": answer_range.value, "low": answer_range.low, "high": answer_range.high}
    return {key: format_json_number(number) for key, number in numbers.items()}
