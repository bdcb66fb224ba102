"""The short tests of r and of the rank correlation, and F from R²."""

from fractions import Fraction
from itertools import permutations

import pytest
from scipy import stats
from support import flatten_text

import handcalc
from handcalc.engine import rank_distribution
from handcalc.engine.real import Real

X, Y = [1, 2, 3, 4, 5, 9, 11], [2, 4, 3, 8, 6, 9, 5]


@pytest.mark.parametrize("find", ["p_r", "r_crit", ["t_r", "t_crit"]])
@pytest.mark.parametrize(
    ("tail", "alternative"), [("two", "two-sided"), ("greater", "greater"), ("less", "less")]
)
def test_short_answer_agrees_with_scipy(find, tail, alternative):
    is_significant = stats.pearsonr(X, Y, alternative=alternative).pvalue < 0.15
    text = flatten_text(handcalc.solve(x=X, y=Y, find=find, tail=tail, alpha="0.15"))
    assert f"{'is' if is_significant else 'is not'} significant at the 0.15 level" in text
    assert ("do not reject" in text) != is_significant


@pytest.mark.parametrize("n", [5, 6, 7])
@pytest.mark.parametrize("alpha", ["0.05", "0.01"])
def test_spearman_critical_value_matches_enumeration(n, alpha):
    totals = sorted(
        sum((rank - index) ** 2 for index, rank in enumerate(order)) for order in permutations(range(n))
    )
    first_excluded = totals[int(Fraction(alpha) * len(totals))]
    critical_total = max(total for total in totals if total < first_excluded)
    for total, phrase in (critical_total, "is significant at"), (first_excluded, "is not significant at"):
        solution = handcalc.solve(given={"n": n, "sum_d2": total}, tail="greater", alpha=alpha)
        assert solution["spearman_crit"].exact == 1 - Fraction(6 * critical_total, n**3 - n)
        assert phrase in flatten_text(solution)


@pytest.mark.parametrize("area", ["0.05", "0.025", "0.01", "0.005"])
def test_series_agrees_with_counting(area, monkeypatch):
    arguments = Real.from_number(Fraction(area)), Real.from_number(14)
    counted = rank_distribution.compute_spearman_critical(*arguments)
    monkeypatch.setattr(rank_distribution, "MAX_EXACT_SAMPLE_SIZE", 0)
    assert float(rank_distribution.compute_spearman_critical(*arguments)) == pytest.approx(
        float(counted), abs=0.0045
    )


def test_lower_tail_from_data():
    solution = handcalc.solve(x=range(6), y=[9, 8, 6, 7, 3, 1], find="spearman", tail="less")
    assert "≤ −0.8286, reject" in flatten_text(solution)


def test_too_few_pairs_have_no_critical_value():
    with pytest.raises(handcalc.InputError, match="no critical value"):
        handcalc.solve(given="n=4, sum_d2=0", inference=True)


def test_spearman_test_is_checked_and_set():
    problem = {"given": "n=10, sum_d2=44", "tail": "greater"}
    marks = handcalc.check(**problem, work=["rs = 0.733", "critical value = 0.6485"]).marks
    assert (marks["spearman"].verdict, marks["spearman_crit"].mistakes[0]) == ("correct", "wrong-tails")
    assert "positively correlated" in flatten_text(handcalc.worksheet(**problem))


def test_f_from_r_squared():
    assert handcalc.solve(given="r2=0.6, n=25, k=3")["f"].exact == Fraction(21, 2)  # 0.2/(0.4/21)
