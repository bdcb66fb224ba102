"""Bounds how far the digits that were not written can move a result, so that searches can be skipped."""

from collections.abc import Sequence

from handcalc.checking.candidate_derivation import (
    NO_UPSTREAM_ERROR,
    CandidateDerivation,
    StudentState,
    UpstreamError,
)
from handcalc.checking.conventions import Derivation
from handcalc.checking.rounding_policies import UNWRITTEN_ROUNDING_TOLERANCE
from handcalc.checking.submitted_value import SubmittedValue
from handcalc.engine.real import Real

SAFETY_FACTOR = 2  # on a first-order bound, for the curvature of the formula
_TOLERANCE = UNWRITTEN_ROUNDING_TOLERANCE.to_decimal()


def select_reachable_derivations(
    submitted: SubmittedValue,
    state: StudentState,
    derivations: Sequence[Derivation],
    upstream_error: UpstreamError = NO_UPSTREAM_ERROR,
) -> Sequence[Derivation]:
    """Return `derivations` without those that no hidden digits can bring within tolerance of `submitted`."""
    if submitted.relation:
        return derivations
    excluded: set[Derivation] = set()
    for candidate in state.build_candidates(derivations, upstream_error=upstream_error):
        result = candidate.compute_result(submitted, {})
        if result is None or not candidate.plan.is_continuous:
            continue
        # Derivations that agree in every digit are forms of one formula, and equally sensitive.
        key = (submitted, result.components, frozenset(candidate.plan.submitted_names))
        if key not in state.reachability_cache:
            state.reachability_cache[key] = _is_reachable(submitted, candidate, result)
        if not state.reachability_cache[key]:
            excluded.update(candidate.derivations)
    return [derivation for derivation in derivations if derivation not in excluded]


def _is_reachable(submitted: SubmittedValue, candidate: CandidateDerivation, result: Real) -> bool:
    state, names = candidate.state, candidate.plan.submitted_names
    if not state.scalar_names.issuperset(names):
        return True  # a bound for each cell would cost more than the search
    number, target = result.to_decimal(), submitted.value.to_decimal()
    margin = submitted.max_hidden_amount.to_decimal() + abs(target) * _TOLERANCE
    for name in names:
        if abs(number - target) <= SAFETY_FACTOR * margin:
            return True
        moved = candidate.compute_perturbed_result(submitted, name, state.overrides[name][0].at_hidden_limit)
        if moved is None:
            return True
        margin += abs(moved.to_decimal() - number)
    return abs(number - target) <= SAFETY_FACTOR * margin
