"""A real number: exact while it is a rational or the square root of one, otherwise 60 digits."""

from __future__ import annotations

from decimal import MAX_EMAX, MAX_PREC, MIN_EMIN, ROUND_DOWN, ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from math import gcd, isqrt
from typing import Any

from mpmath import libmp

from handcalc.engine import lazy_sympy as sympy


def create_decimal_context(digits: int, rounding: str = ROUND_HALF_UP) -> Context:
    return Context(digits, rounding, MIN_EMIN, MAX_EMAX)


WORKING_CONTEXT = create_decimal_context(60)
# Rounding to 48 digits first restores a tie such as 2.5 from the 2.4999…98 that logarithms give.
RELIABLE_DIGITS_CONTEXT = create_decimal_context(48)
UNLIMITED_CONTEXT = create_decimal_context(MAX_PREC)
TRUNCATING_CONTEXT = create_decimal_context(2, ROUND_DOWN)
CANCELLATION_DIGITS = 40  # a sum this many orders of magnitude below its terms is treated as 0
MAX_EXACT_EXPONENT = 5000  # decimal exponent beyond which exact arithmetic is too slow
MAX_EXACT_BITS = 20 * MAX_EXACT_EXPONENT  # of an integer power


class UndefinedError(ArithmeticError):
    """A formula is undefined for its input values."""


