"""A rule is data: a quantity's name, its formula, its section, and its known error variants."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from handcalc.engine.evaluation import Value, evaluate_formula
from handcalc.engine.formula import Formula, FunctionCall, list_operands, parse_formula
from handcalc.engine.real import Real


@dataclass(frozen=True)
class ErrorVariant:
    """An incorrect variant of a rule or, if `is_convention`, another textbook's definition."""

    id: str
    source: str
    is_convention: bool = False

    @property
    def formula(self) -> Formula:
        return parse_formula(self.source)


class RuleResult(NamedTuple):
    rule: Rule  # the rule whose `formula` gives `value`; for an inverse rule it holds the selected root
    value: Value
    other_roots: tuple[Real, ...] = ()


@dataclass(frozen=True, eq=False)
class Rule:
    name: str
    source: str
    section: str  # the key of its title and explanation; adjacent steps with one section share a number
    methods: Sequence[str] = ()  # the methods that prefer it to the first rule for its name
    error_variants: Sequence[ErrorVariant] = field(default=(), repr=False)
    is_unrounded: bool = False  # a count, a rank or a data value, which is never rounded
    is_integer: bool = False  # a count computed from rounded values, so it is rounded to the nearest integer
    extra_cost: int = 0  # added to the planner's step count, where textbooks prefer a longer derivation
    is_method_specific: bool = False  # usable only with `methods`
    # An "inverse" rule works back from a later result; "either" is an inverse that students also take first.
    direction: Literal["forward", "inverse", "either"] = "forward"
    # Set if this is `exact_rule` as worked with printed tables; the result then has `table_decimals`.
    exact_rule: Rule | None = field(default=None, repr=False)
    table_decimals: int | None = None

    @property
    def uses_tables(self) -> bool:
        return self.exact_rule is not None

    @cached_property
    def formula(self) -> Formula:
        return parse_formula(self.source)

    @cached_property
    def inputs(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(operand.name for operand in list_operands(self.formula)))

    @property
    def has_integer_result(self) -> bool:
        return self.is_integer or (isinstance(self.formula, FunctionCall) and self.formula.function == "ceil")

    def evaluate(self, values: Mapping[str, Value]) -> RuleResult:
        """Apply the rule to `values`. Raise UndefinedError if it has no value for them."""
        value = evaluate_formula(self.formula, values, self.uses_tables)
        if self.table_decimals is not None:
            value = Real.from_number(value.round_to_exponent(-self.table_decimals))
        return RuleResult(self, value)


RuleTable = Mapping[str, Sequence[Rule]]


def group_rules_by_name(rules: Iterable[Rule]) -> RuleTable:
    rule_table: dict[str, list[Rule]] = {}
    for rule in rules:
        rule_table.setdefault(rule.name, []).append(rule)
    return rule_table
