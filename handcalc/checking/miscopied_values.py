"""Candidate causes in which one number is miscopied: the result, an operand, a cell or a data value."""

from collections.abc import Callable, Iterator
from decimal import Decimal
from itertools import product

from handcalc.checking.candidate_derivation import NO_UPSTREAM_ERROR, UpstreamError
from handcalc.checking.conventions import is_call_of
from handcalc.checking.error_candidates import DiagnosisContext, ErrorCandidates, ErrorCause
from handcalc.checking.reevaluation import MAX_MANUAL_ROWS, evaluate_rule, replace_cells
from handcalc.checking.row_errors import MAX_UPSTREAM_ROWS, find_total_derivation
from handcalc.checking.transcription_errors import iter_all_errors, iter_digit_errors, iter_transpositions
from handcalc.engine.columns import Column
from handcalc.engine.evaluation import Value, evaluate_or_none
from handcalc.engine.formula import FunctionCall, Name, collect_function_names
from handcalc.engine.functions import ARITHMETIC_FUNCTIONS
from handcalc.engine.real import Real
from handcalc.engine.rounding import Precision, get_decimal_exponent, round_and_trim, to_exact_decimal
from handcalc.engine.rules import Rule

MAX_TRANSCRIBED_DECIMALS = 6  # a longer decimal is assumed to be copied at the default precision


def iter_miscopied_results(context: DiagnosisContext) -> ErrorCandidates:
    submitted = context.submitted
    if submitted.decimal_exponent is None:
        return
    # A dropped or doubled decimal changes the exponent of the last digit.
    for value, (shift, required_id) in product(
        context.intended_values, ((0, None), (-1, "digit-dropped"), (1, "digit-doubled"))
    ):
        exponent = submitted.decimal_exponent + shift
        if exponent > 0:
            continue
        number = value.round_to_exponent(exponent)
        for error_id, miscopied in iter_digit_errors(number):
            if (
                required_id in (None, error_id)
                and get_decimal_exponent(miscopied) == submitted.decimal_exponent
            ):
                cause = ErrorCause(error_id, submitted.name, transcription=(number, miscopied))
                yield cause, Real.from_number(miscopied)


def _is_arithmetic_rule(rule: Rule) -> bool:
    return collect_function_names(rule.formula) <= ARITHMETIC_FUNCTIONS.keys()


def _iter_operands(context: DiagnosisContext) -> Iterator[tuple[Rule, dict[str, Value], str, Decimal]]:
    """Yield each plausible final rule with its input values, and one input's name and digits."""
    submitted, state = context.submitted, context.state
    available_names = state.submitted_names | state.convention_rules.row_count_names
    seen_rules: set[Rule] = set()
    for candidate in context.candidates:
        rule = candidate.steps[-1].rule
        if rule is None or rule in seen_rules or (seen_rules and not available_names.issuperset(rule.inputs)):
            continue
        values = candidate.evaluate_steps({})
        if values is None or not _is_arithmetic_rule(rule):
            continue
        seen_rules.add(rule)
        if not all(isinstance(values[name], Real | Column) for name in rule.inputs):
            continue
        operands = {name: submitted.select_value(values[name]) for name in rule.inputs}
        for name, value in operands.items():
            written = (override.submitted for override in state.overrides.get(name, ()))
            digits = next((cell.decimal_value for cell in written if cell.row in (None, submitted.row)), None)
            yield rule, dict(operands), name, _round_as_transcribed(value) if digits is None else digits


def iter_miscopied_operands(context: DiagnosisContext) -> ErrorCandidates:
    for rule, values, name, number in _iter_operands(context):
        affects_later_steps = not context.submitted.row and name not in context.submitted_names
        for error_id, miscopied in iter_all_errors(number):
            known: dict[str, Value] = {name: Real.from_number(miscopied)}
            if (result := evaluate_rule(rule, values | known)) is not None:
                cause = ErrorCause(
                    error_id,
                    rule.name,
                    rule,
                    operand=name,
                    transcription=(number, miscopied),
                    upstream_error=UpstreamError(known=known) if affects_later_steps else NO_UPSTREAM_ERROR,
                )
                yield cause, result


