"""Applies the planned rules and records each step."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any

from handcalc.engine.columns import Column
from handcalc.engine.evaluation import Value, evaluate_formula, evaluate_or_none
from handcalc.engine.formula import Formula, list_operands
from handcalc.engine.planner import Planner
from handcalc.engine.real import Real, UndefinedError
from handcalc.engine.rounding import Precision
from handcalc.engine.rules import Rule
from handcalc.engine.steps import Step


class Calculation:
    """The known values and their steps. With `round_steps`, each result is rounded before it is reused."""

    def __init__(
        self,
        planner: Planner,
        known: Mapping[str, Value],
        precision: Precision,
        round_steps: bool = False,
        total_names: Collection[str] = (),
    ) -> None:
        self.planner = replace(planner, failed_rules=set(planner.failed_rules))
        self.precision, self.round_steps = precision, round_steps
        self.total_names = total_names  # displayed in full if their values are exact and short
        self.values: dict[str, Value] = {}
        self.steps: dict[str, Step] = {}
        self._reachable_names: set[str] = set()
        for name, value in known.items():
            self.set_known_value(name, value)

    def set_known_value(self, name: str, value: Value) -> None:
        self.values[name], self.steps[name] = value, Step(name, value, self.precision)
        self._reachable_names = set()

    def remove_value(self, name: str) -> None:
        self.values.pop(name, None)
        self.steps.pop(name, None)

    def copy(self) -> "Calculation":
        """Return an independent copy, in which to compute values that are not printed."""
        copy = Calculation(self.planner, {}, self.precision, self.round_steps, self.total_names)
        copy.values, copy.steps = dict(self.values), dict(self.steps)
        return copy

    def __contains__(self, name: str) -> bool:
        return name in self.steps

    def can_plan(self, name: str) -> bool:
        """Return whether `name` has a derivation, even if one of its rules is undefined."""
        self._reachable_names = self._reachable_names or self.planner.find_reachable_names(self.values)
        return name in self._reachable_names

    def compute_step(self, name: str) -> Step | None:
        """Compute `name`, or return None. If a rule is undefined for these values, plan again without it."""
        if name in self.steps:
            return self.steps[name]
        step_count = len(self.steps)
        while (plan := self.planner.find_plan(name, self.values)) is not None:
            if all(self._apply_rule(rule) for rule in plan.values()):
                return self.steps[name]
            for abandoned_name in list(self.steps)[step_count:]:
                self.remove_value(abandoned_name)
        return None

    def compute_number(self, name: str) -> Real | None:
        step = self.compute_step(name)
        return None if step is None else step.number

    def compute_formula(self, formula: Formula) -> Any:
        """Compute the operands of `formula` and return its value, or None if it has none."""
        if not all(self.compute_step(operand.name) for operand in list_operands(formula)):
            return None
        return evaluate_or_none(formula, self.values)

    def _apply_rule(self, rule: Rule) -> bool:
        try:
            applied_rule, value, other_roots = rule.evaluate(self.values)
        except UndefinedError:
            self.planner.failed_rules.add(rule)
            return False
        inputs = {name: self.steps[name] for name in rule.inputs}
        was_rounded, precision = False, self.precision
        if rule.exact_rule:
            was_rounded = not _are_equal(evaluate_formula(rule.formula, self.values), value)
            precision = Precision(rule.table_decimals)
        elif rule.is_integer:
            assert isinstance(value, Real)
            value = Real.from_number(value.round_to_exponent(0))
        elif self.round_steps and not (applied_rule.is_unrounded or applied_rule.has_integer_result):
            unrounded, value = value, self.precision.round_value(value)
            was_rounded = not _are_equal(unrounded, value)
        if not (rule.is_integer or applied_rule.is_unrounded or applied_rule.has_integer_result):
            was_rounded |= any(step.was_rounded for step in inputs.values())
        if rule.name in self.total_names and not was_rounded and isinstance(value, Real | Column):
            precision = precision.widen_for_short_value(value)
        self.values[rule.name] = value
        self.steps[rule.name] = Step(
            rule.name, value, precision, applied_rule, inputs, was_rounded, other_roots
        )
        return True

    def list_required_steps(self, targets: Iterable[str], priority: Iterable[str] = ()) -> list[Step]:
        """Return the steps that `targets` depend on: each after its inputs, otherwise in `priority` order."""

        def append_with_inputs(names: Iterable[str], ordered: dict[str, Step]) -> dict[str, Step]:
            for name in names:
                if name not in ordered:
                    append_with_inputs(self.steps[name].inputs, ordered)
                    ordered[name] = self.steps[name]
            return ordered

        required = append_with_inputs(filter(self.steps.__contains__, targets), {})
        return list(append_with_inputs([*filter(required.__contains__, priority), *required], {}).values())


def _are_equal(left: Value, right: Value) -> bool:
    if isinstance(left, Column) and isinstance(right, Column):
        return not any((left - right).numerators)
    return left == right
