"""Solves a problem: selects the targets, records their steps and runs the diagnostics."""

from collections.abc import Sequence
from dataclasses import dataclass

from handcalc.core.contradictions import validate_givens_consistency
from handcalc.core.result import Result
from handcalc.engine.calculation import Calculation
from handcalc.engine.real import Real
from handcalc.engine.steps import Step
from handcalc.errors import InputError
from handcalc.inputs.model import Problem
from handcalc.topics.regression import step_selection
from handcalc.topics.regression.degenerate_data import (
    describe_fit_failure,
    validate_logarithm_domain,
    validate_rounded_steps,
)
from handcalc.topics.regression.diagnostics import Diagnostics, compute_diagnostics
from handcalc.topics.regression.fitted_equation import FittedEquation, build_fitted_equation
from handcalc.topics.regression.givens import DomainViolation, find_domain_violations
from handcalc.topics.regression.model import RegressionModel
from handcalc.topics.regression.model_builder import build_model
from handcalc.topics.regression.request_validation import build_missing_givens_error, validate_requests
from handcalc.topics.regression.rules.levels import list_levelled_names
from handcalc.topics.regression.unused_options import find_unused_options, reject_unused_options

CRITICAL_VALUES = {"f": "f_crit", "t_r": "r_crit"}


@dataclass(frozen=True)
class ReducedFit:
    """The fit without `excluded_rows`. `steps` is empty if the remaining rows have no fit."""

    excluded_rows: list[int]
    calculation: Calculation
    steps: list[Step]
    equation: FittedEquation | None


@dataclass(frozen=True)
class RegressionResult(Result):
    model: RegressionModel
    equation: FittedEquation | None = None
    domain_violations: Sequence[DomainViolation] = ()
    diagnostics: Diagnostics | None = None
    reduced_fit: ReducedFit | None = None

    def get_variable_range(self, variable: str) -> tuple[Real, Real] | None:
        """Return the minimum and maximum of `variable` in its original units, or None if unknown."""
        scratch = self.calculation.copy()
        low, high = scratch.compute_number(f"{variable}_min"), scratch.compute_number(f"{variable}_max")
        if low is None or high is None or (low == high and self.model.variant.has_reference_line):
            return None
        if variable in self.model.variant.coded_variables:
            shift, scale = (scratch.steps[f"{part}_{variable}"].number for part in ("shift", "scale"))
            low, high = sorted([shift + scale * low, shift + scale * high])
        return low, high


def solve_problem(problem: Problem) -> RegressionResult:
    model = build_model(problem)
    variant, has_data = model.variant, problem.data is not None
    validate_logarithm_domain(model)
    validate_givens_consistency(model)
    exact_calculation = model.create_calculation()
    fit_failure = describe_fit_failure(model, exact_calculation) if has_data else None
    requests = model.parse_requests()
    requested_names = [name for name, _ in requests]
    required = [
        *requested_names,
        *step_selection.list_prediction_names(variant),
        *step_selection.list_point_residual_names(variant),
        *_select_x_estimates(model, exact_calculation, requested_names),
    ]
    targets = _select_targets(model, exact_calculation, requested_names, required, fit_failure)

    if variant.unknown:
        targets.insert(0, "unknown")
    undefined = [name for name in targets if exact_calculation.compute_step(name) is None]
    if fit_failure and not variant.has_reference_line and (not requested_names or undefined):
        raise InputError(fit_failure)
    unused_critical_names = {
        critical for test, critical in CRITICAL_VALUES.items() if test in undefined
    }.difference(requested_names)
    targets = [name for name in targets if name not in unused_critical_names]
    if "xtx_inverse" in exact_calculation:
        targets += [
            name
            for name in ("xtx", "xty")
            if exact_calculation.compute_step(name) and model.method == "matrix"
        ]
    order = step_selection.get_step_order(model)
    steps = exact_calculation.list_required_steps(targets, order)
    validate_requests(model, exact_calculation, steps, undefined, requested_names)

    calculation = exact_calculation
    if problem.options["round_steps"]:
        calculation = model.create_calculation(round_steps=True)
        calculation.planner.failed_rules.update(exact_calculation.planner.failed_rules)
        for name in targets:
            calculation.compute_step(name)
        validate_rounded_steps(steps, calculation)
        steps = calculation.list_required_steps(targets, order)

    printed_steps = {step.name: step for step in [*map(calculation.steps.__getitem__, model.givens), *steps]}
    equation = build_fitted_equation(model, calculation)
    unused_options = find_unused_options(model, printed_steps, undefined, equation is not None)
    reject_unused_options(unused_options, model)
    is_fitted = (
        has_data
        and not fit_failure
        and not variant.has_reference_line
        and (not requested_names or "b1" in printed_steps)
    )
    can_diagnose = is_fitted and not variant.has_frequencies  # the tests take each row as one observation
    diagnostics = compute_diagnostics(exact_calculation.copy(), variant) if can_diagnose else None
    excluded_rows = sorted(problem.parsed_options["drop"]) or (
        diagnostics.flagged_rows if diagnostics and not requested_names else []
    )
    return RegressionResult(
        model,
        calculation,
        printed_steps,
        requests,
        undefined,
        unused_options,
        equation,
        find_domain_violations(model) if model.givens else [],
        diagnostics,
        _fit_without_rows(model, excluded_rows, required) if excluded_rows else None,
    )


