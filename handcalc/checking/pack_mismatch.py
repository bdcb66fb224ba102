"""Detects answers that belong to another sheet, or to another pack."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from fractions import Fraction

from handcalc.checking.decisions import DECISION
from handcalc.checking.parsing.submissions import Submission
from handcalc.checking.reference_solution import ReferenceSolution
from handcalc.checking.results import CheckResult, ValueResult
from handcalc.engine.real import Real

MIN_MATCHING_VALUES = 2  # one value can equal that of another sheet by chance
MIN_CLASS_VALUES = 4
MIN_CORRECT_SHARE = Fraction(1, 4)


class SheetIndex:
    """The sheets of a pack by their expected values. Each lookup table is built on first use."""

    def __init__(self, get_reference: Callable[[int], ReferenceSolution], sheet_count: int) -> None:
        self._get_reference, self._sheet_count = get_reference, sheet_count
        self._tables: dict[tuple[str, int], dict[Decimal, list[int]]] = {}

    def find_matching_sheet(self, check_result: CheckResult) -> int | None:
        """Return the only sheet on which most values are correct, if most are incorrect on the graded one."""
        value_results = list(_select_scalar_results(check_result).values())
        correct_count = sum(
            value_result.submitted.matches_rounded(value_result.expected) for value_result in value_results
        )
        if len(value_results) < MIN_MATCHING_VALUES or 2 * correct_count > len(value_results):
            return None
        counts = Counter(sheet for value_result in value_results for sheet in self._find_sheets(value_result))
        minimum = max(MIN_MATCHING_VALUES, len(value_results) // 2 + 1)
        best_count = max(counts.values(), default=0)
        sheets = [sheet for sheet, count in counts.items() if count == best_count]
        return sheets[0] if len(sheets) == 1 and best_count >= minimum else None

    def _find_sheets(self, value_result: ValueResult) -> list[int]:
        submitted = value_result.submitted
        name, decimal_exponent, digits = submitted.name, submitted.decimal_exponent, submitted.decimal_value
        if decimal_exponent is None or digits is None:
            return []
        if (name, decimal_exponent) not in self._tables:
            table = self._tables[name, decimal_exponent] = defaultdict(list)
            for sheet in range(1, self._sheet_count + 1):
                step = self._get_reference(sheet).calculation.compute_step(name)
                if step and isinstance(step.value, Real):
                    table[step.value.round_to_exponent(decimal_exponent)].append(sheet)
        return self._tables[name, decimal_exponent].get(digits, [])


def _select_scalar_results(check_result: CheckResult) -> dict[str, ValueResult]:
    value_results = check_result.value_results.values()
    return {
        value_result.submitted.name: value_result
        for value_result in value_results
        if value_result.submitted.row is None
        and not value_result.submitted.relation
        and value_result.submitted.name != DECISION
    }


def has_other_pack_code(submissions: Iterable[Submission], pack_code: str) -> bool:
    """Return whether most of the codes that `submissions` state differ from `pack_code`."""
    codes = [submission.typed_pack_code for submission in submissions if submission.typed_pack_code]
    return 2 * codes.count(pack_code) < len(codes)


def is_class_implausible(class_work: Sequence[CheckResult]) -> bool:
    """Return whether under MIN_CORRECT_SHARE of the values are correct, and no common error explains it.

    Values that are the same on every sheet, such as n, fit any pack and are not counted.
    """
    value_results = [
        value_result
        for check_result in class_work
        for value_result in _select_scalar_results(check_result).values()
    ]
    expected_values = defaultdict(list)
    for value_result in value_results:
        expected_values[value_result.submitted.name].append(value_result.expected)
    constants = {
        name
        for name, values in expected_values.items()
        if values[1:] and all(value == values[0] for value in values)
    }
    value_results = [
        value_result for value_result in value_results if value_result.submitted.name not in constants
    ]
    if len(value_results) < MIN_CLASS_VALUES or len(class_work) < 2:
        return False
    error_counts: Counter[str] = Counter()
    for check_result in class_work:
        error_counts.update(
            {result.error_ids[0] for result in check_result.value_results.values() if result.error_ids}
        )
    has_common_error = 2 * max(error_counts.values(), default=0) > len(class_work)
    correct_count = sum(not value_result.is_incorrect for value_result in value_results)
    return not has_common_error and correct_count < MIN_CORRECT_SHARE * len(value_results)
