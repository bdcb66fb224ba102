"""The user's own letters for the variables."""

from fractions import Fraction

import pytest
from support import compute_textbook_line, flatten_text

import handcalc

W, H = [2, 4, 5, 7, 9], [11, 14, 19, 20, 27]
SUMS = "n=5, Σw=27, Σh=91, Σw²=175, Σh²=1807, Σhw=556"
LETTERS = {"x_letter": "w", "y_letter": "h"}


def test_givens_in_own_letters_give_the_line():
    solution = handcalc.solve(given=SUMS, **LETTERS)
    assert (solution["b0"].exact, solution["b1"].exact) == compute_textbook_line(W, H)
    assert all(text in flatten_text(solution) for text in ("ĥ = a + bw", "Swh", "Σw²"))


@pytest.mark.parametrize(
    ("label", "name"),
    [
        ("Shw", "sxy"),
        ("S_ww", "sxx"),
        ("h̄", "mean_y"),
        ("wbar", "mean_x"),
        ("s_h", "sd_y"),
        ("b", "b1"),
        ("sxx", "sxx"),
    ],
)
def test_find_reads_own_letters(label, name):
    assert list(handcalc.solve(x=W, y=H, find=label, **LETTERS))[-1] == name


@pytest.mark.parametrize(
    ("label", "name"), [("Sst", "sxy"), ("sst", "sst"), ("SST", "sst"), ("s", "s"), ("Sss", "sxx")]
)
def test_exact_spelling_decides(label, name):
    assert list(handcalc.solve({"s": W, "t": H}, y="t", find=label))[-1] == name


def test_headings_set_letters_and_keep_names():
    text = flatten_text(handcalc.solve({"Weight, w (kg)": W, "h": H}, y="h"))
    assert "Weight (w, in kg)" in text
    assert "ĥ = b₀ + b₁w" in text


def test_heading_that_is_a_coefficient_remains_a_name():
    assert "ŷ = a + bx" in flatten_text(handcalc.solve({"a": W, "b": H}, y="b", notation="a-bx"))


def test_work_in_own_letters():
    work = ["Sww = 175 - 27^2/5 = 29.2", "Shw = 64.6", "h̄ = 18.2", "h = 6.253 + 2.212w"]
    report = handcalc.check(given=SUMS, work=work, **LETTERS)
    verdicts = {name: mark.verdict for name, mark in report.marks.items()}
    assert verdicts == dict.fromkeys(["sxx", "sxy", "mean_y", "b0", "b1"], "correct")


def test_letters_choose_the_columns():
    assert (
        handcalc.solve({"h": H, "Weight, w (kg)": W}, **LETTERS)["b1"].exact == compute_textbook_line(W, H)[1]
    )


def test_code_in_own_letters():
    solution = handcalc.solve(x=W, y=H, code="u = w - 5", predict=6, **LETTERS)
    intercept, slope = compute_textbook_line(W, H)
    assert solution["pred"].exact == intercept + 6 * slope
    assert solution["mean_x"].exact == Fraction(2, 5)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"x": W, "y": H, "x_letter": "age"}, "one letter"),
        ({"x": W, "y": H, "x_letter": "y"}, "Both variables"),
        ({"line": "h = 2 + 3t", "x_letter": "w"}, "--line uses t"),
        ({"x": [W, H], "y": [1, 4, 2, 8, 3], "x_letter": "w"}, "one predictor"),
    ],
)
def test_input_errors(options, message):
    with pytest.raises(handcalc.InputError, match=message):
        handcalc.solve(**options)
