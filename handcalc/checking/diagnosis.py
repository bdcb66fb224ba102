"""Reports a cause only if it reproduces the submitted value and the match is unlikely to be chance."""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from handcalc.checking import miscopied_values, row_errors
from handcalc.checking.error_candidates import (
    DiagnosisContext,
    ErrorCandidates,
    ErrorCause,
    iter_formula_errors,
    iter_upstream_formula_errors,
)
from handcalc.checking.rounding_policies import MIN_FIGURES
from handcalc.checking.submitted_value import SubmittedValue
from handcalc.engine.real import Real

# Candidates within this factor of the submitted value count towards the probability of a chance match.
MATCH_WINDOW_FACTOR = Decimal("1.5")
# A random wrong value is this many times less likely to be far from every intended value than near one.
OUTSIDE_WINDOW_ODDS = 10


class ErrorFamily(NamedTuple):
    iter_candidates: Callable[[DiagnosisContext], ErrorCandidates]
    max_match_probability: Decimal  # that any of its candidates matches a random wrong value
    min_candidate_count: int = 1  # in any window; lets a value with too few digits skip the family


ERROR_FAMILIES = (
    ErrorFamily(iter_formula_errors, Decimal("0.06")),
    ErrorFamily(row_errors.iter_total_errors, Decimal("0.12")),
    ErrorFamily(iter_upstream_formula_errors, Decimal("0.04")),
    ErrorFamily(miscopied_values.iter_miscopied_results, Decimal("0.015"), 10),
    ErrorFamily(miscopied_values.iter_miscopied_operands, Decimal("0.015"), 20),
    ErrorFamily(row_errors.iter_upstream_row_errors, Decimal("0.01"), 20),
    ErrorFamily(miscopied_values.iter_miscopied_cells, Decimal("0.03"), 30),
    ErrorFamily(miscopied_values.iter_transposed_inputs, Decimal("0.01"), 5),
    ErrorFamily(miscopied_values.iter_miscopied_inputs, Decimal("0.015"), 30),
)


@dataclass(frozen=True)
class Diagnosis:
    causes: tuple[ErrorCause, ...] = ()  # several errors can give the same number
    value: Real | None = None  # the unrounded result of the first cause
    rank: int = len(ERROR_FAMILIES)  # the index of the family; lower is more likely


def diagnose_error(context: DiagnosisContext, is_exhaustive: bool = True) -> Diagnosis:
    submitted = context.submitted
    if submitted.relation:
        return Diagnosis()
    if submitted.error_id:
        cause = ErrorCause(submitted.error_id, submitted.name, row=submitted.source_row)
        return Diagnosis((cause,), submitted.value, 0)
    # A wrong count comes from a wrong formula, not from random arithmetic, so no match is chance.
    match_probability = Decimal(0)
    if not context.is_count:
        match_probability = _estimate_match_probability(submitted, context.intended_values)
    number = submitted.value.to_decimal()
    low, high = sorted((number / MATCH_WINDOW_FACTOR, number * MATCH_WINDOW_FACTOR))
    families = ERROR_FAMILIES if is_exhaustive and match_probability else ERROR_FAMILIES[:1]
    for rank, family in enumerate(families):
        if rank > 0 and match_probability * family.min_candidate_count > family.max_match_probability:
            continue
        candidates = list(family.iter_candidates(context))
        matches = [
            (cause, value)
            for cause, value in candidates
            if submitted.matches_with_trailing_zeros(value, MIN_FIGURES)
            or (rank == 0 and _matches_when_truncated(submitted, value))
        ]
        if not matches:
            continue
        values_in_window = {
            value.round_to_exponent(submitted.decimal_exponent or 0)
            for _, value in candidates
            if low <= value.to_decimal() <= high
        }
        matches = [(cause, value) for cause, value in matches if not cause.needs_rounding] or matches
        is_exact_cell = submitted.row and any(
            cause.formula and value == submitted.value for cause, value in matches
        )
        is_significant = match_probability * max(1, len(values_in_window)) <= family.max_match_probability
        if is_exact_cell or is_significant:
            return Diagnosis(tuple(dict.fromkeys(cause for cause, _ in matches)), matches[0][1], rank)
    return Diagnosis()


def _matches_when_truncated(submitted: SubmittedValue, value: Real) -> bool:
    if not submitted.matches_rounded_or_truncated(value):
        return False
    return len((submitted.decimal_value or Decimal()).as_tuple().digits) > MIN_FIGURES


def _estimate_match_probability(submitted: SubmittedValue, intended_values: list[Real]) -> Decimal:
    """Return the probability that a random wrong value of this size and length is one given number."""
    number = submitted.value.to_decimal()
    if not number:
        return Decimal(1)
    probability = 2 * submitted.half_unit.to_decimal() / abs(number)
    max_ratio = MATCH_WINDOW_FACTOR + 1
    is_near = any(1 / max_ratio < value.to_decimal() / number < max_ratio for value in intended_values)
    return probability if is_near else probability / OUTSIDE_WINDOW_ODDS
