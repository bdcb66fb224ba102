"""Coding changes the working, and never a decoded result."""

import re
from fractions import Fraction
from statistics import correlation

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import compute_textbook_line, flatten_text, list_irreproducible_steps

import handcalc

VALUES = st.lists(st.integers(-300, 300).map(lambda tenths: tenths / 10), min_size=4, max_size=4, unique=True)
CODES = st.builds(
    lambda form, shift, scale: form.format(shift=shift, scale=scale),
    st.sampled_from(
        [
            "{{coded}} = {scale}{{original}}",
            "{{coded}} = {{original}}/{scale}",
            "{{coded}} = ({{original}} - {shift})/{scale}",
            "{{coded}} = {scale}({{original}} + {shift})",
            "{{coded}} = {shift} - {scale}{{original}}",
            "{scale}{{coded}} = {{original}} - {shift}",
        ]
    ),
    st.sampled_from(["0.2", "3", "2017"]),
    st.sampled_from(["0.1", "1", "2.5", "10", "1000"]),
)


@settings(max_examples=60, deadline=None)
@given(VALUES, VALUES, st.none() | CODES, CODES)
def test_coding_preserves_line_and_prediction(x, y, y_code, x_code):
    codes = [
        x_code.format(coded="u", original="x"),
        *([y_code.format(coded="v", original="y")] if y_code else []),
    ]
    intercept, slope = compute_textbook_line(x, y)
    solution = handcalc.solve(x=x, y=y, code=codes, predict="0.25")
    assert (solution["decoded_b0"].exact, solution["decoded_b1"].exact) == (intercept, slope)
    assert solution["pred"].exact == intercept + slope / 4
    assert not list_irreproducible_steps(solution)


@settings(max_examples=30, deadline=None)
@given(VALUES, VALUES, st.none() | CODES, st.none() | CODES)
def test_coding_preserves_correlations_and_x_estimate(x, y, y_code, x_code):
    codes = [
        code.format(coded=coded, original=original)
        for code, coded, original in [(x_code, "u", "x"), (y_code, "v", "y")]
        if code
    ]
    solution = handcalc.solve(x=x, y=y, code=codes, find=["r", "spearman", "a_xy", "b_xy"], predict_x=8)
    intercept, slope = compute_textbook_line(y, x)
    assert solution["pred_x_on_y"].exact == intercept + 8 * slope
    prefix = "decoded_" if sum(bool(re.search(r"= [\d.]+ - ", code)) for code in codes) == 1 else ""
    ranks = [[sorted(values).index(value) for value in values] for values in (x, y)]
    assert float(solution[f"{prefix}r"]) == pytest.approx(correlation(x, y), abs=1e-9)
    assert float(solution[f"{prefix}spearman"]) == pytest.approx(correlation(*ranks), abs=1e-9)
    pattern = r"larger values of x tend to go with \w+ values of y"
    uncoded = handcalc.solve(x=x, y=y, find=["r", "spearman"])
    assert re.findall(pattern, flatten_text(solution)) == re.findall(pattern, flatten_text(uncoded))
    assert not list_irreproducible_steps(solution)


def test_given_correlation_is_interpreted_in_original_variables():
    text = flatten_text(handcalc.solve(given="r=0.9", code="x = 10 - t"))
    assert "larger values of t tend to go with smaller values of y" in text


def test_requested_slope_is_labelled_and_decoded():
    text = flatten_text(handcalc.solve(x=[1, 2, 3, 4], y=[2, 4, 5, 9], code="u = 10x", find="slope"))
    assert "0.22 (the slope, for the coded values)" in text
    assert "2.2 (the decoded slope)" in text


@pytest.mark.parametrize(
    "code", ["x = 10 − t", "x = (50 − t)/10", "x = −t", "x = −2t", "x = −3 − t", "x = 2(5 − t)"]
)
def test_code_with_negative_scale_is_restated_as_typed(code):
    text = flatten_text(handcalc.solve(line="y = 3 + 2x", code=code))
    assert f"Thecodingis{code}.".replace(" ", "") in re.sub("[ ×]", "", text)


@pytest.mark.parametrize(
    "code", ["w = 10x", "t = x/0.1", "X = 100x + 5", "dx = x + 1", "x = 0.2 + 0.1u", "v = 10y", "w = 3y"]
)
def test_other_letters_and_forms(code):
    solution = handcalc.solve(x=[0.1, 0.2, 0.3, 0.4], y=[2, 5, 6, 9], code=code, predict=0.25)
    assert solution["pred"].exact == Fraction(11, 2)


def test_data_are_coded_into_the_letters_of_a_given_line():
    solution = handcalc.solve(x=[0.1, 0.2, 0.4], y=[2, 5, 9], line="y = 2u", code="u = 10x", predict=0.3)
    assert (solution["sse"].exact, solution["pred"].exact) == (2, 6)
    assert "The coding is u = 10x" in flatten_text(solution)


def test_figures_in_the_original_letter_are_refused():
    with pytest.raises(handcalc.InputError, match="makes x the original variable"):
        handcalc.solve(given="b0=1, b1=2", code="u = 10x", predict=3)


@pytest.mark.parametrize("work", ["r = -0.9945", "r' = 0.9945", "rs = 1", "b1' = 0.8571"])
def test_check_accepts_coded_and_decoded_values(work):
    report = handcalc.check(x=[10, 20, 30, 50], y=[105, 115, 120, 140], code="u = (50 - x)/10", work=work)
    assert "Your value is right." in flatten_text(report)
