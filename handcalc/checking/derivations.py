"""The derivations by which a student may have computed a quantity. Planning evaluates no formula."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

from handcalc.checking.conventions import ConventionRules, Derivation, apply_error_variant
from handcalc.engine.planner import Planner
from handcalc.engine.rules import ErrorVariant, Rule


def _plan_derivation(final_rule: Rule, planner: Planner, known_names: frozenset[str]) -> Derivation | None:
    method = final_rule.methods[0] if final_rule.is_method_specific else planner.method
    planner = replace(planner, rules={**planner.rules, final_rule.name: [final_rule]}, method=method)
    plan = planner.find_plan(final_rule.name, known_names - {final_rule.name})
    return tuple(plan.values()) if plan else None


@lru_cache(maxsize=4096)
def find_derivations_ending_in(convention_rules: ConventionRules, final_rule: Rule) -> tuple[Derivation, ...]:
    known_names = convention_rules.known_names
    default_derivation = _plan_derivation(final_rule, convention_rules.default_planner, known_names)
    if default_derivation is None:
        return ()
    derivations = (
        _plan_derivation(final_rule, planner, known_names)
        for planner in convention_rules.list_planners(default_derivation)
    )
    return tuple(
        dict.fromkeys(prune_derivation(derivation, frozenset()) for derivation in derivations if derivation)
    )


@lru_cache(maxsize=4096)
def _has_forward_derivation(convention_rules: ConventionRules, name: str) -> bool:
    plan = Planner(convention_rules.rules).find_plan(name, convention_rules.known_names)
    return bool(plan and all(rule.direction == "forward" for rule in plan.values()))


def list_final_rules(
    convention_rules: ConventionRules, name: str, submitted_names: frozenset[str]
) -> list[Rule]:
    needs_inverse_rule = not (convention_rules.has_data or _has_forward_derivation(convention_rules, name))
    return [
        rule
        for rule in convention_rules.rules.get(name, ())
        if (needs_inverse_rule or convention_rules.is_usable_rule(rule, submitted_names))
        and convention_rules.is_plausible_final_rule(rule)
    ]


@lru_cache(maxsize=4096)
def find_derivations(
    convention_rules: ConventionRules, name: str, submitted_names: frozenset[str]
) -> tuple[Derivation, ...]:
    """Return every derivation of `name`, first those that make most use of `submitted_names`."""
    derivations: list[Derivation] = []
    for rule in list_final_rules(convention_rules, name, submitted_names):
        derivations += _find_likely_derivations(convention_rules, rule, submitted_names)
    return _sort_by_likelihood(derivations, submitted_names)


@lru_cache(maxsize=64)
def _get_usable_planner(convention_rules: ConventionRules, submitted_names: frozenset[str]) -> Planner:
    return Planner(convention_rules.select_usable_rules(submitted_names))


def _find_likely_derivations(
    convention_rules: ConventionRules, final_rule: Rule, submitted_names: frozenset[str]
) -> tuple[Derivation, ...]:
    """Return the standard derivations, and the shortest one from the submitted values by any method."""
    derivations = find_derivations_ending_in(convention_rules, final_rule)
    if not submitted_names:
        return derivations
    planner = _get_usable_planner(convention_rules, submitted_names)
    shortest = _plan_derivation(final_rule, planner, convention_rules.known_names | submitted_names)
    if shortest is None:
        return derivations
    if derivations:
        shortest = merge_derivations(derivations[0][:-1], shortest, prefer_last=True)
    return *derivations, shortest


def _sort_by_likelihood(
    derivations: Iterable[Derivation], submitted_names: frozenset[str]
) -> tuple[Derivation, ...]:
    def get_sort_key(derivation: Derivation) -> tuple[bool, bool, int]:
        unwritten_rules = prune_derivation(derivation, submitted_names)
        uses_submitted = any(submitted_names.intersection(rule.inputs) for rule in unwritten_rules)
        is_inverse = derivation[-1].direction != "forward"
        return is_inverse, not uses_submitted, len(unwritten_rules) if uses_submitted else 0

    return tuple(sorted(dict.fromkeys(derivations), key=get_sort_key))


@lru_cache(maxsize=4096)
def find_error_derivations(
    convention_rules: ConventionRules, rule: Rule, submitted_names: frozenset[str]
) -> tuple[tuple[ErrorVariant, tuple[Derivation, ...]], ...]:
    """Return each error variant of `rule` that can be computed, with the derivations that end in it."""
    pairs = []
    for error_variant in rule.error_variants:
        derivations = find_derivations_ending_in(convention_rules, apply_error_variant(rule, error_variant))
        if derivations:
            pairs.append((error_variant, _sort_by_likelihood(derivations, submitted_names)))
    return tuple(pairs)


@lru_cache(maxsize=16384)
def prune_derivation(derivation: Derivation, fixed_names: frozenset[str]) -> Derivation:
    """Return the rules that the last one still needs when `fixed_names` have values."""
    required_names, required_rules = set(derivation[-1].inputs), [derivation[-1]]
    for rule in reversed(derivation[:-1]):
        if rule.name in required_names and rule.name not in fixed_names:
            required_names.update(rule.inputs)
            required_rules.append(rule)
    return tuple(reversed(required_rules))


@lru_cache(maxsize=16384)
def merge_derivations(first: Derivation, last: Derivation, prefer_last: bool = False) -> Derivation:
    """Return a derivation that ends as `last` does. For a shared name, `first` wins unless `prefer_last`."""
    rules = {rule.name: rule for rule in ((*first, *last) if prefer_last else (*last, *first))}
    rules[last[-1].name] = last[-1]
    ordered_rules: list[Rule] = []

    def append_with_inputs(name: str) -> None:
        if (rule := rules.pop(name, None)) is not None:
            for input_name in rule.inputs:
                append_with_inputs(input_name)
            ordered_rules.append(rule)

    append_with_inputs(last[-1].name)
    return tuple(ordered_rules)
