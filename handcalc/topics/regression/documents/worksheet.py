"""The equation blank and the empty plot of regression worksheets."""

from __future__ import annotations

from typing import TYPE_CHECKING

from handcalc.core.blocks import Plot
from handcalc.core.name_resolution import list_index_suffixes
from handcalc.documents.records import EquationBlank
from handcalc.engine.real import Real
from handcalc.topics.regression.documents.equations import (
    format_fitted_form,
    format_x_on_y_form,
    lay_out_model,
)
from handcalc.topics.regression.documents.plots import is_near_data
from handcalc.topics.regression.rules.prediction import format_prediction_formula

if TYPE_CHECKING:
    from handcalc.topics.regression.documents.context import RegressionContext


def build_equation_blank(subject: str, context: RegressionContext) -> EquationBlank:
    variant = context.variant
    source = {"response": format_prediction_formula(variant), "x_on_y": format_x_on_y_form(context)}.get(
        subject, format_fitted_form(context)
    )
    is_final = subject == "response" or (
        subject == "fitted"
        and variant.model_type in ("linear", "logarithmic")
        and not (variant.coded_variables or variant.has_reference_line)
    )
    symbol, definition = (
        context.notation.lay_out_formula(subject),
        lay_out_model(source, context.notation, subject),
    )
    return EquationBlank(symbol, definition, "equation" if is_final else "")


def build_empty_plot(context: RegressionContext) -> Plot:
    """Return a grid that covers the data and nearby requested points, but not the fit, which is an answer."""
    variant, steps = context.variant, context.result.calculation.steps
    bounds: list[float] = []
    for variable, count in ("x", variant.prediction_count), ("y", variant.inverse_prediction_count):
        values = [steps[variable].column.find_min(), steps[variable].column.find_max()]
        if not variant.has_intercept:
            values.append(Real.from_number(0))
        values += [
            steps[f"at_{variable}{suffix}"].number
            for suffix in list_index_suffixes(count)
            if not variant.coded_variables
            and is_near_data(steps[f"at_{variable}{suffix}"].number, variable, context)
        ]
        bounds += float(min(values)), float(max(values))
    return Plot(
        context.format_axis_label("x"),
        context.format_axis_label("y"),
        (),
        extent=(bounds[0], bounds[1], bounds[2], bounds[3]),
    )
