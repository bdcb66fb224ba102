"""Intervals of accepted values, for marking without the checker: by a mark scheme or a quiz server."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from decimal import Decimal

from handcalc.checking.rounding_policies import MIN_FIGURES, UNWRITTEN_ROUNDING_TOLERANCE
from handcalc.engine.real import UNLIMITED_CONTEXT, Real
from handcalc.engine.rounding import Precision, get_half_unit, pad_decimals

MIN_RANGE_DECIMALS = 2  # without a requested precision, a range resolves these and MIN_FIGURES
_TOLERANCE = UNWRITTEN_ROUNDING_TOLERANCE.to_decimal()
_MIN_PRECISION = Precision(figures=MIN_FIGURES)


@dataclass(frozen=True)
class AnswerRange:
    """The numbers from `low` to `high`: those that round to a value from `first` to `last`."""

    value: Decimal  # the result without any early rounding
    first: Decimal  # each limit has the digits that a student would write
    last: Decimal
    half_unit: Decimal = Decimal(0)  # of the last digit of `value`; 0 if only that exact number is meant
    convention: str = ""  # empty for the problem's own convention

    @property
    def low(self) -> Decimal:
        return UNLIMITED_CONTEXT.subtract(self.first, self.half_unit)

    @property
    def high(self) -> Decimal:
        return UNLIMITED_CONTEXT.add(self.last, self.half_unit)

    def __contains__(self, number: Decimal) -> bool:
        return self.low <= number <= self.high

    def scale_by_power(self, exponent: int) -> "AnswerRange":
        """Return the range multiplied by 10 ** `exponent`."""
        numbers = self.value, self.first, self.last, self.half_unit
        value, first, last, half_unit = (number.scaleb(exponent, UNLIMITED_CONTEXT) for number in numbers)
        return AnswerRange(value, first, last, half_unit, self.convention)


def get_range_exponent(value: Real, precision: Precision) -> int:
    """Return the decimal exponent of the limits of a range around `value`."""
    exponent = -MIN_RANGE_DECIMALS if precision.is_default else precision.get_decimal_exponent(value)
    return min(exponent, _MIN_PRECISION.get_decimal_exponent(value))


def build_single_value(number: Decimal, convention: str = "") -> AnswerRange:
    return AnswerRange(number, number, number, convention=convention)


def is_within_tolerance(number: Decimal, value: Decimal) -> bool:
    """As `is_within_rounding_tolerance`, for decimals."""
    return abs(number - value) <= abs(value) * _TOLERANCE


def build_answer_range(
    value: Real,
    exponent: int,
    answers: Iterable[Decimal],
    excluded_numbers: Collection[Decimal] = (),
    convention: str = "",
    is_exact: bool = True,
) -> AnswerRange:
    """Return the narrowest range that holds `value` and `answers`, which have no digit below `exponent`.

    It stays within the checker's tolerance, and stops short of any of `excluded_numbers`.
    `is_exact` is False if rounded working moves `value`, even by less than the last digit.
    """
    center, unrounded = value.round_to_exponent(exponent), value.to_decimal()
    barriers = [number for number in excluded_numbers if number != center]
    limits = [center] + [
        answer
        for answer in answers
        if answer != center
        and is_within_tolerance(answer, unrounded)
        and not any(answer <= barrier < center or center < barrier <= answer for barrier in barriers)
    ]
    first, last = min(limits), max(limits)
    if center == unrounded:
        center = pad_decimals(UNLIMITED_CONTEXT.normalize(center), 0)
    if is_exact and first == last == unrounded:
        return build_single_value(center, convention)
    return AnswerRange(center, first, last, get_half_unit(exponent), convention)
