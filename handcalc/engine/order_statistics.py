"""Values by their position in a column, and modes. Positions count from 1."""

from collections import Counter
from collections.abc import Callable
from itertools import accumulate

from handcalc.engine.columns import Column
from handcalc.engine.real import ONE, Real, UndefinedError


def _interpolate_value(get_value: Callable[[int], Real], position: Real, count: int) -> Real:
    """A fractional `position` lies between two values, and one outside 1 to `count` gives the end value."""
    position = max(ONE, min(position, Real.from_number(count)))
    upper = position.ceil()
    index = upper.to_integer_ratio()[0] - 1
    value = get_value(index)
    return value if upper == position else value - (upper - position) * (value - get_value(index - 1))


def get_listed_value(column: Column, position: Real) -> Real:
    return _interpolate_value(column.__getitem__, position, len(column))


def find_ordered_value(column: Column, position: Real) -> Real:
    ordered = Column(sorted(column.numerators), column.denominator, column.radicand, column.is_exact)
    return get_listed_value(ordered, position)


def _sort_rows(column: Column) -> list[int]:
    return sorted(range(len(column)), key=column.numerators.__getitem__)


def _sum_by_value(values: Column, frequencies: Column | None) -> Counter[int]:
    """Return the numerator of the total frequency of each numerator of `values`."""
    if frequencies is None:
        return Counter(values.numerators)
    totals: Counter[int] = Counter()
    for value, frequency in zip(values.numerators, frequencies.numerators, strict=True):
        totals[value] += frequency
    return totals


def compute_cumulative_frequencies(values: Column, frequencies: Column) -> Column:
    """Return for each row the total frequency of its value and all smaller ones."""
    totals = _sum_by_value(values, frequencies)
    ordered = sorted(totals)
    cumulative = dict(zip(ordered, accumulate(map(totals.__getitem__, ordered)), strict=True))
    return Column([cumulative[value] for value in values.numerators], frequencies.denominator)


def find_tabulated_value(values: Column, cumulative: Column, position: Real) -> Real:
    """As `find_ordered_value`, for a table with `cumulative` frequencies."""
    rows = _sort_rows(values)

    def get_value(index: int) -> Real:
        threshold = index * cumulative.denominator
        row = next((row for row in rows if cumulative.numerators[row] > threshold), None)
        if row is None:
            raise UndefinedError(f"position {index + 1} exceeds every cumulative frequency")
        return values[row]

    return _interpolate_value(get_value, position, cumulative.find_max().ceil().to_integer_ratio()[0])


def interpolate_in_classes(lower: Column, upper: Column, frequencies: Column, position: Real) -> Real:
    """Return the value with `position` observations below it, if each class is spread evenly."""
    remainder = position
    for row in _sort_rows(lower):
        if frequencies[row].sign > 0 and remainder <= frequencies[row]:
            return lower[row] + remainder / frequencies[row] * (upper[row] - lower[row])
        remainder -= frequencies[row]
    raise UndefinedError(f"position {position!r} exceeds the total frequency")


def list_modes(values: Column, frequencies: Column | None = None) -> Column:
    """Return the most frequent values in ascending order: none if several values all occur equally often."""
    totals = +_sum_by_value(values, frequencies)
    greatest = max(totals.values(), default=0)
    modes = sorted(value for value, total in totals.items() if total == greatest)
    return Column([] if len(modes) == len(totals) > 1 else modes, values.denominator)


def _list_outliers(low: Real, high: Real, values: Column, frequencies: Column | None) -> list[Real]:
    """Return the distinct observed values outside [`low`, `high`], in ascending order."""
    numerators = sorted(+_sum_by_value(values, frequencies))
    observed = (Real.from_number(numerator, values.denominator) for numerator in numerators)
    return [value for value in observed if value < low or high < value]


def count_outliers(low: Real, high: Real, values: Column, frequencies: Column | None = None) -> Real:
    return Real.from_number(len(_list_outliers(low, high, values, frequencies)))


def find_outlier(
    number: Real, low: Real, high: Real, values: Column, frequencies: Column | None = None
) -> Real:
    outliers, index = _list_outliers(low, high, values, frequencies), number.to_integer_ratio()[0] - 1
    if not 0 <= index < len(outliers):
        raise UndefinedError(f"outlier {index + 1} is requested, but there are {len(outliers)}")
    return outliers[index]


def find_mode(number: Real, values: Column, frequencies: Column | None = None) -> Real:
    modes, index = list_modes(values, frequencies), number.to_integer_ratio()[0] - 1
    if not 0 <= index < len(modes):
        raise UndefinedError(f"mode {index + 1} is requested, but there are {len(modes)}")
    return modes[index]
