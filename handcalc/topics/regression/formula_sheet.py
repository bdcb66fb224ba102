"""The rule table of a RegressionVariant."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import chain

from handcalc.engine.formula import collect_function_names
from handcalc.engine.functions import AGGREGATE_FUNCTIONS
from handcalc.engine.printed_tables import convert_to_table_rules
from handcalc.engine.rules import Rule, RuleTable, group_rules_by_name
from handcalc.topics.regression.rules import (
    coding,
    corrections,
    goodness,
    inference,
    influence,
    levels,
    linear_systems,
    prediction,
    product_means,
    ranks,
    simple_linear,
    sums,
)
from handcalc.topics.regression.rules.frequencies import FREQUENCY_NAME, weight_rules
from handcalc.topics.regression.variant import RegressionVariant

# With data, the first rule for a name is the one used, unless the method prefers another.
RULE_MODULES = (
    sums,
    simple_linear,
    linear_systems,
    goodness,
    inference,
    prediction,
    ranks,
    product_means,
    coding,
    influence,
    levels,
)
MATRIX_NAMES = {"xtx", "xty", "xtx_inverse", "product", "minimum", "point"}


@lru_cache(maxsize=64)
def build_rule_table(variant: RegressionVariant) -> RuleTable:
    rules: Iterable[Rule] = chain.from_iterable(module.build_rules(variant) for module in RULE_MODULES)
    if variant.has_corrections:
        base_rules = list(rules)
        rules = [*base_rules, *corrections.build_rules(variant, base_rules)]
    if variant.unknown:
        rules = [Rule("unknown", variant.unknown.source, "unknown", is_unrounded=True), *rules]
    if variant.has_reversing_code:
        rules = map(coding.accept_decoded_spearman, rules)
    if variant.has_frequencies:
        rules = weight_rules(rules)
    if variant.has_robust_errors:
        rules = filter(_is_valid_with_robust_errors, rules)
    rule_table = group_rules_by_name(rules)
    return convert_to_table_rules(rule_table) if variant.uses_tables else rule_table


def _is_valid_with_robust_errors(rule: Rule) -> bool:
    """Return False if `rule` relates a standard error or F to the sums of squares."""
    names = {rule.name, *rule.inputs}
    has_error_or_f = any(name == "f" or name.startswith("se_b") for name in names)
    return not has_error_or_f or names.isdisjoint(("s", "mse", "r2"))


@lru_cache(maxsize=64)
def get_column_names(variant: RegressionVariant) -> frozenset[str]:
    """Return the names whose value is a column."""
    rule_table = build_rule_table(variant)
    column_names = {*variant.predictor_names, "y"}
    if variant.has_frequencies:
        column_names.add(FREQUENCY_NAME)
    row_wise_rules = {
        name: rules[0]
        for name, rules in rule_table.items()
        if not collect_function_names(rules[0].formula) & AGGREGATE_FUNCTIONS.keys()
    }
    while (
        new_names := {name for name, rule in row_wise_rules.items() if column_names.intersection(rule.inputs)}
        - column_names
    ):
        column_names |= new_names
    return frozenset(column_names)


def is_scalar_name(name: str, variant: RegressionVariant) -> bool:
    return name not in get_column_names(variant) and name.partition("[")[0] not in MATRIX_NAMES
