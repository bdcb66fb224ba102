from decimal import Decimal
from fractions import Fraction

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from handcalc.engine import distributions
from handcalc.engine.columns import Column
from handcalc.engine.real import ONE, Real, UndefinedError
from handcalc.engine.rounding import Precision

fractions = st.fractions(-1000, 1000, max_denominator=2000)


def parse_real(text):
    return Real.from_number(Fraction(text))


@pytest.mark.parametrize(
    ("value", "precision", "expected"),
    [
        ("82.625", Precision(decimals=2), "82.63"),
        ("-82.625", Precision(decimals=2), "-82.63"),
        ("-0.04", Precision(decimals=1), "0.0"),
        ("5", Precision(decimals=2), "5.00"),
        ("82.625", Precision(), "82.625"),
        ("1200", Precision(), "1200"),
        ("2/3", Precision(), "0.6667"),
        ("0.93400001", Precision(), "0.9340"),
        ("0.000012345", Precision(), "0.0000123"),
        ("1149", Precision(figures=2), "1.1E+3"),
        ("9.996", Precision(figures=3), "10.0"),
        ("0", Precision(figures=3), "0"),
    ],
)
def test_rounding(value, precision, expected):
    assert str(precision.round_for_display(parse_real(value))) == expected


@given(
    st.lists(fractions | st.decimals(-20, 20, places=3), min_size=1, max_size=6),
    st.sampled_from([Precision(), *map(Precision, (0, 1, 2, 20)), *(Precision(None, n) for n in (1, 3, 20))]),
    st.sampled_from(
        [
            ONE,
            Real.from_number(10**30),
            Real.from_number(2).sqrt(),
            Real.from_number(7).ln(),
            Real.from_number(7).ln().exp() / Real.from_number(7),
        ]
    ),
)
def test_column_rounding_matches_cell_rounding(values, precision, factor):
    """The last factor is 1 but for its 60th digit, so ties must still round away from zero."""
    column = Column.from_values(map(Real.from_number, values)) * factor
    actual, expected = (
        precision.round_column_for_display(column),
        [precision.round_for_display(cell) for cell in column],
    )
    assert actual == expected
    assert precision.is_default or list(map(str, actual)) == list(map(str, expected))


@given(fractions, fractions.filter(lambda value: value > 0), fractions.filter(lambda value: value > 0))
def test_roots_stay_exact(a, b, c):
    actual = (
        Real.from_number(a) * Real.from_number(b).sqrt() / Real.from_number(c).sqrt()
        + Real.from_number(b * c).sqrt()
    )
    a, b, c = (sympy.Rational(value) for value in (a, b, c))
    assert actual.is_exact
    assert sympy.simplify(actual.to_sympy() - a * sympy.sqrt(b / c) - sympy.sqrt(b * c)) == 0


def test_root_of_a_large_integer_converts_without_factoring():
    number = 285070180370631485864701
    assert float(Real.from_number(number).sqrt().to_sympy()) == pytest.approx(number**0.5)


def test_cancellation_of_logarithms_gives_zero():
    assert not parse_real("6").ln() - parse_real("2").ln() - parse_real("3").ln()
    assert parse_real("2.5").ln().exp().round_to_exponent(0) == 3


@pytest.mark.parametrize(
    "operation", [lambda: ONE / parse_real("0"), parse_real("-1").sqrt, parse_real("0").ln]
)
def test_undefined_operation_raises(operation):
    with pytest.raises(UndefinedError):
        operation()


def test_tied_ranks_share_their_mean():
    values = [5, 1, 5, 3, 5, 1]
    assert Column(values).compute_ranks().to_floats() == list(stats.rankdata(values))


@pytest.mark.parametrize("df", [1, 2, 7, 100, 199_998, 10**6])
@pytest.mark.parametrize("t", ["-3", "0", "0.001", "1.7", "6", "30"])
def test_t_tail(t, df):
    actual = distributions.compute_t_tail(parse_real(t), Real.from_number(df))
    assert float(actual) == pytest.approx(stats.t.sf(float(t), df), rel=1e-8, abs=0)


def test_t_tail_below_float_range():
    actual = distributions.compute_t_tail(parse_real("200"), Real.from_number(10**6)).to_decimal()
    # Far out, the tail is the density times (df + t²)/(df·t), to about one part in t².
    expected = stats.t.logpdf(200, 10**6) + float(Decimal((10**6 + 200**2) / (10**6 * 200)).ln())
    assert float(actual.ln()) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("df", [1, 3, 30, 199_998])
@pytest.mark.parametrize("area", ["0.9", "0.49", "0.025", "1e-9"])
def test_critical_values(area, df):
    t = distributions.compute_t_critical(parse_real(area), Real.from_number(df))
    assert stats.t.sf(float(t), df) == pytest.approx(float(area), rel=1e-8)
    for numerator_df in 1, 4, 20:
        f = distributions.compute_f_critical(
            parse_real(area), Real.from_number(numerator_df), Real.from_number(df)
        )
        assert stats.f.sf(float(f), numerator_df, df) == pytest.approx(float(area), rel=1e-8)
