from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from handcalc.errors import InputError
from handcalc.inputs.model import ParsedNumber
from handcalc.inputs.numbers import (
    detect_decimal_separator,
    format_number,
    list_interpretations,
    parse_number,
)


@pytest.mark.parametrize(
    ("text", "value", "decimal_exponent", "unit"),
    [
        ("6.40", "6.4", -2, ""),
        ("+5", "5", 0, ""),
        (".5", "0.5", -1, ""),
        ("5.", "5", 0, ""),
        ("−0.59", "-0.59", -2, ""),
        ("– 3", "-3", 0, ""),
        ("6,4", "6.4", -1, ""),
        ("0,123", "0.123", -3, ""),
        ("1234,567", "1234.567", -3, ""),
        ("1,234,567", "1234567", 0, ""),
        ("1.234.567", "1234567", 0, ""),
        ("1,234.50", "1234.5", -2, ""),
        ("1.234,5", "1234.5", -1, ""),
        ("1\u202f234,5", "1234.5", -1, ""),
        ("1'234.5", "1234.5", -1, ""),
        ("12,34,567", "1234567", 0, ""),
        ("１２．５", "12.5", -1, ""),
        ("87%", "87", 0, "%"),
        ("-$12.50", "-12.5", -2, "$"),
        ("$-12.50", "-12.5", -2, "$"),
        ("($1,200.00)", "-1200", -2, "$"),
        ("$ (12)", "-12", 0, "$"),
        ("12,50 €", "12.5", -2, "€"),
        ("1.1e3", "1100", 2, ""),
        ("1,234E+05", "123400", 2, ""),
        ("1.234E+05", "123400", 2, ""),
        ("3.2 × 10^-5", "0.000032", -6, ""),
        ("3.2×10⁻⁵", "0.000032", -6, ""),
        ("67/16", "67/16", None, ""),
        ("-1 1/2", "-3/2", None, ""),
        ("1½", "3/2", None, ""),
        (0.1, "1/10", -1, ""),
        (1.234, "1.234", -3, ""),
        (6.0, "6", 0, ""),
        (1e-7, "1e-7", -7, ""),
        (np.float32(0.1), "1/10", -1, ""),
        (np.int64(7), "7", 0, ""),
        (Decimal("23.0"), "23", -1, ""),
        (Fraction(1, 3), "1/3", None, ""),
    ],
)
def test_one_interpretation(text, value, decimal_exponent, unit):
    assert list_interpretations(text) == (ParsedNumber(Fraction(value), decimal_exponent, unit),)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "2O",
        "~5",
        "1,2,3",
        "1.2.3",
        "1,23.4",
        "1 2",
        "5²",
        "1/0",
        "--5",
        "(-5)",
        "$5%",
        "1e",
        "1_000",
        "nan",
        True,
        1j,
    ],
)
def test_not_a_number(text):
    assert list_interpretations(text) == ()


def test_two_interpretations():
    assert list_interpretations("24,327") == (
        ParsedNumber(Fraction(24327), 0),
        ParsedNumber(Fraction("24.327"), -3),
    )
    assert list_interpretations("24,327", "comma") == (ParsedNumber(Fraction("24.327"), -3),)
    assert list_interpretations("2.5", "comma") == (ParsedNumber(Fraction("2.5"), -1),)
    assert parse_number("1.234").value == Fraction("1.234")
    assert parse_number("£1,234").value == 1234
    with pytest.raises(InputError, match=r"24327 or 24\.327"):
        parse_number("24,327")


def test_separator_evidence():
    assert [
        detect_decimal_separator(item) for item in (["1,234", "5"], ["1,234", "2,5"], ["0.5"], ["0.5", "0,5"])
    ] == [
        None,
        "comma",
        "point",
        None,
    ]


@pytest.mark.parametrize(
    "value", ["1" * 41, "1e101", "1e-101", "1e999999999", "9" * 10_000, 10**5000], ids=lambda _: ""
)
def test_limits_are_enforced(value):
    with pytest.raises(InputError, match="40 digits"):
        list_interpretations(value)


@seed(1)
@given(st.integers(1 - 10**40, 10**40 - 1), st.integers(0, 40), st.integers(-100, 100))
def test_agrees_with_decimal_and_is_written_back(digits, decimals, exponent):
    text = f"{Decimal(f'{digits}e{-decimals}'):f}e{exponent}"
    number = parse_number(text)
    assert (number.value, number.decimal_exponent) == (Fraction(Decimal(text)), exponent - decimals)
    assert parse_number(format_number(number.value, number.decimal_exponent)) == number
    assert parse_number(format_number(number.value)).value == number.value


@seed(2)
@given(st.integers(-(10**12), 10**12), st.sampled_from([",.", ".,", " ,", "'."]))
def test_grouped_money(cents, marks):
    text = f"{Decimal(cents) / 100:,.2f}".translate(str.maketrans(",.", marks))
    assert list_interpretations(text) == (ParsedNumber(Fraction(cents, 100), -2),)


@seed(3)
@given(st.text("0123456789.,-+eE/ ()%$€'×^⁻²½−") | st.text())
def test_any_text_gives_a_number_or_input_error(text):
    try:
        number = parse_number(text)
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert number in list_interpretations(text)


def test_fraction_in_small_digits_is_not_a_power():
    assert [item.value for item in list_interpretations("4³⁄₁₆", None)] == [Fraction(67, 16)]
