"""Verdicts and causes. Wrong values are computed in floats, independently of the engine."""

from math import sqrt

import numpy as np
import pytest
from checking.scores import (
    DX,
    DY,
    INTERCEPT,
    MEAN_X,
    MEAN_Y,
    RESIDUALS,
    SLOPE,
    SSE,
    SXX,
    SXY,
    SYY,
    R,
    S,
    check,
    compute_dot_product,
    get_verdicts,
)
from scipy import stats
from support import HOURS, SCORES

SUM_XX, SUM_XY, SUM_YY = (
    compute_dot_product(HOURS, HOURS),
    compute_dot_product(HOURS, SCORES),
    compute_dot_product(SCORES, SCORES),
)
SE, T = S / sqrt(SXX), stats.t.ppf(0.975, 6)
PREDICTION, LEVERAGE = INTERCEPT + SLOPE * 4.5, 1 / 8 + (4.5 - MEAN_X) ** 2 / SXX
RANKS = stats.rankdata(HOURS) - stats.rankdata(SCORES)


@pytest.mark.parametrize(
    ("work", "options", "expected"),
    [
        ("b1=6.40", {}, "correct"),
        ("b1=4706/735", {}, "correct"),
        ("b1=6.4", {"decimals": 3}, "rounding"),
        ("r=1", {}, "wrong"),
        ("r=0.9337", {}, "rounding"),
        ("b0=55.72", {}, "rounding"),
        ("mean_y=82.60", {}, "wrong"),
        ("b0=55.8316", {}, "wrong"),
        ("r=1.2", {}, "wrong"),
        ("sse=0", {}, "wrong"),
        ("sum_y=660", {}, "wrong"),
        ("sum_y=660, mean_y=83, sxx=23", {}, "rounding correct correct"),
        ("b1=6.4, mean_x=4.2, mean_y=82.6, b0=55.72", {}, "correct correct correct rounding"),
        (
            f"sum_x=30.5, sum_y=661, b1=6.403, b0={(661 - 6.403 * 30.5) / 8:.3f}",
            {},
            "wrong correct correct carried",
        ),
        ("b1=0.156, b0=81.97", {}, "wrong carried"),
        ("b1=0.156, b0=71.97", {}, "wrong wrong"),
        ("slope=0.156\nŷ = 81.97 + 0.156x", {}, "wrong carried carried"),
        ("ŷ = 6.4 + 55.8x", {}, "wrong carried"),
        ("b1=0.136, b0=-7.06", {}, "wrong carried"),
        (f"r=0.93, b1={0.93 * sqrt(SYY / SXX):.4f}", {}, "rounding correct"),
        (
            f"sd_x=1.811, sd_y=12.42, r=0.872, b1={0.872 * 12.42 / 1.811:.3f}",
            {},
            "wrong correct correct carried",
        ),
        ("slope = 174.1/23 = 7.57", {}, "correct wrong carried"),
        ("slope = 147.1/23 = 4.6", {}, "correct correct wrong"),
        ("x̄ = 33.5/7 = 4.79", {}, "correct wrong"),
    ],
)
def test_verdicts_in_step_order(work, options, expected):
    assert " ".join(get_verdicts(work, **options).values()) == expected


@pytest.mark.parametrize(
    ("name", "value", "error_id"),
    [
        ("b1", -SLOPE, "sign-lost"),
        ("b0", INTERCEPT * 10, "decimal-point"),
        ("b0", "55.8316", "digits-swapped"),
        ("syy", "179.875", "digit-dropped"),
        ("syy", "10799.875", "digit-doubled"),
        ("syy", "1679.875", "digit-miscopied"),
        ("b1", f"{174.0625 / SXX:.6f}", "digits-swapped"),
        ("sum_x", "27.5", "row-left-out"),
        ("sum_x", "37.5", "row-counted-twice"),
        ("sum_xy", str(round(SUM_XY - 570 + 750)), "cell-miscopied"),
        ("sum_xx", 33.5**2, "square-of-sum"),
        ("sum_xy", 33.5 * 661, "product-of-sums"),
        ("mean_y", 661 / 7, "mean-over-n-1"),
        ("sxx", SUM_XX - 33.5**2, "no-division-by-n"),
        ("sxx", SUM_XX - 33.5 / 8, "sum-not-squared"),
        ("sxx", 33.5**2 / 8, "correction-alone"),
        ("sxy", SUM_XY, "raw-for-centred"),
        ("sxx", compute_dot_product(DX, map(abs, DX)), "negative-square"),
        ("sxy", compute_dot_product(map(abs, DX), map(abs, DY)), "signs-dropped"),
        ("b1", SXX / SXY, "upside-down"),
        ("b1", SXY / SYY, "x-and-y-swapped"),
        ("b1", R * SYY / SXX, "variances-for-sds"),
        ("b1", SLOPE * 7 / 8, "mixed-divisors"),
        ("b1", np.polyfit(range(1, 9), SCORES, 1)[0], "row-numbers-for-x"),
        ("b0", MEAN_Y + SLOPE * MEAN_X, "plus-for-minus"),
        ("b0", MEAN_X - SLOPE * MEAN_Y, "means-swapped"),
        ("b0", 661 - SLOPE * 33.5, "sums-for-means"),
        ("pred", SLOPE + INTERCEPT * 4.5, "coefficients-exchanged"),
        ("pred", SLOPE * 4.5, "intercept-left-out"),
        ("r", SXY / (SXX * SYY), "no-root"),
        ("r2", R, "r-for-r2"),
        ("r2", SSE / SYY, "unexplained-share"),
        ("residual[2]", -RESIDUALS[1], "residual-reversed"),
        ("sse", SYY - SSE, "sse-for-ssr"),
        ("df", "7", "wrong-df"),
        ("s", sqrt(SSE / 8), "wrong-df"),
        ("s", SSE / 6, "no-root"),
        ("se_b1", S / SXX, "no-root"),
        ("pi_high", PREDICTION + T * S * sqrt(LEVERAGE), "one-plus-left-out"),
        ("b1_high", SLOPE + 1.96 * SE, "z-for-t"),
        ("t_crit", "1.943", "wrong-tails"),
    ],
)
def test_each_error_is_diagnosed(name, value, error_id):
    report = check({name: value if isinstance(value, str) else f"{value:.5g}"}, predict=4.5)
    assert report.first_wrong == name
    assert error_id in report.marks[name].mistakes
    assert "It is what" in report.marks[name].text