def _select_x_estimates(
    model: RegressionModel, exact_calculation: Calculation, requested_names: list[str]
) -> list[str]:
    """Return the names that answer --predict-x: by solving the line of y on x, and by the line of x on y."""
    inverse_names = step_selection.list_inverse_prediction_names(model.variant)
    x_on_y_names = list(
        filter(
            exact_calculation.can_plan,
            step_selection.list_inverse_prediction_names(model.variant, "pred_x_on_y"),
        )
    )
    if x_on_y_names and not all(map(exact_calculation.can_plan, inverse_names)):
        return x_on_y_names
    if not x_on_y_names or not any(
        name.startswith(("a_xy", "b_xy", "pred_x_on_y")) for name in requested_names
    ):
        return inverse_names
    return inverse_names + x_on_y_names if {"b0", "b1"}.intersection(requested_names) else x_on_y_names


def _select_targets(
    model: RegressionModel,
    exact_calculation: Calculation,
    requested_names: list[str],
    required: list[str],
    fit_failure: str | None,
) -> list[str]:
    variant = model.variant
    for name in required:
        if not exact_calculation.can_plan(name):
            raise build_missing_givens_error(name, model)
    optional = (
        [] if requested_names else step_selection.list_default_targets(model, exact_calculation.can_plan)
    )
    if fit_failure and variant.has_reference_line:
        optional = [
            name for name in optional if name in ("n", "sse") or name.startswith(("decoded", "given"))
        ]
    if not requested_names:
        required = [
            *required,
            "pred_diff",
            *step_selection.list_inverse_prediction_names(variant, "pred_x_on_y"),
        ]
    elif "spearman" in requested_names:
        required = [*required, "spearman_shortcut"]
    test_names = step_selection.list_correlation_test_names(model, requested_names)
    candidates = step_selection.add_decoded_names([*optional, *required, *test_names], variant)
    interval_names = [name.replace(variant.interval_t_name, "t_interval") for name in candidates]
    candidates += list_levelled_names(interval_names, variant)
    targets = [name for name in candidates if exact_calculation.can_plan(name)]
    if (
        set(targets) <= model.known.keys()
        and not requested_names
        and not set(variant.coefficient_names) <= model.known.keys()
    ):
        raise build_missing_givens_error(
            next(b for b in step_selection.list_fit_names(variant) if b not in model.known), model
        )
    return targets


def _fit_without_rows(model: RegressionModel, rows: list[int], required: list[str]) -> ReducedFit:
    reduced_model = model.exclude_rows(set(rows))
    exact_calculation = reduced_model.create_calculation()
    calculation = (
        reduced_model.create_calculation(round_steps=True)
        if model.problem.options["round_steps"]
        else exact_calculation
    )
    if describe_fit_failure(reduced_model, exact_calculation):
        return ReducedFit(rows, calculation, [], None)
    goodness_names = ["r", "r2"] if model.variant.kind == "line" else ["r2"]
    targets = step_selection.add_decoded_names(
        ["n", *step_selection.list_fit_names(model.variant), *goodness_names, *required], model.variant
    )
    for name in targets:
        calculation.compute_step(name)
    steps = calculation.list_required_steps(targets, step_selection.get_step_order(model))
    return ReducedFit(rows, calculation, steps, build_fitted_equation(reduced_model, calculation))
