"""The JSON of a paper and of its solutions."""

from collections.abc import Sequence
from typing import Any

from handcalc.core.blocks import Text
from handcalc.documents.solution_json import FORMAT_VERSION, serialize_solution, serialize_step
from handcalc.engine.real import Real
from handcalc.papers.model import SolvedPaper, SolvedPart
from handcalc.render.formats import to_plain_text


def serialize_paper(paper: SolvedPaper, has_answers: bool = True) -> dict[str, Any]:
    questions = [
        {
            "number": question.number,
            "marks": question.marks,
            "story": _join_paragraphs(question.paragraphs),
            **({"steps": _serialize_steps(question.parts)} if has_answers else {}),
            "parts": [_serialize_part(part, has_answers) for part in question.parts],
        }
        for question in paper.questions
    ]
    student = {"student": paper.student} if paper.student else {}
    return {
        "format": FORMAT_VERSION,
        "title": paper.title,
        **student,
        "marks": paper.marks,
        "questions": questions,
    }


def _serialize_steps(parts: Sequence[SolvedPart]) -> list[dict[str, Any]]:
    """Return each value once, in working order, with the label of the part that has it first."""
    records: dict[str, dict[str, Any]] = {}
    for part in parts:
        for step in part.working.context.steps.values() if part.working else ():
            if isinstance(step.value, Real):
                record = serialize_step(step)
                records.setdefault(repr(record), {**record, "part": part.label})
    return list(records.values())


def _serialize_part(part: SolvedPart, has_answers: bool) -> dict[str, Any]:
    record: dict[str, Any] = {
        "label": part.label,
        "marks": part.marks,
        "text": _join_paragraphs(part.paragraphs),
    }
    if not has_answers:
        return record
    solution = serialize_solution(part.working.context) if part.working else {}
    new_names = {step.name for step in part.working.new_steps} if part.working else set()
    return record | {
        "steps": [step for step in solution.get("steps", ()) if step["name"] in new_names],
        "columns": {name: cells for name, cells in solution.get("columns", {}).items() if name in new_names},
        "answers": [
            {**serialize_step(step), "name": label}
            for label, step in part.answers.items()
            if isinstance(step.value, Real)
        ],
        "answer": _join_paragraphs([*part.explanations, *part.model_answer]) or None,
    }


def _join_paragraphs(paragraphs: Sequence[Text]) -> str:
    return "\n\n".join(to_plain_text(text) for text in paragraphs if text)
