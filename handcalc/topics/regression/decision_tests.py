"""Selects the regression test that a student's "reject" or "do not reject" refers to."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING

from handcalc.core.formula_sheet import HypothesisTestSpec

if TYPE_CHECKING:
    from handcalc.topics.regression.model import RegressionModel


def select_decision_tests(
    model: RegressionModel, submitted_names: Collection[str]
) -> list[HypothesisTestSpec]:
    """Prefer the test that --find names, then the one in the work, then that of the only slope."""
    variant, requested_names = model.variant, {name for name, _ in model.parse_requests()}
    # A rank correlation may be tested by its exact distribution, which has no HypothesisTestSpec.
    if any(
        "spearman" in name or name == "sum_d2" for name in (*requested_names, *submitted_names, *model.givens)
    ):
        return []
    groups = {test.p_value: [test] for test in model.sheet.tests}
    if "p_r" in groups:
        groups["p_r"].append(HypothesisTestSpec("r", "p_r", "r_crit", variant.tail))
    main_group = groups.get("p_b1", []) if variant.slope_count == 1 else []
    if main_group and variant.has_intercept and not (variant.has_null_slope or variant.has_robust_errors):
        main_group += groups.pop("p_r", [])
        if variant.tail == "two":
            main_group += groups.pop("p_f", [])
    for names in requested_names, set(submitted_names):
        # Neither r nor a critical t belongs to one test only.
        test_names = names - {"r", variant.test_t_name}
        named_groups = [
            group
            for group in groups.values()
            if any(test_names & {test.statistic, test.p_value, test.critical_value} for test in group)
        ]
        if main_group in named_groups:
            return main_group
        if named_groups:
            return [] if named_groups[1:] else named_groups[0]
    return main_group
