"""Generates data whose least-squares coefficients are short decimals.

The fit depends on y only through Σy and each Σxy. The sampler draws the x values, chooses coefficients for
which those totals are integers, adds noise to the fitted values, and adjusts y until the totals are exact.
Values are held as integer multiples (ticks) of their scale's step.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, permutations, product
from math import fsum, lcm, sqrt
from operator import mul, sub
from typing import TypeAlias

from handcalc.generation.rng import PortableRandom
from handcalc.options.practice import Tidiness
from handcalc.topics.regression.generation.scenarios import Scenario, VariableScale

# Ranges of |r|. Each lies inside the band that a solution describes with the same word.
CORRELATION_RANGES = {"strong": (0.75, 0.97), "moderate": (0.4, 0.68), "weak": (0.1, 0.28)}
REFERENCE_CORRELATION = 0.9  # below this |r|, a scenario's slope is scaled down
MIN_X_RANGE_SHARE = 0.5  # of the scenario's range of x
MIN_DISTINCT_X_SHARE = 0.8  # of the point count, or of the tick count if that is smaller
MAX_PREDICTOR_R2 = 0.5  # r² between two predictors
SLOPE_TOLERANCE, MAX_SLOPE_CANDIDATES = 0.25, 30
MAX_ADJUSTMENTS = 12
# The intercept and the slopes, rounded to two decimals. No two problems of a pack share them.
LineCoefficients: TypeAlias = tuple[float, ...]


@dataclass(frozen=True)
class SampleSpec:
    scenario: Scenario
    scales: tuple[VariableScale, ...]  # of the predictors
    point_count: int
    strength: str
    tidiness: Tidiness
    has_outlier: bool


@dataclass(frozen=True)
class Sample:
    xs: list[list[Fraction]]
    ys: list[Fraction]
    coefficients: LineCoefficients


def draw_sample(spec: SampleSpec, rng: PortableRandom) -> Sample | None:
    """Make one attempt. Return None if x allows no round slope, or the sample violates `spec`."""
    n, y = spec.point_count, spec.scenario.y
    xs = [_draw_x_values(scale, spec, rng) for scale in spec.scales]
    xs[0].sort()
    if not _are_predictors_dispersed(xs, spec.scales):
        return None
    low, high = CORRELATION_RANGES[spec.strength]
    r = rng.draw_uniform(low, high)
    mean, slopes = _draw_approximate_fit(xs, r, spec, rng)
    multiple = _get_total_multiple(y, spec)
    total = round(mean * n / multiple) * multiple
    if spec.tidiness == "none":
        ys = _draw_y_values(xs, total, slopes, r, spec, rng)
    elif round_slopes := _choose_round_slopes(xs, total, slopes, spec, rng):
        ys = _draw_y_values(xs, total, [float(slope) for slope in round_slopes], r, spec, rng)
        products = [
            (sum(map(mul, round_slopes, (_compute_scaled_covariance(x, u) for u in xs))) + sum(x) * total)
            // n
            for x in xs
        ]
        if not _adjust_to_totals(ys, xs, total, products, rng):
            return None
    else:
        return None
    if min(ys) not in y.ticks or max(ys) not in y.ticks or not low**2 <= _compute_r2(xs, ys) <= high**2:
        return None
    if _compute_scaled_covariance(xs[0], ys) * slopes[0] <= 0 or not all(
        _has_negative_deviation_product(*pair) for pair in combinations([*xs, ys], 2)
    ):
        return None
    columns = [[tick * scale.step for tick in x] for x, scale in zip(xs, spec.scales, strict=True)]
    values = [tick * y.step for tick in ys]
    return Sample(
        columns, values, _fit_coefficients([list(map(float, x)) for x in columns], list(map(float, values)))
    )


def _fit_coefficients(xs: list[list[float]], ys: list[float]) -> LineCoefficients:
    partial_xs = [_compute_residuals(x, xs[:index] + xs[index + 1 :]) for index, x in enumerate(xs)]
    slopes = [_compute_dot_product(x, ys) / _compute_dot_product(x, x) for x in partial_xs]
    intercept = (fsum(ys) - _compute_dot_product(slopes, list(map(fsum, xs)))) / len(ys)
    return tuple(round(coefficient, 2) for coefficient in (intercept, *slopes))


def _compute_scaled_covariance(us: Sequence[int], vs: Sequence[int]) -> int:
    """Return n·Suv."""
    return len(us) * sum(u * v for u, v in zip(us, vs, strict=True)) - sum(us) * sum(vs)


def _get_total_multiple(scale: VariableScale, spec: SampleSpec) -> int:
    """Return the number of ticks that must divide a total for its mean to satisfy `spec.tidiness`."""
    mean_denominator = {"whole": 1, "short": 10}.get(spec.tidiness)
    return (scale.step * mean_denominator / spec.point_count).denominator if mean_denominator else 1


def _draw_x_values(scale: VariableScale, spec: SampleSpec, rng: PortableRandom) -> list[int]:
    """Return a stratified sample of `scale.ticks`, in random order, with a tidy mean."""
    ticks, n = scale.ticks, spec.point_count
    shares = ((part + rng.draw_uniform(-0.5, 1.5)) / n for part in rng.shuffle_items(range(n)))
    values = [ticks[min(max(int(share * len(ticks)), 0), len(ticks) - 1)] for share in shares]
    multiple = _get_total_multiple(scale, spec)
    shortfall = (multiple // 2 - sum(values)) % multiple - multiple // 2
    for _ in range(abs(shortfall)):
        values[rng.choose_item(range(spec.point_count))] += 1 if shortfall > 0 else -1
    return values


def _are_predictors_dispersed(xs: list[list[int]], scales: Sequence[VariableScale]) -> bool:
    for x, scale in zip(xs, scales, strict=True):
        if min(x) not in scale.ticks or max(x) not in scale.ticks:
            return False
        if max(x) - min(x) < MIN_X_RANGE_SHARE * len(scale.ticks):
            return False
        if len(set(x)) < MIN_DISTINCT_X_SHARE * min(len(x), len(scale.ticks)):
            return False
    return all(_compute_r2([u], v) < MAX_PREDICTOR_R2 for u, v in combinations(xs, 2))


def _draw_approximate_fit(
    xs: list[list[int]], r: float, spec: SampleSpec, rng: PortableRandom
) -> tuple[float, list[float]]:
    """Return the mean of y and the slopes, in ticks, drawn from the intervals of `spec.scenario`."""
    scenario = spec.scenario
    start, end = (
        rng.draw_uniform(*span) / float(scenario.y.step)
        for span in (scenario.start_interval, scenario.end_interval)
    )
    slopes = [(end - start) / (len(scenario.x.ticks) - 1)]
    mean = start + slopes[0] * (sum(xs[0]) / spec.point_count - scenario.x.ticks[0])
    if scenario.second_predictor and xs[1:]:
        slopes.append(
            rng.draw_uniform(*scenario.second_predictor.effect)
            * float(scenario.second_predictor.scale.step / scenario.y.step)
        )
    # A flatter line keeps an outlier within the range of y.
    flattening = min(r / REFERENCE_CORRELATION, 1) * (rng.draw_uniform(0.4, 1) if spec.has_outlier else 1)
    return mean, [slope * flattening for slope in slopes]


def _list_slope_candidates(slope: float, tidiness: Tidiness) -> list[int]:
    """Return round values within SLOPE_TOLERANCE of `slope`, in hundredths."""
    low, high = sorted(100 * slope * (1 + side * SLOPE_TOLERANCE) for side in (-1, 1))
    spacing = 100 if tidiness == "whole" else 1
    while (high - low) / spacing > MAX_SLOPE_CANDIDATES:
        spacing *= 5 if str(spacing).startswith("1") else 2
    return [factor * spacing for factor in range(int(low // spacing) + 1, int(high // spacing) + 1) if factor]


def _choose_round_slopes(
    xs: list[list[int]], total: int, approximate_slopes: list[float], spec: SampleSpec, rng: PortableRandom
) -> list[Fraction] | None:
    """Return slopes for which every Σxy is an integer and the intercept has at most two decimals."""
    n, step = spec.point_count, spec.scenario.y.step
    hundredths = [scale.step / step / 100 for scale in spec.scales]
    denominator = lcm(*(size.denominator for size in hundredths))
    numerators = [int(size * denominator) for size in hundredths]
    conditions = [
        (
            [
                numerator * _compute_scaled_covariance(x, u)
                for numerator, u in zip(numerators, xs, strict=True)
            ],
            sum(x),
        )
        for x in xs
    ]
    choices = product(
        *(
            _list_slope_candidates(float(s * step / scale.step), spec.tidiness)
            for s, scale in zip(approximate_slopes, spec.scales, strict=True)
        )
    )
    valid_choices = [
        choice
        for choice in choices
        if all(
            (sum(map(mul, choice, row)) + denominator * sum_x * total) % (n * denominator) == 0
            for row, sum_x in conditions
        )
    ]
    for choice in rng.shuffle_items(valid_choices):
        slopes = [count * size for count, size in zip(choice, hundredths, strict=True)]
        intercept = step * (total - sum(map(mul, slopes, map(sum, xs)))) / n
        if (100 * intercept).denominator == 1:
            return slopes
    return None


def _subtract_mean(values: Sequence[float]) -> list[float]:
    mean = fsum(values) / len(values)
    return [value - mean for value in values]


def _compute_dot_product(us: Sequence[float], vs: Sequence[float]) -> float:
    """Use fsum, because the rounding of the built-in sum changed in Python 3.12."""
    return fsum(map(mul, us, vs))


def _compute_residuals(values: Sequence[float], xs: Sequence[Sequence[float]]) -> list[float]:
    """Return the residuals of the least-squares fit of `values` on `xs`."""
    residuals = _subtract_mean(values)
    for index, x in enumerate(xs):
        partial_x = _compute_residuals(x, xs[:index])
        slope = _compute_dot_product(residuals, partial_x) / _compute_dot_product(partial_x, partial_x)
        residuals = [residual - slope * value for residual, value in zip(residuals, partial_x, strict=True)]
    return residuals


def _compute_r2(xs: Sequence[Sequence[int]], ys: Sequence[int]) -> float:
    residuals, total = _compute_residuals(ys, xs), _compute_scaled_covariance(ys, ys) / len(ys)
    return 1 - _compute_dot_product(residuals, residuals) / total if total else 0


def _draw_y_values(
    xs: list[list[int]], total: int, slopes: Sequence[float], r: float, spec: SampleSpec, rng: PortableRandom
) -> list[int]:
    """Return the fitted values plus noise that is scaled to give the correlation `r`."""
    n = spec.point_count
    fitted_deviations = [
        _compute_dot_product(slopes, row) for row in zip(*map(_subtract_mean, xs), strict=True)
    ]
    noise = [rng.draw_noise() for _ in range(n)]
    if spec.has_outlier:
        noise[rng.choose_item(range(1, n - 1))] = rng.choose_item((-1, 1)) * (3 + 20 / n)
    noise = _compute_residuals(noise, xs)
    size = (
        sqrt(
            _compute_dot_product(fitted_deviations, fitted_deviations)
            * (1 - r * r)
            / _compute_dot_product(noise, noise)
        )
        / r
    )
    return [
        round(total / n + deviation + size * error)
        for deviation, error in zip(fitted_deviations, noise, strict=True)
    ]


def _adjust_to_totals(
    ys: list[int], xs: list[list[int]], total: int, products: Sequence[int], rng: PortableRandom
) -> bool:
    """Raising one y and lowering another keeps Σy, and changes Σxy by the difference of their x values."""
    rows = rng.shuffle_items(range(len(ys)))
    shortfall = total - sum(ys)
    for row in rows[: abs(shortfall)]:
        ys[row] += 1 if shortfall > 0 else -1
    moves = {
        tuple(x[raised_row] - x[lowered_row] for x in xs): (raised_row, lowered_row)
        for raised_row, lowered_row in permutations(rows, 2)
    }
    for _ in range(MAX_ADJUSTMENTS):
        difference = tuple(target - sum(map(mul, x, ys)) for target, x in zip(products, xs, strict=True))
        if not any(difference):
            return True
        remainders = {
            move: tuple(map(sub, difference, move))
            for move in ([difference] if difference in moves else moves)
        }
        costs = {
            move: (rest not in moves, _compute_dot_product(rest, rest)) for move, rest in remainders.items()
        }
        raised_row, lowered_row = moves[min(costs, key=costs.__getitem__)]
        ys[raised_row] += 1
        ys[lowered_row] -= 1
    return False


def _has_negative_deviation_product(us: Sequence[int], vs: Sequence[int]) -> bool:
    """Return whether a product of deviations is negative. Otherwise a sign error has no effect."""
    n, sum_u, sum_v = len(us), sum(us), sum(vs)
    return any((n * u - sum_u) * (n * v - sum_v) < 0 for u, v in zip(us, vs, strict=True))
