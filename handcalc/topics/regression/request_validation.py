"""Raises InputError for requests that the computed steps do not satisfy."""

from handcalc.engine.calculation import Calculation
from handcalc.engine.evaluation import evaluate_formula
from handcalc.engine.real import Real
from handcalc.engine.rounding import Precision
from handcalc.engine.steps import Step
from handcalc.errors import InputError, format_list
from handcalc.options.declaration import format_flag
from handcalc.topics.option_errors import build_too_few_figures_error
from handcalc.topics.regression import step_selection
from handcalc.topics.regression.degenerate_data import describe_collinearity, get_variable_name
from handcalc.topics.regression.givens import describe_missing_givens
from handcalc.topics.regression.model import RegressionModel
from handcalc.topics.regression.option_validation import TEST_OPTIONS, get_effective_options


def build_missing_givens_error(name: str, model: RegressionModel) -> InputError:
    if model.problem.data is not None:
        return InputError(f"{name} cannot be found for this kind of problem.", "find")
    return build_too_few_figures_error(describe_missing_givens(name, model))


def validate_requests(
    model: RegressionModel,
    exact_calculation: Calculation,
    steps: list[Step],
    undefined: list[str],
    requested_names: list[str],
) -> None:
    variant, problem = model.variant, model.problem
    steps_by_name = {step.name: step for step in steps}
    if "b1" in undefined and not variant.has_reference_line:
        determinant = exact_calculation.compute_number("det") if variant.has_two_predictor_formulas else None
        if determinant is not None and not determinant:
            raise InputError(
                describe_collinearity([get_variable_name(x, model) for x in variant.predictor_names]), "given"
            )
        raise InputError("These figures give no slope: a spread that it needs is 0 or negative.", "given")
    if "spearman_crit" in undefined:
        raise InputError(
            "With so few pairs, even a perfect rank correlation is not significant at this level, so "
            "there is no critical value. Use more pairs, or a larger --alpha.",
            "alpha",
        )
    if {"curve_a", "curve_b"}.intersection(undefined):
        message = "The curve's constants are too large or too small to print."
        raise InputError(
            f"{message} Measure {get_variable_name('x', model)} from a nearer origin, or in other units.",
            "model",
        )
    if "method" in problem.explicit_options and problem.data is None and not requested_names:
        rules = exact_calculation.planner.rules["b1"]
        method_rule = next((rule for rule in rules if model.method in rule.methods), rules[0])
        if (
            "b1" not in steps_by_name
            or steps_by_name["b1"].rule is not method_rule
            or (model.method == "z-scores" and "sum_zxzy" not in steps_by_name)
        ):
            required_inputs = "sum_zxzy" if model.method == "z-scores" else format_list(method_rule.inputs)
            message = (
                f"--method {model.method} finds the slope from {required_inputs}, "
                "which does not fit what is given."
            )
            raise InputError(f"{message} Leave --method out.", "method")
    for step in steps:
        if step.rule and step.rule.is_integer:
            _validate_integer_count(step, exact_calculation)
    if step_selection.is_inference_requested(model):
        _validate_inference_request(model, exact_calculation, {*steps_by_name, *undefined}, requested_names)


def _validate_integer_count(step: Step, exact_calculation: Calculation) -> None:
    assert step.rule
    value = evaluate_formula(step.rule.formula, exact_calculation.values)
    if abs(value - step.number) > Real.from_number(1, 4):
        message = (
            f"These figures give {step.name} = {Precision().round_for_display(value):f}, but it is a count."
        )
        raise InputError(f"{message} Give them to more digits, or add n.", "given")


def _validate_inference_request(
    model: RegressionModel,
    exact_calculation: Calculation,
    printed_names: set[str],
    requested_names: list[str],
) -> None:
    variant, problem = model.variant, model.problem
    flag = format_flag(next(option for option in TEST_OPTIONS if option in get_effective_options(problem)))
    if (df := exact_calculation.copy().compute_number("df")) is not None and df.sign <= 0:
        message = (
            f"{flag} needs at least {len(variant.terms) + 1} points, so that some scatter is left to measure."
        )
        raise InputError(message, "inference")
    result_names = {*step_selection.list_inference_names(variant), "spearman_crit"} - {
        "sst",
        "ssr",
        "df",
        "adj_r2",
        variant.test_t_name,
        variant.interval_t_name,
    }
    if not requested_names and not printed_names & result_names - model.known.keys():
        raise build_missing_givens_error("t_b1" if "b1" in exact_calculation else "t_r", model)
