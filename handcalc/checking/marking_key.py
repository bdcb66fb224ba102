"""For each answer of a problem: the values that `check` accepts, as ranges, and the commonest wrong ones.

`check` reads the digits that a student wrote, and a range cannot. docs/papers.md lists the differences.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache, lru_cache
from typing import NamedTuple

from handcalc.checking.answer_ranges import (
    AnswerRange,
    build_answer_range,
    get_range_exponent,
    is_within_tolerance,
)
from handcalc.checking.conventions import ConventionRules, Derivation
from handcalc.checking.error_candidates import ErrorCause
from handcalc.checking.explanation_search import ExplanationSearch
from handcalc.checking.likely_errors import SolutionDiagnosisContext, list_likely_errors
from handcalc.checking.reference_solution import Convention, ReferenceSolution
from handcalc.checking.rounded_results import RANGE_POLICIES, RoundedResult, list_rounded_results
from handcalc.checking.rounding_policies import (
    LOOKUP_TABLE_PRECISION,
    MIN_FIGURES,
)
from handcalc.checking.submitted_value import SubmittedValue
from handcalc.core.name_resolution import split_index
from handcalc.engine.real import ZERO, Real
from handcalc.engine.rounding import get_decimal_exponent
from handcalc.engine.steps import Step
from handcalc.engine.symbolic import InverseRule
from handcalc.inputs.model import Problem


class WrongAnswer(NamedTuple):
    cause: ErrorCause  # `id` is the slip, and `step_name` the step that has it
    range: AnswerRange


@dataclass(frozen=True)
class KeyEntry:
    name: str
    row: int | None  # of a cell, counted from 1
    shown: Decimal  # as the solution prints it
    ranges: Sequence[AnswerRange]  # the problem's own first, then those of other conventions
    # Accepted numbers outside every range: mostly the answer with fewer digits, as 0.8 for 0.7514.
    single_values: Sequence[Decimal]
    wrong_answers: Sequence[WrongAnswer]  # likeliest first; a range may overlap an accepted one, which wins

    def accepts_number(self, number: Decimal) -> bool:
        return number in self.single_values or any(number in accepted for accepted in self.ranges)


class MarkingKey:
    """The entries of one problem share their evaluations."""

    def __init__(self, problem: Problem) -> None:
        self.reference = ReferenceSolution(problem)
        self._search = ExplanationSearch(self.reference, {})

    def build_entry(self, label: str) -> KeyEntry:
        """`label` is a number's name, such as b1, or a cell, such as residual[3].

        Raise InputError if it has no value.
        """
        reference = self.reference
        name, row = (label, None) if label in reference.names else split_index(label)
        # The checker's searches take a submitted value, from which they need only the name and the row.
        probe = SubmittedValue(name, ZERO, None, "", row)
        expected = reference.get_expected(probe)
        step = self._get_printed_step(probe)
        context = SolutionDiagnosisContext(
            probe,
            self._search.build_state(reference.primary),
            reference,
            frozenset(),
            _get_derivation(reference.primary, name),
        )
        errors = list_likely_errors(context)
        exponent = get_range_exponent(expected, step.precision)
        error_numbers = {value.round_to_exponent(exponent) for _, value in errors}
        results = self._list_rounded_results(probe, reference.primary, step)
        ranges = [_build_range(expected, step, results, error_numbers)]
        if step.number.to_decimal() not in ranges[0]:  # the solution rounds each step
            ranges.insert(0, _build_range(step.number, step))
        for convention, value in self._iter_convention_values(probe, expected):
            if not any(value.to_decimal() in accepted for accepted in ranges):
                other_results = self._list_rounded_results(probe, convention, step)
                ranges.append(_build_range(value, step, other_results, error_numbers, convention.name))
        numbers = [step.display_value]
        if not step.is_unrounded:
            numbers += self._iter_short_forms(name, expected, exponent)
            numbers += (
                answer
                for precision, result, _ in results
                for answer in _list_answers(result, precision.get_decimal_exponent(expected), exponent)
                if answer not in error_numbers and is_within_tolerance(answer, expected.to_decimal())
            )
        else:  # a sample size changes with the digits of its critical value
            counts = (rounded.result.round_to_exponent(0) for rounded in results)
            numbers += (
                count
                for count in counts
                if count not in error_numbers and is_within_tolerance(count, expected.to_decimal())
            )
        single_values = [
            number for number in dict.fromkeys(numbers) if not any(number in accepted for accepted in ranges)
        ]
        entry = KeyEntry(name, row, step.display_value, ranges, single_values, [])
        return replace(entry, wrong_answers=_select_wrong_answers(entry, errors, step))

    def _get_printed_step(self, probe: SubmittedValue) -> Step:
        reference = self.reference
        step = reference.printed_convention.calculation.compute_step(probe.name)
        step = step or reference.calculation.steps[probe.name]
        if probe.row:
            step = step.get_cell_step(probe.row - 1)
        if probe.name in reference.model.total_names and step.precision.figures and not step.was_rounded:
            return replace(step, precision=step.precision.widen_for_short_value(step.number))
        return step

    def _iter_convention_values(
        self, probe: SubmittedValue, expected: Real
    ) -> Iterator[tuple[Convention, Real]]:
        primary = self.reference.primary
        names = [rule.name for rule in _get_derivation(primary, probe.name)]
        for convention in self.reference.alternatives:
            if convention.known is primary.known and not _list_changed_names(
                primary.convention_rules, convention.convention_rules
            ).intersection(names):
                continue
            if self._search.may_follow_convention(convention, probe, expected):
                value = convention.compute_expected(probe)
                assert value is not None
                if value or not self._rejects_zero(probe.name, expected):
                    yield convention, value

    def _list_rounded_results(
        self, probe: SubmittedValue, convention: Convention, step: Step
    ) -> list[RoundedResult]:
        derivation = _get_derivation(convention, probe.name)
        if not derivation or (step.is_unrounded and not derivation[-1].has_integer_result):
            return []
        state = self._search.build_state(convention)
        return list_rounded_results(probe, state, derivation, self.reference.model.precision)

    def _iter_short_forms(self, name: str, value: Real, min_exponent: int) -> Iterator[Decimal]:
        """Yield `value` rounded to each coarser digit that `check` accepts, or truncated within tolerance."""
        for exponent in range(min_exponent, value.get_leading_exponent() + 2) if value else ():
            for truncate in False, True:
                number = value.round_to_exponent(exponent, truncate)
                if not number or (truncate and not is_within_tolerance(number, value.to_decimal())):
                    continue
                submitted = SubmittedValue(name, Real.from_number(number), min(exponent, 0), "")
                if submitted.is_acceptable_for(value, MIN_FIGURES):
                    yield number
        if self._is_probability(name) and not (
            LOOKUP_TABLE_PRECISION.round_for_display(value) or self._rejects_zero(name, value)
        ):
            yield LOOKUP_TABLE_PRECISION.round_for_display(value)

    def _is_probability(self, name: str) -> bool:
        return self.reference.primary.convention_rules.get_quantity(name).domain == "probability"

    def _rejects_zero(self, name: str, value: Real) -> bool:
        """A table's 0.0000 is no answer if the requested precision shows a digit of the probability."""
        precision = self.reference.model.precision
        return (
            self._is_probability(name)
            and not precision.is_default
            and bool(precision.round_for_display(value))
        )


