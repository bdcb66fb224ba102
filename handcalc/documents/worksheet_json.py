"""Sheets and keys as JSON. A sheet's JSON holds only what it prints, so no answers."""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from fractions import Fraction
from typing import Any

from handcalc.checking.decisions import DECISION
from handcalc.core.blocks import Document, Part
from handcalc.documents.handout import Handout
from handcalc.documents.hypothesis_test import decide_test
from handcalc.documents.solution_json import format_json_decision
from handcalc.engine.layout_nodes import Blank
from handcalc.inputs.numbers import format_number
from handcalc.render.formats import to_plain_text


def iter_blanks(content: object) -> Iterator[Blank]:
    """Yield the blanks of a document, block or layout node in reading order."""
    if isinstance(content, Blank):
        yield content
    elif isinstance(content, tuple):
        for item in content:
            yield from iter_blanks(item)
    elif is_dataclass(content):
        for field in fields(content):
            yield from iter_blanks(getattr(content, field.name))


def serialize_heading(handout: Handout, document: Document) -> dict[str, Any]:
    return {
        "number": handout.number,
        "pack": handout.pack_code or None,
        "student": handout.student or None,
        "title": document.title,
    }


def serialize_decision(handout: Handout) -> dict[str, str]:
    """Return the key's answer for the decision box; empty if the sheet has none."""
    if not any(question.asks_decision for question in handout.questions):
        return {}
    tests = handout.context.model.select_decision_tests(())
    decision = next(filter(None, (decide_test(test, handout.context) for test in tests)), None)
    return {DECISION: format_json_decision(decision.is_rejected)} if decision else {}


def serialize_worksheet(handout: Handout, document: Document) -> dict[str, Any]:
    model = handout.context.model
    problem, data = model.problem, model.problem.data
    columns = {
        name: [format_number(Fraction(numerator, variable.denominator)) for numerator in variable.numerators]
        for name, variable in zip(model.data_column_names, data.variables if data else (), strict=False)
    }
    for name in model.data_column_names[len(columns) :]:  # columns that an option states, such as --expected
        cells = handout.context.result.calculation.steps[name].column
        columns[name] = [format_number(Fraction(*cell.to_integer_ratio())) for cell in cells]
    return serialize_heading(handout, document) | {
        "story": problem.options.get("story"),
        "variables": {name: {"name": label.name, "unit": label.unit} for name, label in model.labels.items()},
        "data": columns or None,
        "given": {name: format_number(parsed_number.value) for name, parsed_number in model.givens.items()},
        "line": [line.text for line in problem.parsed_options["line"]],
        "predict": [" ".join(map(format_number, point)) for point in problem.parsed_options["predict"]],
        "work": dict(handout.work),
        "questions": [
            {
                "letter": part.label,
                "text": to_plain_text(part.title),
                "blanks": [blank.name for blank in iter_blanks(part) if blank.name],
            }
            for part in document.blocks
            if isinstance(part, Part) and part.label.isalpha()
        ],
    }
