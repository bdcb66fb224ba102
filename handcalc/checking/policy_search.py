"""Searches the ordinary rounding policies for one that reproduces a submitted value."""

from decimal import Decimal
from functools import cache

from handcalc.checking.candidate_derivation import CandidateDerivation
from handcalc.checking.rounding_policies import (
    COEFFICIENT_CLASSES,
    COEFFICIENT_SCOPES,
    DECIMAL_LEVELS,
    FIGURE_LEVELS,
    LOOKUP_TABLE_POLICY,
    MIN_FIGURES,
    POLICY_SCOPES,
    RoundingPolicy,
    uses_lookup_table,
)
from handcalc.checking.step_plans import DerivationStep
from handcalc.checking.submitted_value import SubmittedValue
from handcalc.engine.evaluation import Value
from handcalc.engine.real import Real
from handcalc.engine.rounding import Precision

# Only prunes the search: finer precisions are skipped once one moves the result by less than this
# fraction of its distance from the submitted value.
MIN_RELATIVE_EFFECT = Decimal("0.3")
INFINITY = Decimal("Infinity")


class _UnitIncrement(Precision):
    """Adds one unit of the last digit, which bounds the error of rounding or truncating there."""

    def round_value(self, value: Value) -> Value:
        assert isinstance(value, Real)
        return value + Real.from_number(Decimal(1).scaleb(self.get_decimal_exponent(value)))


@cache
def _get_unit_increment(precision: Precision) -> Precision:
    return _UnitIncrement(precision.decimals, precision.figures)


