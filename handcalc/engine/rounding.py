"""Display precision and rounding. Ties round away from zero."""

from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from functools import cache
from itertools import repeat
from math import gcd

from handcalc.engine.columns import Column
from handcalc.engine.evaluation import Value
from handcalc.engine.formula import Formula, FunctionCall, NumberLiteral
from handcalc.engine.matrices import Matrix
from handcalc.engine.real import (
    RELIABLE_DIGITS_CONTEXT,
    UNLIMITED_CONTEXT,
    ZERO,
    Real,
    create_decimal_context,
)

DEFAULT_DECIMALS, MIN_SIGNIFICANT_FIGURES, MAX_SIGNIFICANT_FIGURES = 4, 3, 20
MAX_SHORT_DIGITS = 8  # of a total that is printed in full whatever `figures` is
TIE_BREAK_FACTOR = Real.from_approximation(
    UNLIMITED_CONTEXT.add(1, Decimal(1).scaleb(-RELIABLE_DIGITS_CONTEXT.prec))
)


@dataclass(frozen=True)
class Precision:
    """A number of `decimals` or significant `figures`. The default: up to 4 decimals, at least 3 figures."""

    decimals: int | None = None
    figures: int | None = None
    shows_exact_forms: bool = False  # a fraction or surd is printed before each decimal

    @property
    def is_default(self) -> bool:
        return self.decimals is None and self.figures is None

    def get_decimal_exponent(self, value: Real) -> int:
        """Return the power of ten of the last displayed digit of `value`."""
        if self.decimals is not None:
            return -self.decimals
        leading_exponent = value.get_leading_exponent() if value else 0
        if self.figures is None:
            return max(
                min(-DEFAULT_DECIMALS, leading_exponent + 1 - MIN_SIGNIFICANT_FIGURES),
                leading_exponent + 1 - MAX_SIGNIFICANT_FIGURES,
            )
        decimal_exponent = leading_exponent + 1 - self.figures
        if value and value.round_to_exponent(decimal_exponent).adjusted() > leading_exponent:
            return decimal_exponent + 1  # 9.996 rounds to 10.0, not 10.00
        return decimal_exponent

    def widen_for_short_value(self, value: Real | Column) -> "Precision":
        """Return a precision that displays `value` exactly, if it has at most MAX_SHORT_DIGITS digits."""
        column = value if isinstance(value, Column) else Column.from_values([value])
        cells = to_exact_decimals(column, MAX_SHORT_DIGITS)
        if not cells or len(max(map(abs, cells)).as_tuple().digits) > MAX_SHORT_DIGITS:
            return self
        return replace(self, decimals=max(0, -get_decimal_exponent(cells[0])), figures=None)

    def round_for_display(self, value: Real) -> Decimal:
        decimal_exponent = self.get_decimal_exponent(value)
        if self.is_default or (self.figures and not value):
            return round_and_trim(value, decimal_exponent)
        return value.round_to_exponent(decimal_exponent)

    def round_column_for_display(self, column: Column) -> list[Decimal]:
        """Round as `round_for_display` does, but pad short cells with zeros so that the column aligns.

        An ordinary cell is rounded without creating a Real, which matters for 200,000 rows.
        """
        if self.figures:
            return self._round_column_to_figures(column, self.figures)
        decimals = DEFAULT_DECIMALS if self.decimals is None else self.decimals
        if self.is_default and (exact_cells := to_exact_decimals(column, decimals)):
            return exact_cells
        if not column.is_rational and all(
            get_decimal_exponent(self.round_for_display(cell)) > -decimals for cell in column
        ):
            cells = [self.round_for_display(cell) for cell in column]
            decimals = max(0, *(-get_decimal_exponent(cell) for cell in cells))
            return [pad_decimals(cell, decimals) for cell in cells]
        min_units = 10 ** (MIN_SIGNIFICANT_FIGURES - 1) + 1 if self.is_default else 0
        max_units, scale = 10**MAX_SIGNIFICANT_FIGURES, UNLIMITED_CONTEXT.scaleb
        exponent = Decimal(-decimals)
        return [
            scale(units, exponent)
            if min_units <= abs(units) < max_units
            else pad_decimals(self.round_for_display(column[index]), decimals)
            for index, units in enumerate(_round_to_scaled_integers(column, decimals))
        ]

    def _round_column_to_figures(self, column: Column, figures: int) -> list[Decimal]:
        column, divide = _apply_tie_break(column), create_decimal_context(figures).divide
        denominator, zero = Decimal(column.denominator), self.round_for_display(ZERO)
        return [
            (cell := divide(numerator, denominator)).quantize(
                _get_power_of_ten(cell.adjusted() + 1 - figures), None, UNLIMITED_CONTEXT
            )
            if numerator
            else zero
            for numerator in column.numerators
        ]

    def round_value(self, value: Value) -> Value:
        """Return `value` rounded to this precision, for use in later steps."""
        if isinstance(value, Real):
            return Real.from_number(value.round_to_exponent(self.get_decimal_exponent(value)))
        if isinstance(value, Matrix):
            return value.map_entries(lambda entry: Real.from_number(self.round_for_display(entry)))
        if self.decimals is not None and value.is_rational:
            return Column(_round_to_scaled_integers(value, self.decimals), 10**self.decimals)
        ratios = [cell.as_integer_ratio() for cell in self.round_column_for_display(value)]
        return Column.from_ratios(ratios)


