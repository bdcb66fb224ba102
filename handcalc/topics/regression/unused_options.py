"""Finds the explicit options on which no printed quantity depends."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from handcalc.engine.steps import Step
from handcalc.topics.option_errors import (
    reject_unused_option,
)
from handcalc.topics.regression import step_selection
from handcalc.topics.regression.formula_sheet import build_rule_table
from handcalc.topics.regression.model import RegressionModel
from handcalc.topics.regression.option_validation import TEST_OPTIONS, get_effective_options
from handcalc.topics.regression.rules.levels import list_levelled_names
from handcalc.topics.regression.rules.prediction import format_prediction_formula
from handcalc.topics.regression.variant import RegressionVariant

SLOPE_TEST_NAME = r"(two_sided_)?[tp]_b[1-9]\d*"
OPTION_DESCRIPTIONS = {  # of the quantities that depend on each option
    "method": "the route to the coefficients and the correlation",
    "model": "the fitted curve",
    "degree": "the fitted curve",
    "no_intercept": "the fitted line",
    "log_base": "logarithms",
    "divisor": "variances, standard deviations and the covariance, where they are computed",
    "inference": "standard errors, tests and intervals",
    "alpha": "tests (the level of an interval is --confidence)",
    "confidence": "intervals (the level of a test is --alpha)",
    "tail": "the test of a slope or a correlation",
    "null_slope": "the test of a slope",
    "tables": "tests and intervals",
}


def find_unused_options(
    model: RegressionModel, steps: Mapping[str, Step], undefined: Collection[str], has_equation: bool
) -> list[str]:
    """Return the explicit options on which none of `steps`, `undefined` or the printed equation depends."""
    explicit_options = get_effective_options(model.problem)
    names = {*steps, *undefined}

    def is_option_used(option: str) -> bool:
        if option in TEST_OPTIONS:
            return any(_depends_on_test_option(name, option, model.variant) for name in names)
        if option == "tables":
            return any(step.rule and step.rule.uses_tables for step in steps.values())
        if option == "method":
            return any(_follows_method(step, model) for step in steps.values())
        other_variant = _change_option(model.variant, option)
        if has_equation and format_prediction_formula(other_variant) != format_prediction_formula(
            model.variant
        ):
            return True
        other_rules = build_rule_table(other_variant)
        return any(
            step.rule and all(rule.source != step.rule.source for rule in other_rules.get(name, ()))
            for name, step in steps.items()
        )

    return [
        option for option in OPTION_DESCRIPTIONS if option in explicit_options and not is_option_used(option)
    ]


def reject_unused_options(options: Collection[str], model: RegressionModel) -> None:
    """Raise InputError for the first of `options` that the caller set, rather than a stored file."""
    for option in options:
        reject_unused_option(option, model.problem, OPTION_DESCRIPTIONS[option])


def _change_option(variant: RegressionVariant, option: str) -> RegressionVariant:
    """Return `variant` with another value of `option`, to show which formulas depend on it."""
    changes: dict[str, dict[str, Any]] = {
        "model": {"model_type": "linear"},
        "degree": {"degree": 1},
        "no_intercept": {"has_intercept": True},
        "log_base": {"log_base": "e"},
        "divisor": {"divisor": "n-1" if variant.divisor == "n" else "n"},
    }
    return replace(variant, **changes[option])


def _follows_method(step: Step, model: RegressionModel) -> bool:
    """Return whether methods differ on the formula for `step`, and it has that of `model.method`."""
    rules = build_rule_table(model.variant).get(step.name, ())
    if not any(rule.methods for rule in rules):
        return False
    return step.rule is next((rule for rule in rules if model.method in rule.methods), rules[0])


def _depends_on_test_option(name: str, option: str, variant: RegressionVariant) -> bool:
    if option == "inference":
        return name in step_selection.list_inference_names(variant) or bool(
            re.search("_margin|[tp]_spearman|spearman_crit", name)
        )
    patterns = {
        "alpha": rf"{variant.test_t_name}|(f|r|spearman)_crit|p_\w+",
        "confidence": "|".join(
            map(re.escape, [variant.interval_t_name, *list_levelled_names(["t_interval"], variant)])
        ),
        "tail": rf"{variant.test_t_name}|{SLOPE_TEST_NAME}|[tp]_(r|spearman)|spearman_crit",
        "null_slope": SLOPE_TEST_NAME,
    }
    return bool(re.fullmatch(patterns[option], name))
