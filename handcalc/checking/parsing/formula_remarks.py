"""Checks the symbolic formula of a step, such as the s/n of `SE = s/n = 1.01`."""

from contextlib import suppress
from dataclasses import replace

from handcalc.checking.arithmetic_matching import evaluate_in_calculation
from handcalc.checking.parsing.answer_parser import EQUALS_SIGN, resolve_expression
from handcalc.checking.parsing.hooks import get_parsing_hooks
from handcalc.checking.parsing.name_matching import resolve_label
from handcalc.checking.reference_solution import ReferenceSolution
from handcalc.checking.submitted_value import SubmittedValue
from handcalc.engine.formula import Formula, Name, list_operands
from handcalc.engine.real import Real
from handcalc.errors import InputError
from handcalc.inputs.expressions import parse_expression


def add_formula_remark(submitted: SubmittedValue, text: str, reference: ReferenceSolution) -> SubmittedValue:
    """Add a remark if `submitted` is right and a formula in `text` is a declared error variant.

    Other formulas get none, because books give the same symbol different meanings.
    """
    if get_parsing_hooks(reference).ambiguous_symbol.search(text):
        return submitted
    values = [_evaluate_formula(part, reference) for part in EQUALS_SIGN.split(text)[:-1]]
    values = [value for value in values if value is not None and not submitted.is_acceptable_for(value)]
    if not values or not submitted.is_acceptable_for(expected := reference.get_number(submitted.name)):
        return submitted
    error_variants = (
        error_variant
        for rule in reference.primary.convention_rules.rules.get(submitted.name, ())
        for error_variant in rule.error_variants
    )
    error_values = (
        evaluate_in_calculation(error_variant.formula, reference.calculation)
        for error_variant in error_variants
        if not error_variant.is_convention
    )
    if any(value is not None and value != expected and value in values for value in error_values):
        return replace(submitted, remark="wrong-formula")
    return submitted


def _evaluate_formula(text: str, reference: ReferenceSolution) -> Real | None:
    """Return the expected value of a formula in letters; None for plain arithmetic or unknown symbols."""

    def resolve_symbol(symbol: str) -> Formula:
        names = [
            name
            for name, _ in resolve_label(symbol, reference)
            if name not in reference.primary.convention_rules.column_names
        ]
        return Name(names[0])

    with suppress(InputError, LookupError):
        formula = resolve_expression(parse_expression(text.replace("∑", "Σ")), "point", resolve_symbol)
        return evaluate_in_calculation(formula, reference.calculation) if list_operands(formula) else None
    return None
