"""Regression's warnings and remarks, which documents print and JSON lists."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from handcalc.core.blocks import Text
from handcalc.core.messages import join_texts
from handcalc.core.name_resolution import split_index
from handcalc.documents.notes import (
    build_excluded_row_notes,
    build_undefined_notes,
    build_unused_option_notes,
    format_row_numbers,
)
from handcalc.documents.records import Note
from handcalc.engine.formula import Name
from handcalc.engine.real import Real
from handcalc.engine.rounding import Precision, to_exact_formula
from handcalc.topics.regression import step_selection
from handcalc.topics.regression.diagnostics import POSSIBLE_CURVATURE_LEVEL, Diagnostics
from handcalc.topics.regression.givens import describe_missing_givens

if TYPE_CHECKING:
    from handcalc.topics.regression.documents.context import RegressionContext


def build_all_notes(context: RegressionContext) -> list[Note]:
    variant = context.variant
    prediction_names = [
        *step_selection.list_prediction_names(variant),
        *step_selection.list_inverse_prediction_names(variant),
    ]
    notes = [
        *build_domain_violation_notes(context),
        *build_problem_notes(context),
        *build_diagnostic_notes(context),
    ]
    notes += [build_extrapolation_note(name, context) for name in prediction_names if name in context.steps]
    return [*notes, *build_negative_prediction_notes(context), *build_insignificance_notes(context)]


def build_negative_prediction_notes(context: RegressionContext) -> Iterator[Note]:
    for name in step_selection.list_prediction_names(context.variant):
        if name in context.steps and context.steps[name].number.sign < 0:
            bounds = context.result.get_variable_range("y")
            if bounds and bounds[0].sign > 0:
                point = context.format_prediction_point(name.removeprefix("pred"))
                text = context.format_message("notes.negative-prediction", at=point)
                yield Note("negative-prediction", text, "remark")


def build_domain_violation_notes(context: RegressionContext) -> Iterator[Note]:
    for violation in context.result.domain_violations:
        names = [
            context.format_variable_name(name) if violation.reason == "predictor-correlation" else Name(name)
            for name in violation.names
        ]
        is_given = violation.names[0] in context.model.known and violation.reason != "predictor-correlation"
        parameters = {
            "names": context.messages.format_list(names),
            "value": _round_violating_value(violation.value),
        }
        reason = context.format_message(f"notes.impossible.{violation.reason}", **parameters)
        verb = context.format_message("notes.impossible.state" if is_given else "notes.impossible.imply")
        yield Note(
            "impossible-givens",
            context.format_message("notes.impossible.text", verb=verb, why=reason),
            "caution",
        )


def _round_violating_value(value: Real) -> object:
    """Round `value` with enough digits to distinguish 1.00002 from 1."""
    display_value = Precision().round_for_display(value)
    return Precision(figures=12).round_for_display(value) if abs(display_value) == 1 else display_value


def build_problem_notes(context: RegressionContext) -> Iterator[Note]:
    model, result = context.model, context.result
    yield from build_excluded_row_notes(context)
    if model.variant.has_robust_errors:
        yield Note("robust-errors", context.format_message("notes.robust-errors"), "remark")
    yield from build_unused_option_notes(context)
    if result.undefined_names:
        yield from build_undefined_notes(_classify_undefined_reason(context), context)
    if model.variant.has_reference_line and not result.requested_names and "b1" not in result.steps:
        yield Note("undefined", context.format_message("notes.undefined.no-rival"), "remark")
    is_slope_alone = (
        "b1" in result.steps and model.variant.has_intercept and not result.calculation.can_plan("b0")
    )
    if is_slope_alone and not result.requested_names and result.steps.keys().isdisjoint({"t_b1", "p_b1"}):
        words = re.split(r"(\w+)", describe_missing_givens("b0", model))
        missing = tuple(
            context.notation.lay_out_formula(word) if word in model.names else word for word in words
        )
        yield Note("too-few-givens", context.format_message("notes.too-few", missing=missing), "remark")


def _classify_undefined_reason(context: RegressionContext) -> str:
    calculation = context.result.calculation.copy()
    if context.result.domain_violations:
        return "impossible"
    causes = {"syy": "flat", "df": "no-df", "sse": "perfect"}
    if all(name.startswith("pred") for name in context.result.undefined_names):
        causes = {"b1": "level"}
    return next(
        (
            reason
            for name, reason in causes.items()
            if calculation.compute_number(name) == Real.from_number(0)
        ),
        "other",
    )


def build_extrapolation_note(name: str, context: RegressionContext) -> Note:
    """Return the note on whether the prediction `name` is an interpolation or an extrapolation."""
    base, _ = split_index(name)
    suffix, steps = name.removeprefix(base), context.result.calculation.steps
    interpolation_text: Text = ()
    for variable in context.variant.predictor_names:
        point = steps[name if base == "pred_x" else f"at_{variable}{suffix}"]
        bounds = context.result.get_variable_range(variable)
        if bounds is None:
            return Note("range-unknown", context.format_message("notes.range-unknown"))
        parameters = {
            "at": context.lay_out_result(point),
            "low": to_exact_formula(bounds[0]),
            "high": to_exact_formula(bounds[1]),
        }
        if not bounds[0] <= point.number <= bounds[1]:
            return Note("extrapolation", context.format_message("notes.extrapolation", **parameters))
        interpolation_text = context.format_message("notes.interpolation", **parameters)
    return Note(
        "interpolation",
        interpolation_text
        if context.variant.predictor_count == 1
        else context.format_message("notes.all-inside"),
    )


def build_diagnostic_notes(context: RegressionContext) -> Iterator[Note]:
    diagnostics = context.result.diagnostics
    if diagnostics is None:
        return
    curvature_note = _build_curvature_note(diagnostics, context)
    # A warning comes before a plain remark.
    is_curvature_first = curvature_note.kind == "curvature" or not diagnostics.flagged_rows
    if is_curvature_first:
        yield curvature_note
    for row, p in diagnostics.outliers.items():
        yield Note(
            "outlier",
            context.format_message(
                "notes.outlier", point=_describe_point(row, context), p=_format_p_value(p, context)
            ),
        )
    for row, leverage in diagnostics.dominant_rows.items():
        share = context.messages.lay_out_math(
            "leverage = 1" if leverage == Real.from_number(1) else "leverage > 0.99"
        )
        yield Note(
            "outlier",
            context.format_message("notes.ruling", point=_describe_point(row, context), share=share),
        )
    if (
        diagnostics.is_testable
        and not diagnostics.is_perfect_fit
        and not (diagnostics.flagged_rows or diagnostics.curvature_rows)
    ):
        yield Note("conditions", _describe_influence(diagnostics, context))
    if diagnostics.rows_beyond_2s and diagnostics.s is not None:
        rows = format_row_numbers(diagnostics.rows_beyond_2s, context)
        bound = context.model.precision.round_for_display(diagnostics.s + diagnostics.s)
        first_row, *other_rows = diagnostics.rows_beyond_2s
        residuals = context.result.calculation.copy().compute_step("residual")
        assert residuals
        rule_text = context.format_message(
            "notes.beyond-2s" if other_rows else "notes.beyond-2s-one",
            rows=rows,
            bound=bound,
            residual=residuals.get_cell_step(first_row - 1).display_value,
        )
        chance_remark = (
            ()
            if set(diagnostics.rows_beyond_2s) <= {*diagnostics.outliers, *diagnostics.curvature_rows}
            else context.format_message("notes.by-chance")
        )
        yield Note("beyond-2s", join_texts([rule_text, chance_remark]))
    if not is_curvature_first:
        yield curvature_note


def _build_curvature_note(diagnostics: Diagnostics, context: RegressionContext) -> Note:
    """Return the remark on the curvature test."""
    variant = context.variant
    kind = "polynomial" if variant.degree > 1 else "logs" if variant.model_type != "linear" else variant.kind
    kind = "line" if kind == "origin" else kind
    if diagnostics.is_perfect_fit:
        return Note("conditions", context.format_message("notes.perfect"))
    if not diagnostics.is_testable:
        return Note("conditions", context.format_message("notes.too-few-points"))
    if diagnostics.curvature_p is None:
        return Note("conditions", context.format_message("notes.cannot-bend"))
    p = _format_p_value(diagnostics.curvature_p, context)
    if diagnostics.is_curved:
        return Note("curvature", context.format_message(f"notes.curved.{kind}", p=p))
    if diagnostics.curvature_rows:
        return Note(
            "curvature",
            context.format_message(
                "notes.bend-at-end", rows=format_row_numbers(diagnostics.curvature_rows, context)
            ),
        )
    if diagnostics.is_straight:
        return Note("conditions", context.format_message(f"notes.straight.{kind}", p=p))
    if diagnostics.flagged_rows:
        verdict = context.format_message(
            "notes.bend-masked", rows=format_row_numbers(diagnostics.flagged_rows, context)
        )
    elif diagnostics.curvature_p < POSSIBLE_CURVATURE_LEVEL:
        verdict = context.format_message("notes.bend-possible", p=p)
    else:
        verdict = context.format_message("notes.bend-undecided", p=p)
    return Note("conditions", join_texts([verdict, context.format_message("notes.look-for-bend")]))


def _describe_influence(diagnostics: Diagnostics, context: RegressionContext) -> Text:
    """Return the remark on single rows, where none tests as an outlier."""
    if diagnostics.high_leverage_rows:
        return context.format_message(
            "notes.pulling", rows=format_row_numbers(list(diagnostics.high_leverage_rows), context)
        )
    if diagnostics.cooks_distances:
        max_distance = max(diagnostics.cooks_distances.values())
        rows = sorted(row for row, value in diagnostics.cooks_distances.items() if value == max_distance)
        distance = Precision(figures=3).round_for_display(max_distance)
        if len(rows) > 1:
            return context.format_message(
                "notes.influential-tied", rows=format_row_numbers(rows, context), distance=distance
            )
        return context.format_message(
            "notes.influential", point=_describe_point(rows[0], context), distance=distance
        )
    return context.format_message(
        "notes.no-outlier" if diagnostics.can_rule_out_outliers else "notes.look-for-outlier"
    )


def _format_p_value(p: Real, context: RegressionContext) -> object:
    if p < Real.from_number(1, 10_000):
        return context.messages.lay_out_math("p_f < 0.0001")
    return context.messages.lay_out_math("p_f ≈ value", value=Precision(figures=3).round_for_display(p))


def _describe_point(row: int, context: RegressionContext) -> Text:
    if context.variant.predictor_count > 1:
        return format_row_numbers([row], context)
    x, y = (
        context.lay_out_result(context.result.calculation.steps[variable].get_cell_step(row - 1))
        for variable in "xy"
    )
    return context.format_message("notes.point", row=row, at=x, observed=y)


def _get_max_insignificant_p(context: RegressionContext) -> Real:
    return Real.from_number(1 if context.variant.tail == "two" else 1 - context.variant.alpha / 2)


def build_insignificance_notes(context: RegressionContext) -> Iterator[Note]:
    if "t_r" in context.steps and not context.steps.keys().isdisjoint({"p_r", "r_crit"}):
        p = context.result.calculation.copy().compute_number("p_r")
        # A strong correlation of the other sign fails a one-sided test, yet predicts well.
        if p is not None and Real.from_number(context.variant.alpha) <= p <= _get_max_insignificant_p(
            context
        ):
            yield Note("not-significant", context.format_message("notes.not-significant"))
