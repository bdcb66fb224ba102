"""Detects submitted values that no data could give."""

from collections.abc import Iterator, Sequence

from handcalc.checking.conventions import ConventionRules
from handcalc.checking.reference_solution import ReferenceSolution
from handcalc.checking.submitted_value import SubmittedByName, SubmittedValue
from handcalc.engine.columns import Column
from handcalc.engine.domains import is_in_domain
from handcalc.engine.real import ZERO, Real

VIOLATION_BY_DOMAIN = {"probability": "share", "correlation": "correlation", "count": "count"}


def find_domain_violation(
    submitted: SubmittedValue,
    expected: Real,
    submitted_by_name: SubmittedByName,
    reference: ReferenceSolution,
    is_first_wrong_cell: bool,
) -> str | None:
    """Return the key of the reason why `submitted` is impossible, or None."""
    # Given figures can make `expected` impossible too, which is not the student's error.
    expected_violations = set(_iter_range_violations(submitted.name, expected, reference))
    for violation in _iter_range_violations(submitted.name, submitted.value, reference):
        if violation not in expected_violations:
            return violation
    if inconsistency := reference.hooks.find_inconsistency(submitted, expected, submitted_by_name):
        return inconsistency
    cells = submitted_by_name[submitted.name]
    if is_first_wrong_cell and _has_nonzero_deviation_sum(submitted, cells, reference):
        return "sum-not-zero"
    return None


def is_out_of_range(submitted: SubmittedValue, reference: ReferenceSolution) -> bool:
    return any(_iter_range_violations(submitted.name, submitted.value, reference))


def _iter_range_violations(name: str, value: Real, reference: ReferenceSolution) -> Iterator[str]:
    convention_rules = reference.primary.convention_rules
    domain = convention_rules.get_quantity(name).domain
    # A positive quantity may be rounded to 0.
    if domain in ("nonnegative", "positive") and value.sign < 0:
        yield "negative"
    if domain in VIOLATION_BY_DOMAIN and not is_in_domain(value, domain):
        yield VIOLATION_BY_DOMAIN[domain]
    column = reference.model.known.get(_get_averaged_column(name, convention_rules))
    if isinstance(column, Column) and not column.find_min() <= value <= column.find_max():
        yield "outside-range"


def _get_averaged_column(name: str, convention_rules: ConventionRules) -> str:
    """Return the column whose total, divided by a row count, defines `name`, or else ""."""
    match convention_rules.get_operand_names(name, "/"):
        case (total_name, divisor_name) if divisor_name in convention_rules.row_count_names:
            return next(iter(convention_rules.get_operand_names(total_name, "total")), "")
    return ""


def _is_deviation_column(name: str, convention_rules: ConventionRules) -> bool:
    match convention_rules.get_operand_names(name, "-"):
        case (column_name, mean_name):
            return _get_averaged_column(mean_name, convention_rules) == column_name
    return False


def _has_nonzero_deviation_sum(
    submitted: SubmittedValue, cells: Sequence[SubmittedValue], reference: ReferenceSolution
) -> bool:
    convention_rules = reference.primary.convention_rules
    column_name = convention_rules.get_check_total_column(submitted.name) or submitted.name
    if not _is_deviation_column(column_name, convention_rules):
        return False
    if submitted.row is None:
        return True
    if not len({cell.row for cell in cells}) == len(cells) == reference.get_row_count(column_name):
        return False
    # Rounding the mean moves each deviation by up to half a unit, and so does rounding the cell.
    half_tolerance = sum((cell.half_unit for cell in cells), ZERO)
    return half_tolerance + half_tolerance < abs(sum((cell.value for cell in cells), ZERO))
