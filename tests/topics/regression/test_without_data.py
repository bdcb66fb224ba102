"""Summary figures and given lines."""

from fractions import Fraction
from statistics import correlation, covariance, mean, stdev, variance

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import (
    HOURS,
    SCORES,
    compute_textbook_line,
    flatten_text,
    list_irreproducible_steps,
    list_note_kinds,
)

import handcalc

INTERCEPT, SLOPE = map(float, compute_textbook_line(HOURS, SCORES))
R = correlation(HOURS, SCORES)
SST = 7 * variance(SCORES)
EXACT_VALUES = {
    "n": 8,
    "sum_x": sum(HOURS),
    "sum_y": sum(SCORES),
    "sum_xx": sum(x * x for x in HOURS),
    "sum_yy": sum(y * y for y in SCORES),
    "sum_xy": sum(x * y for x, y in zip(HOURS, SCORES, strict=True)),
    "mean_x": mean(HOURS),
    "mean_y": mean(SCORES),
    "sxx": 7 * variance(HOURS),
    "syy": SST,
    "sxy": 7 * covariance(HOURS, SCORES),
    "var_x": variance(HOURS),
    "sd_x": stdev(HOURS),
    "sd_y": stdev(SCORES),
    "cov": covariance(HOURS, SCORES),
    "r": R,
    "r2": R * R,
    "b0": INTERCEPT,
    "b1": SLOPE,
    "ssr": R * R * SST,
    "sse": (1 - R * R) * SST,
    "mse": (1 - R * R) * SST / 6,
    "f": 6 * R * R / (1 - R * R),
}


@settings(max_examples=150)
@given(st.sets(st.sampled_from(sorted(EXACT_VALUES)), min_size=3, max_size=9), st.sampled_from([3, 4, 10]))
def test_consistent_givens_are_solved_or_insufficient(names, figures):
    givens = {name: "8" if name == "n" else f"{EXACT_VALUES[name]:.{figures - 1}e}" for name in sorted(names)}
    try:
        solution = handcalc.solve(given=givens)
    except handcalc.InputError as error:
        assert str(error).startswith("Too few figures")
        return
    assert not list_irreproducible_steps(solution)
    assert "These figures are given" in flatten_text(solution)
    if figures == 10:
        for name in EXACT_VALUES.keys() & set(solution):
            assert float(solution[name]) == pytest.approx(EXACT_VALUES[name], rel=1e-5)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"given": "b1=-2, sd_x=3, sd_y=10", "find": "r"}, {"r": "-3/5"}),
        ({"given": {"r²": "64%", "slope": -2}, "find": "r"}, {"r": "-4/5"}),
        ({"given": {"Σx": 20, "Σy": 30, "Σx²": 100, "Σxy": 150, "n": 5}}, {"b1": "3/2", "b0": "0"}),
        ({"given": {"ssr": 90, "msr": 30, "sse": 40, "n": 24}}, {"df": "20", "f": "15"}),
        ({"given": {"sse": 80, "mse": "8.0", "sst": 200}, "find": ["n", "r2"]}, {"n": "12", "r2": "3/5"}),
        ({"given": {"b1": "1.5", "se_b1": "0.5", "n": 12}}, {"t_b1": "3"}),
        ({"given": {"n": 5, "sum_d2": 4}}, {"spearman": "4/5"}),
        ({"line": "y = 1 + 3x", "predict": [2, 5], "predict_x": 10}, {"pred_diff": "9", "pred_x": "3"}),
        ({"line": "2x + 4y = 10", "predict": 1}, {"b1": "-1/2", "pred": "2"}),
        ({"line": "y = 5 + 2x2 - x1", "predict": "1 10"}, {"pred": "24"}),
        (
            {"line": "y = 1 + 2x", "code": ["x = (g - 10)/5", "y = h/100 - 3"], "predict": 20},
            {"decoded_b1": "40", "decoded_b0": "0", "pred": "800"},
        ),
        (
            {"line": ["x = 4 - 0.25y", "y = 7 - x"], "given": "sd_y=2"},
            {"mean_x": "3", "mean_y": "4", "r": "-1/2", "sd_x": "1"},
        ),
        ({"line": "y = 1 + 2x", "x": [3], "y": [10]}, {"residual[1]": "3", "sse": "9"}),
        ({"line": "y = 2x", "x": [1, 2, 3], "y": [2, 5, 5]}, {"sse": "2", "ls_sse": "3/2", "b1": "3/2"}),
    ],
)
def test_values(options, expected):
    solution = handcalc.solve(**options)
    assert {name: Fraction(str(solution[name].exact)) for name in expected} == {
        name: Fraction(value) for name, value in expected.items()
    }
    assert not list_irreproducible_steps(solution)
    assert "Working" in str(solution)


@pytest.mark.parametrize(
    "givens",
    [
        "sx1x1=100, sx2x2=300, sx1x2=310, sx1y=250, sx2y=115",
        "sxx=4, syy=9, sxy=7",
        "r=1.2, sd_x=1, sd_y=2",
        "n=4, sum_x=20, sum_xx=50, sxy=3",
        "sst=10, sse=25",
    ],
)
def test_impossible_givens_are_solved_with_a_leading_warning(givens):
    solution = handcalc.solve(given=givens)
    text = flatten_text(solution)
    assert "impossible-givens" in list_note_kinds(solution)
    assert text.index("No data could produce") < text.index("Working")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"given": "n=5, sum_x=10.0, mean_x=2.7, sxx=3, sxy=1"}, "contradict"),
        ({"given": "r=-0.50, b1=2.0, sd_x=1.0, sd_y=4.0"}, "contradict"),
        ({"given": "b1=2", "line": "y = 3x"}, "contradicts --line"),
        ({"given": "n=5, sxx=10", "find": "b1"}, "b1 needs sxy"),
        ({"given": "r2=0.64", "find": "r"}, "not its sign"),
        ({"given": "n=2.5, sxx=1, sxy=1"}, "whole number"),
        ({"given": "sxx=0, sxy=1"}, "no slope"),
        ({"given": "sxx=2, sxy=1", "method": "z-scores"}, "--method z-scores"),
        ({"given": "a=2, b=1"}, "--notation"),
        ({"line": ["y = 2x", "x = 3 - y"]}, "slope the same way"),
    ],
)
def test_input_errors(options, message):
    with pytest.raises(handcalc.InputError) as error_info:
        handcalc.solve(**options)
    assert message in str(error_info.value)


def test_the_range_is_unknown_unless_given():
    assert list_note_kinds(handcalc.solve(line="y = 2x", predict=9)) == {"range-unknown"}
    assert list_note_kinds(handcalc.solve(line="y = 2x", predict=9, given="x_min=1, x_max=7")) == {
        "extrapolation"
    }


def test_raw_sums_give_the_intercept_from_the_means():
    solution = handcalc.solve(given={"n": 10, "sum_x": 280, "sum_y": 523, "sum_xx": 10400, "sum_xy": 16180})
    assert solution["b0"].substitution == "52.3 - 0.6*28"
