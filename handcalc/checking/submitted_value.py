"""One value of a student's work. Its digits set the precision at which it is compared."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import TypeAlias

from handcalc.engine.columns import Column
from handcalc.engine.evaluation import Value
from handcalc.engine.formula import Formula
from handcalc.engine.real import ZERO, Real
from handcalc.engine.rounding import get_half_unit

FLOAT_FIGURES, FLOAT_TOLERANCE = 13, Real.from_number(1, 10**10)
WHOLE_NUMBER_TOLERANCE = Real.from_number(1, 20)


@dataclass(frozen=True, eq=False)
class SubmittedValue:
    name: str  # of the quantity or column
    value: Real
    decimal_exponent: int | None  # of the last digit; None for an exact form such as 67/16 or √2
    text: str
    row: int | None = None  # of a cell, counted from 1
    arithmetic: Formula | None = None  # the 147.1/23 of `slope = 147.1/23 = 6.4`
    relation: str = ""  # the < or > of `p < 0.001`
    parent: "SubmittedValue | None" = None  # the value in whose arithmetic this one is an operand
    convention: str = ""  # set by the parser when the label is read by another book's convention
    remark: str = ""  # message key of a remark on how the line is written
    is_misstated: bool = False  # `remark` names an error in the line, which is wrong whatever its value
    written_label: str = ""  # replaces the quantity's symbol in the report: `|t|`, `a`, `RSS`
    is_negated: bool = False  # `text` is the absolute value of a negative quantity, and `value` is signed
    error_id: str = ""  # the cause if the value is wrong, where the parser can tell it from the layout
    source_row: int | None = None  # with `error_id`: the row whose value this cell holds

    @property
    def label(self) -> str:
        return self.name if self.row is None else f"{self.name}[{self.row}]"

    @cached_property
    def decimal_value(self) -> Decimal | None:
        return None if self.decimal_exponent is None else self.value.round_to_exponent(self.decimal_exponent)

    @cached_property
    def half_unit(self) -> Real:
        return Real.from_number(0 if self.decimal_exponent is None else get_half_unit(self.decimal_exponent))

    @cached_property
    def max_hidden_amount(self) -> Real:
        """An upper bound on the distance to a value that `matches_with_trailing_zeros` by truncation."""
        if self.decimal_exponent is None or self.decimal_value is None:
            return ZERO
        exponent = self.decimal_exponent
        if exponent == 0:
            exponent = max(0, self.decimal_value.adjusted() + 1 - max(self.significant_figures, 2))
        return Real.from_number(Decimal((0, (1,), exponent)))

    def select_value(self, value: Value) -> Real:
        """Return `value`, or its cell at `row` if it is a column."""
        cell = value[self.row - 1] if isinstance(value, Column) and self.row else value
        assert isinstance(cell, Real)
        return cell

    def matches_rounded(self, value: Real) -> bool:
        """Return whether `value` rounds to the submitted digits, or satisfies the submitted bound."""
        if self.relation:
            return value < self.value if self.relation == "<" else self.value < value
        if self.decimal_exponent is None:
            return value == self.value
        if self.decimal_exponent < -FLOAT_FIGURES // 2 and self._matches_as_float(value):
            return True
        return value.round_to_exponent(self.decimal_exponent) == self.decimal_value

    def _matches_as_float(self, value: Real) -> bool:
        """Ignore the floating-point error of a spreadsheet's number, such as 3.55E-15 for 0."""
        if not value:
            return abs(self.value) < FLOAT_TOLERANCE
        return (
            self.significant_figures >= FLOAT_FIGURES
            and abs(value - self.value) < abs(value) * FLOAT_TOLERANCE
        )

    def matches_rounded_or_truncated(self, value: Real) -> bool:
        if self.matches_rounded(value):
            return True
        if self.decimal_exponent is None or self.relation:
            return False
        return value.round_to_exponent(self.decimal_exponent, truncate=True) == self.decimal_value

    def is_too_coarse_for(self, value: Real) -> bool:
        """Return whether this is a whole number more than WHOLE_NUMBER_TOLERANCE away from `value`."""
        if self.decimal_exponent is None or self.decimal_exponent < 0 or self.relation:
            return False
        return abs(value) * WHOLE_NUMBER_TOLERANCE < abs(self.value - value)

    @cached_property
    def significant_figures(self) -> int:
        """The number of digits, without an integer's trailing zeros, which may be placeholders."""
        digits = "".join(map(str, (self.decimal_value or Decimal()).as_tuple().digits))
        return len(digits.rstrip("0") if self.decimal_exponent == 0 else digits)

    def matches_with_trailing_zeros(
        self, value: Real, min_figures: int = 2, allow_truncation: bool = False
    ) -> bool:
        """As `matches_rounded`, but an integer's trailing zeros may be rounded digits (16200 for 16150)."""
        if self.matches_rounded_or_truncated(value) if allow_truncation else self.matches_rounded(value):
            return True
        if self.decimal_exponent != 0 or self.decimal_value is None or self.relation:
            return False
        leading_exponent = self.decimal_value.adjusted()
        zero_count = leading_exponent + 1 - max(self.significant_figures, min_figures)
        for exponent in range(1, zero_count + 1):
            if value.round_to_exponent(exponent) == self.decimal_value:
                return True
            # Truncation must keep 3 figures, or a wrong last digit (480 for 489) would pass.
            may_truncate = allow_truncation and leading_exponent - exponent >= 2
            if may_truncate and value.round_to_exponent(exponent, truncate=True) == self.decimal_value:
                return True
        return False

    def is_acceptable_for(self, value: Real, min_figures: int = 2) -> bool:
        """Return whether this is `value` rounded or truncated, and not too coarse for it."""
        is_match = self.matches_with_trailing_zeros(value, min_figures, allow_truncation=True)
        return is_match and not self.is_too_coarse_for(value)

    @cached_property
    def _center_and_radius(self) -> tuple[Decimal, Decimal]:
        return self.value.to_decimal(), self.half_unit.to_decimal()

    @cached_property
    def max_truncation_distance(self) -> Decimal:
        """An upper bound on `compute_distance` of an acceptable value, for use as a cheap filter."""
        center, radius = self._center_and_radius
        return max(radius, abs(center) / 100) if self.decimal_exponent == 0 else radius

    def compute_distance(self, value: Decimal) -> Decimal:
        """Return the distance from `value` to the interval that rounds to the submitted digits."""
        center, radius = self._center_and_radius
        return abs(value - center) - radius


SubmittedByName: TypeAlias = Mapping[str, Sequence[SubmittedValue]]
