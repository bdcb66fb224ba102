"""Builds the result for a wrong value: its causes, the rule probably used, and the inputs to ask for."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from handcalc.checking.candidate_derivation import CandidateDerivation
from handcalc.checking.conventions import Derivation
from handcalc.checking.diagnosis import Diagnosis
from handcalc.checking.domain_checks import is_out_of_range
from handcalc.checking.error_candidates import LIKELY_DERIVATION_COUNT, DiagnosisContext, ErrorCause
from handcalc.checking.follow_through import find_unwritten_rounding
from handcalc.checking.policy_search import find_most_sensitive_step
from handcalc.checking.results import GradedValue, ValueResult
from handcalc.engine.real import Real
from handcalc.engine.rounding import get_decimal_exponent, round_and_trim, to_exact_decimal
from handcalc.engine.rules import Rule

EXTRA_DISPLAY_DIGITS = 3  # of an unrounded value that is shown beside the rounded one
ROUNDING_ERROR_IDS = frozenset({"rounded-too-early", "rounded-too-far"})


def add_rounding_cause(
    context: DiagnosisContext,
    diagnosis: Diagnosis,
    earlier_results: Iterable[ValueResult],
    is_exhaustive: bool,
) -> Diagnosis:
    """Return `diagnosis` with `rounded-too-far` or `rounded-too-early` if one of them applies."""
    submitted, expected = context.submitted, context.expected
    is_rounded = submitted.matches_with_trailing_zeros(expected, allow_truncation=True)
    if is_rounded and submitted.is_too_coarse_for(expected):
        return Diagnosis((ErrorCause("rounded-too-far", submitted.name),), expected)
    derivations = context.derivations
    # Among the many results that a slip can give, a match by an unlikely derivation is mostly chance.
    if any(
        result.verdict == "wrong" and ROUNDING_ERROR_IDS.isdisjoint(result.error_ids)
        for result in earlier_results
    ):
        derivations = tuple(
            candidate.derivations[0] for candidate in context.candidates[:LIKELY_DERIVATION_COUNT]
        )
    early_rounding = _find_early_rounding(context, derivations) if is_exhaustive else None
    if early_rounding is None:
        return diagnosis
    cause, value = early_rounding
    if diagnosis.rank == 0:  # only a wrong formula is more likely
        return replace(diagnosis, causes=(*diagnosis.causes, cause))
    return replace(diagnosis, causes=(cause, *diagnosis.causes), value=value)


def _find_early_rounding(
    context: DiagnosisContext, derivations: Sequence[Derivation]
) -> tuple[ErrorCause, Real | None] | None:
    """Return the unwritten step whose ordinary rounding reproduces the value, and the result."""
    submitted = context.submitted
    if submitted.relation or submitted.arithmetic or context.matches_wrong_formula():
        return None
    # An impossible value is not excused within the tolerance either, so that is searched too.
    for within_tolerance in (False, True) if is_out_of_range(submitted, context.reference) else (False,):
        match = find_unwritten_rounding(
            submitted, context.state, derivations, context.expected, within_tolerance=within_tolerance
        )
        if match and (sensitive_step := find_most_sensitive_step(submitted, match.candidate, match.policy)):
            name, value = sensitive_step
            rounded = to_exact_decimal(value) if isinstance(value, Real) else None
            unrounded = (match.candidate.evaluate_steps({}) or {}).get(name)
            transcription = None
            if rounded is not None and isinstance(unrounded, Real):
                exponent = get_decimal_exponent(rounded) - EXTRA_DISPLAY_DIGITS
                transcription = (round_and_trim(unrounded, exponent), rounded)
            return ErrorCause("rounded-too-early", name, transcription=transcription), match.result
    return None


def shares_error(context: DiagnosisContext, diagnosis: Diagnosis, earlier: ValueResult) -> bool:
    """Return whether one error explains both values: they are swapped, or the limits of one interval."""
    names = (earlier.submitted.name, context.submitted.name)
    error_ids = {cause.id for cause in diagnosis.causes}.intersection(earlier.error_ids)
    if not error_ids or names[0] == names[1]:
        return False
    is_interval = any(
        (interval.low, interval.high) == names for interval in context.reference.model.sheet.intervals
    )
    return is_interval or not error_ids.isdisjoint(context.reference.hooks.swap_error_ids)


def build_wrong_value(context: DiagnosisContext, diagnosis: Diagnosis) -> GradedValue:
    submitted, causes = context.submitted, diagnosis.causes
    default_rule = context.reference.calculation.steps[submitted.name].rule
    candidate = _select_likeliest_candidate(context, default_rule)
    rule = next(
        (cause.rule for cause in causes if cause.rule and cause.step_name == submitted.name),
        candidate.steps[-1].rule if candidate else default_rule,
    )
    value_result = ValueResult(
        submitted,
        context.expected,
        "wrong",
        "unexplained",
        causes=causes,
        rule=rule,
        follow_through_value=(
            candidate.compute_result(submitted, {}) if candidate and candidate.is_carried else None
        ),
        suggested_names=() if causes or rule is None else _list_unsubmitted_inputs(context, rule),
    )
    return GradedValue(value_result, _infer_unrounded_value(context, diagnosis))


def _select_likeliest_candidate(
    context: DiagnosisContext, default_rule: Rule | None
) -> CandidateDerivation | None:
    """Among those with submitted values, return the first with all its inputs, else with `default_rule`."""
    state = context.state
    available_names = state.submitted_names.union(state.known, state.convention_rules.count_names)
    fallback = None
    for candidate in context.candidates:
        rule = candidate.steps[-1].rule
        if rule is None or not candidate.overrides:
            continue
        if available_names.issuperset(rule.inputs):
            return candidate
        if fallback is None and rule is default_rule:
            fallback = candidate
    return fallback


def _infer_unrounded_value(context: DiagnosisContext, diagnosis: Diagnosis) -> Real | None:
    """Return the value that the student's calculator held, or None if its further digits are unknown."""
    submitted, expected = context.submitted, context.expected
    if diagnosis.causes and diagnosis.value is not None:
        cause = diagnosis.causes[0]
        if cause.operand or not cause.transcription:
            return diagnosis.value
    is_integer_step = (
        submitted.decimal_exponent == 0 and Real.from_number(expected.round_to_exponent(0)) == expected
    )
    return submitted.value if submitted.decimal_exponent is None or is_integer_step else None


def _list_unsubmitted_inputs(context: DiagnosisContext, rule: Rule) -> tuple[str, ...]:
    convention_rules = context.state.convention_rules
    available_names = context.submitted_names.union(context.state.known, convention_rules.row_count_names)
    return tuple(
        name
        for name in rule.inputs
        if name not in available_names and convention_rules.get_quantity(name).value_type != "matrix"
    )
