"""Tail areas and critical values of F, t, z and χ², to 50 digits. The square of t(df) is F(1, df)."""

from collections.abc import Callable
from decimal import Decimal, localcontext
from functools import lru_cache
from itertools import count
from typing import Any

from mpmath import libmp

from handcalc.engine.real import ONE, ZERO, Real, UndefinedError, create_decimal_context

GUARD_DIGIT_CONTEXT = create_decimal_context(72)
PRECISION_BITS = 260
CONVERGENCE_TOLERANCE = Decimal("1e-62")
# The continued fraction converges slowly for small x. The series loses under 8 digits to cancellation.
GAMMA_SERIES_MARGIN, GAMMA_SERIES_TOLERANCE = 12, Decimal("1e-70")
HALF = Real.from_number(1, 2)
MAX_Z = Decimal(10**9)  # the tail area of a larger z underflows a Decimal


def _apply_mpmath_function(function: Callable[[Any, int], Any], value: Decimal) -> Decimal:
    """Call a `libmp` function, which unlike `mpmath.mp` shares no precision setting between threads."""
    result = function(libmp.from_str(str(value), PRECISION_BITS), PRECISION_BITS)
    return Decimal(libmp.to_str(result, GUARD_DIGIT_CONTEXT.prec))


@lru_cache(maxsize=64)
def compute_log_gamma(value: Decimal) -> Decimal:
    return _apply_mpmath_function(libmp.mpf_loggamma, value)


def _evaluate_continued_fraction(a: Decimal, b: Decimal, x: Decimal) -> Decimal:
    """Evaluate that of the incomplete beta function. mpmath's betainc diverges for large df and t."""
    result, upper, lower = Decimal(1), Decimal(1), Decimal(0)
    for m in count():
        previous_result = result
        odd = -(a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1))
        even = (m + 1) * (b - m - 1) * x / ((a + 2 * m + 1) * (a + 2 * m + 2))
        for term in odd, even:
            upper, lower = 1 + term / upper, 1 / (1 + term * lower)
            result *= upper * lower
        if abs(result / previous_result - 1) < CONVERGENCE_TOLERANCE:
            break
    return 1 / result


@lru_cache(maxsize=64)  # each part of a question repeats the tests of its fit
def _compute_tail_and_density(
    f: Decimal, numerator_df: Decimal, denominator_df: Decimal
) -> tuple[Decimal, Decimal]:
    """Return P(F > `f`), and the magnitude of its derivative with respect to ln `f`."""
    a, b = denominator_df / 2, numerator_df / 2
    x, complement = (
        denominator_df / (denominator_df + numerator_df * f),
        numerator_df * f / (denominator_df + numerator_df * f),
    )
    density = (
        a * x.ln()
        + b * complement.ln()
        + compute_log_gamma(a + b)
        - compute_log_gamma(a)
        - compute_log_gamma(b)
    ).exp()
    if x < (a + 1) / (a + b + 2):
        return density * _evaluate_continued_fraction(a, b, x) / a, density
    return 1 - density * _evaluate_continued_fraction(b, a, complement) / b, density


def _validate_degrees_of_freedom(numerator_df: Real, denominator_df: Real) -> tuple[Decimal, Decimal]:
    if not (
        ZERO < numerator_df <= Real.from_number(10**6) and ZERO < denominator_df <= Real.from_number(10**12)
    ):
        raise UndefinedError(f"degrees of freedom {numerator_df!r}, {denominator_df!r} are out of range")
    return numerator_df.to_decimal(), denominator_df.to_decimal()


def compute_f_tail(f: Real, numerator_df: Real, denominator_df: Real) -> Real:
    degrees = _validate_degrees_of_freedom(numerator_df, denominator_df)
    if f.sign <= 0:
        return ONE
    with localcontext(GUARD_DIGIT_CONTEXT):
        return Real.from_approximation(_compute_tail_and_density(f.to_decimal(), *degrees)[0])


def compute_t_tail(t: Real, df: Real) -> Real:
    """Return P(T > `t`)."""
    tail_area = compute_f_tail(t * t, ONE, df) * HALF
    return tail_area if t.sign >= 0 else ONE - tail_area


@lru_cache(maxsize=64)
def _solve_critical_value(area: Decimal, numerator_df: Decimal, denominator_df: Decimal) -> Decimal:
    """Apply Newton's method to ln P against ln f, which is concave, so that it converges from any start."""
    with localcontext(GUARD_DIGIT_CONTEXT):
        f, target, step = Decimal(4), area.ln(), Decimal(1)
        while abs(step) > Decimal("1e-28"):  # convergence is quadratic, so the error is then about 1e-56
            tail, density = _compute_tail_and_density(f, numerator_df, denominator_df)
            step = (tail.ln() - target) * tail / density
            f *= step.exp()
        return f


