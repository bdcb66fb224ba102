"""The rules and derivations that the checker accepts for regression."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

from handcalc.checking.conventions import (
    ConventionRules,
    Derivation,
    add_total_rules,
    list_declared_conventions,
    prioritize_rules,
)
from handcalc.core.formula_sheet import FormulaSheet
from handcalc.engine.planner import Planner
from handcalc.engine.rules import Rule, RuleTable
from handcalc.topics.regression.formula_sheet import build_rule_table
from handcalc.topics.regression.rules.sums import get_raw_sum_name
from handcalc.topics.regression.variant import RegressionVariant

R_SQUARED_METHODS = (None, "deviations", "corrected-sums")


@dataclass(frozen=True, eq=False)
class RegressionRules(ConventionRules):
    variant: RegressionVariant = field(kw_only=True)

    @cached_property
    def default_planner(self) -> Planner:
        return self._method_planners[0]

    def list_planners(self, default_derivation: Derivation) -> Sequence[Planner]:
        planners = list(self._method_planners)
        if "ssr" in self.rules and any(rule.name == "sse" for rule in default_derivation):
            planners += self._sse_shortcut_planners
        final_rule = default_derivation[-1]
        if final_rule.name == "r2" and self.variant.kind == "line" and "r" not in final_rule.inputs:
            # Each further derivation excuses more errors by chance, and the other methods square r.
            return [planner for planner in planners if planner.method in R_SQUARED_METHODS]
        return planners

    def is_plausible_final_rule(self, rule: Rule) -> bool:
        """Elimination on the normal equations is one step only with several slopes."""
        return "minimum" not in rule.inputs or self.variant.slope_count != 1

    @cached_property
    def _method_planners(self) -> list[Planner]:
        return list(self._iter_planners([]))

    @cached_property
    def _sse_shortcut_planners(self) -> list[Planner]:
        """The planners for each formula for SSE that needs no table of residuals."""
        rules = self.forward_rules
        ssr_rules = [
            rule for rule in self.rules["ssr"] if rule.direction == "forward" and "sse" not in rule.inputs
        ]
        shortcuts: list[list[Rule]] = []
        for sse_rule in rules["sse"][1:]:
            if sse_rule.direction == "forward" and "ssr" in sse_rule.inputs:
                shortcuts += [[sse_rule, ssr_rule] for ssr_rule in ssr_rules]
            elif sse_rule.direction == "forward":
                shortcuts.append([sse_rule])
        return [planner for shortcut in shortcuts for planner in self._iter_planners(shortcut)]

    def _iter_planners(self, preferred_rules: list[Rule]) -> Iterator[Planner]:
        """Yield a planner for each method, and for the two textbook routes that are not methods."""
        rules = prioritize_rules(self.forward_rules, preferred_rules)
        if not self.has_data:
            yield Planner(rules)
        for method in self.variant.methods:
            yield Planner(rules, method, self.has_data)
        all_rules = [rule for group in self.forward_rules.values() for rule in group]
        mean_rules = [rule for rule in all_rules if rule.section == "corrected" and not rule.methods]
        determinant_rules = [rule for rule in all_rules if rule.section == "over-determinant"]
        for route_rules in filter(None, (mean_rules, determinant_rules)):
            yield Planner(prioritize_rules(rules, route_rules), prefers_first_rule=True)


def _iter_check_only_rules(variant: RegressionVariant) -> Iterator[Rule]:
    """Yield the formulas for the coefficients that students use although no solution prints them."""
    if variant.kind == "line":
        yield Rule("b1", "(n*sum_xy - sum_x*sum_y)/xtx_det", "over-determinant")
        yield Rule("b0", "(sum_y*sum_xx - sum_x*sum_xy)/xtx_det", "over-determinant")
    if variant.has_intercept and variant.slope_count > 1:
        terms = "".join(
            f" - b{index}*{get_raw_sum_name(term)}" for index, term in variant.terms.items() if index
        )
        yield Rule("b0", f"(sum_y{terms})/n", "intercept-by-substitution")


def _build_checker_rule_table(variant: RegressionVariant, column_names: frozenset[str]) -> RuleTable:
    rules = dict(add_total_rules(build_rule_table(variant), column_names))
    for rule in _iter_check_only_rules(variant):
        rules[rule.name] = [*rules.get(rule.name, ()), rule]
    return rules


@lru_cache(maxsize=64)
def build_convention_rules(
    sheet: FormulaSheet, variant: RegressionVariant, known_names: frozenset[str]
) -> tuple[RegressionRules, ...]:
    def build_variant_rules(rule_variant: RegressionVariant, convention: str) -> RegressionRules:
        rules = _build_checker_rule_table(rule_variant, sheet.column_names)
        return RegressionRules(sheet, rules, known_names, convention, variant=rule_variant)

    # These conventions change more rules than declare them, so they take a whole other variant.
    variant_by_convention = {
        "other-divisor": replace(variant, divisor="n-1" if variant.divisor == "n" else "n"),
        "other-log": replace(variant, log_base="10" if variant.log_base == "e" else "e"),
    }
    primary = build_variant_rules(variant, "")
    alternatives = (
        build_variant_rules(variant_by_convention[rules.convention], rules.convention)
        if rules.convention in variant_by_convention
        else rules
        for rules in list_declared_conventions(primary)
    )
    return primary, *alternatives
