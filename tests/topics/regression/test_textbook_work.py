"""Labels, totals and headings in the forms that textbook exercises use."""

import re
from statistics import linear_regression

import pytest

import handcalc

PEARSON_TEST = {"given": "r=-0.52,n=14", "find": "r_crit", "tail": "less"}
RANK_TEST = {
    "x": [12, 18, 9, 25, 30, 21, 15, 27, 6],
    "y": [40, 47, 44, 61, 58, 52, 38, 70, 35],
    "find": ["sum_d2", "spearman"],
    "tail": "greater",
    "alpha": 0.01,
}
MISCOPIED_PAIRS = {
    "given": "n=25,sum_x=150,sum_y=200,sum_xx=1050,sum_yy=1800,sum_xy=1320",
    "remove_point": ["8 12", "6 8"],
    "add_point": ["9 11", "5 10"],
}
DECAY = {"line": "ln(price) = 9.2 - 0.15 age", "find": "percent_change"}


@pytest.mark.parametrize(
    ("problem", "work", "expected_verdicts"),
    [
        ({"given": "r=0.63,n=12", "find": "p_r"}, "t = 2.57\np = 0.028", ["correct", "correct"]),
        (PEARSON_TEST, "critical value = -0.4575", ["correct"]),
        (PEARSON_TEST, "critical value = -1.782", ["correct"]),
        (RANK_TEST, "r_crit = 0.7833", ["correct"]),
        (RANK_TEST, "r_crit = 0.7498", ["wrong"]),
        (MISCOPIED_PAIRS, "Σxy = 1320\nΣx² = 1050", ["wrong", "wrong"]),
        (DECAY, "percent change = 13.9% decrease", ["correct"]),
        (DECAY, "percent change = 13.9% increase", ["wrong"]),
    ],
)
def test_verdicts(problem, work, expected_verdicts):
    report = str(handcalc.check(**problem, work=work))
    assert re.findall(r"(?m)  \S (correct|wrong|rounding|carried)\b.*$", report) == expected_verdicts


def test_exact_solution_omits_rounded_coefficients():
    problem = {"x": [1, 2, 4, 5, 7, 8], "y": [3, 2, 6, 7, 7, 12], "predict": 6}
    assert "rounded coefficients" not in str(handcalc.solve(**problem, exact=True))


@pytest.mark.parametrize("column_name", ["Temperature", "t"])
def test_lettered_heading_selects_column_and_notation(column_name):
    data = {"Depth, d (m)": [2, 5, 7, 10], "Temperature, t (C)": [19.1, 17.8, 17.2, 15.1]}
    slope, intercept = linear_regression(*data.values())
    solution = str(handcalc.solve(data=data, y=column_name, find=["b", "a"]))
    assert f"{-slope:.4f}" in solution
    assert f"{intercept:.4f}" in solution


def get_report_text(work, **problem):
    return " ".join(str(handcalc.check(**problem, work=work)).split())


@pytest.mark.parametrize(("work", "verdict"), [("a = 6/5", "✗ wrong"), ("a = 89/75", "✓ correct")])
def test_fraction_is_compared_exactly(work, verdict):
    data = {"x": [1, 2, 4, 5, 7, 8], "y": [3, 2, 6, 7, 7, 12]}
    assert verdict in get_report_text(work, **data, exact=True, notation="ax-b")


@pytest.mark.parametrize(
    ("work", "is_wrong"),
    [("y = 0.587 + 0.747x", True), ("log y = 0.587 + 0.747x", True), ("log y = 0.587 + 0.747 log x", False)],
)
def test_omitted_logarithm_is_wrong(work, is_wrong):
    data = {"x": [20, 55, 150, 400, 1100, 3000], "y": [36, 80, 155, 350, 700, 1560]}
    slope = handcalc.check(**data, work=work, model="power", log_base=10).marks["b1"]
    assert (slope.verdict == "wrong") == ("logarithm" in slope.text) == is_wrong


@pytest.mark.parametrize("options", [{"confidence": 0.95}, {"inference": True}])
def test_printout_with_blanks_includes_slope_interval(tmp_path, options):
    path = tmp_path / "printout.txt"
    path.write_text(
        "Predictor     Coef   SE Coef      T      P\n"
        "Constant    12.480     3.150   3.96  0.001\n"
        "Temp        1.8420    0.4100    ?      ?\n"
    )
    solution = str(handcalc.solve(data=str(path), given="n=18", **options))
    for sign in -1, 1:
        assert f"{1.842 + sign * 2.119905 * 0.41:.4f}" in solution


def test_rounding_feedback_does_not_contrast_equal_values():
    work = "95% CI for the slope = 1.842 ± 2.12(0.41)"
    report = get_report_text(work, given="b1=1.842,se_b1=0.41,n=18", inference=True)
    assert "you get 0.8692, which is right to the digits shown" in report


def test_carried_feedback_names_quantity_when_slopes_are_swapped():
    report = get_report_text("bxy = 2\nbyx = 0.25", given="sxx=10,syy=80,sxy=20", find=["r", "b1", "b_xy"])
    assert "Without the earlier mistake, b_xy is 0.25" in report


def test_inch_unit_is_spelled_out():
    solution = str(handcalc.solve(x=[1, 2, 4], y=[3, 2, 6], x_name="height", x_unit="in"))
    assert "height (x, in inches)" in " ".join(solution.split())
