"""How the slopes of a line in logarithms are read: as percentages and elasticities."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from handcalc.core.blocks import Text
from handcalc.engine.evaluation import evaluate_or_none
from handcalc.engine.formula import parse_formula
from handcalc.engine.real import ONE
from handcalc.engine.rules import Rule
from handcalc.engine.steps import Step

if TYPE_CHECKING:
    from handcalc.topics.regression.documents.context import RegressionContext

SLOPE_EQUIVALENTS = ("curve_b", "percent_change", "elasticity")  # they exist with one predictor only


def interpret_logged_slopes(context: RegressionContext) -> Iterator[tuple[str, Text]]:
    """Yield the meaning of each slope of a given line in logarithms."""
    requested_names = [name for name in context.result.requested_names if name in SLOPE_EQUIVALENTS]
    for index, variable in enumerate(context.variant.predictor_names, 1):
        slope = context.result.calculation.steps[f"b{index}"]
        if reading := _read_slope(slope, variable, context):
            if context.variant.predictor_count > 1:
                reading = context.format_message("logged.held", reading=reading)
            is_elasticity = {variable, "y"} <= set(context.variant.logged_variables)
            key = "logged.elasticity" if is_elasticity else "logged.slope"
            yield (
                requested_names[0] if requested_names else slope.name,
                context.format_message(key, value=context.lay_out_result(slope), reading=reading),
            )


def _read_slope(slope: Step, variable: str, context: RegressionContext) -> Text:
    variant = context.variant
    is_x_logged, is_y_logged = variant.is_log_transformed(variable), variant.is_log_transformed("y")
    effect = f"{slope.name}*{variant.format_log('1.01')}" if is_x_logged else slope.name
    sources = {"exact": f"100*({variant.format_antilog(effect)} - 1)" if is_y_logged else effect}
    if is_x_logged and is_y_logged:
        sources = {"rough": slope.name}
    elif variant.log_base == "e" and is_y_logged:
        sources["rough"] = f"100*{slope.name}"
    elif variant.log_base == "e" and is_x_logged:
        sources = {"rough": f"{slope.name}/100"}
    amounts: dict[str, Text] = {}
    for role, source in sources.items():
        value = evaluate_or_none(parse_formula(source), context.result.calculation.values)
        if value is None:
            return ()
        # The usual readings are first-order approximations, so they count as rounded.
        step = Step("", value, context.model.precision, Rule("", source, ""), {}, role == "rough")
        if is_y_logged:
            percent = context.messages.format_message("units.percent", number=step.display_value.copy_abs())
            is_exact = role == "exact" and step.is_displayed_exactly
            amounts[role] = percent if is_exact else context.format_message("solution.about", amount=percent)
        else:
            amounts[role] = context.format_amount(step, "y", is_change=True)
    direction = ("falls", "level", "rises")[slope.number.sign + 1]
    reading = context.format_message(
        "logged.per-percent" if is_x_logged else "logged.per-unit",
        x=context.format_variable_name(variable),
        one=context.format_amount(ONE, variable, is_change=True),
        change=context.format_message(f"logged.{direction}", amount=amounts.get("rough") or amounts["exact"]),
    )
    if len(amounts) == 1 or not slope.number:
        return reading
    formula = parse_formula(sources["exact"])
    return context.format_message("logged.exactly", reading=reading, formula=formula, amount=amounts["exact"])
