"""Interpretation sentences, with the user's variable names and units."""

from __future__ import annotations

from collections.abc import Iterator
from decimal import Decimal
from typing import TYPE_CHECKING

from handcalc.core.blocks import Text
from handcalc.core.messages import join_texts
from handcalc.engine.evaluation import evaluate_or_none
from handcalc.engine.formula import parse_formula
from handcalc.engine.real import ONE, ZERO, Real
from handcalc.engine.rounding import round_and_trim, to_exact_formula
from handcalc.engine.rules import Rule
from handcalc.engine.steps import Step
from handcalc.topics.regression.documents import observations
from handcalc.topics.regression.documents.logged_lines import interpret_logged_slopes
from handcalc.topics.regression.step_selection import get_decoded_name

if TYPE_CHECKING:
    from handcalc.topics.regression.documents.context import RegressionContext

MODERATE_CORRELATION_THRESHOLD, STRONG_CORRELATION_THRESHOLD = Decimal("0.3"), Decimal("0.7")
MAX_DECIMALS = 999
HUNDRED = Real.from_number(100)


def interpret_results(context: RegressionContext) -> dict[str, Text]:
    """Return sentences by quantity name; the key `cause` holds the warning about causation."""
    variant = context.variant
    if context.result.domain_violations:
        return {}
    interpretations = dict(
        _interpret_curve(context) if variant.model_type != "linear" else _interpret_coefficients(context)
    )
    if variant.logged_variables:
        interpretations = dict(interpret_logged_slopes(context)) | interpretations
    for name in "r", "spearman":
        decoded_name = get_decoded_name(name, variant)
        if decoded_name in context.steps and (name == "spearman" or variant.kind == "line"):
            interpretations[decoded_name] = _interpret_correlation(context.steps[decoded_name], context)
    if "r2" in context.steps:
        interpretations["r2"] = _interpret_r2(context.steps["r2"].number, context)
    interpretations.update(observations.interpret_residual_sd(context))
    if "adj_r2" in context.steps and variant.slope_count > 1:
        interpretations["adj_r2"] = context.format_message(
            "meaning.adjusted", value=context.lay_out_result(context.steps["adj_r2"])
        )
    if interpretations and not (
        context.model.given_lines and get_decoded_name("r", variant) not in interpretations
    ):
        interpretations["cause"] = context.format_message("meaning.cause")
    return interpretations


def _classify_direction(step: Step) -> str:
    return ("falls", "level", "rises")[step.number.sign + 1]


def _get_available_step(name: str, context: RegressionContext) -> Step | None:
    return (
        context.result.calculation.steps[name]
        if name in context.steps or name in context.model.known
        else None
    )


def _interpret_coefficients(context: RegressionContext) -> Iterator[tuple[str, Text]]:
    variant = context.variant
    prefix = "decoded_" if variant.coded_variables else variant.coefficient_prefix
    if variant.degree > 1:
        if leading_step := _get_available_step(f"b{variant.degree}", context):
            shape_key = (
                f"parabola-{_classify_direction(leading_step)}" if variant.degree == 2 else "polynomial"
            )
            yield (
                leading_step.name,
                context.format_message(f"meaning.{shape_key}", value=context.lay_out_result(leading_step)),
            )
    else:
        for index, variable in enumerate(variant.predictor_names, 1):
            if slope := _get_available_step(f"{prefix}b{index}", context):
                yield slope.name, _interpret_slope(slope, variable, context)
    if not variant.has_intercept and _get_available_step("b1", context):
        yield "b0", context.format_message("meaning.origin")
    elif intercept := _get_available_step(f"{prefix}b0", context):
        yield intercept.name, _interpret_constant("intercept", intercept, ZERO, context)


def _interpret_slope(slope: Step, variable: str, context: RegressionContext) -> Text:
    parameters = {
        "x": context.format_variable_name(variable),
        "one": context.format_amount(ONE, variable, is_change=True),
        "change": context.format_message(
            f"meaning.{_classify_direction(slope)}", amount=context.format_amount(slope, "y", is_change=True)
        ),
        "value": context.lay_out_result(slope),
    }
    if context.variant.predictor_count > 1:
        others = [
            context.format_variable_name(name) for name in context.variant.predictor_names if name != variable
        ]
        fixed_predictors = (
            context.messages.format_list(others)
            if len(others) < 3
            else context.format_message("meaning.the-others")
        )
        return context.format_message("meaning.coefficient", others=fixed_predictors, **parameters)
    return context.format_message("meaning.slope", **parameters)


def _interpret_constant(key: str, step: Step, x: Real, context: RegressionContext) -> Text:
    """Interpret `step` as the prediction at `x`: 0, or 1 where the predictor is log-transformed."""
    has_multiple_predictors = context.variant.predictor_count > 1
    parameters = {
        "value": context.lay_out_result(step),
        "amount": context.format_amount(step, "y"),
        "at": to_exact_formula(x),
    }
    text = context.format_message(
        f"meaning.{key}-several" if has_multiple_predictors else f"meaning.{key}", **parameters
    )
    for variable in context.variant.predictor_names:
        bounds = context.result.get_variable_range(variable)
        if bounds is None:
            return join_texts([text, context.format_message("meaning.range-unknown", at=to_exact_formula(x))])
        if not bounds[0] <= x <= bounds[1]:
            low, high = map(to_exact_formula, bounds)
            return join_texts(
                [
                    text,
                    context.format_message(
                        "meaning.outside", x=context.format_variable_name(variable), low=low, high=high
                    ),
                ]
            )
    return text


