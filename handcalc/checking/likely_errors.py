"""The values that the checker's known slips give for one answer, likeliest first."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from handcalc.checking.conventions import Derivation
from handcalc.checking.error_candidates import (
    DiagnosisContext,
    ErrorCandidates,
    ErrorCause,
    iter_upstream_formula_errors,
)
from handcalc.engine.domains import is_in_domain
from handcalc.engine.real import Real

MIN_TABULATED_PROBABILITY = Real.from_number(1, 10_000)


@dataclass(frozen=True)
class SolutionDiagnosisContext(DiagnosisContext):
    """Looks for slips in earlier steps only along the derivation that the solution prints."""

    solution_derivation: Derivation = ()

    @cached_property
    def derivations(self) -> tuple[Derivation, ...]:
        return (self.solution_derivation,) if self.solution_derivation else ()

    def evaluate_cause(self, cause: ErrorCause, derivations: Sequence[Derivation]) -> ErrorCandidates:
        """Yield the unrounded result only, since there is no submitted value to reproduce."""
        candidate = self.state.build_candidate(derivations[0], upstream_error=cause.upstream_error)
        if (result := candidate.compute_result(self.submitted, {})) is not None:
            yield cause, result


def list_likely_errors(context: SolutionDiagnosisContext) -> list[tuple[ErrorCause, Real]]:
    """Return the slips of a wrong method. Those of copying, such as `decimal-point`, fit any number."""
    if not context.solution_derivation:
        return []
    name, expected = context.submitted.name, context.expected
    step_indexes = {rule.name: index for index, rule in enumerate(reversed(context.solution_derivation))}
    domain = context.state.convention_rules.get_quantity(name).domain
    errors = [
        (cause, value)
        for cause, value in (*context.formula_errors, *iter_upstream_formula_errors(context))
        if cause.id != "decimal-point" and (cause.id != "sign-lost" or is_in_domain(value, domain))
    ]
    first_input_error = next((cause for cause, _ in errors if cause.upstream_error.known), None)

    def is_implausible(value: Real) -> bool:
        """A student is likely to notice an impossible value, or a probability that vanishes."""
        is_vanishing = domain == "probability" and value < MIN_TABULATED_PROBABILITY < expected
        return is_vanishing or not is_in_domain(value, domain)

    def get_rank(cause: ErrorCause) -> tuple[int, int]:
        if cause.rule is context.solution_derivation[-1]:
            return 0, 0
        if cause.id == "sign-lost" and cause.rule is None:
            return (1, 1) if expected.sign < 0 else (5, 0)
        if cause.operand or cause is first_input_error:  # a topic lists its commonest input error first
            return 1, 0
        if cause.step_name != name:
            return 2, step_indexes[cause.step_name]
        return (3, 0) if cause.rule else (4, 0)  # a slip of another method, then any other input error

    return sorted(errors, key=lambda error: (is_implausible(error[1]), get_rank(error[0])))
