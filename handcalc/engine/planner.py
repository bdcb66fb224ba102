"""Plans a derivation by backward chaining from a target to the known names."""

from collections.abc import Callable, Container, Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TypeAlias

from handcalc.engine.rules import Rule, RuleTable

Plan: TypeAlias = dict[str, Rule]  # in evaluation order


@dataclass(frozen=True)
class Planner:
    """Prefers the rule of `method`; then, if `prefers_first_rule`, the first rule; then the fewest steps."""

    rules: RuleTable
    method: str | None = None
    prefers_first_rule: bool = False
    failed_rules: set[Rule] = field(default_factory=set)  # undefined for the known values

    def _list_usable_rules(self, name: str) -> list[Rule]:
        rules = (rule for rule in self.rules.get(name, ()) if rule not in self.failed_rules)
        return [rule for rule in rules if self.method in rule.methods or not rule.is_method_specific]

    def find_plan(self, name: str, known: Container[str]) -> Plan | None:
        """Return the rules that derive `name` from `known`, or None if there is no derivation."""
        plan: Plan = {}
        return plan if self._extend_plan(plan, name, known, frozenset()) else None

    def _extend_plan(self, plan: Plan, name: str, known: Container[str], pending: frozenset[str]) -> bool:
        """Add a derivation of `name` to `plan`. The `pending` names depend on it, so they cannot be used."""
        if name in known or name in plan:
            return True
        if name in pending:
            return False
        usable_rules, initial_length = self._list_usable_rules(name), len(plan)
        preferred_rules = [rule for rule in usable_rules if self.method in rule.methods]
        if self.prefers_first_rule:
            preferred_rules += usable_rules[:1]
        for rule in preferred_rules:
            if all(
                self._extend_plan(plan, input_name, known, pending | {name}) for input_name in rule.inputs
            ):
                plan[name] = rule
                return True
            while len(plan) > initial_length:
                plan.popitem()
        shortest_plan = self._find_shortest_plan(name, lambda other: other in known or other in plan, pending)
        plan |= shortest_plan or {}
        return shortest_plan is not None

    def find_reachable_names(self, known: Iterable[str]) -> set[str]:
        """Return every name that has a derivation from `known`, even if one of its rules is undefined."""
        reachable = set(known)
        previous_count = -1
        while previous_count < len(reachable):
            previous_count = len(reachable)
            for name, rules in self.rules.items():
                if name not in reachable and any(reachable.issuperset(rule.inputs) for rule in rules):
                    reachable.add(name)
        return reachable

    def _find_shortest_plan(
        self, name: str, is_known: Callable[[str], bool], pending: frozenset[str]
    ) -> Plan | None:
        rules_by_name, known_names, unvisited = {}, set(), [name]
        while unvisited:
            current = unvisited.pop()
            if current in rules_by_name or current in known_names:
                continue
            if is_known(current):
                known_names.add(current)
            elif current not in pending:
                rules_by_name[current] = self._list_usable_rules(current)
                unvisited += [input_name for rule in rules_by_name[current] for input_name in rule.inputs]
        usable_rules = tuple(
            (current, tuple(self.rules.get(current, ())), tuple(rules))
            for current, rules in rules_by_name.items()
        )
        return _search_shortest_plan(name, usable_rules, frozenset(known_names))

    def find_missing_inputs(
        self, name: str, known: Container[str], allowed: Container[str]
    ) -> list[tuple[str, ...]]:
        """Return the sets of `allowed` names that would each make `name` derivable, smallest first."""
        missing_sets = [
            tuple(input_name for input_name in rule.inputs if self.find_plan(input_name, known) is None)
            for rule in self._list_usable_rules(name)
        ]
        allowed_sets = [
            names
            for names in dict.fromkeys(missing_sets)
            if names and all(other in allowed for other in names)
        ]
        return sorted(allowed_sets, key=len)


@lru_cache(maxsize=1024)  # problems that differ only in their numbers have the same plans
def _search_shortest_plan(
    name: str, rule_lists: tuple[tuple[str, tuple[Rule, ...], tuple[Rule, ...]], ...], known: frozenset[str]
) -> Plan | None:
    """`rule_lists` has each name with all its rules and its usable ones. Do not change the result."""
    ranks = {rule: rank for _, rules, _ in rule_lists for rank, rule in enumerate(rules)}

    def compute_cost(plan: Plan) -> tuple[int, int]:
        return _compute_plan_length(plan), sum(map(ranks.__getitem__, plan.values()))

    plans: dict[str, Plan] = {}
    has_improved = True
    while has_improved:
        has_improved = False
        for current, _, rules in reversed(rule_lists):
            candidates = filter(None, (_build_plan_for_rule(rule, known, plans) for rule in rules))
            best = min(candidates, key=_compute_plan_length, default=None)
            if best and (current not in plans or compute_cost(best) < compute_cost(plans[current])):
                plans[current], has_improved = best, True
    return plans.get(name)


def _compute_plan_length(plan: Plan) -> int:
    return sum(1 + rule.extra_cost for rule in plan.values())


def _build_plan_for_rule(rule: Rule, known: Container[str], plans: dict[str, Plan]) -> Plan | None:
    plan: Plan = {}
    for input_name in rule.inputs:
        if input_name not in known:
            if input_name not in plans:
                return None
            plan |= {name: step_rule for name, step_rule in plans[input_name].items() if name not in plan}
    return None if rule.name in plan else plan | {rule.name: rule}
