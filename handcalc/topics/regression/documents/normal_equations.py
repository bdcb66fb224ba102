"""Builds the section that derives the normal equations from SSE."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from handcalc.core.blocks import Block, Lines, Sentence
from handcalc.documents.records import Section
from handcalc.documents.step_lines import build_relation
from handcalc.engine.formula import (
    Formula,
    FunctionCall,
    Name,
    NumberLiteral,
    build_signed_sum,
)
from handcalc.engine.layout_nodes import LayoutNode, Operator, Quotient, build_row
from handcalc.engine.matrices import Matrix, QuadraticForm
from handcalc.engine.real import ZERO, Real
from handcalc.engine.rounding import to_exact_decimal, to_exact_formula
from handcalc.topics.regression.documents.equations import format_fitted_form

if TYPE_CHECKING:
    from handcalc.topics.regression.documents.context import RegressionContext


def build_normal_equations_section(
    section: Section, lines: list[Block], context: RegressionContext
) -> Iterator[Block]:
    """Yield SSE expanded for the data, its partial derivatives and the normal equations."""
    calculation, notation = context.result.calculation.copy(), context.notation
    unknowns = [Name(name) for name in context.variant.coefficient_names]
    has_constant = calculation.compute_step("sum_yy") is not None
    calculation.compute_step("xtx")
    calculation.compute_step("xty")
    square, moments = calculation.values["xtx"], calculation.values["xty"]
    constant = calculation.values.get("sum_yy", ZERO)
    assert isinstance(square, Matrix) and isinstance(moments, Matrix) and isinstance(constant, Real)
    quadratic = QuadraticForm(square, moments, constant)

    def lay_out_polynomial(terms: list[tuple[Real, tuple[int, ...]]]) -> tuple[LayoutNode, bool]:
        exact_decimals = [to_exact_decimal(coefficient) for coefficient, _ in terms]
        numbers = [
            context.model.precision.round_for_display(coefficient) if exact_decimal is None else exact_decimal
            for (coefficient, _), exact_decimal in zip(terms, exact_decimals, strict=True)
        ]
        factors = [_build_monomial(unknowns, powers) for _, powers in terms]
        return notation.lay_out_formula(
            build_signed_sum(list(zip(map(NumberLiteral, numbers), factors, strict=True)))
        ), None not in exact_decimals

    sse = notation.lay_out_formula("sse")
    model = context.messages.lay_out_math(
        f"total(({context.variant.get_fitted_column_name('y')} - ({format_fitted_form(context)}))^2)"
    )
    if has_constant:
        expanded, is_exact = lay_out_polynomial(quadratic.list_terms(quadratic.polynomial))
        yield Lines((build_row(sse, build_relation(True), model, build_relation(is_exact), expanded),))
    yield Sentence(context.format_message("solution.derivatives"))
    derivative_lines, equations = [], []
    for unknown, derivative in zip(unknowns, quadratic.derivatives, strict=True):
        partial = Operator("∂", is_prefix=True)
        polynomial, is_exact = lay_out_polynomial(quadratic.list_terms(derivative))
        derivative_symbol = Quotient(
            build_row(partial, sse), build_row(partial, notation.lay_out_formula(unknown))
        )
        derivative_lines.append(build_row(derivative_symbol, build_relation(is_exact), polynomial))
        halved_terms = quadratic.list_terms(derivative / 2)
        left, _ = lay_out_polynomial([term for term in halved_terms if any(term[1])])
        right, _ = lay_out_polynomial([(-value, powers) for value, powers in halved_terms if not any(powers)])
        equations.append(build_row(left, build_relation(is_exact), right))
    yield Lines(tuple(derivative_lines))
    yield Sentence(context.format_message("solution.normal-equations"))
    yield from (Lines((equation,)) for equation in equations)


def _build_monomial(unknowns: list[Name], powers: tuple[int, ...]) -> Formula | None:
    factors = [unknown for unknown, power in zip(unknowns, powers, strict=True) for _ in range(power)]
    if len(factors) < 2:
        return factors[0] if factors else None
    return (
        FunctionCall("^", (factors[0], to_exact_formula(2)))
        if factors[0] == factors[1]
        else FunctionCall("*", tuple(factors))
    )
