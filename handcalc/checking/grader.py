"""Grades each submitted value in step order, so that one error makes only one step wrong."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from statistics import median_low

from handcalc.checking.arithmetic_matching import (
    ArithmeticMatch,
    evaluate_in_calculation,
    find_arithmetic_error,
    has_inconsistent_arithmetic,
    match_arithmetic,
)
from handcalc.checking.candidate_derivation import StudentState
from handcalc.checking.decisions import DECISION, grade_decision
from handcalc.checking.diagnosis import diagnose_error
from handcalc.checking.domain_checks import find_domain_violation, is_out_of_range
from handcalc.checking.error_candidates import DiagnosisContext, ErrorCause
from handcalc.checking.explanation_search import ExplanationSearch
from handcalc.checking.out_of_order import find_out_of_order_input
from handcalc.checking.reevaluation import ValueOverride
from handcalc.checking.reference_solution import ReferenceSolution
from handcalc.checking.results import CheckResult, GradedValue, ValueResult, Verdict, VerdictReason
from handcalc.checking.rounding_policies import MIN_FIGURES
from handcalc.checking.submitted_value import SubmittedValue
from handcalc.checking.wrong_values import add_rounding_cause, build_wrong_value, shares_error
from handcalc.engine.evaluation import evaluate_or_none
from handcalc.engine.formula import Name
from handcalc.engine.real import Real

MAX_UPSTREAM_ERRORS = 12
TABULATED_LEVEL_RANGE = (Real.from_number(1, 100), Real.from_number(1, 10))  # of significance levels


def grade_work(reference: ReferenceSolution, submitted_values: Sequence[SubmittedValue]) -> CheckResult:
    grader = _Grader(reference, [submitted for submitted in submitted_values if submitted.name != DECISION])
    for name in reference.sort_by_step_order(grader.submitted_by_name):
        grader.grade_quantity(name)
    number_results = list(grader.value_results.values())
    for submitted in submitted_values:
        if submitted.name == DECISION:
            grader.record_result(grade_decision(submitted, number_results, reference))
    return build_check_result(reference, grader.value_results)


def build_check_result(reference: ReferenceSolution, value_results: dict[str, ValueResult]) -> CheckResult:
    names = [result.submitted.name for result in value_results.values() if result.submitted.name != DECISION]
    calculation = reference.printed_convention.calculation
    if not all(map(calculation.compute_step, names)):
        calculation = reference.calculation
    return CheckResult(reference.model, reference, calculation, value_results)


class _Grader:
    def __init__(self, reference: ReferenceSolution, submitted_values: Sequence[SubmittedValue]) -> None:
        self.reference = reference
        self.convention_rules = reference.primary.convention_rules
        self.submitted_by_name: dict[str, list[SubmittedValue]] = {}
        for submitted in sorted(submitted_values, key=lambda submitted: submitted.row or 0):
            self.submitted_by_name.setdefault(submitted.name, []).append(submitted)
        self.search = ExplanationSearch(reference, self.submitted_by_name)
        self.arithmetic_matches: dict[SubmittedValue, ArithmeticMatch] = {}
        for submitted in submitted_values:
            self._register_operands(submitted)
        self.value_results: dict[str, ValueResult] = {}
        self.ungraded_values = {name: values[0] for name, values in self.submitted_by_name.items()}

    def _register_operands(self, submitted: SubmittedValue) -> None:
        """Treat the numbers in `147.1/23` as submitted values, unless the fraction is the exact answer."""
        if submitted.arithmetic is None:
            return
        match = match_arithmetic(
            submitted,
            self.convention_rules.forward_rules.get(submitted.name, ()),
            self.reference.calculation,
            self.submitted_by_name,
        )
        if match is None:
            return
        if evaluate_or_none(submitted.arithmetic, {}) == self.reference.primary.compute_expected(submitted):
            return
        self.arithmetic_matches[submitted] = match
        # 33.5/7 for a mean of 8 values is a wrong formula, not a wrong count.
        fixed_names = self.convention_rules.known_names | self.convention_rules.count_names
        for formula, number in match.operand_matches:
            if not isinstance(formula, Name) or formula.matrix_index or formula.name in fixed_names:
                continue
            if evaluate_in_calculation(formula, self.reference.calculation) is not None:
                operand = replace(number, name=formula.name, parent=submitted)
                self.submitted_by_name.setdefault(formula.name, [operand])

    def grade_quantity(self, name: str) -> None:
        if self.ungraded_values.pop(name, None) is None:
            return
        self.search.begin_quantity()
        self.search.overrides.pop(name, None)
        self._override_later_inputs(name)
        override_by_row: dict[int | None, ValueOverride] = {}
        is_first_wrong_cell = True
        for submitted in self.submitted_by_name[name]:
            earlier = override_by_row.get(submitted.row)
            result, unrounded_value = self._grade_repeated_value(submitted, earlier) or self._grade_value(
                submitted
            )
            is_impossible = result.verdict == "rounding" and is_out_of_range(submitted, self.reference)
            if result.is_incorrect or is_impossible:
                violation = find_domain_violation(
                    submitted, result.expected, self.submitted_by_name, self.reference, is_first_wrong_cell
                )
                result, is_first_wrong_cell = replace(result, domain_violation=violation), False
            self.record_result(result)
            if not submitted.relation and (earlier is None or result.verdict == "wrong"):
                override_by_row[submitted.row] = ValueOverride(submitted, unrounded_value, result.verdict)
        if override_by_row:
            self.search.overrides[name] = tuple(override_by_row.values())

    def record_result(self, result: ValueResult) -> None:
        submitted = result.submitted
        if submitted.is_misstated and result.verdict != "wrong":
            result = ValueResult(submitted, result.expected, "wrong", "misstated")
        if result.reason == "right" and (submitted.remark or submitted.convention):
            result = replace(result, reason="remark")
        if submitted.convention and not result.convention:
            result = replace(result, convention=submitted.convention)
        if result.convention and result.reason == "convention":
            self.search.convention_by_name[submitted.name] = result.convention
        label, repetitions = submitted.label, count(2)
        while label in self.value_results:
            label = f"{submitted.label} ({next(repetitions)})"
        self.value_results[label] = result

    def _override_later_inputs(self, name: str) -> None:
        """Make acceptable ungraded values available if some method computes `name` from them."""
        for rule in self.convention_rules.rules.get(name, ()):
            for input_name in rule.inputs if rule.methods or rule.direction == "forward" else ():
                later = self.ungraded_values.get(input_name)
                if later is None or later.row is not None or later.relation:
                    continue
                expected = self.reference.get_number(input_name)
                if later.is_acceptable_for(expected):
                    verdict = "correct" if later.matches_rounded(expected) else "rounding"
                    self.search.overrides[input_name] = (ValueOverride(later, expected, verdict),)

    def _grade_repeated_value(
        self, submitted: SubmittedValue, earlier: ValueOverride | None
    ) -> GradedValue | None:
        """Return a result if `submitted` repeats `earlier`, so that one error is not counted twice."""
        if earlier is None or submitted.relation or not submitted.is_acceptable_for(earlier.submitted.value):
            return None
        expected = self.reference.get_expected(submitted)
        if submitted.matches_rounded(expected) and not submitted.is_too_coarse_for(expected):
            return None
        verdict: Verdict = "carried" if earlier.is_incorrect else "rounding"
        return GradedValue(ValueResult(submitted, expected, verdict, "repeated"), earlier.unrounded_value)

    def _grade_value(self, submitted: SubmittedValue) -> GradedValue:
        reference = self.reference
        expected = reference.get_expected(submitted)
        if submitted.relation and not self._is_informative_bound(submitted):
            return GradedValue(ValueResult(submitted, expected, "wrong", "vague-bound"), None)
        for value in expected, reference.printed_convention.compute_expected(submitted):
            if (
                value is not None
                and submitted.matches_rounded(value)
                and not self._is_too_coarse(submitted, value)
            ):
                return GradedValue(self._grade_matching_value(submitted, value), value)
        state = self.search.build_state(reference.primary)
        if graded := self._grade_by_arithmetic(submitted, expected, state):
            return graded
        context = DiagnosisContext(submitted, state, reference, frozenset(self.submitted_by_name))
        arithmetic_match = self.arithmetic_matches.get(submitted)
        graded = self.search.explain_value(context, arithmetic_match)
        if graded and self._is_overrounded_total(submitted, graded.unrounded_value, expected):
            # Rounded cells may still give the total to MIN_FIGURES.
            graded = self.search.explain_by_unwritten_rounding(context, arithmetic_match)
        if graded and context.is_count and graded.unrounded_value is not None:
            # A count has no rounded digits: 100 does not stand for 97.
            graded = graded if submitted.matches_rounded(graded.unrounded_value) else None
        if graded and graded.unrounded_value == expected and self._equals_error_variant(context):
            graded = None
        return graded or self._grade_wrong_value(context)

    def _equals_error_variant(self, context: DiagnosisContext) -> bool:
        """Return whether an integer that matches only by its trailing zeros equals an error variant."""
        submitted = context.submitted
        if submitted.decimal_exponent != 0 or submitted.matches_rounded_or_truncated(context.expected):
            return False
        diagnosis = diagnose_error(context, is_exhaustive=False)
        return bool(diagnosis.causes) and diagnosis.value == submitted.value

    def _is_informative_bound(self, submitted: SubmittedValue) -> bool:
        """Return whether the bounds submitted for this p-value decide the test at some usual level."""
        levels = list(TABULATED_LEVEL_RANGE)
        if (alpha := self.reference.hooks.significance_level) is not None:
            levels.append(alpha)
        return any(
            bound.value <= max(levels) if bound.relation == "<" else min(levels) <= bound.value
            for bound in self.submitted_by_name[submitted.name]
            if bound.relation
        )

    def _is_too_coarse(self, submitted: SubmittedValue, value: Real) -> bool:
        """As `is_too_coarse_for`, unless the sheet asks for no more digits."""
        precision = self.reference.model.precision
        is_as_requested = not precision.is_default and submitted.value == precision.round_value(value)
        return submitted.is_too_coarse_for(value) and not is_as_requested

    def _is_overrounded_total(self, submitted: SubmittedValue, value: Real | None, expected: Real) -> bool:
        """Return whether a total has under MIN_FIGURES (480 for 483) while most rounded steps have more."""
        is_total = self.convention_rules.get_quantity(submitted.name).rounding_class == "total"
        if not is_total or value is None or not submitted.is_acceptable_for(value):
            return False
        if any(submitted.is_acceptable_for(total, MIN_FIGURES) for total in (value, expected)):
            return False
        figure_counts = [
            other.significant_figures
            for other, *_ in self.submitted_by_name.values()
            if other.row is None
            and other is not submitted
            and other.value != self.reference.primary.compute_expected(other)
        ]
        return not figure_counts or median_low(figure_counts) >= MIN_FIGURES

    def _grade_matching_value(self, submitted: SubmittedValue, expected: Real) -> ValueResult:
        precision = self.reference.model.precision
        if submitted.decimal_exponent is not None and not submitted.relation and not precision.is_default:
            has_too_few_digits = submitted.decimal_exponent > precision.get_decimal_exponent(expected)
            if has_too_few_digits and submitted.value not in (expected, precision.round_value(expected)):
                return ValueResult(submitted, expected, "rounding", "too-few-digits")
        reason: VerdictReason = "stray-arithmetic" if has_inconsistent_arithmetic(submitted) else "right"
        return ValueResult(submitted, expected, "correct", reason)

    def _grade_by_arithmetic(
        self, submitted: SubmittedValue, expected: Real, state: StudentState
    ) -> GradedValue | None:
        """Return a result if the submitted arithmetic has the right operands and gives the value."""
        match = self.arithmetic_matches.get(submitted)
        if match is None or submitted.arithmetic is None or self._find_arithmetic_error(submitted, state):
            return None
        source_values = tuple(
            (formula.name, number.value)
            for formula, number in match.operand_matches
            if isinstance(formula, Name)
            and number.value != evaluate_in_calculation(formula, self.reference.calculation)
        )
        input_overrides = (
            override for name in match.rule.inputs for override in state.overrides.get(name, ())
        )
        verdict: Verdict = (
            "carried" if any(override.is_incorrect for override in input_overrides) else "rounding"
        )
        result = ValueResult(submitted, expected, verdict, "own-values", source_values, rule=match.rule)
        return GradedValue(result, evaluate_or_none(submitted.arithmetic, {}))

    def _find_arithmetic_error(self, submitted: SubmittedValue, state: StudentState) -> ErrorCause | None:
        match = self.arithmetic_matches.get(submitted)
        return find_arithmetic_error(submitted, match, state, self.reference.calculation)

    def _grade_wrong_value(self, context: DiagnosisContext) -> GradedValue:
        submitted, search = context.submitted, self.search
        diagnosis = diagnose_error(context, search.is_exhaustive)
        if (source_name := find_out_of_order_input(context, diagnosis, self.ungraded_values)) is not None:
            self.grade_quantity(source_name)
            search.begin_quantity()
            return self._grade_value(submitted)
        diagnosis = add_rounding_cause(context, diagnosis, self.value_results.values(), search.is_exhaustive)
        search.failure_count += 1
        if submitted.arithmetic and (
            arithmetic_error := self._find_arithmetic_error(submitted, context.state)
        ):
            is_diagnosis_specific = diagnosis.causes and (
                diagnosis.rank == 0 or arithmetic_error.id == "arithmetic" or diagnosis.causes[0].operand
            )
            if not is_diagnosis_specific:
                diagnosis = replace(diagnosis, causes=(arithmetic_error,))
        for earlier in self.value_results.values():
            if earlier.causes and shares_error(context, diagnosis, earlier):
                source_values = ((earlier.submitted.name, earlier.submitted.value),)
                result = ValueResult(submitted, context.expected, "carried", "own-values", source_values)
                return GradedValue(result, diagnosis.value)
        upstream_errors = [cause.upstream_error for cause in diagnosis.causes if cause.upstream_error]
        search.upstream_errors = [*upstream_errors, *search.upstream_errors][:MAX_UPSTREAM_ERRORS]
        return build_wrong_value(context, diagnosis)
