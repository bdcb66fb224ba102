"""The plots of a solution. Floats are used only for coordinates."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from handcalc.core.blocks import Block, Plot, Plots, Series, Text
from handcalc.core.messages import join_texts
from handcalc.core.name_resolution import list_index_suffixes
from handcalc.engine.calculation import Calculation
from handcalc.engine.columns import Column
from handcalc.engine.evaluation import evaluate_or_none
from handcalc.engine.formula import parse_formula
from handcalc.engine.matrices import Matrix
from handcalc.engine.real import ONE, ZERO, Real
from handcalc.topics.regression import step_selection
from handcalc.topics.regression.rules.prediction import format_prediction_formula

if TYPE_CHECKING:
    from handcalc.topics.regression.documents.context import RegressionContext

CURVE_POINT_COUNT, BAND_POINT_COUNT = 80, 24
MAX_AXIS_EXTENSION = Real.from_number(1, 3)  # as a share of the range of the data


def _get_column(name: str, context: RegressionContext) -> Column:
    step = context.result.calculation.compute_step(name)
    assert step
    return step.column


def is_near_data(value: Real, variable: str, context: RegressionContext) -> bool:
    """Return whether an axis can reach `value` without squeezing the data of `variable` into a corner."""
    if context.model.problem.data is None:
        return True
    column = _get_column(variable, context)
    low, high = column.find_min(), column.find_max()
    reach = (high - low) * MAX_AXIS_EXTENSION
    return low - reach <= value <= high + reach


def _get_x_range(context: RegressionContext) -> tuple[Real, Real]:
    """Return the x range that covers the data and the prediction points near them."""
    variant, calculation = context.variant, context.result.calculation
    xs = [
        calculation.steps[f"at_x{end}"].number
        for end in list_index_suffixes(variant.prediction_count)
        if not variant.coded_variables
    ]
    xs = [x for x in xs if is_near_data(x, "x", context)]
    calculation_copy = calculation.copy()
    bounds = [
        end for name in ("x_min", "x_max") if (end := calculation_copy.compute_number(name)) is not None
    ]
    if (
        len(context.model.problem.parsed_options["line"]) == 2
        and (mean := calculation_copy.compute_number("mean_x")) is not None
    ):
        bounds += [ZERO, mean + mean]
    xs += bounds
    if not bounds or not variant.has_intercept:
        xs.append(ZERO)
    low, high = min(xs), max(xs)
    return (low, high) if low < high else (low - ONE, high + ONE) if low else (low, Real.from_number(5))


def _build_linear_grid(low: Real, high: Real, count: int) -> Column:
    return Column(range(count + 1), count) * (high - low) + low


def _build_fit_series(
    calculation: Calculation, context: RegressionContext, label: Text = (), prefix: str | None = None
) -> Series:
    variant = context.variant
    is_straight = variant.model_type == "linear" and variant.degree == 1
    source = (
        variant.format_linear_form(prefix=variant.coefficient_prefix if prefix is None else prefix)
        if is_straight
        else format_prediction_formula(variant)
    )
    xs = _build_linear_grid(*_get_x_range(context), 1 if is_straight else CURVE_POINT_COUNT)
    calculation_copy = calculation.copy()
    for name in (*step_selection.list_fit_names(variant), "given_b0", "given_b1"):
        calculation_copy.compute_step(name)
    ys = evaluate_or_none(parse_formula(source), calculation_copy.values | {"x": xs})
    try:
        return Series("line", xs.to_floats(), ys.to_floats(), label=label) if ys else Series("line", [], [])
    except OverflowError:  # an extrapolated value exceeds the float range
        return Series("line", [], [])


def _build_prediction_series(context: RegressionContext) -> list[Series]:
    steps, suffixes = context.result.calculation.steps, list_index_suffixes(context.variant.prediction_count)
    points = [
        (steps[f"at_x{suffix}"], steps[f"pred{suffix}"])
        for suffix in suffixes
        if f"pred{suffix}" in context.steps
    ]
    points = [(x, y) for x, y in points if is_near_data(x.number, "x", context)]
    if not points or context.variant.coded_variables:
        return []
    xs, ys = ([float(step.number) for step in side] for side in zip(*points, strict=True))
    return [Series("crosses", xs, ys, label=context.format_message("plots.prediction"))]


def _build_plot(context: RegressionContext, caption: str, *series: Series) -> Plot:
    sentences = [context.format_message(f"plots.{caption}")]
    if context.variant.has_frequencies:
        sentences.append(context.format_message("frequencies.plot"))
    return Plot(
        context.format_axis_label("x"),
        context.format_axis_label("y"),
        join_texts(sentences),
        series,
    )


def build_scatter_plot(context: RegressionContext) -> Plot:
    """Plot the data and the fit or, for several predictors, observed against fitted values."""
    variant, calculation = context.variant, context.result.calculation
    ys = _get_column("y", context).to_floats()
    fitted = _get_column("curve_fitted" if variant.is_log_transformed("y") else "fitted", context).to_floats()
    if variant.predictor_count > 1:
        bounds = [min(fitted), max(fitted)]
        series = (
            Series("stems", fitted, ys, fitted),
            Series("line", bounds, bounds),
            Series("points", fitted, ys),
        )
        return Plot(
            _format_fitted_label(context),
            context.format_axis_label("y"),
            context.format_message("plots.observed"),
            series,
        )
    xs = _get_column("x", context).to_floats()
    fits = [_build_fit_series(calculation, context)]
    if variant.has_reference_line and "b1" in context.steps:
        least_squares = _build_fit_series(
            calculation, context, context.format_message("plots.least-squares"), prefix=""
        )
        fits = [
            replace(fits[0], label=context.format_message("plots.given")),
            replace(least_squares, kind="dashed"),
        ]
    marks = Series("points", xs, ys), *_build_prediction_series(context)
    return _build_plot(context, "scatter", Series("stems", xs, ys, fitted), *fits, *marks)


def _format_fitted_label(context: RegressionContext) -> Text:
    return context.append_unit(context.format_message("plots.fitted"), "y")


def build_residual_plot(context: RegressionContext) -> Plot:
    has_multiple_predictors, is_logged = (
        context.variant.predictor_count > 1,
        context.variant.is_log_transformed("y"),
    )
    xs, residuals = (
        _get_column("fitted" if has_multiple_predictors else "x", context).to_floats(),
        _get_column("residual", context).to_floats(),
    )
    series = (
        Series("stems", xs, residuals, [0.0] * len(xs)),
        Series("line", [min(xs), max(xs)], [0, 0]),
        Series("points", xs, residuals),
    )
    y_label = (
        context.format_message("plots.log-residual")
        if is_logged
        else context.append_unit(context.format_message("plots.residual"), "y")
    )
    return Plot(
        _format_fitted_label(context) if has_multiple_predictors else context.format_axis_label("x"),
        y_label,
        context.format_message("plots.residuals"),
        series,
    )


def _build_linearized_plot(context: RegressionContext) -> Plot:
    names = [context.variant.get_fitted_column_name(variable) for variable in "xy"]
    xs, ys, fitted = (_get_column(name, context).to_floats() for name in (*names, "fitted"))
    extreme_indexes = [xs.index(min(xs)), xs.index(max(xs))]
    line = Series("line", [xs[i] for i in extreme_indexes], [fitted[i] for i in extreme_indexes])
    x_label, y_label = (
        (context.messages.lay_out_math(f"{name} = {context.variant.format_log(variable)}"),)
        if name != variable
        else context.format_axis_label(variable)
        for variable, name in zip("xy", names, strict=True)
    )
    series = Series("stems", xs, ys, fitted), line, Series("points", xs, ys)
    return Plot(x_label, y_label, context.format_message("plots.straightened"), series)


def build_data_plots(context: RegressionContext) -> Iterator[Block]:
    """Yield the scatter plot, and for a transformed model the linearized one too."""
    if context.model.problem.data is None:
        return
    if context.variant.model_type == "linear":
        yield Plots((build_scatter_plot(context),), is_aside=True)
    else:
        yield Plots((build_scatter_plot(context), _build_linearized_plot(context)))


def list_closing_plots(context: RegressionContext) -> list[Plot]:
    """Return the residual plot and, with inference, the interval bands."""
    if context.model.problem.data is None:
        return []
    return [build_residual_plot(context), *_build_band_plots(context)]


def build_given_line_plots(context: RegressionContext) -> Iterator[Block]:
    model = context.model
    has_line_only = model.problem.data is None and model.given_lines and model.variant.predictor_count == 1
    if (
        has_line_only
        and not model.variant.logged_variables
        and _build_fit_series(context.result.calculation, context).xs
    ):
        yield Plots((build_line_plot(context),))


def build_fit_plots(context: RegressionContext) -> Iterator[Block]:
    """Yield the plots that answer a worksheet's plot question."""
    if context.variant.model_type == "linear":
        yield Plots((build_scatter_plot(context), build_residual_plot(context)))
    else:
        yield from build_data_plots(context)
        yield Plots((build_residual_plot(context),))


