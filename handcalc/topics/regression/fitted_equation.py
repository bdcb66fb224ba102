"""The fitted equation as it is printed. Students copy it, so it must have the digits to predict with."""

from collections.abc import Mapping
from dataclasses import dataclass

from handcalc.documents.step_lines import to_display_formula
from handcalc.engine.calculation import Calculation
from handcalc.engine.columns import Column
from handcalc.engine.evaluation import Value, evaluate_formula, evaluate_or_none
from handcalc.engine.formula import (
    Formula,
    FunctionCall,
    Name,
    build_signed_sum,
    list_operands,
    parse_formula,
    substitute_names,
)
from handcalc.engine.guard_digits import minimize_guard_digits
from handcalc.engine.real import Real
from handcalc.topics.regression.model import RegressionModel
from handcalc.topics.regression.rules.prediction import format_prediction_formula

PREDICTION_TOLERANCE = Real.from_number(1, 1000)  # of the range of y
MAX_SAMPLE_POINTS = 200


@dataclass(frozen=True)
class FittedEquation:
    template: Formula  # b0 + b1*x
    display_coefficients: dict[Name, Formula]  # each coefficient as its own step prints it
    prediction_coefficients: dict[Name, Formula]  # with enough digits for every ŷ

    @property
    def needs_more_digits(self) -> bool:
        return self.display_coefficients != self.prediction_coefficients


def substitute_coefficients(
    template: Formula, coefficients: Mapping[Name, Formula], slope_first: bool = False
) -> Formula:
    """Return 22 − 1.1t for b0 + b1*t. With empty `coefficients`, only reorder the terms of `template`."""
    terms: list[tuple[Formula, Formula | None]] = []
    remainder: Formula | None = template
    while remainder is not None:
        remainder, term = (
            remainder.arguments
            if isinstance(remainder, FunctionCall) and remainder.function == "+"
            else (None, remainder)
        )
        substituted = substitute_names(term, lambda name: coefficients.get(name, name))
        if isinstance(term, FunctionCall) and term.function == "*" and isinstance(substituted, FunctionCall):
            terms.append((substituted.arguments[0], substituted.arguments[1]))
        else:
            terms.append((substituted, None))
    if slope_first and len({list_operands(factor) for _, factor in terms if factor}) > 1:
        terms.sort(key=lambda term: term[1] is not None)  # m₁x₁ + m₂x₂ + c
        slope_first = False
    return build_signed_sum(terms if slope_first else terms[::-1])


def build_fitted_equation(
    model: RegressionModel, calculation: Calculation, source: str | None = None
) -> FittedEquation | None:
    """Return the equation of `source` (default: the prediction formula); None if a coefficient is unknown."""
    variant = model.variant
    template = parse_formula(source or format_prediction_formula(variant))
    variables = {*variant.predictor_names, "y", "log_x", "log_y"}
    names = [name for name in list_operands(template) if name.name not in variables]
    if not all(name.name in calculation for name in names):
        return None
    steps = {name: calculation.steps[name.name] for name in names}
    display_coefficients = {name: to_display_formula(step) for name, step in steps.items()}
    sample_points = _select_sample_points(
        model, calculation, [name.name for name in list_operands(template) if name not in steps]
    )
    if sample_points and source is None and "x" in variant.coded_variables:
        sample_points = {
            "x": evaluate_formula(parse_formula("shift_x + scale_x*x"), calculation.values | sample_points)
        }
    exact_values = evaluate_or_none(template, calculation.values | sample_points) if sample_points else None
    if exact_values is None:
        return FittedEquation(template, display_coefficients, display_coefficients)

    observed = calculation.values.get("y")
    range_values = (
        observed
        if isinstance(observed, Column) and source is None and not variant.coded_variables
        else exact_values
    )
    tolerance = PREDICTION_TOLERANCE * (
        (range_values.find_max() - range_values.find_min()) or abs(range_values).find_max()
    )

    def is_within_tolerance(coefficients: dict[Name, Formula]) -> bool:
        rounded_values = evaluate_or_none(
            substitute_names(template, lambda name: coefficients.get(name, name)), sample_points
        )
        return rounded_values is not None and abs(rounded_values - exact_values).find_max() <= tolerance

    if is_within_tolerance(display_coefficients):
        return FittedEquation(template, display_coefficients, display_coefficients)
    prediction_coefficients = minimize_guard_digits(
        {name: step.to_operand() for name, step in steps.items()}, is_within_tolerance
    )
    return FittedEquation(template, display_coefficients, prediction_coefficients)


def _select_sample_points(
    model: RegressionModel, calculation: Calculation, variables: list[str]
) -> dict[str, Value]:
    """Return the values of `variables` at which to test the equation: the data, or their estimated range."""
    scratch, variant = calculation.copy(), model.variant
    sample_points: dict[str, Value] = {}
    for variable in variables:
        column = calculation.values.get(variable)
        if isinstance(column, Column):
            if len(column) <= MAX_SAMPLE_POINTS or variant.predictor_count > 1:
                sample_points[variable] = column
                continue
            low, high = column.find_min(), column.find_max()
        elif (
            bounds := _estimate_variable_range(scratch, variable, variant.is_log_transformed(variable))
        ) is not None:
            low, high = bounds
        else:
            return {}
        count = 1 if variant.model_type == "linear" and variant.degree == 1 else MAX_SAMPLE_POINTS
        sample_points[variable] = Column(range(count + 1), count) * (high - low) + low
    return sample_points


def _estimate_variable_range(
    scratch: Calculation, variable: str, is_logged: bool
) -> tuple[Real, Real] | None:
    low, high = scratch.compute_number(f"{variable}_min"), scratch.compute_number(f"{variable}_max")
    if low is not None and high is not None:
        return low, high
    mean, sd = scratch.compute_number(f"mean_{variable}"), scratch.compute_number(f"sd_{variable}")
    if mean is None or sd is None or is_logged:
        return None
    return mean - sd, mean + sd
