"""The rules that the checker accepts under one convention, and what their structure implies."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import TypeAlias, TypeVar

from handcalc.core.formula_sheet import FormulaSheet, QuantitySpec, RoundingClass
from handcalc.engine.columns import Column
from handcalc.engine.evaluation import Value
from handcalc.engine.formula import FunctionCall, Name
from handcalc.engine.planner import Planner
from handcalc.engine.printed_tables import convert_to_exact_rules, convert_to_table_rules, has_coarse_table
from handcalc.engine.rules import ErrorVariant, Rule, RuleTable

Derivation: TypeAlias = tuple[Rule, ...]  # in evaluation order

CHECK_TOTAL_SECTION = "check-total"


@dataclass(frozen=True, eq=False)
class ConventionRules:
    """The rules under one convention, for a problem that states `known_names`.

    A topic with named methods overrides `default_planner`, `list_planners` and `is_plausible_final_rule`.
    """

    sheet: FormulaSheet
    rules: RuleTable
    known_names: frozenset[str]
    convention: str = ""  # empty for the problem's own convention

    @property
    def column_names(self) -> frozenset[str]:
        return self.sheet.column_names

    @cached_property
    def data_column_names(self) -> frozenset[str]:
        return self.known_names & self.column_names

    @property
    def has_data(self) -> bool:
        return bool(self.data_column_names)

    @cached_property
    def count_names(self) -> frozenset[str]:
        """The quantities that students know without writing them, such as degrees of freedom."""
        return frozenset(name for name in self.rules if self.get_quantity(name).domain == "count")

    @cached_property
    def row_count_names(self) -> frozenset[str]:
        return frozenset(name for name in self.rules if self.get_operand_names(name, "count"))

    @cached_property
    def paired_column_groups(self) -> list[frozenset[str]]:
        """The data columns, grouped so that a row of one group is one observation."""
        groups = {get_data_dependencies(self, name) for name in self.column_names}
        maximal_groups = (group for group in groups if group and not any(group < other for other in groups))
        return sorted(maximal_groups, key=sorted)

    def get_quantity(self, name: str) -> QuantitySpec:
        if self.get_check_total_column(name):
            return QuantitySpec(name, rounding_class="total")
        return self.sheet.get_quantity(name)

    def get_check_total_column(self, name: str) -> str | None:
        """Return the summed column if `name` is a total that `add_total_rules` added."""
        rules = self.rules.get(name)
        return rules[0].inputs[0] if rules and rules[0].section == CHECK_TOTAL_SECTION else None

    def get_row_count(self, name: str, known: Mapping[str, Value]) -> int:
        """Return the length of the longest column of `known` that `name` is computed from, or 0."""
        columns = (known[column_name] for column_name in get_data_dependencies(self, name))
        return max((len(column) for column in columns if isinstance(column, Column)), default=0)

    def get_operand_names(self, name: str, function: str) -> tuple[str, ...]:
        """Return the arguments if the first rule for `name` applies `function` to plain names, else ()."""
        rules = self.rules.get(name)
        if not rules or not is_call_of(rules[0], function):
            return ()
        assert isinstance(rules[0].formula, FunctionCall)
        arguments = rules[0].formula.arguments
        names = tuple(argument.name for argument in arguments if isinstance(argument, Name))
        return names if len(names) == len(arguments) else ()

    def select_usable_rules(self, submitted_names: frozenset[str]) -> RuleTable:
        return {
            name: [rule for rule in rules if self.is_usable_rule(rule, submitted_names)]
            for name, rules in self.rules.items()
        }

    def is_usable_rule(self, rule: Rule, submitted_names: frozenset[str]) -> bool:
        """Return whether `rule` is a forward rule, or starts from later values that were submitted."""
        if rule.direction == "forward":
            return True
        if submitted_names.isdisjoint(rule.inputs):
            return False
        later_names = {
            name
            for name in rule.inputs
            if self.get_quantity(name).rounding_class == "primary"
            or rule.name in _get_default_plan(self, name)
        }
        return later_names <= submitted_names | self.known_names

    @cached_property
    def forward_rules(self) -> RuleTable:
        """Summary figures may need any rule; data need only the forward ones."""
        return self.select_usable_rules(frozenset()) if self.has_data else self.rules

    @cached_property
    def default_planner(self) -> Planner:
        return Planner(self.forward_rules, prefers_first_rule=True)

    def list_planners(self, default_derivation: Derivation) -> Sequence[Planner]:
        """Return one planner for each way to reach the inputs of the last rule of `default_derivation`."""
        alternatives = (
            rule
            for default_rule in default_derivation[:-1]
            for rule in self.rules[default_rule.name]
            if rule is not default_rule and rule.direction == "forward"
        )
        planners = (
            replace(self.default_planner, rules=prioritize_rules(self.forward_rules, [rule]))
            for rule in alternatives
        )
        return [self.default_planner, *planners]

    def is_plausible_final_rule(self, rule: Rule) -> bool:
        return True


ConventionRulesT = TypeVar("ConventionRulesT", bound=ConventionRules)


def is_call_of(rule: Rule, function: str) -> bool:
    """Return whether `rule` is a forward rule whose outermost operation is `function`."""
    # `direction` is tested first, since reading the formula of an inverse rule solves an equation.
    return (
        rule.direction == "forward"
        and isinstance(rule.formula, FunctionCall)
        and rule.formula.function == function
    )


@lru_cache(maxsize=4096)
def _get_default_plan(convention_rules: ConventionRules, name: str) -> dict[str, Rule]:
    planner = Planner(convention_rules.rules, prefers_first_rule=True)
    return planner.find_plan(name, convention_rules.known_names) or {}


@lru_cache(maxsize=4096)
def get_data_dependencies(convention_rules: ConventionRules, name: str) -> frozenset[str]:
    """Return the data columns that `name` is computed from."""
    rules = _get_default_plan(convention_rules, name).values()
    input_names = {name}.union(*(rule.inputs for rule in rules))
    return convention_rules.data_column_names & input_names


@lru_cache(maxsize=8192)
def get_rounding_class(rule: Rule, convention_rules: ConventionRules) -> RoundingClass:
    if rule.is_unrounded or rule.is_integer:
        return "exact"
    return convention_rules.get_quantity(rule.name).rounding_class


def get_total_rule_name(column_name: str) -> str:
    return f"total_{column_name}"


def add_total_rules(rules: RuleTable, column_names: Iterable[str]) -> RuleTable:
    """Add a total for each column without one, since students add up columns as a check."""
    sources = {rule.source for group in rules.values() for rule in group if is_call_of(rule, "total")}
    extended_rules = dict(rules)
    for column_name in sorted(column_names):
        name, source = get_total_rule_name(column_name), f"total({column_name})"
        if source not in sources:
            extended_rules.setdefault(name, [Rule(name, source, CHECK_TOTAL_SECTION)])
    return extended_rules


@lru_cache(maxsize=4096)
def apply_error_variant(rule: Rule, error_variant: ErrorVariant) -> Rule:
    return Rule(
        rule.name,
        error_variant.source,
        rule.section,
        is_unrounded=rule.is_unrounded,
        direction=rule.direction,
        exact_rule=rule.exact_rule,
        table_decimals=rule.table_decimals,
    )


def list_declared_conventions(primary: ConventionRulesT) -> list[ConventionRulesT]:
    """Return `primary` with the rules replaced, for each error variant id that is marked as a convention."""
    replacements: dict[str, dict[str, list[Rule]]] = {}
    for name, rules in primary.rules.items():
        for rule in rules:
            for variant in rule.error_variants:
                if variant.is_convention:
                    replacements.setdefault(variant.id, {})[name] = [apply_error_variant(rule, variant)]
    return [
        replace(primary, rules={**primary.rules, **replaced_rules}, convention=convention)
        for convention, replaced_rules in replacements.items()
    ]


@lru_cache(maxsize=64)
def list_table_conventions(primary: ConventionRules, uses_tables: bool) -> list[ConventionRules]:
    """Return the rules without printed tables if `uses_tables`, or else those with coarse tables."""
    if uses_tables:
        return [replace(primary, rules=convert_to_exact_rules(primary.rules), convention="no-tables")]
    if not has_coarse_table(primary.rules):
        return []
    return [replace(primary, rules=convert_to_table_rules(primary.rules), convention="tables")]


def prioritize_rules(rules: RuleTable, preferred_rules: Iterable[Rule]) -> RuleTable:
    """Return `rules` with each of `preferred_rules` first among those for its name."""
    reordered = {
        preferred.name: [preferred, *(rule for rule in rules[preferred.name] if rule is not preferred)]
        for preferred in preferred_rules
    }
    return {**rules, **reordered}
