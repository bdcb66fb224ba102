"""Draws a column of data that resembles another. Floats only propose values; the results are exact."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import accumulate, pairwise
from math import ceil, exp, floor, fsum, gcd, inf, log, sqrt
from operator import mul
from statistics import fmean, median

from handcalc.generation.variation.scalars import (
    NumberDrawer,
    find_decimal_unit,
    find_power_below,
    find_step,
)
from handcalc.generation.variation.spec import Fit
from handcalc.inputs.model import Variable

NOISE_SHARE = 0.6  # the sd of the noise, relative to a typical deviation
SPREAD_RADIUS = 0.15
PERFECT_FIT_TOLERANCE = 1e-9  # of the residuals' length, relative to the column's


def list_values(variable: Variable) -> list[Fraction]:
    return [Fraction(numerator, variable.denominator) for numerator in variable.numerators]


def to_floats(variable: Variable) -> list[float]:
    return [numerator / variable.denominator for numerator in variable.numerators]


def is_evenly_spaced(variable: Variable) -> bool:
    return len({high - low for low, high in pairwise(sorted(set(variable.numerators)))}) <= 1


def is_ranking(variable: Variable) -> bool:
    return variable.denominator == 1 and sorted(variable.numerators) == list(
        range(1, len(variable.numerators) + 1)
    )


def find_column_step(variable: Variable) -> Fraction:
    divisor = Fraction(gcd(*variable.numerators) or 1, variable.denominator)
    unit = find_decimal_unit(divisor)
    if divisor.numerator == 1 and unit and unit < divisor / 100:  # eighths stay eighths
        return divisor
    return find_step(divisor, unit, inf) if unit else Fraction(1, divisor.denominator)


def compute_sd(values: Sequence[float]) -> float:
    return _compute_length(_subtract_mean(values)) / sqrt(max(len(values) - 1, 1))


@dataclass(frozen=True)
class Grid:
    """The values that the cells of one column may take, as multiples of `step`."""

    variable: Variable
    step: Fraction
    low: int
    high: int
    kept_multiples: dict[int, int]  # by row index

    def build_variable(self, values: Sequence[float], keeps_order: bool = False) -> Variable:
        """With `keeps_order`, cells keep their order and their ties, unless most of them are tied."""
        multiples = [round(value / float(self.step)) for value in values]
        originals = self.variable.numerators
        new_multiples = dict(sorted(zip(originals, multiples, strict=True)))
        if keeps_order and 2 * len(new_multiples) > len(originals):
            separated = _separate_values(list(new_multiples.values()), self.low, self.high)
            new_multiples = dict(zip(new_multiples, separated, strict=True))
            multiples = [new_multiples[original] for original in originals]
        numerators = [
            self.kept_multiples.get(index, min(max(multiple, self.low), self.high)) * self.step.numerator
            for index, multiple in enumerate(multiples)
        ]
        return replace(self.variable, numerators=numerators, denominator=self.step.denominator)


def _separate_values(values: Sequence[int], low: int, high: int) -> list[int]:
    """Return sorted `values` moved apart until they differ, between `low` and `high`."""
    rising = list(accumulate(values, lambda previous, value: max(previous + 1, value), initial=low - 1))
    return [min(value, high - len(values) + number) for number, value in enumerate(rising[1:], 1)]


def build_grid(variable: Variable, kept_values: Collection[Fraction], limits: Collection[Fraction]) -> Grid:
    """Keep the column's sign and number of digits, and pass none of the `limits` that it does not pass."""
    values, step = list_values(variable), find_column_step(variable)
    least, greatest = min(values), max(values)
    size = max(greatest, -least)
    power = find_power_below(size)
    max_size = size if size == power else (10 * power if size > 1 else 1) - step
    lows, highs = [-max_size, Fraction(0), step], [max_size, Fraction(0), -step]
    lows += [Fraction(find_power_below(least))] if least >= 10 else []
    lows += (limit if limit == least else limit + step for limit in limits)
    highs += (limit if limit == greatest else limit - step for limit in limits)
    return Grid(
        variable,
        step,
        ceil(max(low for low in lows if low <= least) / step),
        floor(min(high for high in highs if high >= greatest) / step),
        {index: int(value / step) for index, value in enumerate(values) if value in kept_values},
    )