def _compute_derived_step(source: str, context: RegressionContext) -> Step | None:
    values = context.result.calculation.values
    value = evaluate_or_none(parse_formula(source), values)
    was_rounded = context.result.calculation.steps["b1"].was_rounded
    return (
        value
        if value is None
        else Step("", value, context.model.precision, Rule("", source, ""), {}, was_rounded)
    )


def _interpret_curve(context: RegressionContext) -> Iterator[tuple[str, Text]]:
    variant = context.variant
    if variant.predictor_count > 1:
        return
    slope, constant = ("curve_b", "curve_a") if variant.is_log_transformed("y") else ("b1", "b0")
    sources = {"exponential": "curve_b", "power": "2^curve_b", "logarithmic": f"b1*{variant.format_log('2')}"}
    if (
        not variant.logged_variables
        and slope in context.steps
        and (effect := _compute_derived_step(sources[variant.model_type], context))
    ):
        parameters: dict[str, object] = {"value": context.lay_out_result(context.steps[slope])}
        if variant.is_log_transformed("y"):
            direction = ("fall", "none", "rise")[(effect.number - ONE).sign + 1]
            percent = _format_percent(abs(effect.number - ONE), context)
            parameters |= {
                "factor": effect.display_value,
                "change": context.format_message(f"meaning.by-{direction}", percent=percent),
            }
            parameters |= {"one": context.format_amount(ONE, "x", is_change=True)}
        else:
            amount = context.format_amount(effect, "y", is_change=True)
            parameters["change"] = context.format_message(
                f"meaning.{_classify_direction(effect)}", amount=amount
            )
        yield slope, context.format_message(f"meaning.{variant.model_type}", **parameters)
    if constant in context.steps:
        yield (
            constant,
            _interpret_constant(
                "constant",
                context.steps[constant],
                Real.from_number(variant.is_log_transformed("x")),
                context,
            ),
        )


def _classify_strength(r: Real) -> str:
    if not r or abs(r) == ONE:
        return "perfect" if r else "none"
    return (
        "weak"
        if abs(r) < Real.from_number(MODERATE_CORRELATION_THRESHOLD)
        else "moderate"
        if abs(r) < Real.from_number(STRONG_CORRELATION_THRESHOLD)
        else "strong"
    )


def _interpret_correlation(step: Step, context: RegressionContext) -> Text:
    r, strength = step.number, _classify_strength(step.number)
    value = context.lay_out_result(step)
    if _classify_strength(Real.from_number(step.display_value)) != strength:
        # 0.68 is not strong and 0.99999 is not perfect, so they must not be quoted as 0.7 and 1.0000.
        candidates = (r.round_to_exponent(-decimals) for decimals in range(1, MAX_DECIMALS))
        precise_value = next(
            number for number in candidates if _classify_strength(Real.from_number(number)) == strength
        )
        value = context.messages.lay_out_math(
            f"{step.name} {'=' if Real.from_number(precise_value) == r else '≈'} v", v=precise_value
        )
    is_ranks = step.name.endswith("spearman")
    parameters: dict[str, object] = {
        "value": value,
        "kind": context.format_message(f"meaning.{'ranked' if is_ranks else 'linear'}"),
    }
    if not is_ranks:
        parameters |= {
            variable: (context.notation.lay_out_formula(f"log_{variable}"),)
            for variable in "xy"
            if context.variant.is_log_transformed(variable)
        }
    if strength == "none":
        return context.format_message("meaning.no-association", **parameters)
    direction = "positive" if r.sign > 0 else "negative"
    text = context.format_message(
        f"meaning.{direction}", strength=context.format_message(f"meaning.{strength}"), **parameters
    )
    scale = context.format_message(
        "meaning.thresholds",
        size=parse_formula(f"abs({step.name})"),
        weak=MODERATE_CORRELATION_THRESHOLD,
        strong=STRONG_CORRELATION_THRESHOLD,
    )
    return join_texts([text, scale if strength != "perfect" else ()])


def _format_percent(share: Real, context: RegressionContext) -> Text:
    """Format `share` to one decimal, or more where that would round to 0% or 100%."""
    percent = share * HUNDRED
    is_extreme = percent in (ZERO, HUNDRED)
    decimal_counts = (
        decimals
        for decimals in range(1, MAX_DECIMALS)
        if is_extreme or percent.round_to_exponent(-decimals) not in (0, 100)
    )
    number = round_and_trim(percent, -next(decimal_counts))
    text = context.messages.format_message("units.percent", number=number)
    return (
        text if Real.from_number(number) == percent else context.format_message("solution.about", amount=text)
    )


def _interpret_r2(r2: Real, context: RegressionContext) -> Text:
    variant = context.variant
    key = (
        "share-rival" if variant.has_reference_line else "share" if variant.has_intercept else "share-origin"
    )
    parameters: dict[str, object] = {
        "value": context.lay_out_result(context.steps["r2"]),
        "percent": _format_percent(r2, context),
    }
    if variant.is_log_transformed("y"):
        parameters |= {
            "y": (context.notation.lay_out_formula("log_y"),),
            "fit": context.format_message("solution.fit.line"),
        }
    return context.format_message(f"meaning.{key}", **parameters)
