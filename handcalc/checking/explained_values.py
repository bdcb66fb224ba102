"""Converts an explanation into a verdict, with the rounded or wrong values that it rests on."""

from collections.abc import Iterator

from handcalc.checking.arithmetic_matching import ArithmeticMatch
from handcalc.checking.follow_through import Explanation
from handcalc.checking.reference_solution import Convention
from handcalc.checking.results import ValueResult, Verdict, VerdictReason
from handcalc.checking.rounding_policies import uses_lookup_table
from handcalc.checking.submitted_value import SubmittedValue
from handcalc.engine.evaluation import evaluate_or_none
from handcalc.engine.formula import list_operands
from handcalc.engine.real import Real
from handcalc.engine.rules import Rule


def build_explained_value(
    submitted: SubmittedValue, expected: Real, convention: Convention, explanation: Explanation
) -> ValueResult:
    candidate = explanation.candidate
    rule = candidate.steps[-1].rule
    source_values = tuple(dict(_iter_source_values(explanation, convention)).items())
    if candidate.is_carried:
        return ValueResult(submitted, expected, "carried", "own-values", source_values, rule=rule)
    uses_table = any(uses_lookup_table(explanation.policy, step.rounding_class) for step in candidate.steps)
    convention_name = convention.name or ("table-value" if uses_table else "")
    convention_expected = convention.compute_expected(submitted)
    if convention_expected is not None and convention_expected != expected:
        verdict: Verdict = "correct" if submitted.matches_rounded(convention_expected) else "rounding"
        return ValueResult(submitted, expected, verdict, "convention", source_values, convention_name)
    if submitted.is_acceptable_for(expected) and not submitted.matches_rounded(
        explanation.result or expected
    ):
        source_values = ()
    reason: VerdictReason = "own-values" if source_values else "cut"
    return ValueResult(submitted, expected, "rounding", reason, source_values, convention_name, rule=rule)


def reproduces_all_operands(explanation: Explanation, arithmetic_match: ArithmeticMatch) -> bool:
    """Return whether `explanation` also gives each number of the submitted arithmetic."""
    values = explanation.candidate.evaluate_steps(explanation.policy) or {}
    for formula, number in arithmetic_match.operand_matches:
        if not all(operand.name in values for operand in list_operands(formula)):
            return False
        value = evaluate_or_none(formula, values)
        if not isinstance(value, Real) or not number.is_acceptable_for(value):
            return False
    return True


def _iter_source_values(
    explanation: Explanation, convention: Convention
) -> Iterator[tuple[str, Real | None]]:
    """Yield the nearest rounded or submitted inputs that differ from the reference; None for a column."""
    candidate, policy = explanation.candidate, explanation.policy
    values = candidate.evaluate_steps(policy) or {}
    steps = {step.name: step for step in candidate.steps}

    def trace_inputs(rule: Rule) -> Iterator[tuple[str, Real | None]]:
        for name in filter(steps.__contains__, rule.inputs):
            step, value = steps[name], values.get(name)
            scalar = value if isinstance(value, Real) else None
            reference_step = convention.calculation.compute_step(name)
            if scalar is not None and reference_step and scalar == reference_step.value:
                continue
            overrides = candidate.state.overrides[name] if step.is_submitted else ()
            is_rounded = bool(policy.get(step.rounding_class))
            is_as_written = any(override.is_incorrect or not step.may_hide_digits for override in overrides)
            if scalar is not None and (is_as_written or is_rounded or step.rule is None):
                is_incorrect = overrides and overrides[0].is_incorrect
                yield name, overrides[0].submitted.value if is_incorrect else scalar
                continue
            if is_rounded or any(override.is_incorrect or override.is_rounded for override in overrides):
                yield name, scalar
            if step.rule and not overrides:
                yield from trace_inputs(step.rule)

    final_rule = candidate.steps[-1].rule
    assert final_rule is not None
    return trace_inputs(final_rule)
