"""Figures of the line of x on y, and figures copied from software."""

from fractions import Fraction

import pytest
from scipy import stats
from support import flatten_text, list_irreproducible_steps, list_note_kinds

import handcalc


@pytest.mark.parametrize(
    ("givens", "name", "expected"),
    [
        ("sd_x=3, sd_y=4, b_xy=0.45", "r", "0.6"),
        ("var_x=9, var_y=16, b_xy=-0.45", "r", "-0.6"),
        ("sxx=90, syy=160, b_xy=0.45", "b1", "0.8"),
        ("r2=0.36, b_xy=-0.45", "r", "-0.6"),
        ("n=10, sum_x=20, sum_y=30, sum_yy=250, b_xy=0.45", "sum_xy", "132"),
        ("r=0.6, sd_y=4, b_xy=0.45", "sd_x", "3"),
        ("r=0.6, sd_x=3, b_xy=0.45", "sd_y", "4"),
        ("a_xy=2, b_xy=0.5, mean_y=10", "mean_x", "7"),
        ("a_xy=2, b_xy=0.5, mean_x=7", "mean_y", "10"),
    ],
)
def test_given_line_of_x_on_y_is_used(givens, name, expected):
    solution = handcalc.solve(given=givens, find=name)
    assert solution[name].exact == Fraction(expected)
    assert not list_irreproducible_steps(solution)
    assert "Working" in str(solution)


@pytest.mark.parametrize(
    "options",
    [
        {"given": "mean_x=36, mean_y=85, sd_x=11, sd_y=8, r=0.66", "find": ["b_xy", "a_xy"]},
        {"given": "mean_x=36, mean_y=85, sd_x=11, sd_y=8, r=0.66", "find": "b_xy"},
        {"given": "mean_x=36, mean_y=85, b_xy=0.9075"},
    ],
)
def test_x_is_estimated_from_the_line_of_x_on_y(options):
    text = flatten_text(handcalc.solve(**options, predict_x=75))
    assert "by the line of x on y: x̂ = 26.925" in text  # 36 + 0.9075 × (75 − 85)
    assert "by solving" not in text


@pytest.mark.parametrize(("standard_error", "is_robust"), [(2.21, True), (1.99, False)])
def test_robust_standard_error_is_used_with_a_note(standard_error, is_robust):
    givens = {"n": 100, "r2": "0.08", "se_b1": standard_error}
    solution = handcalc.solve(line="y = 520.4 - 5.82x", given=givens, inference=True)
    assert float(solution["b1_high"]) == pytest.approx(-5.82 + stats.t.ppf(0.975, 98) * standard_error)
    assert ("robust-errors" in list_note_kinds(solution)) == is_robust
    assert ("robust standard error" in flatten_text(solution)) == is_robust


def test_robust_printout_has_f_equal_to_t_squared():
    solution = handcalc.solve(given="b1=-5.82, se_b1=2.21, n=100, r2=0.08, s=11.5, f=6.94", find="p_f")
    assert float(solution["p_f"]) == pytest.approx(stats.f.sf(6.94, 1, 98))
    assert "robust-errors" in list_note_kinds(solution)
    with pytest.raises(handcalc.InputError, match="contradict"):
        handcalc.solve(given="b1=-5.82, se_b1=1.99, n=100, r2=0.08, f=20.00")


def test_standard_error_must_still_agree_with_t():
    with pytest.raises(handcalc.InputError, match="contradict"):
        handcalc.solve(given="b1=2.00, se_b1=0.500, t_b1=9.00, n=20")


@pytest.mark.parametrize(
    ("givens", "tail", "name", "expected", "phrase"),
    [
        ("b1=1.5, p_b1=0.08", "greater", "p_b1", "0.04", "so halve it"),
        ("b1=1.5, p_b1=0.08", "less", "p_b1", "0.96", "subtract half of it from 1"),
        ("b1=-2.00, se_b1=1.00, n=12, p_b1=0.073", "less", "p_b1", "0.0365", "reject H₀"),
        ("b1=2.00, se_b1=1.00, n=12, p_b1=0.037", "greater", "p_b1", "0.037", "p = 0.037"),
        ("r=0.5, p_r=0.06", "greater", "p_r", "0.03", "so halve it"),
    ],
)
def test_two_sided_p_is_converted(givens, tail, name, expected, phrase):
    solution = handcalc.solve(given=givens, tail=tail)
    assert solution[name].exact == Fraction(expected)
    assert phrase in flatten_text(solution)


def test_two_sided_p_needs_a_sign():
    with pytest.raises(handcalc.InputError, match="needs the sign of b1"):
        handcalc.solve(given="p_b1=0.08", tail="greater")
