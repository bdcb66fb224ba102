"""Draws a number of the same sign, size and digits as another."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import cycle
from math import ceil, floor, sqrt

from handcalc.engine.domains import Domain, is_in_domain
from handcalc.engine.real import Real
from handcalc.generation.rng import PortableRandom

RELATIVE_RADIUS = 0.25
MAX_DECIMALS = 12
YEARS, YEAR_RADIUS = range(1900, 2101), 3
HALF = Fraction(1, 2)


def find_decimal_unit(value: Fraction) -> Fraction | None:
    """Return the value of the last decimal digit, at most 1, or None if the decimals do not terminate."""
    powers = (10**decimals for decimals in range(MAX_DECIMALS + 1))
    return next((Fraction(1, power) for power in powers if power % value.denominator == 0), None)


def find_step(value: Fraction, unit: Fraction, max_step: float) -> Fraction:
    """Return the largest of 1, 5, 10, 50, ... times `unit` that divides `value`, up to `max_step`."""
    step = unit
    for factor in cycle((5, 2)):
        if step * factor > max_step or value % (step * factor):
            break
        step *= factor
    return step


def round_to_step(value: float | Fraction, step: Fraction) -> Fraction:
    return round(Fraction(value) / step) * step


def find_power_below(size: Fraction) -> int:
    """Return the largest power of ten that is at most `size`, or 1."""
    return int(10 ** (len(str(int(size))) - 1))


def is_special_value(value: Fraction, domain: Domain) -> bool:
    """Return whether words state `value` without a number, as "none", "any" and "a fair coin" do."""
    return abs(value) in (0, 1) or (domain == "probability" and value == HALF)


@dataclass(frozen=True)
class NumberDrawer:
    rng: PortableRandom
    amplitude: float = 1  # multiplies every random change
    effect: float = 1  # multiplies the departure from the null hypothesis

    def draw_factor(self, radius: float) -> float:
        return 1 + self.rng.draw_uniform(-radius, radius) * self.amplitude

    def draw_noise(self, sd: float) -> float:
        return 2 * self.rng.draw_noise() * sd * self.amplitude

    def draw_number(
        self, value: Fraction, unit: Fraction, domain: Domain = "real", max_radius: float | None = None
    ) -> Fraction:
        """Return a multiple of `unit` near `value`, with as many digits before the point."""
        if is_special_value(value, domain) or not is_in_domain(Real.from_number(value), domain):
            return value
        if domain == "correlation":
            ratio = float(value) / sqrt(1 - value**2) * self.effect * self.draw_factor(RELATIVE_RADIUS)
            return round_to_step(ratio / sqrt(1 + ratio**2), unit) + unit * self.rng.choose_item(range(-1, 2))
        size = abs(value)
        radius = min(float(size) * RELATIVE_RADIUS, max_radius or float(size))
        if value.denominator == 1 and value.numerator in YEARS and value % 100:
            radius = min(radius, YEAR_RADIUS)
        step = find_step(size, unit, radius / 2)
        reach = max(int(radius * self.amplitude / step), ceil(2 * self.amplitude))
        low, high = _find_size_range(size, step, domain)
        if self.amplitude > 1 and size > 1:  # 10 has few neighbours with two digits
            low = min(low, max(size * HALF, 1 + step))
        first, last = max(-reach, ceil((low - size) / step)), min(reach, floor((high - size) / step))
        size += step * floor(self.rng.draw_uniform(min(first, 0), max(last, 0) + 1))
        return size if value > 0 else -size


def _find_size_range(size: Fraction, step: Fraction, domain: Domain) -> tuple[Fraction, Fraction]:
    """Return the least and greatest size with the digits of `size`, short of any special value."""
    power = find_power_below(size)
    if size > 1:
        return Fraction(power) if power > 1 else 1 + step, 10 * power - step
    if domain != "probability":
        return step, 1 - step
    return (step, HALF - step) if size < HALF else (HALF + step, 1 - step)


@dataclass(frozen=True)
class ScaleMap:
    """The shift and stretch of one scale."""

    centre: float
    new_centre: float
    spread: float
    stretch: float

    def convert_value(self, value: float) -> float:
        return self.new_centre + (value - self.centre) * self.stretch

    def draw_location(self, value: float, drawer: NumberDrawer) -> float:
        """Return a value on the same side of the new centre as `value` is of the old one."""
        factor = self.stretch * drawer.effect * drawer.draw_factor(RELATIVE_RADIUS)
        return self.new_centre + (value - self.centre) * factor
