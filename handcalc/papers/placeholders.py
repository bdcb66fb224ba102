"""The values that fill the placeholders of a teacher's text."""

import re
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction

from handcalc.core.name_resolution import split_index
from handcalc.documents.context import DocumentContext
from handcalc.documents.problem_statement import to_given_digits
from handcalc.documents.step_lines import to_display_formula
from handcalc.engine.columns import Column
from handcalc.engine.formula import Formula, NumberLiteral
from handcalc.engine.layout_nodes import LayoutNode, Number, Word, build_row
from handcalc.engine.real import Real
from handcalc.engine.rounding import to_exact_formula
from handcalc.errors import InputError
from handcalc.options.common import ProblemOptions
from handcalc.options.declaration import get_declared_options, to_list
from handcalc.papers.user_text import lay_out_maths

BOUND_PLACEHOLDER = "bound"  # a number of the event
_EVENT_NUMBER = re.compile(r"(?<![\w.])[-−]?\d*\.?\d+")


def resolve_placeholder(placeholder: str, contexts: Sequence[DocumentContext]) -> LayoutNode:
    """Return the value from the first of `contexts` that has one. A final % makes it a percentage."""
    name = placeholder.removesuffix("%")
    for context in contexts:
        value = _find_option_value(name, context) or find_quantity_value(name, context)
        if isinstance(value, str):
            return lay_out_maths(value.strip(), Word)
        if value is None:
            continue
        if name == placeholder or not isinstance(value, NumberLiteral):
            return _lay_out_value(value, context)
        percentage = value.value if name == "confidence" else Decimal(f"{value.value.scaleb(2):f}")
        return build_row(Number(percentage), Word("%"))
    matches = contexts[0].model.name_index.suggest_names(name)[:1] if contexts else []
    advice = f"Did you mean {{{matches[0]}}}? " if matches and matches != [name] else ""
    raise InputError(
        f"{{{placeholder}}} has no value here. {advice}To print the braces, write {{{{{placeholder}}}}}."
    )


def _lay_out_value(value: Formula, context: DocumentContext) -> LayoutNode:
    return (
        Number(value.value) if isinstance(value, NumberLiteral) else context.notation.lay_out_formula(value)
    )


def _find_option_value(name: str, context: DocumentContext) -> Formula | str | None:
    """Return a number, or the text of an event or an equation."""
    base_name, number = split_index(name)
    problem, values = context.model.problem, list[Fraction | str]()
    option = get_declared_options(ProblemOptions).get(base_name)
    events = list(map(str, to_list(problem.options.get("event"))))
    if base_name == BOUND_PLACEHOLDER:
        digits = [match.replace("−", "-") for event in events for match in _EVENT_NUMBER.findall(event)]
        return next((NumberLiteral(Decimal(text)) for text in digits[(number or 1) - 1 :]), None)
    if base_name not in problem.topic.option_names:
        return None
    if base_name == "event":
        values += (re.sub(r"[^\W\d]{2,}", r"\\text{ \g<0> }", event) for event in events)
    elif base_name in ("alpha", "confidence"):
        values.append(problem.alpha if base_name == "alpha" else 100 * problem.confidence)
    elif option and option.value_kind == "equations":
        values += (equation.text for equation in problem.parsed_options[base_name])
    elif option and option.value_kind:
        for item in to_list(problem.parsed_options[base_name]):
            values += to_list(item)
    value = next(iter(values[(number or 1) - 1 :]), None)
    return value if isinstance(value, str | None) else to_exact_formula(value)


def find_quantity_value(label: str, context: DocumentContext) -> Formula | None:
    model, calculation = context.model, context.result.calculation.copy()
    base_label, row_number = split_index(label)
    name = model.name_index.resolve_name(label) or model.name_index.resolve_name(base_label)
    step = calculation.compute_step(name) if name else None
    if step is None:
        return None
    if isinstance(step.value, Column):
        is_row = row_number is not None and 1 <= row_number <= len(step.value)
        return to_display_formula(step.get_cell_step(row_number - 1)) if row_number and is_row else None
    if not isinstance(step.value, Real) or split_index(step.name)[1] != (
        row_number if row_number != 1 else None
    ):
        return None
    digits = to_given_digits(model.givens[step.name]) if step.name in model.givens else None
    return to_display_formula(step) if digits is None else NumberLiteral(digits)
