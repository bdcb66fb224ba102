import pytest
from scipy import stats

import handcalc

X, Y = [1, 2, 3, 4, 5, 6], [2, 5, 4, 9, 11, 12]


def test_find_takes_a_comma_separated_list():
    solution = handcalc.solve(x=Y, find="mean, median")
    assert solution.to_dict() == handcalc.solve(x=Y, find=["mean", "median"]).to_dict()


def test_comma_in_brackets_is_part_of_a_name():
    solution = handcalc.solve(x=X, y=Y, find="cov(x,y),r")
    assert solution.to_dict() == handcalc.solve(x=X, y=Y, find=["cov(x,y)", "r"]).to_dict()


def test_find_test_gives_the_statistic_and_conclusion():
    solution = handcalc.solve(topic="mean", x=Y, null=2, find="test")
    assert {"t", "p"} <= set(solution)
    assert float(solution["p"]) == pytest.approx(stats.ttest_1samp(Y, 2).pvalue)
    assert "reject H₀" in solution.render("text")


@pytest.mark.parametrize(
    ("options", "expected_names"),
    [
        ({"topic": "mean", "x": Y, "find": "interval"}, {"ci_low", "ci_high"}),
        ({"x": Y, "find": "quartiles"}, {"q1", "q3"}),
        ({"x": X, "y": Y, "find": "line"}, {"b0", "b1"}),
        ({"x": X, "y": Y, "find": "prediction-interval", "predict": 2}, {"pi_low", "pi_high"}),
    ],
)
def test_find_takes_the_words_of_a_paper(options, expected_names):
    assert expected_names <= set(handcalc.solve(**options))
    assert handcalc.worksheet(**options).key.render("text")


def test_limit_at_a_second_confidence_level_uses_the_option():
    solution = handcalc.solve(x=X, y=Y, confidence=[95, 99], find="b1_low_99")
    fit = stats.linregress(X, Y)
    assert float(solution["b1_low_99"]) == pytest.approx(fit.slope - stats.t.ppf(0.995, 4) * fit.stderr)


def test_confidence_levels_without_an_interval_are_refused():
    with pytest.raises(handcalc.InputError, match="--confidence has no effect"):
        handcalc.solve(x=X, y=Y, confidence=[95, 99], find="b1")
