"""Summary rows that are identified by their numbers, with a label in any language."""

import math
import re
from collections.abc import Callable, Sequence
from statistics import median
from typing import NamedTuple

from handcalc.inputs.numbers import NumberParts
from handcalc.inputs.tables.header_detection import get_cell
from handcalc.inputs.tables.numeric_cells import NumericCells
from handcalc.inputs.tables.summary_labels import (
    AVERAGE_REASON,
    OTHER_REASON,
    TOTAL_REASON,
    get_deviations,
    get_mean,
    get_statistic,
)

MAX_BLOCK_ROWS = 10
MIN_DATA_ROWS = 3
_RELATIVE_TOLERANCE = 1e-9
# These also label data (Q1 is a quarter), so they count only if the numbers match.
_WEAK_LABEL = re.compile(r"q[123]|iqr|.*\b(?:quartile|percentile).*|(?:all|overall|everyone|whole)\b.*")


class SummaryRow(NamedTuple):
    label: str
    reason: str


def add_inferred_summaries(cells: NumericCells, summaries: dict[int, SummaryRow]) -> None:
    """Add the labelled rows at either end whose numbers are statistics of the other rows."""
    indexes = [index for index in range(len(cells.rows)) if index not in summaries]
    while indexes and len(cells.get_numbers(indexes[-1])) < min(2, len(cells.numeric_columns)):
        indexes.pop()
    starts = range(max(MIN_DATA_ROWS, len(indexes) - MAX_BLOCK_ROWS), len(indexes))
    # A labelled summary that does not fit the rows above it may end a block whose other labels are unknown.
    footer = [index for index in sorted(summaries) if starts and index > indexes[-1]][:1]
    if footer and _match_row(cells, footer[0], indexes):
        footer = []
    for start in starts:
        block, data_indexes = indexes[start:], indexes[:start]
        if _add_block(cells, summaries, block, data_indexes) or (
            footer and _add_block(cells, summaries, block + footer, data_indexes)
        ):
            return
    if starts:
        _add_block(cells, summaries, indexes[:1], indexes[1:])


