"""The title, lead and blocks of each regression section."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, TypeAlias

from handcalc.core.blocks import Block, Lines, Sentence, Text
from handcalc.core.messages import join_texts
from handcalc.documents.amounts import CURRENCY
from handcalc.documents.records import Section
from handcalc.documents.step_lines import lay_out_step
from handcalc.documents.tables import build_column_table
from handcalc.engine.evaluation import evaluate_or_none
from handcalc.engine.layout_nodes import LayoutNode, Word, build_row
from handcalc.engine.real import Real
from handcalc.engine.rounding import get_decimal_exponent
from handcalc.engine.steps import Step
from handcalc.topics.regression.documents import (
    decoding,
    equations,
    inference,
    levels,
    normal_equations,
    observations,
    significance,
)
from handcalc.topics.regression.documents.notes import build_extrapolation_note
from handcalc.topics.regression.documents.unknown_value import build_unknown_section

if TYPE_CHECKING:
    from handcalc.topics.regression.documents.context import RegressionContext

MIN_SENTENCE_FIGURES = 2
# Takes the default blocks of a section (its table and lines) and yields its final blocks.
SectionBuilder: TypeAlias = Callable[[Section, list[Block], "RegressionContext"], Iterator[Block]]


def describe_section(section: Section, context: RegressionContext) -> tuple[Text, Text]:
    parameters = inference.build_section_parameters(section, context)
    if section.subject.startswith("pred"):
        parameters["at"] = context.format_prediction_point(section.subject.removeprefix("pred"))
    parameters["divisor"] = context.messages.lay_out_math(context.variant.divisor)
    parameters["logs"] = context.format_message(f"solution.logs.{context.variant.model_type}")
    parameters["straight"] = _lay_out_linearized_form(context)
    is_repeated = section.name == "t-test" and section.subject != next(
        (other.subject for other in context.list_sections() if other.name == "t-test"), section.subject
    )
    key = f"steps.{section.name}-again" if is_repeated else f"steps.{section.name}"
    title = context.format_message(f"{key}.title", **parameters)
    if section.name == "rearranged" and (formula := _lay_out_original_formula(section.steps[0], context)):
        return title, context.format_message("topic.rearrange", formula=formula)
    why_key = f"frequencies.why.{section.name}"
    if not context.variant.has_frequencies or context.messages.get_template(why_key) is None:
        why_key = f"{key}.why"
    return title, context.format_message(why_key, **parameters)


def _lay_out_original_formula(step: Step, context: RegressionContext) -> LayoutNode | None:
    """Return the forward rule that relates the same quantities as the inverse rule of `step`."""
    names = {step.name, *step.inputs}
    for name in step.inputs:
        for rule in context.model.sheet.rules.get(name, ()):
            if rule.direction != "inverse" and {name, *rule.inputs} == names:
                return context.messages.lay_out_math(f"{name} = _formula", _formula=rule.formula)
    return None


def _lay_out_linearized_form(context: RegressionContext) -> LayoutNode:
    log = context.variant.format_log
    right = f"curve_b*{log('x')}" if context.variant.is_log_transformed("x") else f"x*{log('curve_b')}"
    if context.variant.is_log_transformed("y"):
        return context.messages.lay_out_math(f"{log('y')} = {log('curve_a')} + {right}")
    return context.messages.lay_out_math(f"y = b0 + b1*{log(context.variant.predictor_names[0])}")


def _build_data_section(section: Section, blocks: list[Block], context: RegressionContext) -> Iterator[Block]:
    steps = context.result.calculation.steps
    yield from build_column_table([steps[name] for name in context.model.data_column_names], context)


def _build_residual_section(
    section: Section, blocks: list[Block], context: RegressionContext
) -> Iterator[Block]:
    column_steps = [step for step in section.steps if step.name.endswith(("fitted", "residual"))]
    column_steps = [step for step in column_steps if step.name not in context.result.cell_rows]
    if column_steps and context.variant.slope_count <= 3:
        first, *rest = (lay_out_step(step.get_cell_step(0), context.notation) for step in column_steps)
        yield Lines((build_row(Word(context.messages.format_plain("solution.first-row")), first), *rest))
    yield from blocks
    if section.name == "ls-residuals" and {"sse", "ls_sse"} <= context.steps.keys():
        given, least_squares = context.steps["sse"], context.steps["ls_sse"]
        key = "worse" if least_squares.number < given.number else "same"
        yield Sentence(
            context.format_message(
                f"solution.rival.{key}",
                given=context.lay_out_result(given),
                best=context.lay_out_result(least_squares),
            )
        )


def _build_prediction_section(
    section: Section, blocks: list[Block], context: RegressionContext
) -> Iterator[Block]:
    yield from blocks
    step = section.steps[0]
    point = context.format_prediction_point(section.subject.removeprefix("pred"))
    answer = context.format_message("solution.predicted", at=point, amount=_format_prediction(step, context))
    yield Sentence(join_texts([answer, build_extrapolation_note(step.name, context).text]))
    rounded_step = _recompute_with_rounded_coefficients(step) if step.name == "pred" else None  # said once
    is_exact = context.model.problem.options.get("exact")
    if rounded_step and not is_exact and rounded_step.display_value != step.display_value:
        line = lay_out_step(rounded_step, context.notation)
        is_coarse = context.result.equation and context.result.equation.needs_more_digits
        yield Sentence(
            context.format_message(f"solution.from-{'coarse' if is_coarse else 'rounded'}", line=line),
            small=True,
        )


def _format_prediction(step: Step, context: RegressionContext) -> Text:
    """By default a sentence has one decimal more than the data; the worked line has every digit."""
    response = context.result.calculation.steps.get("y")
    if response and context.model.precision.is_default and "y" not in context.variant.coded_variables:
        cells = response.round_cells_for_display(response.column.select_rows([0, len(response.column) - 1]))
        decimals = max(1 - min(map(get_decimal_exponent, cells)), 1)
        if CURRENCY.fullmatch(context.model.labels["y"].unit):
            decimals = max(decimals, 2)
        rounded = step.number.round_to_exponent(-decimals)
        is_shorter = get_decimal_exponent(rounded) > get_decimal_exponent(step.display_value)
        if is_shorter and len(rounded.as_tuple().digits) >= MIN_SENTENCE_FIGURES:
            return context.format_message("solution.about", amount=context.format_amount(rounded, "y"))
    return context.format_amount(step, "y")


def _recompute_with_rounded_coefficients(step: Step) -> Step | None:
    """Return `step` evaluated from the displayed coefficients, as answer books do."""
    assert step.rule
    inputs = {
        name: source
        if source.is_unrounded
        else Step(name, Real.from_number(source.display_value), source.precision, was_rounded=True)
        for name, source in step.inputs.items()
    }
    value = evaluate_or_none(step.rule.formula, {name: source.value for name, source in inputs.items()})
    return None if value is None else replace(step, value=value, inputs=inputs)


def _build_difference_section(
    section: Section, blocks: list[Block], context: RegressionContext
) -> Iterator[Block]:
    yield from blocks
    step = section.steps[0]
    direction = ("lower", "same", "higher")[step.number.sign + 1]
    parameters = {
        "first": context.format_prediction_point(""),
        "second": context.format_prediction_point("[2]"),
        "amount": context.format_amount(step, "y", True),
    }
    yield Sentence(context.format_message(f"solution.difference.{direction}", **parameters))


def _build_inverse_prediction_section(
    section: Section, blocks: list[Block], context: RegressionContext
) -> Iterator[Block]:
    for step in section.steps:
        suffix = step.name.removeprefix("pred_x").removeprefix("_on_y")
        point = context.lay_out_result(context.result.calculation.steps[f"at_y{suffix}"])
        yield Lines((lay_out_step(step, context.notation),))
        answer = context.format_message(
            f"solution.{section.name}", at=point, amount=context.format_amount(step, "x")
        )
        yield Sentence(
            join_texts(
                [
                    answer,
                    build_extrapolation_note(step.name, context).text if section.name == "solve-line" else (),
                ]
            )
        )


def _build_shortcut_section(
    section: Section, blocks: list[Block], context: RegressionContext
) -> Iterator[Block]:
    yield from blocks
    if "spearman" in context.steps:
        shortcut, spearman = section.steps[0], context.steps["spearman"]
        key = "agrees" if shortcut.display_value == spearman.display_value else "differs"
        yield Sentence(
            context.format_message(f"solution.shortcut.{key}", value=context.lay_out_result(spearman))
        )


SECTION_BUILDERS: dict[str, SectionBuilder] = {
    "unknown": build_unknown_section,
    "data": _build_data_section,
    "line": equations.build_line_section,
    "given-line": equations.build_given_line_section,
    "solve-for-y": equations.build_given_line_section,
    "which-line": equations.build_line_choice_section,
    "normal-equations": normal_equations.build_normal_equations_section,
    "curve": decoding.build_final_equation_section,
    "decode": decoding.build_final_equation_section,
    "x-on-y": equations.build_x_on_y_section,
    "solve-for-x": equations.build_x_on_y_section,
    "residuals": _build_residual_section,
    "ls-residuals": _build_residual_section,
    "prediction": _build_prediction_section,
    "point": observations.build_point_section,
    "largest-residual": observations.build_largest_residual_section,
    "leverage": observations.build_influence_section,
    "cooks": observations.build_influence_section,
    "difference": _build_difference_section,
    "solve-line": _build_inverse_prediction_section,
    "by-x-on-y": _build_inverse_prediction_section,
    "spearman-shortcut": _build_shortcut_section,
    "t-test": inference.build_t_test_section,
    "spearman-test": significance.build_rank_test_section,
    "spearman-critical": significance.build_rank_test_section,
    "other-level": levels.build_level_section,
    "r-test": inference.build_r_test_section,
    "anova": inference.build_anova_section,
    "intervals": inference.build_interval_section,
    "response": inference.build_response_section,
}
