"""Correlations and x-on-y estimates of coded data, converted to the original variables."""

from collections.abc import Iterator
from dataclasses import replace

from handcalc.core.name_resolution import list_index_suffixes
from handcalc.engine.rules import ErrorVariant, Rule
from handcalc.topics.regression.variant import RegressionVariant


def build_rules(variant: RegressionVariant) -> Iterator[Rule]:
    if variant.has_reversing_code:
        for name in "r", "spearman":
            error_variants = [ErrorVariant("not-decoded", name)]
            yield Rule(f"decoded_{name}", f"(-1)*{name}", f"decode-{name}", error_variants=error_variants)
    if variant.coded_variables:
        for suffix in list_index_suffixes(variant.inverse_prediction_count):
            yield _build_x_on_y_rule(suffix, variant)


def accept_decoded_spearman(rule: Rule) -> Rule:
    """Return `rule`, accepting a negated `spearman`: under a reversing code it is the decoded one."""
    # Not `r`: the slope can be derived from it, so a slope with the wrong sign could be accepted too.
    if rule.name != "spearman":
        return rule
    convention = ErrorVariant("original-variables", f"-({rule.source})", is_convention=True)
    return replace(rule, error_variants=[convention, *rule.error_variants])


def _build_x_on_y_rule(suffix: str, variant: RegressionVariant) -> Rule:
    """Return the rule that codes `at_y`, applies the coded line of x on y, and decodes the estimate."""
    y = f"at_y{suffix}"
    coded_y = f"(({y} - shift_y)/scale_y)" if "y" in variant.coded_variables else y
    source = f"a_xy + b_xy*{coded_y}"
    if "x" in variant.coded_variables:
        source = f"shift_x + scale_x*({source})"
    error_variants = [
        ErrorVariant("line-inverted", f"({y} - decoded_b0)/decoded_b1"),
        ErrorVariant("not-decoded", f"a_xy + b_xy*{y}"),
    ]
    return Rule(f"pred_x_on_y{suffix}", source, "by-x-on-y", error_variants=error_variants)
