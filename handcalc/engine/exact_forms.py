"""Exact values as a textbook writes them: a reduced fraction, or a surd with a rational denominator."""

from decimal import Decimal
from functools import lru_cache
from math import gcd, prod

from handcalc.engine import lazy_sympy as sympy
from handcalc.engine.evaluation import evaluate_or_none
from handcalc.engine.formula import (
    Formula,
    FunctionCall,
    Name,
    NumberLiteral,
    list_operands,
    substitute_names,
)
from handcalc.engine.real import Real
from handcalc.engine.rounding import to_exact_formula
from handcalc.engine.steps import Step

MAX_INTEGER = 10**12  # exclusive; a longer integer does not fit a calculator's display
MAX_CELL_DENOMINATOR = 100  # of a column; longer fractions make a table unreadable


def to_simplest_form(value: Real) -> Formula | None:
    """Return a form such as 7, −13/20 or 3√10/10; None if `value` is approximate or exceeds MAX_INTEGER."""
    if not value.is_exact:
        return None
    (numerator, denominator), radicand = abs(value).to_integer_ratio(), 1
    if value.radicand != 1:
        squares = (value * value).to_integer_ratio()
        if max(squares) >= MAX_INTEGER**2:  # also bounds the time of factorization
            return None
        (numerator, upper_radicand), (root, lower_radicand) = map(_extract_square, squares)
        denominator, radicand = root * lower_radicand, upper_radicand * lower_radicand
    if max(numerator, denominator, radicand) >= MAX_INTEGER:
        return None
    form: Formula = NumberLiteral(Decimal(numerator))
    if radicand != 1:
        surd = FunctionCall("sqrt", (NumberLiteral(Decimal(radicand)),))
        form = surd if numerator == 1 else FunctionCall("*", (form, surd))
    if denominator != 1:
        form = FunctionCall("/", (form, NumberLiteral(Decimal(denominator))))
    if value.sign >= 0:
        return form
    return NumberLiteral(-form.value) if isinstance(form, NumberLiteral) else FunctionCall("neg", (form,))


@lru_cache(maxsize=256)
def _extract_square(number: int) -> tuple[int, int]:
    """Return (a, b) such that `number` = a²b and b is square-free."""
    root = prod(int(prime) ** (int(power) // 2) for prime, power in sympy.factorint(number).items())
    return root, number // root**2


def get_exact_form(step: Step) -> Formula | None:
    """Return the form in which --exact prints the scalar `step`, or None if it has only a decimal."""
    if not step.precision.shows_exact_forms or step.was_rounded:
        return None
    if step.is_unrounded:
        return to_exact_formula(step.number) if step.number.is_exact else None
    formula = step.rule.formula if step.rule else None
    if isinstance(formula, FunctionCall) and formula.function == "total" and step.is_displayed_exactly:
        return to_exact_formula(step.number)  # a total of decimals stays a decimal: 33.5, not 67/2
    return to_simplest_form(step.number)


def substitute_exact_forms(step: Step) -> Formula | None:
    """Return the formula of `step` with exact operands, or None unless that equals its value."""
    if step.rule is None or step.substitution is None or get_exact_form(step) is None:
        return None
    formula = step.resolve_signs(step.rule.formula)
    forms: dict[Name, Formula] = {}
    for name in list_operands(formula):
        source = step.inputs[name.name]
        if isinstance(source.value, Real):
            form = get_exact_form(source)
        else:
            form = to_simplest_form(source.to_operand(name.matrix_index).value) if name.matrix_index else None
        if form is None:
            return None
        forms[name] = form
    substituted = substitute_names(formula, forms.__getitem__)
    return substituted if evaluate_or_none(substituted, {}) == step.number else None


def has_fraction_cells(step: Step) -> bool:
    """Return whether --exact may print the column `step` as fractions."""
    if not step.precision.shows_exact_forms or step.was_rounded or not step.column.is_rational:
        return False
    column = step.column
    return column.denominator // gcd(column.denominator, *column.numerators) <= MAX_CELL_DENOMINATOR
