"""A solution as JSON. Numbers are plain ASCII strings, whatever the sheet's style."""

from decimal import Decimal
from typing import Any

from handcalc.documents.context import DocumentContext
from handcalc.engine.columns import Column
from handcalc.engine.formula import Formula
from handcalc.engine.layout import format_ascii_number, format_calculator_syntax
from handcalc.engine.layout_nodes import Number
from handcalc.engine.matrices import Matrix
from handcalc.engine.real import Real
from handcalc.engine.rounding import get_decimal_exponent, to_exact_decimal, to_exact_formula
from handcalc.engine.steps import Step
from handcalc.render.formats import to_plain_text

FORMAT_VERSION = 1
VALUE_FIGURES = 30


def format_json_number(value: Decimal) -> str:
    text = str(value)  # ten times faster, and correct unless it has an exponent
    return format_ascii_number(Number(value)) if "E" in text else text


def format_json_decision(is_rejected: bool) -> str:
    return "reject" if is_rejected else "do not reject"


def _format_json_numbers(values: list[Decimal]) -> list[str]:
    """Format `values`, with one test for an exponent in place of one per value."""
    texts = list(map(str, values))
    return list(map(format_json_number, values)) if "E" in "".join(texts) else texts


def serialize_solution(context: DocumentContext) -> dict[str, Any]:
    result = context.result
    steps = result.steps.values()
    record = {
        "format": FORMAT_VERSION,
        "steps": [serialize_step(step) for step in steps if isinstance(step.value, Real)],
        "equation": None,
        "columns": {
            step.name: _format_json_numbers(step.round_cells_for_display())
            for step in steps
            if isinstance(step.value, Column)
        },
        "matrices": {
            step.name: [
                [format_json_number(step.precision.round_for_display(entry)) for entry in row]
                for row in step.value.rows
            ]
            for step in steps
            if isinstance(step.value, Matrix)
        },
        "notes": [{"kind": note.kind, "text": to_plain_text(note.text)} for note in context.list_notes()],
    }
    return record | context.build_json_fields()


def _format_optional_formula(formula: Formula | None) -> str | None:
    return format_calculator_syntax(formula) if formula else None


def serialize_step(step: Step) -> dict[str, str | None]:
    return {
        "name": step.name,
        "formula": _format_optional_formula(step.rule.formula if step.rule else None),
        "substitution": _format_optional_formula(step.calculator_formula),
        "shown": format_json_number(step.display_value),
        "exact": _format_exact_value(step.number),
        "value": format_json_number(_truncate_value(step)),
    }


def _format_exact_value(value: Real) -> str | None:
    if value.is_rational:
        return "/".join(f"{Decimal(part):f}" for part in value.to_integer_ratio()).removesuffix("/1")
    return format_calculator_syntax(to_exact_formula(value)) if value.is_exact else None


def _truncate_value(step: Step) -> Decimal:
    """Truncate the value of `step`, so that rounding the result gives its display value."""
    decimal_exponent = min(
        step.number.get_leading_exponent() - VALUE_FIGURES, get_decimal_exponent(step.display_value) - 1
    )
    exact_decimal = to_exact_decimal(step.number)
    return (
        exact_decimal
        if exact_decimal is not None and get_decimal_exponent(exact_decimal) >= decimal_exponent
        else step.number.round_to_exponent(decimal_exponent, truncate=True)
    )
