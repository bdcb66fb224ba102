"""Errors for data, or rounded steps, that have no fit."""

from handcalc.core.name_resolution import list_index_suffixes
from handcalc.engine.calculation import Calculation
from handcalc.engine.columns import Column
from handcalc.engine.matrices import Matrix
from handcalc.engine.real import ONE, Real
from handcalc.engine.rounding import Precision
from handcalc.engine.steps import Step
from handcalc.errors import InputError, format_list
from handcalc.topics.regression.model import RegressionModel

NONNEGATIVE_NAMES = ("sxx", "syy", "sse", "ssr", "r2", "det")


def get_variable_name(variable: str, model: RegressionModel) -> str:
    return model.labels[variable].name or variable


def validate_logarithm_domain(model: RegressionModel) -> None:
    variant = model.variant
    for variable, count, option in (
        *((x, variant.prediction_count, "predict") for x in variant.predictor_names),
        ("y", variant.inverse_prediction_count, "predict_x"),
    ):
        if not variant.is_log_transformed(variable):
            continue
        reason = (
            f"has no logarithm, and the {variant.model_type} model needs "
            f"every {get_variable_name(variable, model)} above 0"
        )
        column = model.known.get(variable)
        if isinstance(column, Column) and column.find_min().sign <= 0:
            index = next(index for index, cell in enumerate(column.numerators) if cell <= 0)
            value = Precision().round_for_display(column[index])
            raise InputError(
                f"{value:f}, in row {index + 1} of the data, {reason}. Choose another --model.", "model"
            )
        option_by_name = {f"at_{variable}{suffix}": option for suffix in list_index_suffixes(count)}
        option_by_name |= {
            f"point_{variable}{suffix}": "point" for suffix in list_index_suffixes(variant.point_count)
        }
        for name, source_option in option_by_name.items():
            point = model.known[name]
            if isinstance(point, Real) and point.sign <= 0:
                raise InputError(f"{Precision().round_for_display(point):f} {reason}.", source_option)


def describe_fit_failure(model: RegressionModel, exact_calculation: Calculation) -> str | None:
    """Return why the data of `model` have no fit, or None if they have one."""
    variant, x = model.variant, exact_calculation.steps[model.variant.predictor_names[0]].column
    if not len(x) or (len(x) == 1 and variant.kind == "line"):
        return "One point has no slope: a line needs at least two points with different x."
    if variant.predictor_count == 1:
        distinct_count = len(set(x.numerators) - (set() if variant.has_intercept else {0}))
        if distinct_count >= len(variant.terms):
            return None
        name = get_variable_name("x", model)
        if variant.degree == 1:
            value = Precision().round_for_display(x[0])
            return (
                f"Every value of {name} is {value:f}, so no slope exists. Check that {name} is the predictor."
            )
        return (
            f"A polynomial of degree {variant.degree} needs {len(variant.terms)} different values of {name}, "
            f"and the data have {distinct_count}. Lower --degree."
        )
    if len(x) < len(variant.terms):
        return (
            f"{variant.predictor_count} predictors need {len(variant.terms)} "
            f"rows or more, but there are {len(x)}."
        )
    exact_calculation.compute_step("xtx")
    gram_matrix, terms = exact_calculation.values["xtx"], list(variant.terms.values())
    assert isinstance(gram_matrix, Matrix)
    names = [
        get_variable_name(terms[index][0], model)
        for index in gram_matrix.find_dependent_columns()
        if terms[index]
    ]
    if len(names) == 1:
        return f"{names[0]} never changes, so it has no slope. Leave it out."
    return describe_collinearity(names) if names else None


def describe_collinearity(names: list[str]) -> str:
    return (
        f"{format_list(names)} are collinear: one follows exactly from the rest, so their slopes cannot be "
        "told apart. Leave one of them out."
    )


def _is_mean_outside_data_range(mean: Step, calculation: Calculation) -> bool:
    variable = mean.name.removeprefix("mean_")
    column = calculation.values.get(f"log_{variable}", calculation.values.get(variable))
    if not isinstance(column, Column):
        return False
    low, high = column.find_min(), column.find_max()
    return low < high and not low <= mean.number <= high


def validate_rounded_steps(exact_steps: list[Step], rounded_calculation: Calculation) -> None:
    for step in exact_steps:
        rounded_step = rounded_calculation.steps.get(step.name)
        if rounded_step is None or rounded_step.rule is not step.rule:
            reason = (
                f"{step.name} cannot be worked out: it meets a zero divisor or the root of a negative number"
            )
        elif step.name in ("r", "r2") and abs(step.number) <= ONE < abs(rounded_step.number):
            reason = f"{step.name} comes out as {rounded_step.display_value:f}, but it can never be beyond 1"
        elif step.name in NONNEGATIVE_NAMES and rounded_step.number.sign < 0 <= step.number.sign:
            reason = f"{step.name} comes out as {rounded_step.display_value:f}, but it can never be negative"
        elif step.name.startswith("mean_") and _is_mean_outside_data_range(rounded_step, rounded_calculation):
            reason = f"{step.name} comes out as {rounded_step.display_value:f}, which is outside the data"
        else:
            continue
        raise InputError(
            f"With --round-steps, {reason}. Ask for more digits with --decimals or --figures.", "round_steps"
        )
