"""Builds the codings, and the section that returns a line to the original variables."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from handcalc.core.blocks import Block, Lines
from handcalc.documents.records import Section
from handcalc.documents.step_lines import build_relation, to_display_formula
from handcalc.engine.formula import (
    Formula,
    FunctionCall,
    Name,
    NumberLiteral,
)
from handcalc.engine.layout_nodes import LayoutNode, build_row
from handcalc.engine.real import ONE, Real
from handcalc.engine.rounding import to_exact_formula
from handcalc.engine.steps import Step
from handcalc.topics.regression.documents.equations import build_model_blocks, lay_out_right_side
from handcalc.topics.regression.fitted_equation import (
    build_fitted_equation,
)
from handcalc.topics.regression.rules.prediction import format_prediction_formula

if TYPE_CHECKING:
    from handcalc.topics.regression.documents.context import RegressionContext


def lay_out_coding(variable: str, context: RegressionContext) -> LayoutNode:
    """Return the coding of `variable`, such as x = (g − 60)/4."""
    return context.messages.lay_out_math(f"{variable} = _coding", _coding=_build_coding(variable, context))


def _build_coding(variable: str, context: RegressionContext) -> Formula:
    if variable not in context.variant.coded_variables:
        return Name(variable)
    shift, scale = (
        context.result.calculation.steps[f"{part}_{variable}"].number for part in ("shift", "scale")
    )
    original: Formula = Name(f"original_{variable}")
    difference = original
    if shift and scale.sign < 0:  # 10 − t, not (−1)(t − 10)
        difference = FunctionCall("-", (to_exact_formula(shift), original))
    elif shift:
        difference = FunctionCall("-" if shift.sign > 0 else "+", (original, to_exact_formula(abs(shift))))
    factor = abs(scale).compute_reciprocal()
    if factor == ONE:
        coding = difference
    elif factor.to_integer_ratio()[1] == 1:  # 10x, not x/0.1
        coding = FunctionCall("*", (to_exact_formula(factor), difference))
    else:
        coding = FunctionCall("/", (difference, to_exact_formula(abs(scale))))
    return FunctionCall("neg", (coding,)) if scale.sign < 0 and not shift else coding


def _build_substituted_coding(context: RegressionContext) -> Iterator[Block]:
    """Yield the coded line with each coding put in: q − 50 = 0.464 + 0.824(p − 30)."""
    source = context.variant.format_linear_form(prefix=context.variant.coefficient_prefix)
    equation = build_fitted_equation(context.model, context.result.calculation, source)
    if equation:
        terms = {**equation.prediction_coefficients, Name("x"): _build_coding("x", context)}
        left_side = context.notation.lay_out_formula(_build_coding("y", context))
        right_side = lay_out_right_side(equation.template, terms, context.notation)
        yield Lines((build_row(left_side, build_relation(True), right_side),))


def _lay_out_decoded_coefficient(step: Step, context: RegressionContext) -> LayoutNode:
    """Lay out only the arithmetic, since the general formula needs four more letters."""
    symbol, substitution = context.notation.lay_out_formula(step.name), step.substitution
    arithmetic = _remove_identities(substitution.formula) if substitution else None
    if substitution is None or not isinstance(arithmetic, FunctionCall):
        return context.lay_out_result(step)
    displayed_value = step.number if step.is_unrounded else Real.from_number(step.display_value)
    return build_row(
        symbol,
        build_relation(substitution.is_exact),
        context.notation.lay_out_formula(arithmetic),
        build_relation(substitution.result == displayed_value),
        context.notation.lay_out_formula(to_display_formula(step)),
    )


def _remove_identities(formula: Formula) -> Formula:
    """Return `formula` without factors and divisors of 1, and without terms that are 0."""
    if not isinstance(formula, FunctionCall) or len(formula.arguments) != 2:
        return formula
    left, right = map(_remove_identities, formula.arguments)
    left_value, right_value = (
        side.value if isinstance(side, NumberLiteral) else None for side in (left, right)
    )
    match formula.function, left_value, right_value:
        case ("*" | "/", _, 1) | ("+" | "-", _, 0) | ("*" | "/", 0, _):
            return left
        case ("*", 1, _) | ("+", 0, _) | ("*", _, 0):
            return right
    return FunctionCall(formula.function, (left, right))


def build_final_equation_section(
    section: Section, lines: list[Block], context: RegressionContext
) -> Iterator[Block]:
    """Yield the back-transformation or decoding, then the equation in the original variables."""
    if section.name == "decode":
        yield from _build_substituted_coding(context)
        lines = [Lines(tuple(_lay_out_decoded_coefficient(step, context) for step in section.steps))]
    yield from lines
    yield from build_model_blocks(
        format_prediction_formula(context.variant), "response", context, is_final=True
    )
