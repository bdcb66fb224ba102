"""Builders for the sections whose result is an equation."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import TYPE_CHECKING

from handcalc.core.blocks import Block, Lines, Sentence
from handcalc.documents.records import Section
from handcalc.documents.step_lines import build_relation
from handcalc.engine.evaluation import evaluate_formula
from handcalc.engine.exact_forms import get_exact_form
from handcalc.engine.formula import (
    Formula,
    Name,
    build_signed_sum,
    list_operands,
    parse_formula,
)
from handcalc.engine.layout import format_calculator_syntax, lay_out_formula
from handcalc.engine.layout_nodes import Brackets, LayoutNode, Word, build_row
from handcalc.engine.real import Real
from handcalc.engine.rounding import to_exact_formula
from handcalc.inputs.model import Equation
from handcalc.topics.regression.fitted_equation import (
    FittedEquation,
    build_fitted_equation,
    substitute_coefficients,
)
from handcalc.topics.regression.input_equations import get_variable_weights
from handcalc.topics.regression.notation import RegressionNotation
from handcalc.topics.regression.rules.prediction import format_prediction_formula
from handcalc.topics.regression.symbols import build_letter_symbol, get_symbol_letter

if TYPE_CHECKING:
    from handcalc.topics.regression.documents.context import RegressionContext


def format_fitted_form(context: RegressionContext) -> str:
    """Return the linear form that least squares fits, such as `b0 + b1*log_x`."""
    return context.variant.format_linear_form("log_{}" if context.variant.is_log_transformed("x") else "{}")


def _lay_out_exact_side(equation: FittedEquation, context: RegressionContext) -> list[LayoutNode]:
    """Return = and the right side with the coefficients of --exact, unless it equals the decimal one."""
    steps = context.result.calculation.steps
    forms = {
        name: form for name in equation.display_coefficients if (form := get_exact_form(steps[name.name]))
    }
    if len(forms) < len(equation.display_coefficients) or forms == equation.display_coefficients:
        return []
    return [build_relation(True), lay_out_right_side(equation.template, forms, context.notation)]


def build_equation_blocks(
    equation: FittedEquation, context: RegressionContext, subject: str = "response"
) -> Iterator[Block]:
    """Yield the equation at display precision, then at prediction precision if that is higher."""
    notation = context.notation
    is_default = context.model.precision.is_default
    if exact_side := _lay_out_exact_side(equation, context):
        yield Lines((build_row(notation.lay_out_formula(subject), *exact_side),))
    yield Lines((lay_out_equation(equation, notation, is_default, subject),))
    if equation.needs_more_digits and not is_default:
        yield Sentence(
            context.format_message(
                "solution.longer", equation=lay_out_equation(equation, notation, True, subject)
            )
        )


def build_model_blocks(
    source: str, subject: str, context: RegressionContext, is_final: bool
) -> Iterator[Block]:
    equation = (
        context.result.equation
        if is_final
        else build_fitted_equation(context.model, context.result.calculation, source)
    )
    if equation is None:
        return
    coefficients = (
        equation.prediction_coefficients
        if context.model.precision.is_default
        else equation.display_coefficients
    )
    steps = context.result.calculation.steps
    is_exact = all(
        evaluate_formula(form, {}) == steps[name.name].number and not steps[name.name].was_rounded
        for name, form in coefficients.items()
    )
    numbers = lay_out_right_side(equation.template, coefficients, context.notation)
    model = lay_out_model(source, context.notation, subject)
    yield Lines(
        (build_row(model, *_lay_out_exact_side(equation, context), build_relation(is_exact), numbers),)
    )
    if equation.needs_more_digits and context.model.precision.is_default:
        yield Sentence(context.format_message("solution.extra-digits"), small=True)
    elif equation.needs_more_digits:
        precise_equation = lay_out_equation(equation, context.notation, True, subject)
        yield Sentence(context.format_message("solution.longer", equation=precise_equation))


def build_line_section(section: Section, lines: list[Block], context: RegressionContext) -> Iterator[Block]:
    variant = context.variant
    is_final = (
        variant.model_type == "linear" and not variant.coded_variables and not variant.has_reference_line
    )
    yield from build_model_blocks(
        format_fitted_form(context),
        "ls_fitted" if variant.has_reference_line else "fitted",
        context,
        is_final,
    )
    if variant.model_type == "logarithmic":
        yield from build_model_blocks(format_prediction_formula(variant), "response", context, is_final=True)


def build_given_line_section(
    section: Section, lines: list[Block], context: RegressionContext
) -> Iterator[Block]:
    yield from lines
    if context.variant.logged_variables:
        steps = context.result.calculation.steps
        yield Lines(tuple(context.lay_out_result(steps[name]) for name in context.variant.coefficient_names))
        return
    yield from build_model_blocks(
        context.variant.format_linear_form(prefix=context.variant.coefficient_prefix),
        "fitted",
        context,
        is_final=False,
    )


def lay_out_input_equation(equation: Equation) -> LayoutNode:
    def resolve_symbol(name: Name) -> LayoutNode:
        symbol = build_letter_symbol(name.name) if get_symbol_letter(name.name, "") else Word(name.name)
        if function := equation.logarithms.get(name.name):
            return build_row(Word("ln" if function == "ln" else "log"), Brackets(symbol))
        return symbol

    terms: list[tuple[Formula, Formula | None]] = [
        (to_exact_formula(weight), Name(name)) for name, weight in equation.terms.items()
    ]
    constant: list[tuple[Formula, Formula | None]] = []
    if equation.constant:
        constant.append((to_exact_formula(equation.constant), None))
    left: Formula
    if equation.subject is not None:
        left, right = Name(equation.subject), build_signed_sum(constant + terms)
    elif equation.text.partition("=")[2].strip() == "0":
        left, right = build_signed_sum(terms + constant), build_signed_sum([])
    else:
        left, right = build_signed_sum(terms), to_exact_formula(-equation.constant)
    return build_row(
        lay_out_formula(left, resolve_symbol), build_relation(True), lay_out_formula(right, resolve_symbol)
    )


def build_line_choice_section(
    section: Section, lines: list[Block], context: RegressionContext
) -> Iterator[Block]:
    assert context.model.given_lines
    first, second = context.model.given_lines.equations
    (p1, q1), (p2, q2) = (
        [get_variable_weights(equation).get(variable, 0) for variable in context.model.given_lines.letters]
        for equation in (first, second)
    )
    product = Real.from_number(Fraction(p1 * q2) / (q1 * p2))
    parameters = {"first": lay_out_input_equation(first), "second": lay_out_input_equation(second)}
    if product:
        forms = [to_exact_formula(value) for value in (product, product.compute_reciprocal())]
        yield Sentence(
            context.format_message("solution.which-line", this=forms[0], other=forms[1], **parameters)
        )
    else:
        yield Sentence(context.format_message("solution.which-line-level", **parameters))


def build_x_on_y_section(section: Section, lines: list[Block], context: RegressionContext) -> Iterator[Block]:
    yield from lines
    if {"a_xy", "b_xy"} <= context.steps.keys() and any(step.name == "a_xy" for step in section.steps):
        yield from build_model_blocks(format_x_on_y_form(context), "x_on_y", context, is_final=False)


def format_x_on_y_form(context: RegressionContext) -> str:
    return f"a_xy + b_xy*{context.variant.get_fitted_column_name('y')}"


def lay_out_right_side(
    template: Formula, coefficients: Mapping[Name, Formula], notation: RegressionNotation
) -> LayoutNode:
    """Lay out `template` in the notation's term order; a decoded line uses the original letters."""
    is_decoded = any(name.name.startswith("decoded") for name in list_operands(template))
    letters = {Name("x"): Name("original_x")} if is_decoded else {}
    return notation.lay_out_formula(
        substitute_coefficients(template, {**coefficients, **letters}, notation.is_slope_first)
    )


def lay_out_equation(
    equation: FittedEquation,
    notation: RegressionNotation,
    use_prediction_digits: bool,
    subject: str = "response",
) -> LayoutNode:
    """Lay out `equation` with numeric coefficients: ŷ = 55.8136 + 6.4027x."""
    coefficients = (
        equation.prediction_coefficients if use_prediction_digits else equation.display_coefficients
    )
    return build_row(
        notation.lay_out_formula(subject),
        build_relation(True),
        lay_out_right_side(equation.template, coefficients, notation),
    )


def lay_out_model(source: str, notation: RegressionNotation, subject: str = "response") -> LayoutNode:
    """Lay out `source` with symbolic coefficients: ŷ = b₀ + b₁x."""
    return build_row(
        notation.lay_out_formula(subject),
        build_relation(True),
        lay_out_right_side(parse_formula(source), {}, notation),
    )


def format_equation(equation: FittedEquation | None) -> str | None:
    return (
        format_calculator_syntax(substitute_coefficients(equation.template, equation.prediction_coefficients))
        if equation
        else None
    )
