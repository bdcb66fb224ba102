"""The context of a wrong value, and the wrong formulas that may have produced it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property
from itertools import chain, product
from typing import TypeAlias

from handcalc.checking.candidate_derivation import (
    NO_UPSTREAM_ERROR,
    CandidateDerivation,
    StudentState,
    UpstreamError,
)
from handcalc.checking.conventions import Derivation
from handcalc.checking.derivations import find_error_derivations, list_final_rules
from handcalc.checking.follow_through import iter_mixed_precision_candidates
from handcalc.checking.reference_solution import ReferenceSolution
from handcalc.checking.rounding_policies import COMMON_POLICIES, MIN_FIGURES, RoundingPolicy
from handcalc.checking.submitted_value import SubmittedValue
from handcalc.checking.transcription_errors import DECIMAL_POINT_SHIFTS
from handcalc.engine.evaluation import evaluate_or_none
from handcalc.engine.formula import Formula, list_operands
from handcalc.engine.real import Real
from handcalc.engine.rules import Rule

NEAR_MATCH_TOLERANCE = Real.from_number(1, 8)  # an error this close is tried with rounding too
LIKELY_DERIVATION_COUNT = 3  # those in which a miscopied result, or a second fault, is looked for


@dataclass(eq=False, slots=True)  # not frozen, which would triple the cost of each candidate
class ErrorCause:
    id: str
    step_name: str  # the quantity with the error, which may be an unwritten earlier one
    rule: Rule | None = None  # the correct rule
    formula: Formula | None = None  # the formula that was evaluated instead
    row: int | None = None
    operand: str | None = None  # the quantity that was miscopied, or written instead
    transcription: tuple[Decimal, Decimal] | None = None  # the correct number, and the wrong one
    upstream_error: UpstreamError = field(default=NO_UPSTREAM_ERROR, repr=False)
    needs_rounding: bool = False  # it matches only under an assumed rounding policy


ErrorCandidates: TypeAlias = Iterator[tuple[ErrorCause, Real]]  # each cause with the value that it gives


@dataclass(frozen=True)
class DiagnosisContext:
    """A submitted value that differs from the expected one, and the student's state at that step."""

    submitted: SubmittedValue
    state: StudentState
    reference: ReferenceSolution
    submitted_names: frozenset[str]  # every name in the work, graded yet or not

    @cached_property
    def expected(self) -> Real:
        return self.reference.get_expected(self.submitted)

    @property
    def is_count(self) -> bool:
        return self.submitted.name in self.state.convention_rules.count_names

    @cached_property
    def derivations(self) -> tuple[Derivation, ...]:
        return self.state.list_derivations(self.submitted.name)

    @cached_property
    def candidates(self) -> list[CandidateDerivation]:
        return self.state.build_candidates(self.derivations)

    @cached_property
    def intended_values(self) -> list[Real]:
        """The results that the student should have had, from the submitted values and the expected ones."""
        candidates = self.candidates[:LIKELY_DERIVATION_COUNT]
        for unrounded_names in self.unrounded_name_sets[1:]:
            candidates.append(self.state.build_candidate(self.derivations[0], unrounded_names))
        results = [
            candidate.compute_result(self.submitted, {}) for candidate in candidates if candidate.overrides
        ]
        return list({id(value): value for value in (*results, self.expected) if value is not None}.values())

    @cached_property
    def unrounded_name_sets(self) -> list[frozenset[str]]:
        """No name and, if any submitted input is rounded, every submitted name."""
        if any(candidate.has_rounded_override for candidate in self.candidates):
            return [frozenset(), self.state.submitted_names]
        return [frozenset()]

    @cached_property
    def formula_errors(self) -> list[tuple[ErrorCause, Real]]:
        return [*self._iter_input_errors(), *self._iter_variant_errors(), *self._iter_result_errors()]

    def matches_wrong_formula(self) -> bool:
        """Return whether a wrong formula gives a count, or MIN_FIGURES digits, which outweighs rounding."""
        if self.submitted.significant_figures < MIN_FIGURES and not self.is_count:
            return False
        return any(
            not cause.needs_rounding and self.submitted.matches_rounded(value)
            for cause, value in self.formula_errors
        )

    def evaluate_cause(self, cause: ErrorCause, derivations: Sequence[Derivation]) -> ErrorCandidates:
        """Yield the results from the submitted inputs, the unrounded ones and, if near, common policies."""
        submitted, state, upstream_error = self.submitted, self.state, cause.upstream_error
        candidates = [state.build_candidate(derivations[0], upstream_error=upstream_error)]
        if candidates[0].plan.submitted_names:
            candidates.append(state.build_candidate(derivations[0], state.submitted_names, upstream_error))
        all_results = (candidate.compute_result(submitted, {}) for candidate in candidates)
        results = [result for result in all_results if result is not None]
        yield from ((cause, result) for result in results)
        tolerance = abs(submitted.value) * NEAR_MATCH_TOLERANCE
        is_near = any(abs(result - submitted.value) <= tolerance for result in results)
        if not is_near or any(map(submitted.matches_rounded, results)):
            return
        attempts = chain(
            product(iter_mixed_precision_candidates(state, derivations, upstream_error), [RoundingPolicy()]),
            product(state.build_candidates(derivations, frozenset(), upstream_error), COMMON_POLICIES),
        )
        cause_with_rounding = replace(cause, needs_rounding=True)
        for candidate, policy in attempts:
            if (result := candidate.compute_result(submitted, policy)) is not None:
                yield cause_with_rounding if policy else cause, result
                if submitted.matches_rounded(result):
                    return

    def _iter_input_errors(self) -> ErrorCandidates:
        """Yield correct formulas applied to wrong inputs, which then affect every later step too."""
        name = self.submitted.name
        for error_id, known in self.reference.hooks.iter_input_errors(self.submitted, self.state):
            if name in known:
                yield ErrorCause(error_id, name), self.submitted.select_value(known[name])
            elif self.derivations:
                cause = ErrorCause(error_id, name, upstream_error=UpstreamError(known=known))
                yield from self.evaluate_cause(cause, self.derivations[:1])

    def _iter_variant_errors(self) -> ErrorCandidates:
        convention_rules, submitted_names = self.state.convention_rules, self.state.submitted_names
        for rule in list_final_rules(convention_rules, self.submitted.name, submitted_names):
            for error_variant, derivations in find_error_derivations(convention_rules, rule, submitted_names):
                cause = ErrorCause(error_variant.id, rule.name, rule, error_variant.formula)
                yield from self.evaluate_cause(cause, derivations)
        yield from self._iter_table_variant_errors()

    def _iter_table_variant_errors(self) -> ErrorCandidates:
        """Yield the error variants of the last step as they come out with printed tables."""
        for convention in self.reference.table_conventions:
            calculation = convention.calculation
            step = calculation.compute_step(self.submitted.name)
            if step is None or step.rule is None or not isinstance(step.value, Real):
                continue
            for variant in step.rule.error_variants:
                operands = list_operands(variant.formula)
                if variant.is_convention or not all(calculation.compute_step(name) for name, _ in operands):
                    continue
                value = evaluate_or_none(variant.formula, calculation.values, step.rule.uses_tables)
                if value is not None and (step.rule.uses_tables or step.was_rounded):
                    yield ErrorCause(variant.id, step.name, step.rule, variant.formula), value

    def _iter_result_errors(self) -> ErrorCandidates:
        """Yield another quantity's value, and the intended values with a wrong sign or scale."""
        name = self.submitted.name
        for other_name in self.state.convention_rules.get_quantity(name).confused_with:
            if (step := self.reference.calculation.compute_step(other_name)) is not None:
                cause = ErrorCause(self.reference.hooks.confusion_error_id, name, operand=other_name)
                yield cause, self.submitted.select_value(step.value)
        for value in self.intended_values:
            yield ErrorCause("sign-lost", name), -value
            for shift in DECIMAL_POINT_SHIFTS:
                yield ErrorCause("decimal-point", name), value * Real.from_number(Decimal(1).scaleb(shift))


def iter_formula_errors(context: DiagnosisContext) -> ErrorCandidates:
    return iter(context.formula_errors)


def iter_upstream_formula_errors(context: DiagnosisContext) -> ErrorCandidates:
    """Yield the error variants of the earlier steps that were not submitted."""
    state, seen_rules = context.state, set()
    for derivation in context.derivations:
        for step in state.build_candidate(derivation).steps[:-1]:
            rule = step.rule
            if rule is None or rule in seen_rules or step.name in context.submitted_names:
                continue
            seen_rules.add(rule)
            error_derivations = find_error_derivations(state.convention_rules, rule, state.submitted_names)
            for variant, (error_derivation, *_) in error_derivations:
                is_circular = any(other.name == context.submitted.name for other in error_derivation)
                if not variant.is_convention and not is_circular:
                    upstream_error = UpstreamError(error_derivation)
                    cause = ErrorCause(
                        variant.id, step.name, rule, variant.formula, upstream_error=upstream_error
                    )
                    yield from context.evaluate_cause(cause, (derivation,))
