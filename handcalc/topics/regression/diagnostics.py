"""Tests for curvature, outliers and influential rows."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from heapq import nlargest
from itertools import islice, pairwise
from math import gcd
from operator import mul
from typing import Any

from handcalc.engine.calculation import Calculation
from handcalc.engine.columns import Column
from handcalc.engine.distributions import compute_f_tail
from handcalc.engine.matrices import Matrix, compute_dot_product
from handcalc.engine.real import ONE, ZERO, Real
from handcalc.topics.regression.variant import RegressionVariant

# The textbook's 2s rule fires on over half of clean samples of 20. These fire on about 5% and 1%.
OUTLIER_LEVEL, CURVATURE_LEVEL = Real.from_number(5, 100), Real.from_number(1, 100)
HIGH_LEVERAGE, DOMINANT_LEVERAGE = Real.from_number(9, 10), Real.from_number(99, 100)
MAX_OUTLIER_CANDIDATES, LARGE_SAMPLE_ROW_COUNT = 10, 1000
POSSIBLE_CURVATURE_LEVEL = Real.from_number(1, 10)
# A test that finds nothing is no evidence by itself. These are the limits for a reassuring remark.
MAX_CURVATURE_SHARE, EQUIVALENCE_LEVEL = Real.from_number(5, 100), Real.from_number(5, 100)
MAX_SAFE_LEVERAGE = Real.from_number(1, 2)
MIN_OUTLIER_DF = Real.from_number(9)  # with fewer, the outlier test misses a deleted t of 4
MIN_CONVEX_POINT_COUNT = 5  # with fewer, noise too often makes the slopes monotonic


@dataclass(frozen=True)
class Diagnostics:
    is_testable: bool  # the tests need two more points than coefficients
    curvature_p: Real | None  # None where the data could not show curvature, as with only two values of x
    outliers: dict[int, Real]  # the Bonferroni p of each such row
    high_leverage_rows: dict[int, Real]  # the leverage of each row where it is high
    rows_beyond_2s: list[int]
    s: Real | None
    is_curved: bool = False
    is_straight: bool = False  # curvature above MAX_CURVATURE_SHARE of the variation in y is ruled out
    curvature_rows: list[int] = field(
        default_factory=list
    )  # far from the fit, but on a curve of the other rows
    cooks_distances: dict[int, Real] = field(default_factory=dict)  # by row, where above 1
    can_rule_out_outliers: bool = False  # enough degrees of freedom, and no row of high leverage

    @property
    def dominant_rows(self) -> dict[int, Real]:
        return {
            row: leverage for row, leverage in self.high_leverage_rows.items() if leverage > DOMINANT_LEVERAGE
        }

    @property
    def is_perfect_fit(self) -> bool:
        return self.s is not None and not self.s

    @property
    def flagged_rows(self) -> list[int]:
        return sorted({*self.outliers, *self.dominant_rows})


def compute_diagnostics(calculation: Calculation, variant: RegressionVariant) -> Diagnostics:
    """Return the diagnostics of `calculation`, which must not round its steps."""

    def compute_value(name: str) -> Any:
        calculation.compute_step(name)
        return calculation.values[name]

    residuals, squares, sse, df, inverse = map(
        compute_value, ("residual", "residual2", "sse", "df", "xtx_inverse")
    )
    if df.sign <= 0:
        return Diagnostics(False, None, {}, {}, [], None)
    ones = Column([1] * len(residuals))
    terms = [
        compute_value(variant.get_fitted_column_name(t[0])) ** Real.from_number(len(t)) if t else ones
        for t in variant.terms.values()
    ]
    beyond_2s = _find_rows_above(squares, Real.from_number(4) * sse / df)
    rows = beyond_2s if _is_large_low_leverage_sample(terms, inverse) else range(1, len(residuals) + 1)
    indices = [row - 1 for row in rows]
    leverages = _compute_leverages([term.select_rows(indices) for term in terms], inverse)
    high_leverages = {
        rows[number - 1]: leverages[number - 1] for number in _find_rows_above(leverages, HIGH_LEVERAGE)
    }
    s = (sse / df).sqrt()
    if df == ONE:
        return Diagnostics(False, None, {}, high_leverages, beyond_2s, s)
    y = compute_value(variant.get_fitted_column_name("y"))
    # The next power of x; with several predictors, the square of the fitted value.
    abscissa = compute_value("fitted" if variant.predictor_count > 1 else variant.get_fitted_column_name("x"))
    curvature_term = abscissa * (abscissa if variant.predictor_count > 1 else terms[-1])
    curvature_fit = _fit_curvature(curvature_term, terms, inverse, residuals, sse, df)
    curvature_p = curvature_fit.compute_p() if curvature_fit else None
    is_curved = curvature_p is not None and curvature_p < CURVATURE_LEVEL

    outliers: dict[int, Real] = {}
    curvature_rows: list[int] = []
    rounding_variance, row_count = _compute_rounding_variance(y), Real.from_number(len(residuals))
    for candidate_index, sse_reduction in _find_largest_sse_reductions(
        squares.select_rows(indices), ONE - leverages
    ):
        if (
            p := row_count * _compute_added_term_p(sse_reduction, sse, df, rounding_variance)
        ) >= OUTLIER_LEVEL:
            break
        index = indices[candidate_index]
        reduced = (
            curvature_fit.remove_row(index, residuals[index], leverages[candidate_index])
            if curvature_fit
            else None
        )
        is_end = _is_end_row(abscissa, index, curvature_rows)
        if curvature_fit and reduced and reduced.moves_fit_towards_row(index, residuals[index]):
            curve_reduction = curvature_fit.curve_sse - reduced.curve_sse
            is_on_curve = (
                row_count * _compute_added_term_p(curve_reduction, curvature_fit.curve_sse, df - ONE)
                >= OUTLIER_LEVEL
            )
            is_curvature = reduced.compute_p() < POSSIBLE_CURVATURE_LEVEL and (is_end or is_on_curve)
            if is_curvature or (is_end and variant.slope_count == 1 and _has_monotonic_slopes(abscissa, y)):
                curvature_rows.append(rows[candidate_index])
                continue
        if (
            reduced
            and not outliers
            and not curvature_rows
            and reduced.compute_p() >= POSSIBLE_CURVATURE_LEVEL
        ):
            is_curved = False  # the apparent curvature is this one row
        outliers[rows[candidate_index]] = p

    numerators = squares.select_rows(indices) * leverages
    denominators = (ONE - leverages) ** Real.from_number(2) * (Real.from_number(len(terms)) * sse / df)
    return Diagnostics(
        True,
        curvature_p,
        outliers,
        high_leverages,
        beyond_2s,
        s,
        is_curved=is_curved,
        is_straight=bool(
            curvature_fit and not outliers and curvature_fit.is_negligible(compute_value("syy"))
        ),
        curvature_rows=sorted(curvature_rows),
        cooks_distances={
            rows[number - 1]: numerators[number - 1] / denominators[number - 1]
            for number in _find_rows_above(numerators - denominators, ZERO)
            if denominators[number - 1]
        },
        can_rule_out_outliers=df >= MIN_OUTLIER_DF and not _find_rows_above(leverages, MAX_SAFE_LEVERAGE),
    )


def _is_large_low_leverage_sample(terms: list[Column], inverse: Matrix) -> bool:
    """Return whether the sample is large and every leverage so low that no row within 2s can be flagged.

    With a leverage under 1/6, such a row has a deleted t under 2.3 and a Cook's distance under 1.
    """
    if len(terms[0]) < LARGE_SAMPLE_ROW_COUNT:
        return False
    sizes = [max(term.find_max(), -term.find_min()) for term in terms]
    return compute_dot_product(
        sizes, [compute_dot_product(list(map(abs, row)), sizes) for row in inverse.rows]
    ) < Real.from_number(1, 6)


def _compute_leverages(columns: list[Column], inverse: Matrix) -> Column:
    """Return x′(X′X)⁻¹x for every row x, in integer arithmetic. `inverse` is symmetric."""
    weights = Column.from_values(
        inverse.rows[j][k] * Real.from_number(1 if j == k else 2, first.denominator * second.denominator)
        for j, first in enumerate(columns)
        for k, second in enumerate(columns[: j + 1])
    )
    rows, remaining = (
        list(zip(*(column.numerators for column in columns), strict=True)),
        iter(weights.numerators),
    )
    totals = [0] * len(rows)
    for j in range(len(columns)):
        row_weights = list(islice(remaining, j + 1))
        totals = [
            total + row[j] * sum(map(mul, row_weights, row)) for total, row in zip(totals, rows, strict=True)
        ]
    return Column(totals, weights.denominator, is_exact=weights.is_exact)


def _find_rows_above(column: Column, bound: Real) -> list[int]:
    numerator, denominator = bound.to_integer_ratio()
    threshold = numerator * column.denominator // denominator
    return [row for row, cell in enumerate(column.numerators, 1) if cell > threshold]


def _compute_rounding_variance(y: Column) -> Real:
    """Return the variance of rounding `y` to its resolution. Integer points are often collinear by chance."""
    step = Real.from_number(gcd(*y.numerators), y.denominator)
    return step * step / Real.from_number(12)


def _compute_added_term_p(sse_reduction: Real, sse: Real, df: Real, min_variance: Real = ZERO) -> Real:
    """Return the p-value of the partial F test of one more term that reduces `sse` by `sse_reduction`."""
    if not sse_reduction:
        return ONE
    remaining_sse = max(sse - sse_reduction, min_variance * (df - ONE))
    return (
        compute_f_tail(sse_reduction * (df - ONE) / remaining_sse, ONE, df - ONE)
        if remaining_sse.sign > 0
        else ZERO
    )


def _find_largest_sse_reductions(squares: Column, leverage_complements: Column) -> Iterator[tuple[int, Real]]:
    """Return the index and e²/(1 − h) of the rows whose deletion reduces SSE most, largest first."""
    shift = max(leverage_complements.numerators, default=0).bit_length() + 64
    reductions = [
        (e << shift) // f if f > 0 else 0
        for e, f in zip(squares.numerators, leverage_complements.numerators, strict=True)
    ]
    indices = nlargest(MAX_OUTLIER_CANDIDATES, range(len(reductions)), key=reductions.__getitem__)
    return ((index, squares[index] / leverage_complements[index]) for index in indices if reductions[index])


@dataclass(frozen=True)
class CurvatureFit:
    """The regression of a fit's residuals on one more term, after the fit's own terms are removed from it."""

    term: Column
    model_terms: list[Column]
    weights: list[Real]  # the coefficients of `term` on `model_terms`
    sum_of_squares: Real
    sum_of_products: Real
    sse: Real  # of the fit without `term`, as is `df`
    df: Real

    @property
    def sse_reduction(self) -> Real:
        return self.sum_of_products * self.sum_of_products / self.sum_of_squares

    @property
    def curve_sse(self) -> Real:
        return self.sse - self.sse_reduction

    def compute_p(self) -> Real:
        return _compute_added_term_p(self.sse_reduction, self.sse, self.df)

    def compute_term_residual(self, index: int) -> Real:
        return self.term[index] - compute_dot_product(
            self.weights, [column[index] for column in self.model_terms]
        )

    def remove_row(self, index: int, residual: Real, leverage: Real) -> "CurvatureFit | None":
        """Return the regression without row `index`, or None if the other rows cannot test curvature."""
        term_residual, complement = self.compute_term_residual(index), ONE - leverage
        reduced = replace(
            self,
            sum_of_squares=self.sum_of_squares - term_residual * term_residual / complement,
            sum_of_products=self.sum_of_products - term_residual * residual / complement,
            sse=self.sse - residual * residual / complement,
            df=self.df - ONE,
        )
        return reduced if reduced.sum_of_squares.sign > 0 and reduced.df > ONE else None

    def moves_fit_towards_row(self, index: int, residual: Real) -> bool:
        """Return whether the curvature term moves the fit towards row `index`."""
        return self.sum_of_products.sign * self.compute_term_residual(index).sign * residual.sign > 0

    def is_negligible(self, total_variation: Real) -> bool:
        """Return whether the curvature term's confidence interval lies within MAX_CURVATURE_SHARE of
        `total_variation`.
        """
        margin = (MAX_CURVATURE_SHARE * total_variation).sqrt() - self.sse_reduction.sqrt()
        if margin.sign <= 0 or self.compute_p() < POSSIBLE_CURVATURE_LEVEL:
            return False
        return (
            _compute_added_term_p(margin * margin, self.curve_sse + margin * margin, self.df)
            < EQUIVALENCE_LEVEL
        )


def _fit_curvature(
    term: Column, terms: list[Column], inverse: Matrix, residuals: Column, sse: Real, df: Real
) -> CurvatureFit | None:
    """Return None if `term` is a linear combination of `terms`, as with only two values of x."""
    moments = [(term * model_term).compute_sum() for model_term in terms]
    weights = [compute_dot_product(row, moments) for row in inverse.rows]
    sum_of_squares = (term * term).compute_sum() - compute_dot_product(moments, weights)
    if sum_of_squares.sign <= 0:
        return None
    return CurvatureFit(term, terms, weights, sum_of_squares, (term * residuals).compute_sum(), sse, df)


def _is_end_row(abscissa: Column, index: int, excluded_rows: list[int]) -> bool:
    """Return whether `abscissa[index]` is beyond all other rows, apart from `excluded_rows` (from 1)."""
    cells = abscissa.numerators
    skipped_rows, value = {index + 1, *excluded_rows}, cells[index]

    def iterate_other_cells() -> Iterator[int]:
        return (cell for row, cell in enumerate(cells, 1) if row not in skipped_rows)

    # Unlike min and max, `all` stops within a few cells for an inner row.
    return all(cell > value for cell in iterate_other_cells()) or all(
        cell < value for cell in iterate_other_cells()
    )


def _has_monotonic_slopes(x: Column, y: Column) -> bool:
    """Return whether the slopes between neighbouring points all increase or all decrease."""
    if not MIN_CONVEX_POINT_COUNT <= len(x) == len(set(x.numerators)):
        return False
    points = sorted(zip(x.numerators, y.numerators, strict=True))
    slopes = [Fraction(y2 - y1, x2 - x1) for (x1, y1), (x2, y2) in pairwise(points)]
    return all(a < b for a, b in pairwise(slopes)) or all(a > b for a, b in pairwise(slopes))
