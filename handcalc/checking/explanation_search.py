"""Searches for an explanation of an unexpected value that is no error: rounding, carrying or a convention."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import TypeAlias

from handcalc.checking.arithmetic_matching import ArithmeticMatch
from handcalc.checking.candidate_derivation import StudentState, UpstreamError
from handcalc.checking.conventions import get_rounding_class
from handcalc.checking.domain_checks import is_out_of_range
from handcalc.checking.error_candidates import DiagnosisContext
from handcalc.checking.explained_values import build_explained_value, reproduces_all_operands
from handcalc.checking.follow_through import (
    Explanation,
    explain_by_hidden_digits,
    explain_by_submitted_values,
    find_unwritten_rounding,
    is_within_tolerance,
)
from handcalc.checking.reevaluation import CELL_BUDGET, CachingEvaluator, ValueOverride
from handcalc.checking.reference_solution import Convention, ReferenceSolution
from handcalc.checking.results import GradedValue, ValueResult
from handcalc.checking.rounding_policies import (
    ALL_ROUNDING_CLASSES,
    LOOKUP_TABLE_POLICY,
    RoundingPolicy,
    exceeds_relative_tolerance,
)
from handcalc.checking.submitted_value import SubmittedByName, SubmittedValue
from handcalc.engine.columns import Column
from handcalc.engine.real import Real
from handcalc.engine.rounding import get_decimal_exponent

MAX_FAILED_SEARCHES = 6  # per column; its remaining cells get only the cheap searches
MAX_IGNORED_ERRORS = 3  # wrong values of which each in turn may have been left unused
MAX_ROUNDED_UPSTREAM_ERRORS = 2  # upstream errors that are combined with unwritten rounding
MAX_CACHED_EXPLANATIONS = 4  # per column

Attempts: TypeAlias = Iterator[tuple[Convention, Explanation | None]]


class ExplanationSearch:
    """Holds the values graded so far, since later values may be computed from them."""

    def __init__(self, reference: ReferenceSolution, submitted_by_name: SubmittedByName) -> None:
        self.reference = reference
        self.submitted_by_name = submitted_by_name
        self.evaluator = CachingEvaluator()
        self.overrides: dict[str, tuple[ValueOverride, ...]] = {}
        self.convention_by_name: dict[str, str] = {}  # for values that follow an alternative convention
        self.upstream_errors: list[UpstreamError] = []
        self.begin_quantity()

    def begin_quantity(self) -> None:
        self.evaluator.cell_budget = max(self.evaluator.cell_budget, CELL_BUDGET // 3)
        self.recent_explanations: list[Explanation] = []
        self.failure_count = 0

    @property
    def is_exhaustive(self) -> bool:
        return self.failure_count < MAX_FAILED_SEARCHES

    def build_state(self, convention: Convention, include_incorrect: bool = True) -> StudentState:
        """Return the graded values, without those that are valid only under another convention."""
        primary = self.reference.primary

        def is_applicable(name: str, override: ValueOverride) -> bool:
            if override.is_incorrect:
                return include_incorrect
            if self.convention_by_name.get(name, "") == convention.name:
                return True
            submitted = override.submitted
            if name in self.convention_by_name or (submitted.row and convention.known is not primary.known):
                return False
            return convention.compute_expected(submitted) == primary.compute_expected(submitted)

        overrides = {}
        for name, all_overrides in self.overrides.items():
            applicable = tuple(override for override in all_overrides if is_applicable(name, override))
            if applicable:
                # The evaluator caches by identity, so an unchanged tuple is reused.
                overrides[name] = all_overrides if len(applicable) == len(all_overrides) else applicable
        return StudentState(convention.convention_rules, convention.known, overrides, self.evaluator)

    def explain_value(
        self, context: DiagnosisContext, arithmetic_match: ArithmeticMatch | None
    ) -> GradedValue | None:
        graded = self._select_explanation(context, self._iter_explanations(context), arithmetic_match)
        submitted, expected = context.submitted, context.expected
        if graded is None and submitted.is_acceptable_for(expected):
            return GradedValue(ValueResult(submitted, expected, "rounding", "cut"), expected)
        return graded

    def explain_by_unwritten_rounding(
        self, context: DiagnosisContext, arithmetic_match: ArithmeticMatch | None
    ) -> GradedValue | None:
        match = find_unwritten_rounding(
            context.submitted, context.state, context.derivations, context.expected
        )
        return self._select_explanation(context, iter([(self.reference.primary, match)]), arithmetic_match)

    def _select_explanation(
        self, context: DiagnosisContext, attempts: Attempts, arithmetic_match: ArithmeticMatch | None
    ) -> GradedValue | None:
        for convention, explanation in attempts:
            if explanation is None:
                continue
            if arithmetic_match is None or reproduces_all_operands(explanation, arithmetic_match):
                self.recent_explanations = [explanation, *self.recent_explanations][:MAX_CACHED_EXPLANATIONS]
                value_result = build_explained_value(
                    context.submitted, context.expected, convention, explanation
                )
                return GradedValue(value_result, explanation.result)
        return None

    def _iter_explanations(self, context: DiagnosisContext) -> Attempts:
        """Yield the result of each search, from the most likely explanation to the least."""
        primary, submitted, expected = self.reference.primary, context.submitted, context.expected
        yield from self._iter_recent_explanations(submitted, expected)
        primary_states = [
            (primary, state) for state in (context.state, *self._add_printed_cells(submitted, context.state))
        ]
        # An exact match is named as table working, although the student's own z would explain it too.
        for convention in self.reference.table_conventions:
            table_value = convention.compute_expected(submitted)
            if table_value is not None and table_value != expected and submitted.matches_rounded(table_value):
                yield from _iter_written_explanations(
                    [(convention, self.build_state(convention))], context, {}
                )
        for policy in self._instructed_policies:
            yield from _iter_written_explanations(primary_states, context, policy)
        if submitted.is_acceptable_for(expected) or submitted.relation:
            return
        alternative_states = [
            (convention, self.build_state(convention))
            for convention in self.reference.alternatives
            if self.may_follow_convention(convention, submitted, expected)
        ]
        yield from _iter_written_explanations(alternative_states, context, {})
        for upstream_error in self.upstream_errors:
            yield primary, _explain_by_upstream_error(context, upstream_error)
        all_states = primary_states + alternative_states
        if _depends_on_lookup(context):
            for policy in self._instructed_policies:
                yield from _iter_written_explanations(all_states, context, policy | LOOKUP_TABLE_POLICY)
        if not self.is_exhaustive:
            return
        is_excusable = not is_out_of_range(submitted, self.reference) and not context.matches_wrong_formula()
        if is_excusable:
            for convention, state in all_states:
                derivations = (
                    state.list_derivations(submitted.name) if convention.name else context.derivations
                )
                convention_expected = convention.compute_expected(submitted) or expected
                yield convention, find_unwritten_rounding(submitted, state, derivations, convention_expected)
        if context.state.incorrect_names:
            for explanation in self._iter_explanations_after_error(context, is_excusable):
                yield primary, explanation

    def _iter_recent_explanations(self, submitted: SubmittedValue, expected: Real) -> Attempts:
        """Try what explained the previous cells, since a column is usually computed in one way."""
        primary = self.reference.primary
        for recent in self.recent_explanations:
            candidate = recent.candidate
            if candidate.state.convention_rules is not primary.convention_rules:
                continue
            result = candidate.compute_result(submitted, recent.policy)
            if result is None or not submitted.is_acceptable_for(result):
                continue
            if recent.policy in self._instructed_policies or is_within_tolerance(
                submitted, candidate, expected
            ):
                yield primary, replace(recent, result=result)

    def _iter_explanations_after_error(
        self, context: DiagnosisContext, is_excusable: bool
    ) -> Iterator[Explanation | None]:
        """Unless `is_excusable`, unwritten rounding explains the value only together with a wrong one."""
        submitted, expected = context.submitted, context.expected
        state, derivations = context.state, context.derivations
        yield explain_by_hidden_digits(submitted, state, derivations)
        if not is_excusable:
            yield find_unwritten_rounding(submitted, state, derivations, expected, only_carried=True)
        for upstream_error in self.upstream_errors[:MAX_ROUNDED_UPSTREAM_ERRORS]:
            yield find_unwritten_rounding(submitted, state, derivations, expected, upstream_error)
        # One of several wrong values may not have been used in this step.
        incorrect_names = [name for name, overrides in state.overrides.items() if overrides[0].is_incorrect]
        if 1 < len(incorrect_names) <= MAX_IGNORED_ERRORS:
            for ignored_name in incorrect_names:
                overrides = {name: group for name, group in state.overrides.items() if name != ignored_name}
                reduced_state = replace(state, overrides=overrides)
                yield explain_by_submitted_values(
                    submitted, reduced_state, reduced_state.list_derivations(submitted.name)
                )
        # A value may be miscopied onto the page while the correct one is used.
        correct_state = self.build_state(self.reference.primary, include_incorrect=False)
        derivations = correct_state.list_derivations(submitted.name)
        yield explain_by_submitted_values(submitted, correct_state, derivations)
        if is_excusable:
            yield find_unwritten_rounding(submitted, correct_state, derivations, expected)

    @cached_property
    def _instructed_policies(self) -> list[RoundingPolicy]:
        """No rounding, and the sheet's instruction to round each step if it has one."""
        if self.reference.printed_convention is self.reference.primary:
            return [{}]
        return [{}, dict.fromkeys(ALL_ROUNDING_CLASSES, self.reference.model.precision)]

    def _add_printed_cells(self, submitted: SubmittedValue, state: StudentState) -> Iterator[StudentState]:
        """Yield `state` with row 1 of each input column as a guided worksheet prints it, if that adds any."""
        if submitted.row is not None:
            return
        overrides = dict(state.overrides)
        for name in self.reference.calculation.steps[submitted.name].inputs:
            step = self.reference.printed_convention.calculation.compute_step(name)
            cells = overrides.get(name, ())
            if not (step and step.rule and isinstance(step.value, Column)):
                continue
            if all(cell.submitted.row != 1 for cell in cells):
                digits = step.round_cells_for_display(step.value.select_rows([0]))[0]
                printed_cell = SubmittedValue(
                    name, Real.from_number(digits), get_decimal_exponent(digits), str(digits), row=1
                )
                overrides[name] = (ValueOverride(printed_cell, step.value[0], "correct"), *cells)
        if overrides != state.overrides:
            yield replace(state, overrides=overrides)

    def may_follow_convention(
        self, convention: Convention, submitted: SubmittedValue, expected: Real
    ) -> bool:
        has_other_inputs = convention.known is not self.reference.primary.known
        if submitted.name in convention.known or (submitted.row and has_other_inputs):
            return False
        if convention.name in self.reference.hooks.exclusive_conventions and self._is_contradicted(
            convention
        ):
            return False
        is_in_use = convention.name in self.convention_by_name.values()
        if convention.name in self.reference.hooks.scaling_conventions:
            if not self._changes_rule(convention, submitted.name):
                # Scaled values are valid inputs only where the factor cancels.
                return is_in_use and convention.compute_expected(submitted) == expected
            if self._has_unscaled_value(convention, submitted):
                return False
        value = convention.compute_expected(submitted)
        return value is not None and (value != expected or is_in_use)

    def _is_contradicted(self, convention: Convention) -> bool:
        """Return whether some value was right under the primary convention and not under `convention`."""
        for submitted in chain.from_iterable(self.submitted_by_name.values()):
            expected, alternative = (
                c.compute_expected(submitted) for c in (self.reference.primary, convention)
            )
            if expected is None or alternative is None or not submitted.matches_rounded(expected):
                continue
            if not submitted.is_acceptable_for(alternative) and exceeds_relative_tolerance(
                alternative, expected
            ):
                return True
        return False

    def _changes_rule(self, convention: Convention, name: str) -> bool:
        primary_rules = self.reference.primary.convention_rules.rules
        return convention.convention_rules.rules.get(name) is not primary_rules.get(name)

    def _has_unscaled_value(self, convention: Convention, submitted: SubmittedValue) -> bool:
        """Return whether another quantity that `convention` scales was submitted without the factor."""
        for name, (other, *_) in self.submitted_by_name.items():
            if other is not submitted and self._changes_rule(convention, name):
                expected = self.reference.primary.compute_expected(other)
                if expected and not exceeds_relative_tolerance(other.value, expected):
                    return True
        return False


def _iter_written_explanations(
    states: list[tuple[Convention, StudentState]], context: DiagnosisContext, policy: RoundingPolicy
) -> Attempts:
    submitted = context.submitted
    for convention, state in states:
        derivations = state.list_derivations(submitted.name) if convention.name else context.derivations
        yield convention, explain_by_submitted_values(submitted, state, derivations, written_policy=policy)


def _depends_on_lookup(context: DiagnosisContext) -> bool:
    return any(
        get_rounding_class(rule, context.state.convention_rules) == "lookup"
        for derivation in context.derivations
        for rule in derivation[:-1]
    )


def _explain_by_upstream_error(
    context: DiagnosisContext, upstream_error: UpstreamError
) -> Explanation | None:
    submitted, state = context.submitted, context.state
    changes_row_count = any(
        isinstance(value, Column) and name in state.known and len(value) != state.get_row_count(name)
        for name, value in upstream_error.known.items()
    )
    has_cells = submitted.row is not None or state.has_submitted_cells
    if submitted.name in state.known or (has_cells and changes_row_count):
        return None
    return explain_by_submitted_values(submitted, state, context.derivations, upstream_error)
