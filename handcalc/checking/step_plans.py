"""The steps of a derivation once the submitted values are substituted.

A plan depends on which quantities were submitted and not on their values, so a class shares its plans.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from handcalc.checking.conventions import ConventionRules, Derivation, get_rounding_class
from handcalc.checking.derivations import merge_derivations, prune_derivation
from handcalc.core.formula_sheet import RoundingClass
from handcalc.engine.rules import Rule


class DerivationStep(NamedTuple):
    name: str
    rounding_class: RoundingClass
    rule: Rule | None  # None if the value is already available
    is_submitted: bool = False
    may_hide_digits: bool = False  # the submitted values may stand for values with more digits


@dataclass(frozen=True, eq=False)
class StepPlan:
    """Compared by identity, which is faster; `intern_plan` returns one object for equal `steps`."""

    steps: tuple[DerivationStep, ...]

    @cached_property
    def submitted_names(self) -> tuple[str, ...]:
        return tuple(step.name for step in self.steps if step.is_submitted)

    @cached_property
    def rounding_classes(self) -> frozenset[RoundingClass]:
        return frozenset(step.rounding_class for step in self.steps)

    @cached_property
    def is_continuous(self) -> bool:
        """Whether no step reads a printed table or rounds to a count."""
        rules = (step.rule for step in self.steps if step.rule)
        return not any(rule.uses_tables or rule.has_integer_result for rule in rules)


intern_plan = lru_cache(maxsize=8192)(StepPlan)


class Substitution(NamedTuple):
    """The quantities that are not computed by the rules of a derivation."""

    convention_rules: ConventionRules
    submitted_names: frozenset[str]
    fixed_names: frozenset[str]  # used as they are, so their inputs are not needed
    unrounded_names: frozenset[str]  # submitted, but recomputed with all their digits
    replacement_rules: Derivation


@lru_cache(maxsize=8192)
def list_distinct_plans(
    derivations: tuple[Derivation, ...], substitution: Substitution
) -> dict[StepPlan, list[Derivation]]:
    """Return the plans of `derivations` in order, each with the derivations that have it."""
    derivations_by_plan: dict[StepPlan, list[Derivation]] = {}
    for derivation in derivations:
        derivations_by_plan.setdefault(_build_plan(derivation, substitution), []).append(derivation)
    return derivations_by_plan


def _build_plan(derivation: Derivation, substitution: Substitution) -> StepPlan:
    convention_rules, submitted_names, fixed_names, unrounded_names, replacement_rules = substitution
    if replacement_rules:
        derivation = merge_derivations(replacement_rules, derivation)
    *rules, final_rule = prune_derivation(derivation, fixed_names)
    computed_names = {rule.name for rule in rules}
    substituted_names = dict.fromkeys(
        name
        for rule in (*rules, final_rule)
        for name in rule.inputs
        if name in submitted_names and name not in computed_names
    )
    steps = [DerivationStep(name, "exact", None, True, name in unrounded_names) for name in substituted_names]
    for rule in rules:
        name, rounding_class = rule.name, get_rounding_class(rule, convention_rules)
        steps.append(
            DerivationStep(name, rounding_class, rule, name in submitted_names, name in unrounded_names)
        )
    return intern_plan((*steps, DerivationStep(final_rule.name, "exact", final_rule)))