@dataclass(frozen=True)
class Truncation(Precision):
    """A precision that truncates instead of rounding."""

    def round_value(self, value: Value) -> Value:
        if isinstance(value, Matrix):
            return value.map_entries(self._truncate_real)
        if isinstance(value, Column) and self.decimals is not None and value.is_rational:
            scale, denominator = 10**self.decimals, value.denominator
            units = [
                numerator * scale // denominator if numerator >= 0 else -(-numerator * scale // denominator)
                for numerator in value.numerators
            ]
            return Column(units, scale)
        return (
            self._truncate_real(value)
            if isinstance(value, Real)
            else Column.from_values(map(self._truncate_real, value))
        )

    def _truncate_real(self, value: Real) -> Real:
        if self.figures is None or not value:
            return Real.from_number(value.round_to_exponent(self.get_decimal_exponent(value), truncate=True))
        return Real.from_number(
            value.round_to_exponent(value.get_leading_exponent() + 1 - self.figures, truncate=True)
        )


@cache
def _get_power_of_ten(decimal_exponent: int) -> Decimal:
    return Decimal((0, (1,), decimal_exponent))


def _apply_tie_break(column: Column) -> Column:
    """Scale an irrational `column` slightly away from 0, so that 2.4999…98 rounds as the tie 2.5."""
    return column if column.is_rational else column * TIE_BREAK_FACTOR


def _round_to_scaled_integers(column: Column, decimals: int) -> list[int]:
    column = _apply_tie_break(column)
    scale, denominator = Fraction(10**decimals, column.denominator).as_integer_ratio()
    if denominator == 1:
        return [numerator * scale for numerator in column.numerators]
    half = denominator // 2  # an odd denominator has no ties
    return [
        (numerator * scale + half) // denominator
        if numerator >= 0
        else -((half - numerator * scale) // denominator)
        for numerator in column.numerators
    ]


def pad_decimals(number: Decimal, decimals: int) -> Decimal:
    if get_decimal_exponent(number) <= -decimals or number.adjusted() + decimals >= MAX_SIGNIFICANT_FIGURES:
        return number
    return number.quantize(_get_power_of_ten(-decimals), context=UNLIMITED_CONTEXT)


def get_half_unit(decimal_exponent: int) -> Decimal:
    """Return half of 10 ** `decimal_exponent`, the most that rounding to that digit moves a value."""
    return Decimal((0, (5,), decimal_exponent - 1))


def get_decimal_exponent(number: Decimal) -> int:
    return int(number.as_tuple().exponent)


def round_and_trim(value: Real, decimal_exponent: int) -> Decimal:
    """Round `value` at `decimal_exponent`, and drop trailing zeros if the result is exact."""
    number = value.round_to_exponent(decimal_exponent)
    return (
        pad_decimals(UNLIMITED_CONTEXT.normalize(number), 0) if Real.from_number(number) == value else number
    )


def to_exact_decimal(value: Real) -> Decimal | None:
    """Return the decimal expansion of `value`, or None if it does not terminate."""
    if not value.is_rational:
        return None
    denominator = value.to_integer_ratio()[1]
    max_decimals = denominator.bit_length()
    return round_and_trim(value, -max_decimals) if pow(10, max_decimals, denominator) == 0 else None


def to_exact_decimals(column: Column, max_decimals: int = 150) -> list[Decimal] | None:
    """Return the decimal expansion of each cell, or None if one needs more than `max_decimals`."""
    if not column.is_rational:
        return None
    denominator = column.denominator // gcd(column.denominator, *column.numerators)
    decimals = next((count for count in range(max_decimals + 1) if 10**count % denominator == 0), None)
    if decimals is None:
        return None
    if (
        decimals > MAX_SIGNIFICANT_FIGURES
        or max(map(abs, column.numerators)) > column.denominator * 10**MAX_SIGNIFICANT_FIGURES
    ):
        return [round_and_trim(cell, -decimals) for cell in column]
    units = _round_to_scaled_integers(column, decimals)
    return list(map(UNLIMITED_CONTEXT.scaleb, units, repeat(Decimal(-decimals))))


def to_exact_formula(value: Real | Fraction | int) -> Formula:
    """Return a form such as 0.95, 2/3 or √(20/3); for an approximation, all its reliable digits."""
    if not isinstance(value, Real):
        value = Real.from_number(value)
    if not value.is_exact:
        return NumberLiteral(round_and_trim(value, value.get_leading_exponent() - 45))
    if (digits := to_exact_decimal(value)) is not None:
        return NumberLiteral(digits)
    if value.sign < 0:
        return FunctionCall("neg", (to_exact_formula(-value),))
    if value.radicand != 1:
        return FunctionCall("sqrt", (to_exact_formula(value * value),))
    return FunctionCall("/", tuple(NumberLiteral(Decimal(part)) for part in value.to_integer_ratio()))
