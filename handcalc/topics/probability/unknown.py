"""Probabilities that contain one unknown letter, and the equation that determines it."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from handcalc.engine import lazy_sympy as sympy
from handcalc.engine.domains import is_in_domain
from handcalc.engine.evaluation import evaluate_or_none
from handcalc.engine.formula import (
    Formula,
    FunctionCall,
    Name,
    NumberLiteral,
    build_signed_sum,
    parse_formula,
)
from handcalc.engine.literals import format_literal
from handcalc.engine.real import Real
from handcalc.engine.rounding import to_exact_formula
from handcalc.engine.sympy_conversion import to_sympy
from handcalc.errors import InputError
from handcalc.inputs.expressions import parse_decimal, parse_expression
from handcalc.inputs.limits import quote_text
from handcalc.inputs.numbers import DecimalSeparator
from handcalc.topics.probability.details import UnknownEquation

UNKNOWN = Name("unknown")
MAX_CELL_LENGTH = 40


def parse_probability_cell(text: str, letter: str, decimal_separator: DecimalSeparator | None) -> Formula:
    """Return `text` with `letter` renamed. It must be a polynomial of degree 2 at most."""
    error = InputError(
        f"{quote_text(text)} in --probability must be a number, or a term in {letter} like 2{letter}, "
        f"{letter}/3, 0.5-{letter} or {letter}^2, without spaces.",
        "probability",
    )

    def convert_node(node: Formula) -> Formula:
        match node:
            case NumberLiteral(_, digits):
                return NumberLiteral(parse_decimal(digits, decimal_separator))
            case Name(name) if name == letter:
                return UNKNOWN
            case FunctionCall("^", (Name() as base, NumberLiteral(2) as power)):
                return FunctionCall("^", (convert_node(base), convert_node(power)))
            case FunctionCall("+" | "-" | "*" | "/" | "neg" as function, arguments):
                return FunctionCall(function, tuple(map(convert_node, arguments)))
        raise error

    if len(text) > MAX_CELL_LENGTH:
        raise error
    formula = convert_node(parse_expression(text, "probability"))
    polynomial = to_sympy(formula).as_poly(to_sympy(UNKNOWN))
    if polynomial is None or not polynomial.domain.is_Numerical or polynomial.degree() > 2:
        raise error
    return formula


def _list_coefficients(expression: Any) -> list[Fraction]:
    """Return those of the powers 2, 1 and 0."""
    polynomial = sympy.Poly(expression, to_sympy(UNKNOWN))
    return [Fraction(int(term.p), int(term.q)) for term in map(polynomial.nth, (2, 1, 0))]


def solve_for_unknown(
    outcomes: Sequence[Fraction], probabilities: Sequence[Formula], letter: str, mean: Fraction | None
) -> UnknownEquation:
    """Use the sum of `probabilities` or, if that is constant, `mean`."""
    terms = list(map(to_sympy, probabilities))
    square, slope, constant = _list_coefficients(sum(terms))
    uses_mean = not (square or slope)
    if uses_mean and constant != 1:
        raise InputError(
            f"The probabilities add up to {float(constant):g} for every {letter}, not 1.", "probability"
        )
    if uses_mean:
        weighted_terms = (
            sympy.Rational(x.numerator, x.denominator) * term for x, term in zip(outcomes, terms, strict=True)
        )
        square, slope, constant = _list_coefficients(sum(weighted_terms))
        if mean is None or not (square or slope):
            message = (
                f"The probabilities add up to 1 for every {letter}: give the mean too, as --given mu=2.5."
            )
            raise InputError(message, "given")
    target, values = ("mu", {"mu": Real.from_number(mean or 0)}) if uses_mean else ("1", {})
    roots: list[tuple[str, Real]] = []
    for source in _list_root_sources(square, slope, constant, target):
        value = evaluate_or_none(parse_formula(source), values)
        if value is not None and all(value != other for _, other in roots):
            cells = (evaluate_or_none(formula, {UNKNOWN.name: value}) for formula in probabilities)
            if all(is_in_domain(cell, "probability") for cell in cells):
                roots.append((source, value))
    if len(roots) != 1:
        amount = "More than one value" if roots else "No value"
        raise InputError(
            f"{amount} of {letter} makes this a probability distribution: check --probability.", "probability"
        )
    factors = (parse_formula("unknown^2"), UNKNOWN, None)
    pairs = zip((square, slope, constant), factors, strict=True)
    polynomial = build_signed_sum([(to_exact_formula(c), factor) for c, factor in pairs if c])
    source, value = roots[0]
    error_source = f"1/{format_literal(slope)}" if constant and not (square or uses_mean) else ""
    return UnknownEquation(polynomial, uses_mean, bool(square), source, value.is_rational, error_source)


def _list_root_sources(square: Fraction, slope: Fraction, constant: Fraction, target: str) -> list[str]:
    """Return the roots of square·k² + slope·k + constant = `target`."""
    remainder = f"({target} - {format_literal(constant)})" if constant else target
    a, b = format_literal(square), format_literal(slope)
    if not square:
        return [remainder if slope == 1 else f"{remainder}/{b}"]
    if not slope:
        return [f"{sign}sqrt({remainder}/{a})" for sign in ("", "-")]
    return [f"({format_literal(-slope)} {sign} sqrt({b}^2 + 4*{a}*{remainder}))/(2*{a})" for sign in "+-"]