def build_line_plot(context: RegressionContext) -> Plot:
    """Plot a given line with its rise and run, or the two regression lines."""
    line = _build_fit_series(context.result.calculation, context)
    (left, right), (first, last) = line.xs, line.ys
    calculation_copy = context.result.calculation.copy()
    if len(context.model.problem.parsed_options["line"]) == 2:
        a, b, mean_x, mean_y = (
            float(calculation_copy.compute_number(name) or ZERO)
            for name in ("a_xy", "b_xy", "mean_x", "mean_y")
        )
        ys = [first, last] if first != last else [first - 1, last + 1]
        other = Series("dashed", [a + b * y for y in ys], ys, label=context.format_message("plots.x-on-y"))
        means = Series("rings", [mean_x], [mean_y], label=context.format_message("plots.means"))
        return _build_plot(
            context,
            "two-lines",
            replace(line, label=context.format_message("plots.y-on-x")),
            other,
            means,
            *_build_prediction_series(context),
        )
    low, high = _get_x_range(context)
    changes = high - low, (high - low) * (calculation_copy.compute_number("b1") or ZERO)
    run, rise = map(context.model.precision.round_for_display, changes)
    label = context.format_message("plots.rise-and-run", run=run, rise=rise)
    corner = Series("dotted", [left, right, right], [first, first, last], label=label)
    return _build_plot(context, "line", line, corner, *_build_prediction_series(context))


