"""Writes exact numbers into the source of a formula."""

from fractions import Fraction

from handcalc.engine.layout import format_calculator_syntax
from handcalc.engine.rounding import to_exact_formula


def format_literal(value: Fraction | int) -> str:
    """Return `value` as one operand: `0.95`, `(-2)` or `(2/3)`."""
    text = format_calculator_syntax(to_exact_formula(value))
    return f"({text})" if value < 0 or "/" in text else text
