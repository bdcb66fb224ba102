"""The fast paths of column arithmetic, against fractions and mpmath."""

from decimal import Decimal
from fractions import Fraction
from math import floor

import mpmath
import pytest

from handcalc.engine.columns import Column
from handcalc.engine.real import Real
from handcalc.engine.rounding import Precision


def assert_matches_to_50_digits(column, expected_values):
    for cell, expected in zip(column, expected_values, strict=True):
        assert abs(mpmath.mpf(str(cell.to_decimal())) - expected) <= abs(expected) * mpmath.mpf("1e-50")


@pytest.mark.parametrize("scalar", ["2.718281828459045235360287471352662497757", "3.14159e-45", "-7.1e30"])
def test_subtracting_an_inexact_scalar_keeps_50_digits(scalar):
    numerators = [10, 25, 999]  # the first logarithm is 0, so its difference has only the scalar's digits
    differences = Column(numerators, 10).ln() - Real.from_approximation(Decimal(scalar))
    with mpmath.workdps(120):
        expected = [mpmath.log(mpmath.mpf(numerator) / 10) - mpmath.mpf(scalar) for numerator in numerators]
        assert_matches_to_50_digits(differences, expected)


def test_deviations_of_equal_logarithms_are_zero():
    logarithms = Column([7, 7, 7]).ln()
    assert not any(logarithms - logarithms.compute_sum() / Real.from_number(3))


def test_selection_has_its_own_logarithms_and_sum():
    column = Column([2, 3, 5, 7])
    column.compute_sum(), column.ln().compute_sum()
    selection = column.select_rows(iter([3, 0]))
    assert selection.compute_sum() == Real.from_number(9)
    with mpmath.workdps(80):
        assert_matches_to_50_digits(selection.ln(), [mpmath.log(7), mpmath.log(2)])
        assert_matches_to_50_digits([selection.ln().compute_sum()], [mpmath.log(14)])


@pytest.mark.parametrize("denominator", [1, 3, 8, 15, 20, 200, 700])
def test_column_rounds_half_away_from_zero(denominator):
    numerators = range(-150, 151)
    cells = Precision(decimals=1).round_column_for_display(Column(numerators, denominator))
    for numerator, cell in zip(numerators, cells, strict=True):
        magnitude = Fraction(floor(Fraction(10 * abs(numerator), denominator) + Fraction(1, 2)), 10)
        assert Fraction(cell) == (magnitude if numerator > 0 else -magnitude)


@pytest.mark.parametrize("denominator", [2**220, 2**1100, 10**60])
def test_floats_are_correctly_rounded(denominator):
    numerators = [denominator * 2, denominator // 3, -denominator * 10**300 // 7]
    expected = [float(Fraction(numerator, denominator)) for numerator in numerators]
    assert Column(numerators, denominator, is_exact=False).to_floats() == expected
