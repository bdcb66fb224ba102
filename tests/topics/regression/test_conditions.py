"""Notes on curvature, outliers and influence."""

import math

import numpy as np
import pytest
import statsmodels.api as sm
from support import flatten_text, list_note_kinds

import handcalc


def test_few_points_get_advice_instead_of_reassurance():
    text = flatten_text(handcalc.solve(x=[16, 32, 64, 200], y=[24.94, 15.59, 9.36, 5.5]))
    assert "straight enough" not in text
    assert "There is no outlier" not in text
    assert "a U shape or an arch" in text


@pytest.mark.parametrize("seed", range(15))
def test_reassurance_and_cooks_distance_match_statsmodels(seed):
    random = np.random.default_rng(seed)
    x = random.exponential(10, 5 + 2 * seed).round(1)
    y = (x + random.normal(0, 1 + seed % 5, len(x))).round(2)
    solution = handcalc.solve(x=x, y=y)
    text, conditions = flatten_text(solution), solution._context.result.diagnostics
    line = sm.OLS(y, sm.add_constant(x)).fit()
    distances = line.get_influence().cooks_distance[0]
    expected = {row: distance for row, distance in enumerate(distances, 1) if distance > 1}
    assert {row: float(each) for row, each in conditions.cooks_distances.items()} == pytest.approx(expected)
    assert not (expected and "no single point" in text)

    bend = sm.OLS(x**2, sm.add_constant(x)).fit().resid
    curve = sm.OLS(y, np.column_stack([sm.add_constant(x), bend])).fit()
    max_share = max(abs(curve.conf_int()[2])) ** 2 * sum(bend**2) / line.centered_tss
    is_straight = max_share < 0.05 and curve.pvalues[2] >= 0.1 and not conditions.outliers
    assert ("straight enough" in text) == is_straight


def test_influential_point_is_named():
    assert "row 6 (x = 12, y = 7) has the most influence" in flatten_text(
        handcalc.solve(x=[1, 2, 3, 4, 5, 12], y=[2, 4, 5, 4, 6, 7])
    )


@pytest.mark.parametrize("x", [range(1, 8), range(1, 21), [1, 2, 3, 5, 10, 30]])
@pytest.mark.parametrize("curve", [lambda x: 3**x, lambda x: 100 / x, lambda x: x**3, math.log])
def test_curve_has_no_outlier(x, curve):
    solution = handcalc.solve(x=list(x), y=[round(curve(each), 2) for each in x])
    assert "outlier" not in list_note_kinds(solution)
    assert "straight enough" not in flatten_text(solution)


@pytest.mark.parametrize("index", [0, 6, 10])
def test_wrong_value_on_a_curve_is_an_outlier(index):
    y = [x * x + x % 2 for x in range(12)]
    y[index] -= 300
    assert list(handcalc.solve(x=list(range(12)), y=y)._context.result.diagnostics.outliers) == [index + 1]


def test_outlier_at_the_end_is_not_curvature():
    y = [2 * x + x % 3 for x in range(29)] + [500]
    assert list_note_kinds(handcalc.solve(x=list(range(30)), y=y)) & {"outlier", "curvature"} == {"outlier"}
