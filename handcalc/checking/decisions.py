"""Grades the decision of a test against the student's own p-value, or statistic and critical value."""

from collections.abc import Sequence
from typing import NamedTuple

from handcalc.checking.reference_solution import ReferenceSolution
from handcalc.checking.results import ValueResult, Verdict, VerdictReason
from handcalc.checking.submitted_value import SubmittedValue
from handcalc.core.formula_sheet import HypothesisTestSpec
from handcalc.engine.real import ONE, ZERO, Real

DECISION = "decision"  # the name of a SubmittedValue that is 1 for "reject" and 0 for "do not reject"


class _Evidence(NamedTuple):
    is_rejected: bool
    value_results: Sequence[ValueResult]
    is_complete: bool = True  # False if the statistic or the critical value is not the student's own


def build_submitted_decision(is_rejected: bool, text: str) -> SubmittedValue:
    return SubmittedValue(DECISION, ONE if is_rejected else ZERO, None, text)


def list_decision_tests(reference: ReferenceSolution) -> list[HypothesisTestSpec]:
    """Return the equivalent forms of the test that a decision refers to; none if that is ambiguous."""
    scratch = reference.calculation.copy()
    tests = reference.model.select_decision_tests(())
    return [test for test in tests if scratch.compute_number(test.p_value) is not None]


def grade_decision(
    submitted: SubmittedValue, value_results: Sequence[ValueResult], reference: ReferenceSolution
) -> ValueResult:
    """`value_results` are those of the numbers in the same work."""
    tests = list_decision_tests(reference)
    alpha = Real.from_number(reference.model.problem.alpha)
    p_value = reference.printed_convention.calculation.copy().compute_number(tests[0].p_value)
    should_reject = (reference.get_number(tests[0].p_value) if p_value is None else p_value) < alpha
    is_rejected = bool(submitted.value)
    candidates = [
        *(_decide_by_p_value(test, value_results, alpha) for test in tests),
        *(_decide_by_critical_value(test, value_results, reference) for test in tests),
    ]
    evidence = max(filter(None, candidates), key=lambda candidate: candidate.is_complete, default=None)
    verdict: Verdict = "correct" if is_rejected == should_reject else "wrong"
    reason: VerdictReason = "right" if verdict == "correct" else "unexplained"
    if evidence and evidence.is_rejected != is_rejected and evidence.is_complete:
        verdict, reason = "wrong", "contradiction"
    elif evidence and evidence.is_rejected == is_rejected != should_reject:
        # A p-value by another convention, or by accepted rounding, can lie on the other side of alpha.
        verdict = "carried" if any(result.is_incorrect for result in evidence.value_results) else "correct"
        reason = "own-values"
    source_results = evidence.value_results if evidence and reason in ("contradiction", "own-values") else ()
    source_values = tuple((result.submitted.name, result.submitted.value) for result in source_results)
    return ValueResult(submitted, ONE if should_reject else ZERO, verdict, reason, source_values)


def _decide_by_p_value(
    test: HypothesisTestSpec, value_results: Sequence[ValueResult], alpha: Real
) -> _Evidence | None:
    """A p-value that equals `alpha` as written, or a bound that includes it, decides nothing."""
    for result in reversed(value_results):
        submitted = result.submitted
        if submitted.name != test.p_value:
            continue
        if not submitted.relation and submitted.value != alpha:
            return _Evidence(submitted.value < alpha, [result])
        if submitted.relation == "<" and submitted.value <= alpha:
            return _Evidence(True, [result])
        if submitted.relation == ">" and alpha <= submitted.value:
            return _Evidence(False, [result])
    return None


def _decide_by_critical_value(
    test: HypothesisTestSpec, value_results: Sequence[ValueResult], reference: ReferenceSolution
) -> _Evidence | None:
    """The expected value stands in for the statistic or the critical value, if only one is submitted."""
    names = (test.statistic, test.critical_value or "")
    results = {result.submitted.name: result for result in value_results if result.submitted.name in names}
    if not results or test.critical_value is None:
        return None
    scratch = reference.calculation.copy()
    statistic, critical = (
        results[name].submitted.value if name in results else scratch.compute_number(name) for name in names
    )
    if statistic is None or critical is None or abs(statistic) == abs(critical):
        return None
    is_complete, own_statistic = len(results) == len(names), results.get(test.statistic)
    if own_statistic and test.tail != "two" and statistic.sign != own_statistic.expected.sign:
        # The student may have reversed the difference together with the tail, or dropped both signs.
        is_complete = False
        if not own_statistic.is_incorrect:
            statistic = -statistic
    signed_statistic = {"two": abs(statistic), "greater": statistic, "less": -statistic}[test.tail]
    return _Evidence(abs(critical) < signed_statistic, list(results.values()), is_complete)
