"""A missing value, found from a given figure."""

import pytest
from scipy import stats

import handcalc

X = [1, 2, 3, 4, 5]
PROBLEM = {"x": X, "y": "3 5 m 10 12", "unknown": "m", "given": "mean_y=7.4"}


def test_value_is_found_and_the_line_follows():
    solution = handcalc.solve(**PROBLEM)
    assert solution["unknown"].shown == "7"
    assert float(solution["b0"]) == pytest.approx(stats.linregress(X, [3, 5, 7, 10, 12]).intercept)


def test_value_follows_from_the_slope():
    slope = stats.linregress(X, [3, 5, 7, 10, 13]).slope
    solution = handcalc.solve(x=X, y="3 5 7 10 2k+1", unknown="k", given={"slope": f"{slope:.6g}"})
    assert solution["unknown"].shown == "6"


def test_value_is_checked():
    assert handcalc.check(work={"m": "7", "slope": "2.3"}, **PROBLEM).first_wrong is None
    assert handcalc.check(work={"m": "8"}, **PROBLEM).first_wrong == "unknown"


@pytest.mark.parametrize("given", ["r=0.9", "syy=50", "y_max=20", "slope=2.3", "mean_x=3"])
def test_figure_that_is_not_linear_in_the_value_is_refused(given):
    with pytest.raises(handcalc.InputError, match="linear in m"):
        handcalc.solve(**PROBLEM | {"given": given})