def build_comparison_plot(context: RegressionContext) -> Iterator[Plots]:
    reduced_fit = context.result.reduced_fit
    if reduced_fit is None or not reduced_fit.steps or context.variant.predictor_count > 1:
        return
    xs, ys = (_get_column(variable, context).to_floats() for variable in "xy")
    excluded_indexes = [row - 1 for row in reduced_fit.excluded_rows]
    reduced_series = replace(
        _build_fit_series(reduced_fit.calculation, context, context.format_message("plots.without")),
        kind="dashed",
    )
    excluded_series = Series(
        "rings",
        [xs[i] for i in excluded_indexes],
        [ys[i] for i in excluded_indexes],
        label=context.format_message("plots.left-out"),
    )
    included_indexes = sorted(set(range(len(xs))).difference(excluded_indexes))
    points = Series("points", [xs[i] for i in included_indexes], [ys[i] for i in included_indexes])
    full_series = _build_fit_series(context.result.calculation, context, context.format_message("plots.with"))
    yield Plots((_build_plot(context, "comparison", full_series, reduced_series, points, excluded_series),))


def _to_approximation(value: Real) -> Real:
    return Real.from_approximation(value.to_decimal())


def _build_band_plots(context: RegressionContext) -> Iterator[Plot]:
    """Plot the interval bands by evaluating the interval rules at each x of a grid."""
    model, calculation = context.model, context.result.calculation.copy()
    calculation.round_steps = False
    if model.problem.data is None or model.variant.predictor_count > 1 or "b1_low" not in context.steps:
        return
    calculation.planner = model.replace_variant(prediction_count=1).planner
    names = ("ci_low", "ci_high", "pi_low", "pi_high")
    for name in ("pred", "se_fit", "se_pred", "log_pred", "leverage", "point", "at_x", *names):
        calculation.remove_value(name)
    if model.variant.degree > 1:
        calculation.compute_step("xtx_inverse")
    for name, value in list(calculation.values.items()):
        # Exact fractions of a high degree run to thousands of digits, which no plot needs.
        if isinstance(value, Matrix):
            calculation.set_known_value(name, value.map_entries(_to_approximation))
        elif name in model.variant.coefficient_names:
            calculation.set_known_value(name, _to_approximation(calculation.steps[name].number))
    xs, edges = [], []
    for x in _build_linear_grid(*_get_x_range(context), BAND_POINT_COUNT * min(model.variant.degree, 2)):
        point_calculation = calculation.copy()
        point_calculation.set_known_value("at_x", x)
        limits = [point_calculation.compute_number(name) for name in names]
        if None not in limits:
            xs.append(float(x))
            edges.append([float(edge or ZERO) for edge in limits])
    if not edges:
        return
    ci_low, ci_high, pi_low, pi_high = zip(*edges, strict=True)
    series = (
        Series("band", xs, ci_low, ci_high, context.format_message("plots.mean-band")),
        Series("dashed", xs, pi_low, label=context.format_message("plots.new-band")),
        Series("dashed", xs, pi_high),
        _build_fit_series(calculation, context),
        Series("points", _get_column("x", context).to_floats(), _get_column("y", context).to_floats()),
    )
    yield _build_plot(context, "bands", *series)