def draw_sample(values: Sequence[float], mean: float, stretch: float, drawer: NumberDrawer) -> list[float]:
    """Return values about `mean` in the same order of size."""
    deviations = _subtract_mean(values)
    noise_sd = NOISE_SHARE * _compute_typical_size(_subtract_median(values))
    noisy_values = [deviation + drawer.draw_noise(noise_sd) for deviation in deviations]
    length = _compute_length(deviations) * stretch * drawer.draw_factor(SPREAD_RADIUS)
    sorted_values = sorted(_scale_to_length(_subtract_mean(noisy_values), length))
    new_values = dict(zip(sorted(range(len(values)), key=values.__getitem__), sorted_values, strict=True))
    return [mean + new_values[index] for index in range(len(values))]


def draw_ranking(variable: Variable, drawer: NumberDrawer) -> Variable:
    noise_sd = len(variable.numerators) / 6 / drawer.effect
    keys = [rank + drawer.draw_noise(noise_sd) for rank in variable.numerators]
    ranks = {index: rank for rank, index in enumerate(sorted(range(len(keys)), key=keys.__getitem__), 1)}
    return replace(variable, numerators=[ranks[index] for index in range(len(keys))])


class Response:
    """A column as its least-squares coordinates, in an orthonormal basis of the terms, and its residuals."""

    def __init__(self, variable: Variable, predictors: Sequence[Variable], fit: Fit) -> None:
        self._variable, self._fit = variable, fit
        values = list(map(log, to_floats(variable))) if fit.is_logged else to_floats(variable)
        basis = self._build_basis(predictors)
        self._coordinates = [_compute_dot_product(values, vector) for vector in basis]
        self._residuals = _remove_components(values, basis)
        # The largest residual is left out of the noise, since an outlier inflates all the others.
        sizes = list(map(abs, self._residuals))
        indicator = _remove_components([float(size == max(sizes)) for size in sizes], basis)
        other_residuals = _remove_components(self._residuals, [_scale_to_length(indicator, 1)])
        typical_size = _compute_typical_size(self._residuals)
        self._noise_sd = min(typical_size, 2 * _compute_typical_size(other_residuals) or typical_size)
        self.is_perfect = _compute_length(self._residuals) <= PERFECT_FIT_TOLERANCE * _compute_length(values)

    def _build_basis(self, predictors: Sequence[Variable]) -> list[list[float]]:
        rows = list(map(self._fit.list_terms, zip(*map(to_floats, predictors), strict=True)))
        basis: list[list[float]] = []
        constants = [[1.0] * len(rows)] if self._fit.has_constant else []
        for term in (*constants, *zip(*rows, strict=True)):
            basis.append(_scale_to_length(_remove_components(term, basis), 1))
        return basis

    def draw_values(
        self, predictors: Sequence[Variable], mean: float, stretch: float, drawer: NumberDrawer
    ) -> list[float]:
        """Return values that `predictors` fit about as well. A large residual stays large."""
        if self.is_perfect:
            return self._draw_exact_values(mean, drawer)
        basis = self._build_basis(predictors)
        level_count = 1 if self._fit.has_constant else 0
        levels = [mean * sqrt(len(self._residuals))][:level_count]
        if self._fit.is_logged:
            levels = [self._coordinates[0] + log(stretch) * sqrt(len(self._residuals))]
            stretch = 1
        slopes = self._coordinates[level_count:]
        residuals = _remove_components(
            [e + drawer.draw_noise(self._noise_sd) for e in self._residuals], basis
        )
        scatter = _compute_length(self._residuals)
        parts = [*(slope * drawer.effect for slope in slopes), scatter]
        parts = [part * drawer.draw_factor(SPREAD_RADIUS) for part in parts]
        length = _compute_length([*slopes, scatter]) * stretch * drawer.draw_factor(SPREAD_RADIUS / 3)
        coordinates = [*levels, *_scale_to_length(parts, length)]
        rows = zip(*basis, _scale_to_length(residuals, 1), strict=True)
        values = [_compute_dot_product(coordinates, row) for row in rows]
        return list(map(exp, values)) if self._fit.is_logged else values

    def _draw_exact_values(self, mean: float, drawer: NumberDrawer) -> list[float]:
        """Return a linear function of the column that needs no rounding."""
        values, step = list_values(self._variable), find_column_step(self._variable)
        can_shift = self._fit.has_constant and not self._fit.is_logged
        origin = min(values) if can_shift else 0
        multiples = [int((value - origin) / step) for value in values]
        divisor = gcd(*multiples) or 1
        new_divisor = max(round(divisor + drawer.draw_noise(1 + divisor * SPREAD_RADIUS)), 1)
        shift = round((mean - fmean(values)) / step) * step if can_shift else 0
        return [float(origin + shift + multiple // divisor * new_divisor * step) for multiple in multiples]


def draw_counts(
    grid: Grid, baseline: Sequence[float] | None, row_count: int, drawer: NumberDrawer
) -> Variable:
    """Return frequencies or probabilities with the same total in each table row, and the same zeros."""
    counts = [int(value / grid.step) for value in list_values(grid.variable)]
    centres = [value / grid.step for value in baseline] if baseline else list(map(float, counts))
    width, new_counts = len(counts) // row_count, list(counts)
    for start in range(0, len(counts), width):
        indexes = [i for i in range(start, start + width) if counts[i] and i not in grid.kept_multiples]
        targets = [
            centres[i]
            + (counts[i] - centres[i]) * drawer.effect
            + drawer.draw_noise(NOISE_SHARE * max(sqrt(counts[i]), 1.5))
            for i in indexes
        ]
        shares = _apportion_total(sum(counts[i] - 1 for i in indexes), [max(t - 1, 0.01) for t in targets])
        for index, share in zip(indexes, shares, strict=True):
            new_counts[index] = 1 + share
    numerators = [count * grid.step.numerator for count in new_counts]
    return replace(grid.variable, numerators=numerators, denominator=grid.step.denominator)


def _apportion_total(total: int, weights: Sequence[float]) -> list[int]:
    """Return whole shares of `total`, by the largest remainder method."""
    weight_sum = sum(map(Fraction, weights))
    quotas = [total * Fraction(weight) / weight_sum for weight in weights]
    shares = list(map(floor, quotas))
    for index in sorted(range(len(shares)), key=lambda i: shares[i] - quotas[i])[: total - sum(shares)]:
        shares[index] += 1
    return shares


def _subtract_mean(values: Sequence[float]) -> list[float]:
    mean = fmean(values)
    return [value - mean for value in values]


def _subtract_median(values: Sequence[float]) -> list[float]:
    centre = median(values)
    return [value - centre for value in values]


def _compute_typical_size(deviations: Sequence[float]) -> float:
    """Return a size that one outlier does not change."""
    return median(map(abs, deviations)) or fmean(map(abs, deviations))


def _compute_dot_product(first: Sequence[float], second: Sequence[float]) -> float:
    return fsum(map(mul, first, second))


def _compute_length(vector: Sequence[float]) -> float:
    return sqrt(_compute_dot_product(vector, vector))


def _scale_to_length(vector: Sequence[float], length: float) -> list[float]:
    factor = length / (_compute_length(vector) or 1)
    return [value * factor for value in vector]


def _remove_components(vector: Sequence[float], basis: Sequence[Sequence[float]]) -> list[float]:
    remainder = list(vector)
    for unit_vector in basis:
        component = _compute_dot_product(remainder, unit_vector)
        remainder = [value - component * other for value, other in zip(remainder, unit_vector, strict=True)]
    return remainder
