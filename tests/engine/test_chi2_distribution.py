"""The χ² tail area and critical value, against SciPy and mpmath."""

from fractions import Fraction
from random import Random

import mpmath
import pytest
from scipy import stats

from handcalc.engine.distributions import compute_chi2_critical, compute_chi2_tail
from handcalc.engine.real import Real, UndefinedError


@pytest.mark.parametrize("df", [1, 2, 3, 7, 30, 361, 20_000])
def test_tail_and_critical_value_match_scipy(df):
    rng = Random(df)
    for area in [0.999999, 0.5, 0.05, 1e-12, 1e-250, *(rng.random() for _ in range(4))]:
        chi2 = stats.chi2.isf(area, df)
        tail = compute_chi2_tail(Real.from_number(Fraction(chi2)), Real.from_number(df))
        assert float(tail) == pytest.approx(stats.chi2.sf(chi2, df), rel=1e-11, abs=0)
        critical = compute_chi2_critical(Real.from_number(Fraction(area)), Real.from_number(df))
        assert float(critical) == pytest.approx(chi2, rel=1e-12, abs=0)


@pytest.mark.parametrize(("chi2", "df"), [(1, 1), (24, 1), (26, 1), (9, 4), (90, 11), (10**6, 3)])
def test_tail_has_45_correct_digits(chi2, df):
    tail = compute_chi2_tail(Real.from_number(chi2), Real.from_number(df))
    with mpmath.workdps(60):
        expected = mpmath.gammainc(mpmath.mpf(df) / 2, mpmath.mpf(chi2) / 2, regularized=True)
        assert abs(mpmath.mpf(str(tail.to_decimal())) / expected - 1) < 1e-45


def test_zero_degrees_of_freedom_are_undefined():
    with pytest.raises(UndefinedError):
        compute_chi2_tail(Real.from_number(1), Real.from_number(0))
