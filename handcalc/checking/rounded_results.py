"""What an answer comes to when its working is rounded by the checker's common policies."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from handcalc.checking.candidate_derivation import CandidateDerivation, StudentState
from handcalc.checking.conventions import ConventionRules, Derivation, get_rounding_class
from handcalc.checking.derivations import find_derivations
from handcalc.checking.rounding_policies import (
    ALL_ROUNDING_CLASSES,
    COEFFICIENT_SCOPES,
    COMMON_POLICIES,
    LOOKUP_TABLE_POLICY,
    RESULT_CLASSES,
    RoundingPolicy,
)
from handcalc.checking.submitted_value import SubmittedValue
from handcalc.engine.domains import is_in_domain
from handcalc.engine.real import Real
from handcalc.engine.rounding import Precision
from handcalc.engine.symbolic import InverseRule

# Each precision with its policy. Working to 1 decimal is left out: it would stretch most ranges to 2%.
RANGE_POLICIES = [(next(filter(None, policy.values())), policy) for policy in COMMON_POLICIES[1:]]


class RoundedResult(NamedTuple):
    precision: Precision  # of the working
    result: Real
    widens_range: bool  # if False, only the result itself is accepted


def list_rounded_results(
    probe: SubmittedValue, state: StudentState, derivation: Derivation, requested: Precision
) -> list[RoundedResult]:
    """`derivation` is that of the solution, and `requested` the precision that the problem asks for."""
    domain = state.convention_rules.get_quantity(probe.name).domain
    return [
        RoundedResult(precision, result, widens_range)
        for candidate, precision, policy, widens_range in _iter_attempts(state, derivation, requested)
        if (result := candidate.compute_result(probe, policy)) is not None and is_in_domain(result, domain)
    ]


def _iter_attempts(
    state: StudentState, derivation: Derivation, requested: Precision
) -> Iterator[tuple[CandidateDerivation, Precision, RoundingPolicy, bool]]:
    candidate = state.build_candidate(derivation)
    used_classes = {step.rounding_class for step in candidate.steps}
    policies = list(RANGE_POLICIES)
    if not requested.is_default:
        policies.append((requested, dict.fromkeys(ALL_ROUNDING_CLASSES, requested)))
    for precision, policy in policies:
        yield candidate, precision, policy, True
        for scope in COEFFICIENT_SCOPES:
            if scope[-1] in used_classes:
                yield candidate, precision, dict.fromkeys(scope, precision), True
    if "lookup" in used_classes:
        yield candidate, requested, LOOKUP_TABLE_POLICY, True
    if state.convention_rules.convention:
        return
    # Another method has more steps to round, so its coarsest working would make the range too wide.
    coarse_policy, fine_policy = RANGE_POLICIES[:2]
    for other in _list_other_derivations(state.convention_rules, derivation):
        other_candidate = state.build_candidate(other)
        yield other_candidate, *coarse_policy, False
        yield other_candidate, *fine_policy, True


@lru_cache(maxsize=1024)
def _list_other_derivations(convention_rules: ConventionRules, derivation: Derivation) -> list[Derivation]:
    """Return the shortest derivation through each rounded step that `derivation` lacks."""
    seen_names, selected = {rule.name for rule in derivation}, []
    for other in sorted(find_derivations(convention_rules, derivation[-1].name, frozenset()), key=len):
        names = {rule.name for rule in other if get_rounding_class(rule, convention_rules) in RESULT_CLASSES}
        # An inverse rule would import SymPy, and a matrix's small entries lose most of their digits.
        is_usable = not any(
            isinstance(rule, InverseRule) or convention_rules.get_quantity(rule.name).value_type == "matrix"
            for rule in other
        )
        if is_usable and not names <= seen_names:
            seen_names |= names
            selected.append(other)
    return selected
