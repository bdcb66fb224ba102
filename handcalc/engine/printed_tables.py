"""Converts rules to those of a student who reads printed statistical tables, and back."""

from collections.abc import Iterator
from dataclasses import replace

from handcalc.engine.formula import Formula, FunctionCall, Name, iter_nodes
from handcalc.engine.functions import LOOKUP_FUNCTIONS
from handcalc.engine.rules import Rule, RuleTable
from handcalc.engine.symbolic import InverseRule


def convert_to_table_rules(rules: RuleTable) -> RuleTable:
    """Round each look-up as its table prints it, and each statistic to the digits that index its table."""
    statistic_decimals = dict(_iter_statistic_decimals(rules))

    def convert_rule(rule: Rule) -> Rule:
        if isinstance(rule, InverseRule):
            return rule
        if lookups := _list_lookups(rule.formula):
            is_area = _has_only_lookups(rule.formula)
            decimals = LOOKUP_FUNCTIONS[lookups[0].function].table_format.decimals if is_area else None
            return replace(rule, exact_rule=rule, table_decimals=decimals)
        if rule.name in statistic_decimals:
            return replace(rule, exact_rule=rule, table_decimals=statistic_decimals[rule.name])
        return rule

    return {name: list(map(convert_rule, group)) for name, group in rules.items()}


def convert_to_exact_rules(rules: RuleTable) -> RuleTable:
    return {name: [rule.exact_rule or rule for rule in group] for name, group in rules.items()}


def has_coarse_table(rules: RuleTable) -> bool:
    """Return whether a table's digits change a result by more than the usual rounding does."""
    return any(LOOKUP_FUNCTIONS[call.function].table_format.is_coarse for call in _iter_lookups(rules))


def _list_lookups(formula: Formula) -> list[FunctionCall]:
    calls = (node for node in iter_nodes(formula) if isinstance(node, FunctionCall))
    return [call for call in calls if call.function in LOOKUP_FUNCTIONS]


def _iter_lookups(rules: RuleTable) -> Iterator[FunctionCall]:
    for group in rules.values():
        for rule in group:
            if not isinstance(rule, InverseRule):  # reading its formula would solve an equation
                yield from _list_lookups(rule.formula)


def _has_only_lookups(formula: Formula) -> bool:
    """Return whether `formula` has no name outside its look-ups, as with 2·P(Z > |z|)."""
    if isinstance(formula, FunctionCall):
        return formula.function in LOOKUP_FUNCTIONS or all(map(_has_only_lookups, formula.arguments))
    return not isinstance(formula, Name)


def _iter_statistic_decimals(rules: RuleTable) -> Iterator[tuple[str, int]]:
    for call in _iter_lookups(rules):
        decimals = LOOKUP_FUNCTIONS[call.function].table_format.statistic_decimals
        match call.arguments[0]:
            case Name(name) | FunctionCall("abs", (Name(name),)) if decimals is not None:
                yield name, decimals
