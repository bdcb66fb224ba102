"""The expected values of a problem, under its own convention and under the alternative ones."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

from handcalc.checking.conventions import ConventionRules, get_total_rule_name, list_table_conventions
from handcalc.checking.hooks import CheckingHooks
from handcalc.checking.submitted_value import SubmittedValue
from handcalc.engine.calculation import Calculation
from handcalc.engine.evaluation import Value
from handcalc.engine.real import Real
from handcalc.errors import InputError
from handcalc.inputs.model import Problem


@dataclass(frozen=True, eq=False)
class Convention:
    """The rules of one convention, with the reference calculation by them."""

    name: str  # empty for the problem's own convention
    convention_rules: ConventionRules
    known: dict[str, Value]
    calculation: Calculation

    def compute_expected(self, submitted: SubmittedValue) -> Real | None:
        step = self.calculation.compute_step(submitted.name)
        return None if step is None else submitted.select_value(step.value)


class ReferenceSolution:
    def __init__(self, problem: Problem) -> None:
        self.model = problem.topic.build_model(problem)
        self.hooks = problem.topic.create_checking_hooks(self.model) or CheckingHooks(self.model)
        primary_rules, *self._alternative_rules = self.hooks.build_convention_rules()
        self.primary = self._build_convention("", primary_rules, self.model.known)
        self.calculation = self.primary.calculation

    def _build_convention(
        self, name: str, convention_rules: ConventionRules, known: dict[str, Value], round_steps: bool = False
    ) -> Convention:
        planner = replace(self.model.planner, rules=convention_rules.rules)
        calculation = Calculation(planner, known, self.model.precision, round_steps)
        return Convention(name, convention_rules, known, calculation)

    @cached_property
    def alternatives(self) -> list[Convention]:
        explicit_options = self.model.problem.explicit_options
        conventions = [
            self._build_convention(rules.convention, rules, self.model.known)
            for rules in self._alternative_rules
            if self.hooks.option_by_convention.get(rules.convention) not in explicit_options
            and not self._scales_request(rules)
        ]
        for name, known in self.hooks.get_alternative_inputs().items():
            conventions.append(self._build_convention(name, self.primary.convention_rules, known))
        return conventions + self.table_conventions

    def _scales_request(self, rules: ConventionRules) -> bool:
        """A multiple of a quantity may serve as working, but not where that quantity is asked for."""
        primary_rules = self.primary.convention_rules.rules
        return rules.convention in self.hooks.scaling_conventions and any(
            rules.rules.get(name) is not primary_rules.get(name) for name, _ in self.model.parse_requests()
        )

    @cached_property
    def table_conventions(self) -> list[Convention]:
        """Working with printed tables, or without them if the problem has --tables."""
        all_rules = list_table_conventions(
            self.primary.convention_rules, self.model.problem.options["tables"]
        )
        return [self._build_convention(rules.convention, rules, self.model.known) for rules in all_rules]

    @cached_property
    def printed_convention(self) -> Convention:
        """The calculation that the solution prints, which differs from `primary` with --round-steps."""
        if not self.model.problem.options["round_steps"]:
            return self.primary
        return self._build_convention("", self.primary.convention_rules, self.model.known, round_steps=True)

    @cached_property
    def names(self) -> Collection[str]:
        return dict.fromkeys([*self.primary.convention_rules.rules, *self.model.known])

    @cached_property
    def row_count(self) -> int:
        """The length of the longest data column, or 0 without data."""
        return max(map(self.get_row_count, self.primary.convention_rules.data_column_names), default=0)

    def get_row_count(self, name: str) -> int:
        return self.primary.convention_rules.get_row_count(name, self.model.known)

    def get_value(self, name: str) -> Value:
        """Return the expected value of `name`. Raise InputError, with the reason, if it has none."""
        if (step := self.calculation.compute_step(name)) is not None:
            return step.value
        if self.calculation.can_plan(name):
            reason = "it has no value for these numbers, since it meets a zero divisor or a negative root"
        elif name in self.model.names:
            reason = self.model.describe_missing_givens(name)
        else:
            reason = "it needs the data"
        raise InputError(f"{name} cannot be checked: {reason}.", "work")

    def get_number(self, name: str) -> Real:
        value = self.get_value(name)
        assert isinstance(value, Real)
        return value

    def get_expected(self, submitted: SubmittedValue) -> Real:
        return submitted.select_value(self.get_value(submitted.name))

    def sort_by_step_order(self, names: Collection[str]) -> list[str]:
        """Return `names` with each after its inputs, and a check total right after its column."""
        for name in names:
            self.get_value(name)
        priority = []
        for name in (*self.model.known, *self.hooks.get_step_order(names)):
            priority += [name, get_total_rule_name(name)]
        steps = self.calculation.list_required_steps(names, priority)
        return [step.name for step in steps if step.name in names]
