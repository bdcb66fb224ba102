"""Matches submitted arithmetic, such as `147.1/23 = 6.4`, against formulas to identify each number."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from handcalc.checking.candidate_derivation import StudentState
from handcalc.checking.error_candidates import ErrorCause
from handcalc.checking.rounding_policies import exceeds_relative_tolerance
from handcalc.checking.submitted_value import SubmittedByName, SubmittedValue
from handcalc.engine.calculation import Calculation
from handcalc.engine.evaluation import evaluate_or_none
from handcalc.engine.formula import Formula, FunctionCall, Name, NumberLiteral, list_operands
from handcalc.engine.layout import format_calculator_syntax
from handcalc.engine.real import Real
from handcalc.engine.rounding import get_decimal_exponent
from handcalc.engine.rules import Rule

OPERAND_MATCH_TOLERANCE = Real.from_number(1, 25)
MIN_MATCHING_FRACTION = 0.5  # of the operands


class OperandMatch(NamedTuple):
    """A number of the arithmetic, and the subexpression of the formula that it replaces."""

    formula: Formula
    submitted: SubmittedValue


class ArithmeticMatch(NamedTuple):
    rule: Rule
    operand_matches: tuple[OperandMatch, ...]


def _to_submitted_literal(typed: Formula) -> SubmittedValue | None:
    match typed:
        case NumberLiteral(digits):
            return SubmittedValue(
                "", Real.from_number(digits), get_decimal_exponent(digits), format_calculator_syntax(typed)
            )
        case FunctionCall("neg", (NumberLiteral(digits),)):
            return _to_submitted_literal(NumberLiteral(digits.copy_negate()))
    return None


def _match_structure(typed: Formula, formula: Formula) -> Iterator[tuple[OperandMatch, ...]]:
    """Yield each assignment under which `typed` has the structure of `formula`."""
    if isinstance(formula, NumberLiteral):
        if typed == formula:
            yield ()
    elif (number := _to_submitted_literal(typed)) is not None:
        yield (OperandMatch(formula, number),)
    elif isinstance(formula, Name):
        if (value := evaluate_or_none(typed, {})) is not None:  # 1 + 2 + 3 for a total, or 67/16 for a mean
            yield (OperandMatch(formula, SubmittedValue("", value, None, format_calculator_syntax(typed))),)
    elif isinstance(typed, FunctionCall) and typed.function == formula.function:
        orders = [typed.arguments, typed.arguments[::-1]] if typed.function in "+*" else [typed.arguments]
        for first, *rest in orders:
            for first_matches in _match_structure(first, formula.arguments[0]):
                for other_matches in _match_structure(rest[0], formula.arguments[1]) if rest else [()]:
                    yield first_matches + other_matches


def evaluate_in_calculation(formula: Formula, calculation: Calculation) -> Real | None:
    if not all(calculation.compute_step(name.name) for name in list_operands(formula)):
        return None
    value = evaluate_or_none(formula, calculation.values)
    return value if isinstance(value, Real) else None


def match_arithmetic(
    submitted: SubmittedValue,
    rules: Sequence[Rule],
    calculation: Calculation,
    submitted_by_name: SubmittedByName,
) -> ArithmeticMatch | None:
    """Return the match in which most operands have plausible values. A reduced fraction matches no rule."""

    def is_plausible_operand(operand: OperandMatch) -> bool:
        formula, number = operand
        values = [evaluate_in_calculation(formula, calculation)]
        if isinstance(formula, Name):
            values += [other.value for other in submitted_by_name.get(formula.name, ())]
        return any(
            number.matches_rounded(value) or abs(number.value - value) <= abs(value) * OPERAND_MATCH_TOLERANCE
            for value in values
            if value is not None
        )

    def compute_matching_fraction(match: ArithmeticMatch) -> float:
        return sum(map(is_plausible_operand, match.operand_matches)) / len(match.operand_matches)

    if submitted.arithmetic is None or submitted.row is not None:
        return None
    matches = [
        ArithmeticMatch(rule, operands)
        for rule in rules
        if rule.direction == "forward" or all(map(calculation.can_plan, rule.inputs))
        if isinstance(rule.formula, FunctionCall)
        for operands in _match_structure(submitted.arithmetic, rule.formula)
        if len(operands) > 1 or (operands and operands[0].formula != rule.formula)
    ]
    best = max(matches, key=compute_matching_fraction, default=None)
    return best if best and compute_matching_fraction(best) >= MIN_MATCHING_FRACTION else None


def has_inconsistent_arithmetic(submitted: SubmittedValue) -> bool:
    """Return whether the arithmetic misses the value by more than rounding can, as in `23/147.1 = 6.4`."""
    if submitted.arithmetic is None:
        return False
    result = evaluate_or_none(submitted.arithmetic, {})
    if result is None:
        return True
    return not submitted.is_acceptable_for(result) and exceeds_relative_tolerance(result, submitted.value)


def find_arithmetic_error(
    submitted: SubmittedValue,
    arithmetic_match: ArithmeticMatch | None,
    state: StudentState,
    reference_calculation: Calculation,
) -> ErrorCause | None:
    """Return None if the submitted arithmetic gives the value and each of its operands is acceptable."""
    keying_error = ErrorCause("arithmetic", submitted.name, formula=submitted.arithmetic)
    result = evaluate_or_none(submitted.arithmetic, {}) if submitted.arithmetic else submitted.value
    if result is None or not submitted.is_acceptable_for(result):
        return keying_error
    if arithmetic_match is None:
        return None
    submitted_scalars = {name: state.overrides[name][0].submitted.value for name in state.scalar_names}
    student_calculation = Calculation(
        reference_calculation.planner, {**state.known, **submitted_scalars}, reference_calculation.precision
    )
    for formula, number in arithmetic_match.operand_matches:
        expected = evaluate_in_calculation(formula, reference_calculation)
        values = (evaluate_in_calculation(formula, student_calculation), expected)
        is_acceptable = any(value is not None and number.is_acceptable_for(value) for value in values)
        # A coarsely rounded parameter of the question (0.3 for 0.25) makes it another question.
        is_parameter = isinstance(formula, Name) and formula.name not in state.convention_rules.rules
        if is_parameter and expected is not None and exceeds_relative_tolerance(number.value, expected):
            is_acceptable = False
        if is_acceptable:
            continue
        if expected is None or number.decimal_value is None:
            return keying_error
        rule = arithmetic_match.rule
        error_id = f"wrong-{_classify_operand_position(formula, rule)}"
        transcription = (reference_calculation.precision.round_for_display(expected), number.decimal_value)
        return ErrorCause(error_id, submitted.name, rule, formula, transcription=transcription)
    return None


def _classify_operand_position(operand: Formula, rule: Rule) -> str:
    match rule.formula:
        case FunctionCall("/", (numerator, denominator)) if operand in (numerator, denominator):
            return "numerator" if operand == numerator else "denominator"
    return "operand"
