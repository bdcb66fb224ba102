"""Detects a wrong value that was computed from a wrong one later in the default step order."""

from collections.abc import Mapping
from dataclasses import replace

from handcalc.checking.derivations import find_derivations
from handcalc.checking.diagnosis import Diagnosis, diagnose_error
from handcalc.checking.error_candidates import DiagnosisContext
from handcalc.checking.follow_through import (
    explain_by_hidden_digits,
    explain_by_submitted_values,
    find_unwritten_rounding,
)
from handcalc.checking.reevaluation import ValueOverride
from handcalc.checking.submitted_value import SubmittedValue
from handcalc.engine.rules import Rule


def find_out_of_order_input(
    context: DiagnosisContext, diagnosis: Diagnosis, ungraded_values: Mapping[str, SubmittedValue]
) -> str | None:
    """Return the name in `ungraded_values` that is a likelier source of the error, or None."""
    if context.submitted.row is not None:
        return None
    for rule in context.state.convention_rules.rules.get(context.submitted.name, ()):
        if rule.direction == "inverse":
            continue
        for later in (ungraded_values[name] for name in rule.inputs if name in ungraded_values):
            if later.row or later.is_acceptable_for(context.reference.get_expected(later)):
                continue
            if not _follows_from(context, rule, later):
                continue
            rank = diagnose_error(replace(context, submitted=later)).rank
            is_likelier = rank < diagnosis.rank and (rank == 0 or rule.direction == "forward")
            if is_likelier or (rank == diagnosis.rank and _is_rule_evident(context, rule)):
                return later.name
    return None


def _follows_from(context: DiagnosisContext, rule: Rule, later: SubmittedValue) -> bool:
    submitted = context.submitted
    overrides = {**context.state.overrides, later.name: (ValueOverride(later, None, "wrong"),)}
    state = replace(context.state, overrides=overrides)
    derivations = [
        derivation
        for derivation in find_derivations(state.convention_rules, submitted.name, state.submitted_names)
        if derivation[-1] is rule
    ]
    return bool(
        explain_by_submitted_values(submitted, state, derivations)
        or explain_by_hidden_digits(submitted, state, derivations)
        or find_unwritten_rounding(submitted, state, derivations, context.expected)
    )


def _is_rule_evident(context: DiagnosisContext, rule: Rule) -> bool:
    """Return whether its inputs are submitted, and a method uses it or the default rule lacks an input."""
    default_rule = context.state.convention_rules.rules[rule.name][0]
    is_only_route = rule.direction == "forward" and not context.submitted_names.issuperset(
        default_rule.inputs
    )
    return context.submitted_names.issuperset(rule.inputs) and (bool(rule.methods) or is_only_route)
