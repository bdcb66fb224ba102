"""Corrected sums, the residual of one point, and measures of influence."""

from fractions import Fraction

import numpy as np
import pytest
import statsmodels.api as sm
from support import compute_textbook_line, flatten_text, list_irreproducible_steps

import handcalc

X, Y = [1, 3, 4, 6, 8, 15], [2, 7, -3, 9, 14, 20]
POINTS = list(zip(X, Y, strict=True))


def compute_sums(points):
    x, y = np.array(points).T
    totals = {"n": len(x), "Σx": x.sum(), "Σy": y.sum(), "Σx²": x @ x, "Σy²": y @ y, "Σxy": x @ y}
    return {name: str(value) for name, value in totals.items()}


@pytest.mark.parametrize(
    ("old_points", "options"),
    [
        ([(-2, 5), *POINTS[1:]], {"remove_point": "-2 5", "add_point": "1 2"}),
        ([*POINTS, (7, -1), (0.5, 2)], {"remove_point": "(7, -1), (0.5, 2)"}),
        (POINTS[1:], {"add_point": (1, 2)}),
        (POINTS[2:], {"add_point": [(1, 2), "3,7"]}),
    ],
)
def test_corrected_sums_give_the_line_of_the_corrected_data(old_points, options):
    solution = handcalc.solve(given=compute_sums(old_points), **options)
    assert (solution["b0"].exact, solution["b1"].exact) == compute_textbook_line(X, Y)
    assert float(solution["r"]) == pytest.approx(np.corrcoef(X, Y)[0, 1])
    assert not list_irreproducible_steps(solution)


@pytest.mark.parametrize(("divisor", "ddof"), [("n", 0), ("n-1", 1)])
def test_totals_are_recovered_from_means_and_r(divisor, ddof):
    x, y = np.array(POINTS[1:]).T
    givens = {"mean_x": x.mean(), "mean_y": y.mean(), "sd_x": x.std(ddof=ddof), "sd_y": y.std(ddof=ddof)}
    givens |= {"n": 5, "r": np.corrcoef(x, y)[0, 1]}
    solution = handcalc.solve(given=givens, add_point="1 2", divisor=divisor)
    assert float(solution["r"]) == pytest.approx(np.corrcoef(X, Y)[0, 1])


def test_uncorrected_total_is_diagnosed():
    givens = compute_sums(POINTS[1:])
    report = handcalc.check(given=givens, add_point="1 2", work={"Σx": "37", "Σy": givens["Σy"]})
    assert [(mark.verdict, list(mark.mistakes)) for mark in report.marks.values()] == [
        ("correct", []),
        ("wrong", ["not-corrected"]),
    ]


@pytest.mark.parametrize(
    "problem", [{"x": X, "y": Y}, {"given": compute_sums(POINTS)}, {"x": X, "y": Y, "code": "u = x - 4"}]
)
def test_point_residual(problem):
    intercept, slope = compute_textbook_line(X, Y)
    solution = handcalc.solve(**problem, point=["5 1", "2.5 30"])
    assert solution["point_residual"].exact == 1 - intercept - 5 * slope
    assert solution["point_residual[2]"].exact == 30 - intercept - Fraction(5, 2) * slope
    assert "below the line" in flatten_text(solution)


def test_point_residual_is_checked_by_its_plain_name():
    (mark,) = handcalc.check(line="y = 2 + 3x", point="4 11", work="residual = 3").marks.values()
    assert (mark.name, mark.mistakes[0]) == ("point_residual", "residual-reversed")


@pytest.mark.parametrize(
    ("options", "design"),
    [
        ({"x": X}, np.vander(X, 2)),
        ({"x": X, "degree": 2}, np.vander(X, 3)),
        ({"x": X, "no_intercept": True}, np.array([X]).T),
        ({"x": [X, [5, 1, 2, 2, 9, 4]]}, np.array([[1] * 6, X, [5, 1, 2, 2, 9, 4]]).T),
    ],
)
def test_influence_matches_statsmodels(options, design):
    fit = sm.OLS(Y, design).fit()
    solution = handcalc.solve(**options, y=Y, find=["leverage", "cooks_d", "largest residual"])
    influence = fit.get_influence()
    assert list(map(float, solution.column("row_leverage"))) == pytest.approx(influence.hat_matrix_diag)
    assert list(map(float, solution.column("cooks_d"))) == pytest.approx(influence.cooks_distance[0])
    assert float(solution["largest_residual"]) == pytest.approx(max(fit.resid, key=abs))
    assert f"furthest from 0 is in row {abs(fit.resid).argmax() + 1}." in flatten_text(solution)


def test_influence_of_a_point_from_summary_figures():
    influence = sm.OLS(Y, np.vander(X, 2)).fit().get_influence()
    solution = handcalc.solve(given=compute_sums(POINTS), point="15 20", find="Cook's distance")
    assert float(solution["point_cooks_d"]) == pytest.approx(influence.cooks_distance[0][-1])


def test_given_s_is_interpreted():
    text = flatten_text(handcalc.solve(line="y = 2 + 3x", given="s=1.5", y_name="height", y_unit="cm"))
    assert "A prediction for height is typically off by 1.5 cm." in text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"x": X, "y": Y, "add_point": "1 2"}, "corrects --given"),
        ({"x": X, "y": Y, "point": "1"}, "needs 2 numbers"),
        (
            {"given": "n=5, sum_x=3, sum_y=4, sum_xx=9", "add_point": "1 2", "find": "b1"},
            "uncorrected sum_xy",
        ),
        ({"given": "n=1, sum_x=3", "remove_point": "1 2"}, "leaves none"),
        ({"given": "n=5, sse=3", "add_point": "1 2"}, "cannot be corrected"),
        ({"x": X, "y": list(map(abs, Y)), "model": "power", "point": "0 2"}, "no logarithm"),
    ],
)
def test_input_errors(options, message):
    with pytest.raises(handcalc.InputError, match=message):
        handcalc.solve(**options)


def test_worksheet_asks_for_each_part():
    problem = {"given": compute_sums(POINTS), "remove_point": "1 2", "point": "5 1"}
    text = flatten_text(handcalc.worksheet(**problem))
    assert "Find the corrected totals." in text
    assert "the residual for the point (5, 1)" in text
    worksheet = handcalc.worksheet(x=X, y=Y, find=["cooks_d", "largest_residual"])
    assert "Is any point influential?" in flatten_text(worksheet)
    assert "furthest from 0 is in row 3" in flatten_text(worksheet.key)