def iter_miscopied_cells(context: DiagnosisContext) -> ErrorCandidates:
    """Yield each total that results if one of its cells is miscopied."""
    if context.state.get_row_count(context.submitted.name) > MAX_MANUAL_ROWS:
        return
    for candidate in context.candidates:
        rule = candidate.steps[-1].rule
        if rule and is_call_of(rule, "total") and (values := candidate.evaluate_steps({})):
            match rule.formula:
                case FunctionCall(_, (Name(name),)):
                    yield from _iter_cell_errors(context, rule, name, values[name])
            return


def _iter_cell_errors(context: DiagnosisContext, rule: Rule, name: str, column: Value) -> ErrorCandidates:
    assert isinstance(column, Column)
    total = column.compute_sum()
    for index, cell in enumerate(column):
        number, other_cells_total = _round_as_transcribed(cell), total - cell
        for _, miscopied in iter_all_errors(number):
            wrong_cell, upstream_error = Real.from_number(miscopied), NO_UPSTREAM_ERROR
            result = other_cells_total + wrong_cell
            # Only a match is followed through, so the other columns are not built.
            if name not in context.submitted_names and context.submitted.matches_with_trailing_zeros(result):
                upstream_error = UpstreamError(known={name: replace_cells(column, {index: wrong_cell})})
            cause = ErrorCause(
                "cell-miscopied", rule.name, rule, None, index + 1, name, (number, miscopied), upstream_error
            )
            yield cause, result


def iter_transposed_inputs(context: DiagnosisContext) -> ErrorCandidates:
    """Yield those of `iter_miscopied_inputs` with swapped digits, which match less often by chance."""
    return iter_miscopied_inputs(context, iter_transpositions)


def iter_miscopied_inputs(
    context: DiagnosisContext,
    iter_errors: Callable[[Decimal], Iterator[tuple[str, Decimal]]] = iter_digit_errors,
) -> ErrorCandidates:
    """Yield each total that results if one value is miscopied before it is squared or multiplied."""
    derivation = find_total_derivation(context)
    if derivation is None or context.state.get_row_count(context.submitted.name) > MAX_UPSTREAM_ROWS:
        return
    total_rule = derivation[-1]
    cell_rule = next((rule for rule in derivation if (rule.name,) == total_rule.inputs), None)
    if cell_rule is None or cell_rule.name in context.submitted_names:
        return
    values = context.state.build_candidate(derivation).evaluate_steps({})
    if values is None or not _is_arithmetic_rule(cell_rule):
        return
    cells = values[cell_rule.name]
    assert isinstance(cells, Column)
    columns = {name: value for name, value in values.items() if isinstance(value, Column)}
    input_names = [name for name in cell_rule.inputs if name in columns]
    for index, name in product(range(len(cells)), input_names):
        row_values = {**values} | {input_name: columns[input_name][index] for input_name in input_names}
        number = _round_as_transcribed(columns[name][index])
        other_cells_total = cells.compute_sum() - cells[index]
        for error_id, miscopied in iter_errors(number):
            cell = evaluate_or_none(cell_rule.formula, row_values | {name: Real.from_number(miscopied)})
            if cell is not None:
                cause = ErrorCause(
                    error_id, total_rule.name, total_rule, None, index + 1, name, (number, miscopied)
                )
                yield cause, other_cells_total + cell


def _round_as_transcribed(value: Real) -> Decimal:
    digits = to_exact_decimal(value)
    if digits is not None and get_decimal_exponent(digits) >= -MAX_TRANSCRIBED_DECIMALS:
        return digits
    return round_and_trim(value, Precision().get_decimal_exponent(value))