def compute_f_critical(area: Real, numerator_df: Real, denominator_df: Real) -> Real:
    """Return the f with P(F > f) = `area`."""
    if not ZERO < area < ONE:
        raise UndefinedError(f"area {area!r} is not between 0 and 1")
    return Real.from_approximation(
        _solve_critical_value(area.to_decimal(), *_validate_degrees_of_freedom(numerator_df, denominator_df))
    )


def compute_t_critical(area: Real, df: Real) -> Real:
    """Return the t with P(T > t) = `area`."""
    if area == HALF:
        return ZERO
    return (
        compute_f_critical(area + area, ONE, df).sqrt()
        if area < HALF
        else -compute_t_critical(ONE - area, df)
    )


def _compute_normal_tail(z: Decimal) -> Decimal:
    return _apply_mpmath_function(libmp.mpf_erfc, z / Decimal(2).sqrt()) / 2


def compute_z_tail(z: Real) -> Real:
    """Return P(Z > `z`)."""
    if z.sign <= 0:
        return ONE - compute_z_tail(-z) if z else HALF
    if z.to_decimal() > MAX_Z:
        return ZERO
    with localcontext(GUARD_DIGIT_CONTEXT):
        return Real.from_approximation(_compute_normal_tail(z.to_decimal()))


@lru_cache(maxsize=64)
def _solve_normal_critical_value(area: Decimal) -> Decimal:
    """Apply Newton's method to ln P(Z > z), which is concave, so that it converges from any start."""
    with localcontext(GUARD_DIGIT_CONTEXT):
        root_two_pi = (
            2 * Decimal(libmp.to_str(libmp.mpf_pi(PRECISION_BITS), GUARD_DIGIT_CONTEXT.prec))
        ).sqrt()
        target, step = area.ln(), Decimal(1)
        z = (-2 * target).sqrt()
        while abs(step) > Decimal("1e-35"):
            tail, density = _compute_normal_tail(z), (-z * z / 2).exp() / root_two_pi
            step = (tail.ln() - target) * tail / density
            z += step
        return z


def compute_z_critical(area: Real) -> Real:
    """Return the z with P(Z > z) = `area`."""
    if not ZERO < area < ONE:
        raise UndefinedError(f"area {area!r} is not between 0 and 1")
    if area == HALF:
        return ZERO
    if area > HALF:
        return -compute_z_critical(ONE - area)
    return Real.from_approximation(_solve_normal_critical_value(area.to_decimal()))


def _compute_gamma_tail_and_density(a: Decimal, x: Decimal) -> tuple[Decimal, Decimal]:
    """Return the regularized upper incomplete gamma Q(`a`, `x`), and the magnitude of dQ/d(ln `x`)."""
    density = (a * x.ln() - x - compute_log_gamma(a)).exp()
    if x < a + GAMMA_SERIES_MARGIN:
        total = term = 1 / a
        for m in count(1):
            term *= x / (a + m)
            total += term
            if term < total * GAMMA_SERIES_TOLERANCE:
                return 1 - density * total, density
    fraction = upper = x + 1 - a
    lower = Decimal(0)
    for m in count(1):
        numerator, denominator = m * (a - m), x + 2 * m + 1 - a
        upper, lower = denominator + numerator / upper, 1 / (denominator + numerator * lower)
        fraction *= upper * lower
        if abs(upper * lower - 1) < CONVERGENCE_TOLERANCE:
            break
    return density / fraction, density


def compute_chi2_tail(chi2: Real, df: Real) -> Real:
    """Return P(χ² > `chi2`)."""
    degrees, _ = _validate_degrees_of_freedom(df, ONE)
    if chi2.sign <= 0:
        return ONE
    if chi2.to_decimal() > MAX_Z**2:
        return ZERO
    with localcontext(GUARD_DIGIT_CONTEXT):
        return Real.from_approximation(_compute_gamma_tail_and_density(degrees / 2, chi2.to_decimal() / 2)[0])


@lru_cache(maxsize=64)
def _solve_chi2_critical_value(area: Decimal, df: Decimal) -> Decimal:
    """Apply Newton's method to ln P against ln χ², which is concave, from a start above the root."""
    with localcontext(GUARD_DIGIT_CONTEXT):
        target, step = area.ln(), Decimal(1)
        half_chi2 = df / 2 + (-df * target).sqrt() - target  # the bound of Laurent and Massart
        while abs(step) > Decimal("1e-28"):
            tail, density = _compute_gamma_tail_and_density(df / 2, half_chi2)
            step = (tail.ln() - target) * tail / density
            half_chi2 *= step.exp()
        return 2 * half_chi2


def compute_chi2_critical(area: Real, df: Real) -> Real:
    """Return the c with P(χ² > c) = `area`."""
    if not ZERO < area < ONE:
        raise UndefinedError(f"area {area!r} is not between 0 and 1")
    degrees, _ = _validate_degrees_of_freedom(df, ONE)
    return Real.from_approximation(_solve_chi2_critical_value(area.to_decimal(), degrees))