class PolicySearch:
    """The search along one derivation. Only its tail depends on how the coefficients are rounded."""

    def __init__(self, submitted: SubmittedValue, candidate: CandidateDerivation) -> None:
        self.submitted, self.candidate = submitted, candidate
        tail_names: set[str] = set()
        head: list[DerivationStep] = []
        tail: list[DerivationStep] = []
        for step in candidate.steps:
            depends_on_tail = step.rule is not None and not tail_names.isdisjoint(step.rule.inputs)
            if step.rounding_class in COEFFICIENT_CLASSES or step is candidate.steps[-1] or depends_on_tail:
                tail_names.add(step.name)
                tail.append(step)
            else:
                head.append(step)
        self._head_steps, self._tail_steps = tuple(head), tuple(tail)
        self._head_classes = tuple({step.rounding_class for step in head})
        self._tail_classes = tuple({step.rounding_class for step in tail})
        self._tail_inputs = tuple(
            {name for step in tail for name in (step.rule.inputs if step.rule else (step.name,))}
        )
        # Most policies agree on the classes of the head, or on the classes and inputs of the tail.
        self._head_cache: dict[tuple[int, ...], dict[str, Value] | None] = {}
        self._tail_cache: dict[tuple[int, ...], tuple[Decimal | None, Decimal]] = {}
        self._rounding_classes = candidate.plan.rounding_classes
        self._unrounded_result = candidate.compute_result(submitted, {})
        self._error_bounds: dict[int, Decimal] = {}
        self._matching_policy: RoundingPolicy | None = None

    def find_policy(self, only_coefficients: bool = False) -> RoundingPolicy | None:
        if self._unrounded_result is None:
            return None
        # Scopes that agree on this derivation's rounding classes are the same policy.
        scopes = dict.fromkeys(
            tuple(rounding_class for rounding_class in scope if rounding_class in self._rounding_classes)
            for scope in POLICY_SCOPES
        )
        table_policies: list[RoundingPolicy] = (
            [LOOKUP_TABLE_POLICY, {}] if "lookup" in self._rounding_classes else [{}]
        )
        for table_policy in table_policies:
            baseline, distance = self._evaluate_policy(table_policy, 0)
            distance = min(distance, self._evaluate_policy(table_policy, 1)[1])
            for levels in () if only_coefficients or baseline is None else (DECIMAL_LEVELS, FIGURE_LEVELS):
                for level in levels:
                    results = [
                        self._evaluate_policy(dict.fromkeys(scope, precision) | table_policy, mode)[0]
                        for mode, precision in enumerate(level)
                        for scope in filter(None, scopes)
                    ]
                    if self._matching_policy is not None or not self._should_try_finer_precision(
                        results, baseline, distance
                    ):
                        break
        return self._matching_policy

    def _should_try_finer_precision(
        self, results: list[Decimal | None], baseline: Decimal | None, distance: Decimal
    ) -> bool:
        """Return whether precisions finer than those that gave `results` are worth trying."""
        if baseline is None or None in results:
            return True
        effect = max((abs(result - baseline) for result in results if result is not None), default=Decimal())
        if not effect:  # a submitted value overrules a precision that is too coarse for it
            return any(step.may_hide_digits and step.is_submitted for step in self.candidate.steps)
        return effect > distance * MIN_RELATIVE_EFFECT

    def _evaluate_policy(self, policy: RoundingPolicy, mode: int) -> tuple[Decimal | None, Decimal]:
        """Return the result, and the least distance with the coefficients at any precision of their own.

        `mode` indexes a level: 0 for rounding, 1 for truncation.
        """
        values = self._evaluate_head(policy) if self._matching_policy is None else None
        if values is None:
            return None, INFINITY
        result, min_distance = self._evaluate_tail(values, policy)
        for scope in (scope for scope in COEFFICIENT_SCOPES if scope[-1] in self._rounding_classes):
            distance = self._evaluate_tail(values, policy | dict.fromkeys(scope))[1]
            min_distance = min(min_distance, distance)
            for levels in DECIMAL_LEVELS, FIGURE_LEVELS:
                for level in levels:
                    if self._matching_policy is not None or self._get_error_bound(level[0]) < distance:
                        break
                    coefficient_policy = policy | dict.fromkeys(scope, level[mode])
                    min_distance = min(min_distance, self._evaluate_tail(values, coefficient_policy)[1])
        return result, min_distance

    def _get_error_bound(self, precision: Precision) -> Decimal:
        """Return how far rounding the coefficients to `precision` can move the result, twice over."""
        if id(precision) not in self._error_bounds:
            assert self._unrounded_result is not None
            increment = _get_unit_increment(precision)
            results = (
                self.candidate.compute_result(self.submitted, {rounding_class: increment})
                for rounding_class in COEFFICIENT_CLASSES
                if rounding_class in self._rounding_classes
            )
            errors = (
                INFINITY if result is None else abs(result - self._unrounded_result).to_decimal()
                for result in results
            )
            self._error_bounds[id(precision)] = 2 * sum(errors, Decimal())
        return self._error_bounds[id(precision)]

    def _evaluate_head(self, policy: RoundingPolicy) -> dict[str, Value] | None:
        key = tuple(map(id, map(policy.get, self._head_classes)))
        if key not in self._head_cache:
            state = self.candidate.state
            values = {**state.known, **self.candidate.upstream_error.known}
            is_defined = state.evaluator.evaluate_steps(self._head_steps, state.overrides, values, policy)
            self._head_cache[key] = values if is_defined else None
        return self._head_cache[key]

    def _evaluate_tail(
        self, head_values: dict[str, Value], policy: RoundingPolicy
    ) -> tuple[Decimal | None, Decimal]:
        if self._matching_policy is not None:
            return None, INFINITY
        key = (
            *map(id, map(head_values.get, self._tail_inputs)),
            *map(id, map(policy.get, self._tail_classes)),
        )
        outcome = self._tail_cache.get(key)
        if outcome is None:
            outcome = self._tail_cache[key] = self._compute_tail(dict(head_values), policy)
        return outcome

    def _compute_tail(
        self, values: dict[str, Value], policy: RoundingPolicy
    ) -> tuple[Decimal | None, Decimal]:
        state = self.candidate.state
        if not state.evaluator.evaluate_steps(self._tail_steps, state.overrides, values, policy):
            return None, INFINITY
        result = self.submitted.select_value(values[self.submitted.name])
        number = result.to_decimal()
        distance = self.submitted.compute_distance(number)
        if distance <= self.submitted.max_truncation_distance and self.submitted.is_acceptable_for(
            result, MIN_FIGURES
        ):
            self._matching_policy = policy
        return number, max(distance - self.submitted.max_truncation_distance, Decimal()) or abs(distance)


def find_most_sensitive_step(
    submitted: SubmittedValue, candidate: CandidateDerivation, policy: RoundingPolicy
) -> tuple[str, Value] | None:
    """Return the step whose rounding alone moves the result most, with its rounded value."""
    unrounded = candidate.compute_result(submitted, {})
    errors: dict[str, Real] = {}
    for rounded_step in candidate.steps:
        if not policy.get(rounded_step.rounding_class) or uses_lookup_table(
            policy, rounded_step.rounding_class
        ):
            continue
        steps = tuple(
            step if step is rounded_step else step._replace(rounding_class="exact")
            for step in candidate.steps
        )
        result = candidate.replace_steps(steps).compute_result(submitted, policy)
        if result is not None and unrounded is not None and result != unrounded:
            errors[rounded_step.name] = abs(result - unrounded)
    if not errors:
        return None
    name = max(errors, key=errors.__getitem__)
    return name, (candidate.evaluate_steps(policy) or {})[name]