class Real:
    """numerator/denominator·√radicand, in lowest terms; or else an approximation.

    Plain integers are three times as fast as a Fraction, which matters in the checker's searches.
    """

    __slots__ = ("approximation", "denominator", "numerator", "radicand")

    def __init__(
        self, numerator: int, denominator: int = 1, radicand: int = 1, approximation: Decimal | None = None
    ) -> None:
        if radicand != 1:
            # SymPy's own sqrt factors its argument, which can take seconds.
            root = isqrt(radicand)
            if root * root == radicand or not numerator:
                numerator, radicand = numerator * root, 1
        if denominator != 1:
            if not denominator:
                raise ZeroDivisionError(f"denominator of {numerator} is 0")
            divisor = gcd(numerator, denominator) if denominator > 0 else -gcd(numerator, denominator)
            numerator, denominator = numerator // divisor, denominator // divisor
        self.numerator, self.denominator = numerator, denominator
        self.radicand, self.approximation = radicand, approximation

    @staticmethod
    def from_number(value: int | Fraction | Decimal, denominator: int = 1) -> Real:
        if isinstance(value, Decimal) and abs(value.adjusted()) > MAX_EXACT_EXPONENT:
            return Real.from_approximation(value)
        numerator, value_denominator = value.as_integer_ratio()
        return Real(numerator, value_denominator * denominator)

    @staticmethod
    def from_approximation(value: Decimal) -> Real:
        return Real(0, 1, 1, value) if value else ZERO

    @property
    def is_exact(self) -> bool:
        return self.approximation is None

    @property
    def is_rational(self) -> bool:
        return self.approximation is None and self.radicand == 1

    @property
    def sign(self) -> int:
        signed_value = self.numerator if self.approximation is None else self.approximation
        return 1 if signed_value > 0 else -1 if signed_value < 0 else 0

    @property
    def components(self) -> tuple[int, int, int, Decimal | None]:
        """A hashable key. Equal keys mean equal values, but √8 and 2√2 have different keys."""
        return self.numerator, self.denominator, self.radicand, self.approximation

    def to_integer_ratio(self) -> tuple[int, int]:
        """Return the numerator and denominator of the coefficient of the radical."""
        if self.approximation is not None:
            return self.approximation.as_integer_ratio()
        return self.numerator, self.denominator

    def to_decimal(self) -> Decimal:
        if self.approximation is not None:
            return self.approximation
        ratio = WORKING_CONTEXT.divide(self.numerator, self.denominator)
        return (
            ratio
            if self.radicand == 1
            else WORKING_CONTEXT.multiply(ratio, WORKING_CONTEXT.sqrt(self.radicand))
        )

    def to_sympy(self) -> Any:
        if self.approximation is not None:
            return sympy.Float(str(self.approximation), 50)
        ratio = sympy.Rational(*self.to_integer_ratio())
        if self.radicand == 1:
            return ratio
        if self.radicand < 10**15:
            return ratio * sympy.sqrt(self.radicand)
        return sympy.Mul(ratio, sympy.Pow(self.radicand, sympy.S.Half, evaluate=False), evaluate=False)

    def get_leading_exponent(self) -> int:
        """Return the power of ten of the first significant digit."""
        if self.approximation is not None:
            return RELIABLE_DIGITS_CONTEXT.plus(self.approximation).adjusted()
        numerator, denominator = self.to_integer_ratio()
        if self.radicand == 1:
            return TRUNCATING_CONTEXT.divide(numerator, denominator).adjusted()
        return (
            TRUNCATING_CONTEXT.divide(
                numerator * numerator * self.radicand, denominator * denominator
            ).adjusted()
            // 2
        )

    def round_to_exponent(self, decimal_exponent: int, truncate: bool = False) -> Decimal:
        """Round to a multiple of 10^`decimal_exponent`: half away from zero, or toward zero if `truncate`."""
        if self.approximation is not None:
            unit, rounding = Decimal((0, (1,), decimal_exponent)), ROUND_DOWN if truncate else ROUND_HALF_UP
            return UNLIMITED_CONTEXT.plus(
                RELIABLE_DIGITS_CONTEXT.plus(self.approximation).quantize(unit, rounding, UNLIMITED_CONTEXT)
            )
        numerator, denominator = (
            (self.numerator * 10**-decimal_exponent, self.denominator)
            if decimal_exponent < 0
            else (self.numerator, self.denominator * 10**decimal_exponent)
        )
        half_units = (
            2 * abs(numerator) if self.radicand == 1 else isqrt(4 * numerator * numerator * self.radicand)
        ) // denominator
        units = half_units // 2 if truncate else (half_units + 1) // 2
        return UNLIMITED_CONTEXT.scaleb(-units if numerator < 0 else units, decimal_exponent)

    def __add__(self, other: Real) -> Real:
        if not isinstance(other, Real):
            return NotImplemented
        if self.approximation is None and other.approximation is None:
            if self.radicand == other.radicand:
                numerator = self.numerator * other.denominator + other.numerator * self.denominator
                return Real(numerator, self.denominator * other.denominator, self.radicand)
            if not self or not other:
                return self or other
            if (multiple := other / self).radicand == 1:
                return self * (ONE + multiple)
        left = self.to_decimal()
        total = WORKING_CONTEXT.add(left, other.to_decimal())
        return (
            ZERO
            if left and total.adjusted() < left.adjusted() - CANCELLATION_DIGITS
            else Real.from_approximation(total)
        )

    def __mul__(self, other: Real) -> Real:
        if not isinstance(other, Real):
            return NotImplemented
        if self.approximation is None and other.approximation is None:
            return Real(
                self.numerator * other.numerator,
                self.denominator * other.denominator,
                self.radicand * other.radicand,
            )
        return Real.from_approximation(WORKING_CONTEXT.multiply(self.to_decimal(), other.to_decimal()))

    def __neg__(self) -> Real:
        if self.approximation is not None:
            return Real.from_approximation(self.approximation.copy_negate())
        return Real(-self.numerator, self.denominator, self.radicand)

    def compute_reciprocal(self) -> Real:
        if not self:
            raise UndefinedError("division by zero")
        if self.approximation is not None:
            return Real.from_approximation(WORKING_CONTEXT.divide(1, self.approximation))
        return Real(self.denominator, self.numerator * self.radicand, self.radicand)

    def __sub__(self, other: Real) -> Real:
        if isinstance(other, Real) and self.is_rational and other.is_rational:
            numerator = self.numerator * other.denominator - other.numerator * self.denominator
            return Real(numerator, self.denominator * other.denominator)
        return self + -other

    def __truediv__(self, other: Real) -> Real:
        return self * other.compute_reciprocal() if isinstance(other, Real) else NotImplemented

    def __pow__(self, power: Real) -> Real:
        if not isinstance(power, Real):
            return NotImplemented
        if power.is_rational and power.denominator == 1:
            exponent = power.numerator
            if exponent < 0:
                return (self**-power).compute_reciprocal()
            if (
                self.is_exact
                and exponent * max(map(abs, self.to_integer_ratio())).bit_length() < MAX_EXACT_BITS
            ):
                half_exponent, parity = divmod(exponent, 2)
                numerator = self.numerator**exponent * self.radicand**half_exponent
                return Real(numerator, self.denominator**exponent, self.radicand**parity)
            if self.sign < 0:
                return -((-self) ** power) if exponent % 2 else (-self) ** power
        return ZERO if not self and power.sign > 0 else (power * self.ln()).exp()

    def __abs__(self) -> Real:
        return -self if self.sign < 0 else self

    def ceil(self) -> Real:
        truncated = Real.from_number(self.round_to_exponent(0, truncate=True))
        return truncated + ONE if truncated < self else truncated

    def sqrt(self) -> Real:
        if self.sign < 0:
            raise UndefinedError(f"sqrt of negative {self!r}")
        if not self.is_rational:
            return Real.from_approximation(WORKING_CONTEXT.sqrt(self.to_decimal()))
        return Real(1, self.denominator, self.numerator * self.denominator)

    def ln(self) -> Real:
        if self.sign <= 0:
            raise UndefinedError(f"ln of non-positive {self!r}")
        return ZERO if self == ONE else Real.from_approximation(WORKING_CONTEXT.ln(self.to_decimal()))

    def log10(self) -> Real:
        return self.ln() / LN_10

    def exp(self) -> Real:
        if abs(self) > MAX_EXP_ARGUMENT:
            raise UndefinedError(f"exp argument {self!r} exceeds MAX_EXP_ARGUMENT")
        return Real.from_approximation(WORKING_CONTEXT.exp(self.to_decimal())) if self else ONE

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Real):
            return NotImplemented
        if self.is_exact and other.is_exact and 1 in (self.radicand, other.radicand):
            return self.radicand == other.radicand and self.to_integer_ratio() == other.to_integer_ratio()
        return not self - other

    def __lt__(self, other: Real) -> bool:
        return (self - other).sign < 0

    def __le__(self, other: Real) -> bool:
        return (self - other).sign <= 0

    def __bool__(self) -> bool:
        return self.approximation is not None or self.numerator != 0

    def __float__(self) -> float:
        return float(self.to_decimal())

    def __repr__(self) -> str:
        return f"Real({self.to_decimal():.12g})"


ZERO, ONE = Real.from_number(0), Real.from_number(1)
MAX_EXP_ARGUMENT = Real.from_number(100_000)
PI = Real.from_approximation(
    Decimal(libmp.to_str(libmp.mpf_pi(4 * WORKING_CONTEXT.prec), WORKING_CONTEXT.prec))
)
LN_10 = Real.from_number(10).ln()
