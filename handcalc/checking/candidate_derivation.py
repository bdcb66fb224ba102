"""One hypothesis of how a submitted value was computed."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from handcalc.checking.conventions import ConventionRules, Derivation
from handcalc.checking.derivations import find_derivations
from handcalc.checking.reevaluation import CachingEvaluator, OverridesByName, ValueOverride
from handcalc.checking.rounding_policies import COEFFICIENT_CLASSES, RoundingPolicy
from handcalc.checking.step_plans import (
    DerivationStep,
    StepPlan,
    Substitution,
    intern_plan,
    list_distinct_plans,
)
from handcalc.checking.submitted_value import SubmittedValue
from handcalc.engine.evaluation import Value
from handcalc.engine.real import Real


@dataclass(frozen=True, eq=False)
class UpstreamError:
    """The effect of an error in an unwritten step: replacement rules, replacement values, or both."""

    derivation: Derivation = ()
    known: Mapping[str, Value] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return bool(self.derivation or self.known)


NO_UPSTREAM_ERROR = UpstreamError()


@dataclass(frozen=True)
class StudentState:
    """The values available to a student at one step: the known ones and those graded so far."""

    convention_rules: ConventionRules
    known: Mapping[str, Value]
    overrides: OverridesByName
    evaluator: CachingEvaluator

    @cached_property
    def unrounded_values_cache(self) -> dict[tuple[StepPlan, UpstreamError], dict[str, Value] | None]:
        return {}

    @cached_property
    def reachability_cache(self) -> dict[object, bool]:
        return {}

    @cached_property
    def submitted_names(self) -> frozenset[str]:
        return frozenset(self.overrides)

    @cached_property
    def scalar_names(self) -> frozenset[str]:
        """The submitted names that are not columns."""
        return frozenset(
            name for name, overrides in self.overrides.items() if overrides[0].submitted.row is None
        )

    @cached_property
    def rounded_names(self) -> frozenset[str]:
        return frozenset(
            name for name, group in self.overrides.items() if any(item.is_rounded for item in group)
        )

    @cached_property
    def incorrect_names(self) -> frozenset[str]:
        return frozenset(
            name for name, group in self.overrides.items() if any(item.is_incorrect for item in group)
        )

    @cached_property
    def coefficient_names(self) -> frozenset[str]:
        """The submitted names that a policy may round to a precision of their own."""
        rules = self.convention_rules
        return frozenset(
            name
            for name in self.overrides
            if name in rules.rules and rules.get_quantity(name).rounding_class in COEFFICIENT_CLASSES
        )

    @property
    def has_submitted_cells(self) -> bool:
        return self.scalar_names != self.submitted_names

    def get_row_count(self, name: str) -> int:
        return self.convention_rules.get_row_count(name, self.known)

    def list_derivations(self, name: str) -> tuple[Derivation, ...]:
        """Return the derivations of `name`, without those that the submitted steps rule out."""
        if name in self.known:
            return ()
        derivations = find_derivations(self.convention_rules, name, self.submitted_names)
        complete_names = self.scalar_names.union(
            column_name
            for column_name in self.submitted_names - self.scalar_names
            if len(self.overrides[column_name]) == self.get_row_count(column_name)
        )
        available_names = complete_names.union(self.known, self.convention_rules.count_names)

        def is_written_out(names: set[str]) -> bool:
            return names <= available_names and len(names & complete_names) > 1

        standard_derivations = [
            derivation
            for derivation in derivations
            if derivation[-1].methods or derivation[-1] is self.convention_rules.rules[name][0]
        ]
        # A student who submitted every step of one derivation did not use another one unwritten.
        if any(
            is_written_out({rule.name for rule in derivation[:-1]}) for derivation in standard_derivations
        ):
            return tuple(
                derivation for derivation in derivations if available_names.issuperset(derivation[-1].inputs)
            )
        # One who submitted every input of a final rule used at least one submitted value.
        if any(is_written_out(set(derivation[-1].inputs)) for derivation in standard_derivations):
            return tuple(
                derivation
                for derivation in derivations
                if any(self.submitted_names.intersection(rule.inputs) for rule in derivation)
            )
        return derivations

    def build_candidate(
        self,
        derivation: Derivation,
        unrounded_names: frozenset[str] = frozenset(),
        upstream_error: UpstreamError = NO_UPSTREAM_ERROR,
    ) -> CandidateDerivation:
        """Substitute the submitted values into `derivation`; `unrounded_names` are recomputed."""
        return self.build_candidates((derivation,), unrounded_names, upstream_error)[0]

    def build_candidates(
        self,
        derivations: Sequence[Derivation],
        unrounded_names: frozenset[str] = frozenset(),
        upstream_error: UpstreamError = NO_UPSTREAM_ERROR,
    ) -> list[CandidateDerivation]:
        """As `build_candidate` for each of `derivations`, without those whose steps are duplicates."""
        fixed_names = (self.scalar_names - unrounded_names).union(upstream_error.known)
        substitution = Substitution(
            self.convention_rules,
            self.submitted_names,
            fixed_names,
            unrounded_names,
            upstream_error.derivation,
        )
        return [
            CandidateDerivation(self, group, plan, upstream_error)
            for plan, group in list_distinct_plans(tuple(derivations), substitution).items()
        ]


class CandidateDerivation(NamedTuple):
    state: StudentState
    derivations: Sequence[Derivation]  # all that have this plan
    plan: StepPlan
    upstream_error: UpstreamError

    @property
    def steps(self) -> tuple[DerivationStep, ...]:
        return self.plan.steps

    @property
    def overrides(self) -> list[ValueOverride]:
        return [override for name in self.plan.submitted_names for override in self.state.overrides[name]]

    @property
    def has_rounded_override(self) -> bool:
        return not self.state.rounded_names.isdisjoint(self.plan.submitted_names)

    @property
    def is_carried(self) -> bool:
        return not self.state.incorrect_names.isdisjoint(self.plan.submitted_names) or bool(
            self.upstream_error
        )

    def evaluate_steps(self, policy: RoundingPolicy) -> Mapping[str, Value] | None:
        state, key = self.state, (self.plan, self.upstream_error)
        if not policy and key in state.unrounded_values_cache:
            return state.unrounded_values_cache[key]
        values = {**state.known, **self.upstream_error.known}
        is_defined = state.evaluator.evaluate_steps(self.plan.steps, state.overrides, values, policy)
        if not policy:
            state.unrounded_values_cache[key] = values if is_defined else None
        return values if is_defined else None

    def compute_result(self, submitted: SubmittedValue, policy: RoundingPolicy) -> Real | None:
        values = self.evaluate_steps(policy)
        return None if values is None else submitted.select_value(values[submitted.name])

    def compute_perturbed_result(
        self, submitted: SubmittedValue, name: str, overrides: tuple[ValueOverride, ...]
    ) -> Real | None:
        """Return the unrounded result with `overrides` in place of those of `name`."""
        state = self.state
        values = {**state.known, **self.upstream_error.known}
        is_defined = state.evaluator.evaluate_steps(
            self.steps, {**state.overrides, name: overrides}, values, {}
        )
        return submitted.select_value(values[submitted.name]) if is_defined else None

    def replace_steps(self, steps: Iterable[DerivationStep]) -> CandidateDerivation:
        return self._replace(plan=intern_plan(tuple(steps)))

    def add_coefficient_rounding(self) -> CandidateDerivation | None:
        """Let a policy round submitted coefficients again (6.4027 used as 6.4). None if there are none."""
        if self.state.coefficient_names.isdisjoint(self.plan.submitted_names):
            return None
        steps = []
        for step in self.steps:
            steps.append(step)
            if step.is_submitted and step.rule is None and step.name in self.state.coefficient_names:
                rounding_class = self.state.convention_rules.get_quantity(step.name).rounding_class
                steps.append(DerivationStep(step.name, rounding_class, None))
        return self.replace_steps(steps) if len(steps) > len(self.steps) else None
