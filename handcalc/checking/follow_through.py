"""Tests whether a submitted value follows from earlier submitted values, or from ordinary rounding."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations

from handcalc.checking.candidate_derivation import (
    NO_UPSTREAM_ERROR,
    CandidateDerivation,
    StudentState,
    UpstreamError,
)
from handcalc.checking.conventions import Derivation
from handcalc.checking.policy_search import PolicySearch
from handcalc.checking.reevaluation import ValueOverride
from handcalc.checking.rounding_policies import MIN_FIGURES, RoundingPolicy, is_within_rounding_tolerance
from handcalc.checking.sensitivity import select_reachable_derivations
from handcalc.checking.submitted_value import SubmittedValue
from handcalc.engine.real import ZERO, Real

MAX_MIXED_PRECISION_VALUES = 4  # submitted values that are each tried both as written and unrounded
MAX_UNCERTAIN_VALUES = 12  # submitted values whose unknown further digits widen the tolerance


@dataclass(frozen=True)
class Explanation:
    candidate: CandidateDerivation
    policy: RoundingPolicy
    result: Real | None  # None if it depends on unknown digits


def is_rounded_twice(submitted: SubmittedValue, value: Real) -> bool:
    """Return whether double rounding of `value` gives `submitted`, as in 6.4449 → 6.445 → 6.45."""
    if submitted.decimal_exponent is None:
        return False
    if not is_within_rounding_tolerance(submitted.value, value):
        return False
    intermediate_values = (
        Real.from_number(value.round_to_exponent(submitted.decimal_exponent - extra_digits))
        for extra_digits in (1, 2)
    )
    return any(map(submitted.matches_rounded, intermediate_values))


def iter_mixed_precision_candidates(
    state: StudentState, derivations: Sequence[Derivation], upstream_error: UpstreamError
) -> Iterator[CandidateDerivation]:
    """Yield each derivation with the submitted values as written, then with some or all unrounded."""
    as_written = state.build_candidates(derivations, upstream_error=upstream_error)
    yield from as_written
    if any(candidate.plan.submitted_names for candidate in as_written):
        # Everything unrounded; then as written: the coefficients, the cells, both, or the primary ones.
        coefficient_names = state.coefficient_names & state.scalar_names
        get_quantity = state.convention_rules.get_quantity
        primary_names = {name for name in coefficient_names if get_quantity(name).rounding_class == "primary"}
        unrounded_name_sets = (
            state.submitted_names,
            state.submitted_names - coefficient_names,
            state.scalar_names,
            state.scalar_names - coefficient_names,
            state.submitted_names - primary_names,
        )
        for unrounded_names in dict.fromkeys(filter(None, unrounded_name_sets)):
            yield from state.build_candidates(derivations, unrounded_names, upstream_error)
    for candidate in as_written:
        rounded_names = [name for name in candidate.plan.submitted_names if name in state.rounded_names]
        for name_count in range(1, len(rounded_names)):
            for names in combinations(rounded_names[-MAX_MIXED_PRECISION_VALUES:], name_count):
                yield state.build_candidate(candidate.derivations[0], frozenset(names), upstream_error)


def explain_by_submitted_values(
    submitted: SubmittedValue,
    state: StudentState,
    derivations: Sequence[Derivation],
    upstream_error: UpstreamError = NO_UPSTREAM_ERROR,
    written_policy: RoundingPolicy | None = None,
) -> Explanation | None:
    """`written_policy` is rounding that counts as written: the sheet's instruction, or a table's digits."""
    policy = written_policy or {}
    rejected_results = set()

    def iter_candidates() -> Iterator[CandidateDerivation]:
        yield from state.build_candidates(derivations, upstream_error=upstream_error)
        reachable = (
            derivations
            if policy
            else select_reachable_derivations(submitted, state, derivations, upstream_error)
        )
        yield from iter_mixed_precision_candidates(state, reachable, upstream_error)

    for candidate in iter_candidates():
        result = candidate.compute_result(submitted, policy)
        if result is None or result.components in rejected_results:
            continue
        if submitted.is_acceptable_for(result) or is_rounded_twice(submitted, result):
            return Explanation(candidate, policy, result)
        rejected_results.add(result.components)
    return None


def is_within_tolerance(submitted: SubmittedValue, candidate: CandidateDerivation, expected: Real) -> bool:
    """After a wrong value, the tolerance is measured from what `candidate` gives with no further rounding."""
    reference_value = candidate.compute_result(submitted, {}) if candidate.is_carried else expected
    return reference_value is not None and is_within_rounding_tolerance(submitted.value, reference_value)


def find_unwritten_rounding(
    submitted: SubmittedValue,
    state: StudentState,
    derivations: Sequence[Derivation],
    expected: Real,
    upstream_error: UpstreamError = NO_UPSTREAM_ERROR,
    within_tolerance: bool = True,
    only_carried: bool = False,
) -> Explanation | None:
    """Find an ordinary rounding policy for the unwritten steps that reproduces `submitted`.

    `within_tolerance` selects the derivations that are within tolerance, or only the others.
    `only_carried` selects those that use a wrong value.
    """
    if submitted.decimal_exponent is None and not submitted.relation:
        return None  # an exact form such as 6/5 is not a rounded value
    if within_tolerance and not is_within_rounding_tolerance(submitted.value, expected):
        derivations = select_reachable_derivations(submitted, state, derivations, upstream_error)
    as_written = state.build_candidates(derivations, frozenset(), upstream_error)
    rounded_again = filter(None, (candidate.add_coefficient_rounding() for candidate in as_written))
    attempts = [(candidate, True) for candidate in rounded_again]
    attempts += [(candidate, False) for candidate in as_written]
    if any(candidate.plan.submitted_names for candidate in as_written):
        # An input that equals its expected value (7.000) hides digits too if a value before it is rounded.
        has_rounded_input = any(candidate.has_rounded_override for candidate in as_written)
        for candidate in state.build_candidates(derivations, state.submitted_names, upstream_error):
            if has_rounded_input or candidate.has_rounded_override:
                attempts.append((candidate, False))
    for candidate, only_coefficients in attempts:
        if only_carried and not candidate.is_carried:
            continue
        if is_within_tolerance(submitted, candidate, expected) == within_tolerance:
            policy = PolicySearch(submitted, candidate).find_policy(only_coefficients)
            if policy is not None:
                return Explanation(candidate, policy, candidate.compute_result(submitted, policy))
    return None


def explain_by_hidden_digits(
    submitted: SubmittedValue, state: StudentState, derivations: Sequence[Derivation]
) -> Explanation | None:
    """Explain `submitted` by inputs with unknown further digits, each up to half a unit from its text."""
    derivations = select_reachable_derivations(submitted, state, derivations)
    perturb_overrides = cache(_perturb_overrides)  # the evaluator caches by identity
    tested_results = set()
    for unrounded_names in frozenset(), state.submitted_names:
        for candidate in state.build_candidates(derivations, unrounded_names):
            uncertain_overrides = list(filter(_has_unknown_digits, candidate.overrides))
            result = candidate.compute_result(submitted, {}) if uncertain_overrides else None
            # Derivations that agree in every digit are forms of one formula, and equally sensitive.
            if (
                result is None
                or (key := (result.components, frozenset(uncertain_overrides))) in tested_results
            ):
                continue
            tested_results.add(key)
            tolerance = submitted.half_unit
            for override in uncertain_overrides[-MAX_UNCERTAIN_VALUES:]:
                name = override.submitted.name
                bounds = (
                    candidate.compute_perturbed_result(
                        submitted, name, perturb_overrides(state.overrides[name], override, sign)
                    )
                    for sign in (1, -1)
                )
                tolerance += max((abs(bound - result) for bound in bounds if bound is not None), default=ZERO)
            if abs(submitted.value - result) <= tolerance and not submitted.is_too_coarse_for(result):
                return Explanation(candidate, {}, None)
    return None


def _has_unknown_digits(override: ValueOverride) -> bool:
    """A short wrong integer such as 2 is taken as exact, not as the range 1.5 to 2.5."""
    submitted = override.submitted
    if (
        override.verdict == "wrong"
        and submitted.decimal_exponent == 0
        and submitted.decimal_value is not None
    ):
        if len(submitted.decimal_value.as_tuple().digits) == 1:
            return False
        if submitted.significant_figures < MIN_FIGURES:
            return override.unrounded_value is None
    return override.unrounded_value is None or override.is_incorrect


def _perturb_overrides(
    overrides: tuple[ValueOverride, ...], override: ValueOverride, sign: int
) -> tuple[ValueOverride, ...]:
    """Return `overrides` with the value of `override` moved by half a unit in the direction of `sign`."""
    perturbed = override.add_offset(override.submitted.half_unit * Real.from_number(sign))
    return tuple(perturbed if other is override else other for other in overrides)
