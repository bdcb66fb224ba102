"""Given sums, corrected for pairs that were miscopied, dropped or added.

The givens describe the data before the correction, so each takes the prefix `old_`.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from handcalc.engine.literals import format_literal
from handcalc.engine.rules import ErrorVariant, Rule
from handcalc.topics.regression.variant import RegressionVariant

# What one pair contributes to each total.
TERM_BY_TOTAL = {"sum_x": "{x}", "sum_y": "{y}", "sum_xx": "{x}^2", "sum_yy": "{y}^2", "sum_xy": "{x}*{y}"}
CORRECTABLE_NAMES = (
    *("n", *TERM_BY_TOTAL, "mean_x", "mean_y", "sxx", "syy", "sxy", "var_x", "var_y", "sd_x", "sd_y"),
    *("cov", "r", "r2", "b0", "b1", "a_xy", "b_xy"),
)


def get_uncorrected_name(name: str, variant: RegressionVariant) -> str:
    """Return the name of the value of `name` before the correction; `name` itself if that is the same."""
    is_unchanged = name == "n" and len(variant.removed_points) == len(variant.added_points)
    return (
        name
        if is_unchanged or not variant.has_corrections or name not in CORRECTABLE_NAMES
        else f"old_{name}"
    )


def build_rules(variant: RegressionVariant, base_rules: Iterable[Rule]) -> Iterator[Rule]:
    """Yield the corrections, and a copy of each of `base_rules` that can recover the uncorrected totals."""

    def rename_operands(source: str) -> str:
        return re.sub(r"[a-z]\w*", lambda match: get_uncorrected_name(match[0], variant), source)

    for name in CORRECTABLE_NAMES:
        if rename_operands(name) != name:
            yield from (
                replace(
                    rule,
                    name=rename_operands(name),
                    source=rename_operands(rule.source),
                    section="old-totals",
                    error_variants=(),
                    direction="forward" if name in TERM_BY_TOTAL else rule.direction,
                )
                for rule in base_rules
                if rule.name == name and set(rule.inputs) <= set(CORRECTABLE_NAMES)
            )
    if change := len(variant.added_points) - len(variant.removed_points):
        source = f"old_n {'+' if change > 0 else '-'} {abs(change)}"
        error_variants = [ErrorVariant("not-corrected", "old_n")]
        yield Rule("n", source, "correction", is_unrounded=True, error_variants=error_variants)
    for name, template in TERM_BY_TOTAL.items():
        removed = _format_terms("-", template, variant.removed_points)
        added = _format_terms("+", template, variant.added_points)
        error_variants = [ErrorVariant("not-corrected", f"old_{name}")]
        if removed and added:
            error_variants += [
                ErrorVariant("half-corrected", f"old_{name}{terms}") for terms in (removed, added)
            ]
        if "^" in template:
            unsquared = (removed + added).replace("^2", "")
            error_variants.append(ErrorVariant("not-squared", f"old_{name}{unsquared}"))
        yield Rule(name, f"old_{name}{removed}{added}", "correction", error_variants=error_variants)


def _format_terms(sign: str, template: str, points: Sequence[tuple[Fraction, ...]]) -> str:
    return "".join(f" {sign} " + template.format(x=format_literal(x), y=format_literal(y)) for x, y in points)
