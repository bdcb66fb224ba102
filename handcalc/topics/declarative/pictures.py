"""The pictures of a test and of a confidence interval."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence

from handcalc.core.blocks import Plots, SeriesKind, Text
from handcalc.core.formula_sheet import HypothesisTestSpec, IntervalSpec
from handcalc.documents import sketches
from handcalc.documents.context import NamingContext
from handcalc.documents.step_lines import to_display_formula
from handcalc.engine.evaluation import evaluate_formula
from handcalc.engine.formula import Formula, FunctionCall
from handcalc.engine.real import Real
from handcalc.engine.rounding import to_exact_formula

_DENSITY_FACTORIES: Mapping[str, Callable[..., sketches.Density]] = {
    "z": sketches.create_normal_density,
    "t": sketches.create_t_density,
    "chi2": sketches.create_chi2_density,
    "f": sketches.create_f_density,
}


def _find_density(formula: Formula, context: NamingContext) -> sketches.Density | None:
    """Return the density of the distribution whose tail area `formula` looks up."""
    if not isinstance(formula, FunctionCall):
        return None
    distribution, _, side = formula.function.partition("_")
    if side not in ("above", "below") or distribution not in _DENSITY_FACTORIES:
        return next(filter(None, (_find_density(argument, context) for argument in formula.arguments)), None)
    degrees = (evaluate_formula(df, context.result.calculation.values) for df in formula.arguments[1:])
    return _DENSITY_FACTORIES[distribution](*(float(df) for df in degrees if isinstance(df, Real)))


def build_test_picture(test: HypothesisTestSpec, context: NamingContext) -> Iterator[Plots]:
    statistic, p_value = context.steps.get(test.statistic), context.steps.get(test.p_value)
    if not (statistic and p_value and p_value.rule) or not (
        density := _find_density(p_value.rule.formula, context)
    ):
        return
    value, result = float(statistic.number), (context.lay_out_result(statistic),)
    shaded_ranges = {
        "two": [(-math.inf, -abs(value)), (abs(value), math.inf)],
        "greater": [(value, math.inf)],
        "less": [(-math.inf, value)],
    }[test.tail]
    marks: list[tuple[SeriesKind, Sequence[float], Text]] = [("line", [value], result)]
    if critical := context.steps.get(test.critical_value or ""):
        signs = {"two": (-1, 1), "greater": (1,), "less": (-1,)}[test.tail]
        label = context.format_message(
            "sketches.critical-values" if len(signs) > 1 else "sketches.critical-value"
        )
        marks.append(("dashed", [sign * float(critical.number) for sign in signs], label))
    key = "sketches.test" if sketches.is_drawable(density, value) else "sketches.test-out-of-range"
    symbol = (context.notation.lay_out_formula(test.statistic),)
    caption = context.format_message(key, statistic=result)
    yield Plots((sketches.sketch_density(density, shaded_ranges, symbol, caption, marks),))


def build_interval_picture(
    interval: IntervalSpec, null: Real | None, confidence: object, context: NamingContext
) -> Iterator[Plots]:
    steps = [context.steps.get(name) for name in (interval.low, interval.centre, interval.high)]
    lay_out = context.notation.lay_out_formula
    ticks = tuple((float(step.number), (lay_out(to_display_formula(step)),)) for step in steps if step)
    if len(ticks) < len(steps) or not ticks[0][0] < ticks[1][0] < ticks[2][0]:
        return
    reference = None
    if null is not None:
        reference = (
            float(null),
            (context.messages.lay_out_math("parameter = _value", _value=to_exact_formula(null)),),
        )
    caption = context.format_message("sketches.interval", confidence=confidence)
    yield Plots((sketches.sketch_interval(ticks, (), caption, reference),))