@lru_cache(maxsize=256)
def _list_changed_names(primary: ConventionRules, alternative: ConventionRules) -> frozenset[str]:
    """Return the quantities for which `alternative` has other rules. Most conventions change only a few."""

    def list_signatures(convention_rules: ConventionRules, name: str) -> list[object]:
        # Reading the source of an inverse rule would solve an equation.
        rules = (
            rule.original_rule if isinstance(rule, InverseRule) else rule
            for rule in convention_rules.rules.get(name, ())
        )
        return [(rule.source, rule.uses_tables) for rule in rules]

    return frozenset(
        name for name in primary.rules if list_signatures(primary, name) != list_signatures(alternative, name)
    )


def _get_derivation(convention: Convention, name: str) -> Derivation:
    """Return the rules by which `convention` has computed `name`; none for a given."""
    return tuple(step.rule for step in convention.calculation.list_required_steps([name]) if step.rule)


@cache
def _list_policy_exponents(leading_exponent: int) -> list[int]:
    """Return the exponent of the last digit that each policy keeps in a value of this magnitude."""
    value = Real.from_number(Decimal(1).scaleb(leading_exponent))
    return [precision.get_decimal_exponent(value) for precision, _ in RANGE_POLICIES]


def _list_answers(result: Real, policy_exponent: int, range_exponent: int) -> list[Decimal]:
    """Return `result` at the digits of the range and, if they are fewer, at those of the working."""
    exponents = dict.fromkeys([range_exponent, max(policy_exponent, range_exponent)])
    return list(map(result.round_to_exponent, exponents))


def _build_range(
    value: Real,
    step: Step,
    results: Sequence[RoundedResult] = (),
    error_numbers: Collection[Decimal] = (),
    convention: str = "",
) -> AnswerRange:
    """Without `results`, only the rounding of `value` itself widens the range."""
    precision = step.precision
    exponent = get_range_exponent(value, precision)
    if step.is_unrounded:
        exponent = min(exponent, get_decimal_exponent(step.display_value))
        return build_answer_range(value, exponent, [], convention=convention)
    own_exponent = precision.get_decimal_exponent(value)
    # Working that keeps fewer digits than the answer must have does not widen the range.
    max_exponent = 0 if precision.is_default else own_exponent
    leading_exponent = value.get_leading_exponent() if value else 0
    exponents = sorted({own_exponent, *_list_policy_exponents(leading_exponent)})
    answers = []
    for policy_precision, result, widens_range in results:
        if widens_range and (policy_exponent := policy_precision.get_decimal_exponent(value)) <= max_exponent:
            answers += _list_answers(result, policy_exponent, exponent)
    answers += (value.round_to_exponent(other) for other in exponents if exponent < other <= max_exponent)
    is_exact = all(rounded.result == value for rounded in results)
    return build_answer_range(value, exponent, answers, error_numbers, convention, is_exact)


def _select_wrong_answers(
    entry: KeyEntry, errors: Sequence[tuple[ErrorCause, Real]], step: Step
) -> list[WrongAnswer]:
    """Keep the likeliest cause of each value that is not accepted."""
    wrong_answers: dict[Decimal, WrongAnswer] = {}
    for cause, value in errors:
        number = value.round_to_exponent(get_range_exponent(value, step.precision))
        if number not in wrong_answers and not entry.accepts_number(number):
            wrong_answers[number] = WrongAnswer(cause, _build_range(value, step))
    return list(wrong_answers.values())