@pytest.mark.parametrize(
    ("work", "problem", "error_id"),
    [
        ("b1=1.5714", {"x": [1, 2, 4, 8], "y": [2, 7, 8, 13]}, "end-points"),
        ("b1=1.5714", {"x": [4, 8, 1, 2], "y": [8, 13, 2, 7]}, "end-points"),
        ("r=0.8", {"given": {"r2": "0.64", "b1": -2}}, "root-sign-lost"),
        ("b1=0.32", {"given": {"r": "0.8", "sd_x": 2, "sd_y": 5}}, "x-and-y-swapped"),
        (f"sd_x={sqrt(SXX / 8):.3f}", {"divisor": "n-1"}, "other-divisor"),
        (f"sd_x=1.811, sd_y=12.420, cov={SXY / 8:.3f}, r={R * 7 / 8:.3f}", {}, "mixed-divisors"),
    ],
)
def test_errors_in_other_problems_are_diagnosed(work, problem, error_id):
    report = check(work, **problem)
    assert error_id in report.marks[report.first_wrong].mistakes


@pytest.mark.parametrize("work", ["b1=9.4", "b1=8.137", "b1=0"])
def test_unexplained_value_has_no_cause(work):
    mark = check(work).marks["b1"]
    assert (mark.verdict, mark.mistakes) == ("wrong", [])
    assert "unknown" in mark.text and "enter your Sxy and Sxx" in mark.text


@pytest.mark.parametrize(
    ("work", "name", "violation"),
    [
        ("sxx=-22.97", "sxx", "negative"),
        ("r=1.2", "r", "correlation"),
        ("b1=0.156, r=1.2", "r", "correlation"),
        ("r2=87", "r2", "share"),
        ("mean_x=41.875", "mean_x", "outside-range"),
        ("b1=-6.4, r=0.93", "b1", "opposite-signs"),
        ({"dx": [x - 4.5 for x in HOURS]}, "dx[1]", "sum-not-zero"),
    ],
)
def test_impossible_values(work, name, violation):
    mark = check(work).marks[name]
    assert (mark.verdict, mark.impossible) == ("wrong", violation)


def test_a_negative_deviation_of_the_second_predictor_is_possible():
    mark = check("dx2[1]=-9", x=[[1, 2, 3, 5], [2, 1, 5, 4]], y=[1, 3, 4, 9]).marks["dx2[1]"]
    assert (mark.verdict, mark.impossible) == ("wrong", None)


@pytest.mark.parametrize(
    ("name", "value", "options", "convention"),
    [
        ("sd_x", sqrt(SXX / 8), {}, "other-divisor"),
        ("sxx", 8 * SXX, {}, "n-times-centred"),
        ("spearman", 1 - 6 * compute_dot_product(RANKS, RANKS) / (8 * 63), {}, "shortcut-with-ties"),
        ("r2", 1 - (SUM_YY - SUM_XY**2 / SUM_XX) / SYY, {"no_intercept": True}, "about-the-mean"),
        ("b0", np.polyfit(HOURS, np.log10(SCORES), 1)[1], {"model": "exponential"}, "other-log"),
        ("b1_high", SLOPE + 2.447 * SE, {}, "table-value"),
    ],
)
def test_alternative_convention_is_reported_and_accepted(name, value, options, convention):
    report = check({name: f"{value:.5g}"}, **options)
    assert (report.first_wrong, report.marks[name].convention) == (None, convention)


def test_a_total_to_three_figures_may_end_in_zeros():
    work = {"xy": ["1240", "3470"], "sum_xy": "4700"}  # 1235 + 3467.6
    assert get_verdicts(work, x=[65, 4], y=[19, 866.9])["sum_xy"] == "rounding"


def test_rounding_to_three_decimals_is_not_a_table_value():
    mark = check(f"b0={82.625 - 6.403 * 4.188:.5f}").marks["b0"]
    assert (mark.verdict, mark.convention) == ("rounding", None)
