"""Rejects incompatible options by name."""

from handcalc.errors import InputError, format_list
from handcalc.inputs.model import Problem
from handcalc.options.declaration import format_flag
from handcalc.topics.regression.variant import RegressionVariant

TEST_OPTIONS = ("inference", "alpha", "confidence", "tail", "null_slope")
UNCORRECTABLE_OPTIONS = ("model", "degree", "line", "code")
INCOMPATIBLE_OPTIONS = {
    "model": ("degree", "no_intercept", "line", "code"),
    "degree": ("line", "code", "predict_x"),
    "no_intercept": ("line", "code"),
    "code": TEST_OPTIONS,
    "drop": ("line",),
    "add_point": UNCORRECTABLE_OPTIONS,
    "remove_point": UNCORRECTABLE_OPTIONS,
}
MODEL_KIND_DESCRIPTIONS = {
    "line": "a straight line",
    "origin": "a line through the origin",
    "polynomial": "a polynomial",
    "several": "this many predictors",
}


def get_effective_options(problem: Problem) -> set[str]:
    """Return the explicit options, except those with a neutral value such as --model linear."""
    neutral_values = {"model": "linear", "degree": 1, "log_base": "e"}
    options = dict(problem.options)
    return {
        name
        for name in problem.explicit_options
        if name not in neutral_values or options[name] != neutral_values[name]
    }


def validate_option_combination(problem: Problem, variant: RegressionVariant) -> None:
    explicit_options = get_effective_options(problem)

    def reject_options(options: tuple[str, ...], reason: str) -> None:
        for option in filter(explicit_options.__contains__, options):
            raise InputError(f"{format_flag(option)} {reason}.", option)

    for option, others in INCOMPATIBLE_OPTIONS.items():
        if option in explicit_options:
            reject_options(others, f"cannot be combined with {format_flag(option)}; leave one of them out")
    if variant.model_type == "linear":
        reject_options(("log_base",), "applies only with --model exponential, power or logarithmic")
    if variant.predictor_count > 1:
        reject_options(
            ("model", "degree", "code", "predict_x", "add_point", "remove_point"),
            f"needs one predictor, not {variant.predictor_count}",
        )
    if problem.data is None:
        reject_options(("drop",), "needs the data, and only figures were given")
    else:
        if "unknown" not in problem.options:
            reject_options(
                ("given",), "cannot be combined with data, from which every figure follows; leave one out"
            )
        reject_options(
            ("add_point", "remove_point"), "corrects --given figures; with data, edit the row or use --drop"
        )
    if len(problem.parsed_options["line"]) == 2:
        reject_options(("code",), "cannot be combined with two --line options")
        if problem.data is not None:
            reject_options(("line",), "can be given only once with data")
    if variant.has_reference_line:
        reject_options(
            TEST_OPTIONS, "is about the least-squares line, and cannot be combined with --line and data"
        )
    if problem.options["method"] not in variant.methods:
        method = problem.options["method"]
        reject_options(
            ("method",),
            f"{method} cannot fit {MODEL_KIND_DESCRIPTIONS[variant.kind]}; "
            f"use {format_list(variant.methods, 'or')}",
        )
    for option in "point", "remove_point", "add_point":
        for point in problem.parsed_options[option]:
            if len(point) != variant.predictor_count + 1:
                raise InputError(
                    f"{format_flag(option)} needs {variant.predictor_count + 1} numbers, "
                    f"{format_list([*variant.predictor_names, 'y'])}, but has {len(point)}. "
                    "Separate them with a space.",
                    option,
                )
    for point in problem.parsed_options["predict"]:
        if len(point) != variant.predictor_count and variant.predictor_count > 1:
            raise InputError(
                f"--predict needs {variant.predictor_count} numbers, one for "
                f"each predictor, but has {len(point)}. "
                'Put them in one pair of quotes, as in --predict "2 3".',
                "predict",
            )