def _add_block(
    cells: NumericCells, summaries: dict[int, SummaryRow], block: Sequence[int], data_indexes: Sequence[int]
) -> bool:
    """Add `block` if each row is a statistic of `data_indexes`, and one of them conclusively."""
    if not all(map(cells.get_label, block)) or not any(
        _differs_from_sample(cells, index, data_indexes[:: len(data_indexes) // 50 + 1]) for index in block
    ):
        return False
    matches = {}
    for index in block:
        if not (match := _match_row(cells, index, data_indexes)):
            return False
        matches[index] = match
    if not any(is_conclusive for _, is_conclusive in matches.values()):
        return False
    # A data row can repeat the minimum or maximum: it stays if the block matches with it as data.
    if not matches[block[0]][1] and _add_block(cells, summaries, block[1:], [*data_indexes, block[0]]):
        return True
    for index, (reason, _) in matches.items():
        summaries[index] = SummaryRow(cells.get_label(index), reason)
    return True


def _match_row(cells: NumericCells, index: int, data_indexes: Sequence[int]) -> tuple[str, bool] | None:
    numbers = cells.get_numbers(index)
    columns = [(number, cells.get_values(column, data_indexes)) for column, number in numbers.items()]
    return _match_summary(cells.get_label(index), columns)


def _differs_from_sample(cells: NumericCells, index: int, sample_indexes: Sequence[int]) -> bool:
    """A fast filter, which avoids parsing the whole table for an ordinary row."""
    for column, number in cells.get_numbers(index).items():
        numbers = (cells.parse_cell(get_cell(cells.rows[other], column)) for other in sample_indexes)
        values = [cell.numerator / cell.denominator for cell in numbers if cell]
        minimum_total = len(cells.rows) // 20 * median(values or [0])
        value = abs(number.numerator / number.denominator)
        if has_extra_decimals(number, values) or value >= max(0.9 * abs(math.fsum(values)), minimum_total):
            return True
    return _is_weak_label(cells.get_label(index))


def is_rounding_of(number: NumberParts, value: float) -> bool:
    """Return whether `number` is `value` to the digits written."""
    half_unit = 0 if number.decimal_exponent is None else 10.0**number.decimal_exponent / 2
    return abs(number.numerator / number.denominator - value) <= half_unit + _RELATIVE_TOLERANCE * abs(value)


def has_extra_decimals(number: NumberParts, values: Sequence[float]) -> bool:
    """Return whether `number` needs more decimal places than each of `values`."""
    value = number.numerator / number.denominator
    return any(
        round(value, digits) != value and all(round(other, digits) == other for other in values)
        for digits in range(7)
    )


def _get_quartiles(values: Sequence[float]) -> list[list[float]]:
    """Return Q1, the median and Q3 by the inclusive, the exclusive and both median-of-halves methods."""
    ordered, last = sorted(values), len(values) - 1

    def interpolate_at(position: float) -> float:
        lower, upper = ordered[math.floor(position)], ordered[math.ceil(position)]
        return lower + (upper - lower) * (position % 1)

    positions = (last / 4, (last - 2) / 4, (last // 2) / 2, ((last - 1) // 2) / 2)
    return [[interpolate_at(q1), interpolate_at(last / 2), interpolate_at(last - q1)] for q1 in positions]


_Compute = Callable[[Sequence[float]], list[float]]
# Each has its reason, and whether a match can identify a summary under an unknown label.
_STATISTICS: tuple[tuple[str, bool, _Compute], ...] = (
    (TOTAL_REASON, True, lambda values: [math.fsum(values)]),
    (AVERAGE_REASON, True, lambda values: [get_mean(values)]),
    (OTHER_REASON, True, get_deviations),
    (OTHER_REASON, True, lambda values: [_get_quartiles(values)[0][1]]),
    (OTHER_REASON, False, lambda values: [q1 for q1, _, _ in _get_quartiles(values)]),
    (OTHER_REASON, False, lambda values: [q3 for _, _, q3 in _get_quartiles(values)]),
    (OTHER_REASON, False, lambda values: [q3 - q1 for q1, _, q3 in _get_quartiles(values)]),
    (OTHER_REASON, False, lambda values: [min(values)]),
    (OTHER_REASON, False, lambda values: [max(values)]),
    (OTHER_REASON, False, lambda values: [len(values)]),
)


def _match_summary(
    label: str, columns: Sequence[tuple[NumberParts, Sequence[float]]]
) -> tuple[str, bool] | None:
    """Return the reason if each number is one statistic of its column, and whether that is conclusive."""
    if not columns or any(len(values) < MIN_DATA_ROWS for _, values in columns):
        return None
    if len(columns) == 1:  # one number matches some statistic too easily
        ((number, values),) = columns
        is_mean = is_rounding_of(number, get_mean(values)) and has_extra_decimals(number, values)
        return (AVERAGE_REASON, True) if is_mean and not _is_half(number) else None
    for reason, is_distinctive, compute in _STATISTICS:
        if all(any(is_rounding_of(n, value) for value in compute(values)) for n, values in columns):
            if reason == TOTAL_REASON:
                is_conclusive = _is_conclusive_total([values for _, values in columns])
            else:
                is_conclusive = is_distinctive and _has_conclusive_decimals(columns)
            return reason, is_conclusive or _is_weak_label(label)
    return None


def _is_weak_label(label: str) -> bool:
    return not get_statistic(label) and bool(_WEAK_LABEL.fullmatch(label[:100].casefold()))


def _is_conclusive_total(columns: Sequence[Sequence[float]]) -> bool:
    """In proportional columns, or among few small integers, a row can be the sum by chance."""
    first, last = columns[0], columns[-1]
    x_total, y_total = math.fsum(first), math.fsum(last)
    is_proportional = all(math.isclose(x * y_total, y * x_total) for x, y in zip(first, last, strict=False))
    return not is_proportional and (len(first) > MIN_DATA_ROWS or abs(x_total * y_total) > 1000)


def _is_half(number: NumberParts) -> bool:
    return 2 * number.numerator % number.denominator == 0


def _has_conclusive_decimals(columns: Sequence[tuple[NumberParts, Sequence[float]]]) -> bool:
    """A single half among integers is common in data, so it counts only in a row of exact means."""
    extra_numbers = [number for number, values in columns if has_extra_decimals(number, values)]
    if len(extra_numbers) == 1 and _is_half(extra_numbers[0]):
        return all(math.isclose(n.numerator / n.denominator, get_mean(values)) for n, values in columns)
    return bool(extra_numbers)
