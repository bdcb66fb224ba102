"""Tests and intervals for means and proportions, against SciPy and statsmodels."""

from math import ceil, sqrt
from random import Random

import pytest
from scipy import stats
from statsmodels.stats.proportion import confint_proportions_2indep, proportion_confint, proportions_ztest

import handcalc

SEEDS = range(12)
SCIPY_TAILS = {"two": "two-sided", "greater": "greater", "less": "less"}
STATSMODELS_TAILS = {"two": "two-sided", "greater": "larger", "less": "smaller"}
WELCH = {"topic": "two-means", "given": "n1=9, mean1=2, sd1=0.866, n2=16, mean2=3.2, sd2=1"}
PAIRS = {"topic": "paired", "x": "142 138 155 149 161 134", "y": "135 139 146 141 150 132"}


def draw_sample(rng, size=None):
    """A mean far from 50 gives an extreme tail."""
    mean = 50 + rng.choice([0, 1, 3, 80])
    return [round(rng.gauss(mean, 4), 1) for _ in range(size or rng.choice([2, 3, 9, 150]))]


def assert_values(solution, **expected):
    assert {name: float(solution[name]) for name in expected} == pytest.approx(expected, rel=1e-11, abs=0)


def assert_t_inference(options, run_scipy_test, rng):
    tail, confidence = rng.choice(list(SCIPY_TAILS)), rng.choice([80, 95, 99.9])
    solution = handcalc.solve(tail=tail, confidence=confidence, **options)
    test = run_scipy_test(SCIPY_TAILS[tail])
    low, high = run_scipy_test("two-sided").confidence_interval(confidence / 100)
    assert_values(solution, t=test.statistic, df=test.df, p=test.pvalue)
    assert [float(solution["ci_low"]), float(solution["ci_high"])] == pytest.approx([low, high], rel=1e-9)


@pytest.mark.parametrize("seed", SEEDS)
def test_mean(seed):
    x = draw_sample(rng := Random(seed))
    options = {"topic": "mean", "x": x, "null": 50}
    assert_t_inference(options, lambda tail: stats.ttest_1samp(x, 50, alternative=tail), rng)


@pytest.mark.parametrize("seed", SEEDS)
def test_paired(seed):
    x = draw_sample(rng := Random(seed))
    y = draw_sample(rng, len(x))
    options = {"topic": "paired", "x": x, "y": y}
    assert_t_inference(options, lambda tail: stats.ttest_rel(x, y, alternative=tail), rng)


@pytest.mark.parametrize("is_pooled", [False, True])
@pytest.mark.parametrize("seed", SEEDS)
def test_two_means(seed, is_pooled):
    rng = Random(seed)
    groups = [draw_sample(rng), draw_sample(rng)]
    options = {"topic": "two-means", "x": groups, "pooled": is_pooled}
    assert_t_inference(
        options, lambda tail: stats.ttest_ind(*groups, equal_var=is_pooled, alternative=tail), rng
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_proportion(seed):
    rng = Random(seed)
    n, null, tail = rng.choice([13, 201, 901]), rng.choice([0.3, 0.5]), rng.choice(list(SCIPY_TAILS))
    successes = rng.randint(n // 4, n * 3 // 4)
    given = {"n": n, "successes": successes}
    z, p = proportions_ztest(successes, n, null, STATSMODELS_TAILS[tail], prop_var=null)
    low, high = proportion_confint(successes, n, 0.1)
    solution = handcalc.solve(topic="proportion", given=given, null=null, tail=tail, confidence=90)
    assert_values(solution, z=z, p=p, ci_low=low, ci_high=high)
    low, high = proportion_confint(successes + 2, n + 4)
    assert_values(handcalc.solve(topic="proportion", given=given, plus_four=True), ci_low=low, ci_high=high)


@pytest.mark.parametrize("is_plus_four", [False, True])
@pytest.mark.parametrize("seed", SEEDS)
def test_two_proportions(seed, is_plus_four):
    rng = Random(seed)
    n1, n2, tail = rng.choice([13, 401]), rng.choice([29, 700]), rng.choice(list(SCIPY_TAILS))
    x1, x2 = rng.randint(1, n1 - 1), rng.randint(1, n2 - 1)
    given = {"n1": n1, "successes1": x1, "n2": n2, "successes2": x2}
    z, p = proportions_ztest([x1, x2], [n1, n2], alternative=STATSMODELS_TAILS[tail])
    low, high = confint_proportions_2indep(x1, n1, x2, n2, "agresti-caffo" if is_plus_four else "wald")
    options = {"given": given, "tail": tail, "confidence": 95, "plus_four": is_plus_four}
    assert_values(handcalc.solve(topic="two-proportions", **options), z=z, p=p, ci_low=low, ci_high=high)


def test_two_proportions_are_not_pooled_under_a_nonzero_null():
    given = {"n1": 200, "successes1": 46, "n2": 250, "successes2": 35}
    solution = handcalc.solve(topic="two-proportions", given=given, null="5%")
    assert_values(solution, z=0.04 / sqrt(0.23 * 0.77 / 200 + 0.14 * 0.86 / 250))


def test_two_known_standard_deviations_give_a_z_test():
    given = "n1=30, mean1=52.1, sigma1=4, n2=45, mean2=54, sigma2=5"
    z = -1.9 / sqrt(16 / 30 + 25 / 45)
    assert_values(handcalc.solve(topic="two-means", given=given), z=z, p=2 * stats.norm.cdf(z))


@pytest.mark.parametrize("given, variance", [("margin=3%", 0.25), ("margin=0.03, p_hat=20%", 0.16)])
def test_sample_size_for_a_proportion_is_rounded_up(given, variance):
    expected = ceil(variance * (stats.norm.ppf(0.975) / 0.03) ** 2)
    assert_values(handcalc.solve(topic="proportion", given=given), n=expected)


@pytest.mark.parametrize(
    "options, cause",
    [
        ({"topic": "proportion", "given": "n=20, successes=25"}, "more than n, 20"),
        ({"topic": "proportion", "given": "n=20, successes=-1"}, "whole number"),
        ({"topic": "proportion", "given": "n=20, successes=0"}, "--plus-four"),
        ({"topic": "proportion", "given": "n=20, successes=5", "null": 50}, "between 0 and 1"),
        ({"topic": "proportion", "given": "margin=0.03, p=0.4"}, "--null"),
        ({"topic": "two-proportions", "given": "n1=5, successes1=0, n2=6, successes2=0"}, "do not vary"),
        ({"topic": "two-means", "x": ["1 2", "3 4", "5 7"]}, "have 3"),
        ({"topic": "two-means", "x": ["1", "3 4"]}, "2 values"),
        ({"topic": "two-means", "x": ["1 1", "3 3"]}, "do not vary"),
        ({"topic": "mean", "given": "n=20, mean_x=5"}, "needs sd_x"),
        ({"topic": "mean", "given": "n=20, mean_x=5, sd_x=2, mu=4"}, "--null"),
        ({"topic": "paired", "x": "3 4 5", "y": "1 2 3"}, "do not vary"),
    ],
)
def test_refusal_names_the_cause(options, cause):
    with pytest.raises(handcalc.InputError, match=cause):
        handcalc.solve(**options)


@pytest.mark.parametrize("df, convention", [(8, "smaller-df"), (18, "df-rounded-down"), (23, "pooled")])
def test_other_degrees_of_freedom_are_a_convention(df, convention):
    report = handcalc.check(work={"df": str(df), "t_crit": f"{stats.t.ppf(0.975, df):.3f}"}, **WELCH)
    assert report.first_wrong is None
    assert report.marks["df"].convention == convention or report.marks["df"].verdict == "rounding"


def test_reversed_difference_keeps_the_p_value():
    p = stats.ttest_rel(
        *([float(v) for v in PAIRS[name].split()] for name in "xy"), alternative="greater"
    ).pvalue
    work = {"mean_d": "-6", "t": "-3.2225"}
    assert handcalc.check(work={**work, "p": f"{p:.4f}"}, tail="greater", **PAIRS).first_wrong is None
    assert handcalc.check(work={"p": f"{1 - p:.4f}"}, tail="greater", **PAIRS).first_wrong == "p"


def test_a_lost_sign_is_not_taken_for_a_reversed_difference():
    assert handcalc.check(work={"mean_d": "6", "t": "-3.2225"}, **PAIRS).first_wrong == "t"
    assert handcalc.check(work={"d": "7 1 9 8 11 2"}, **PAIRS).first_wrong == "d[2]"


def test_pooled_degrees_of_freedom_do_not_go_with_an_unpooled_error():
    given = "n1=9, mean1=2, sd1=0.5, n2=16, mean2=3.2, sd2=3"
    work = {"se": f"{sqrt(0.25 / 9 + 9 / 16):.4f}", "df": "23"}
    assert handcalc.check(topic="two-means", given=given, work=work).first_wrong == "df"


@pytest.mark.parametrize(
    "text, names", [("p = 0.024", ["p"]), ("p = 0.58", ["p_hat"]), ("p = 0.5", []), ("p > 0.5", [])]
)
def test_letter_p_is_read_by_its_value(text, names):
    """z = 2.2627, whose two-sided p-value is 0.0237."""
    report = handcalc.check(
        topic="proportion", given="n=200, successes=116", null=0.5, work=f"z = 2.26\n{text}"
    )
    assert {name: mark.verdict for name, mark in report.marks.items()} == dict.fromkeys(
        ["z", *names], "correct"
    )


@pytest.mark.parametrize("tail, verdict", [("less", "correct"), ("greater", "wrong")])
def test_lower_critical_value_may_be_negative(tail, verdict):
    for problem, df in (PAIRS, 5), ({"x": "1 2 3 4 6", "y": "9 7 8 4 2", "inference": True}, 3):
        report = handcalc.check(work={"t_crit": f"{stats.t.ppf(0.05, df):.3f}"}, tail=tail, **problem)
        assert report.marks["t_crit"].verdict == verdict


def test_standard_error_of_a_proportion_is_that_of_the_test_or_the_interval():
    """√(0.5 × 0.5/200) = 0.03536 and √(0.7 × 0.3/200) = 0.03240."""
    problem = {"topic": "proportion", "given": "n=200, successes=140", "null": 0.5}
    assert handcalc.check(work="SE = 0.03536", **problem).marks["se_null"].verdict == "correct"
    assert handcalc.check(work="SE = 0.03240", **problem).marks["se_null"].mistakes == ["estimate-in-null-se"]
    marks = handcalc.check(work="SE = 0.03536\nSE = 0.03240", confidence=95, **problem).marks
    assert {name: mark.verdict for name, mark in marks.items()} == {"se_null": "correct", "se": "correct"}


def test_estimate_and_margin_follow_from_the_limits():
    solution = handcalc.solve(topic="mean", given="ci_low=10, ci_high=14, n=25")
    assert_values(solution, mean_x=12, margin=2, sd_x=2 * 5 / stats.t.ppf(0.975, 24))


def test_sample_size_is_shown_before_it_is_rounded_up():
    unrounded = (1.96 * 15 / 2) ** 2
    text = " ".join(str(handcalc.solve(topic="mean", given="sigma=15, margin=2")).split())
    assert f"⌈{unrounded:.2f}⌉ = 217" in text and "Confidence interval" not in text


def test_critical_value_of_the_usual_level_is_diagnosed():
    problem = {"topic": "mean", "given": "n=36, mean_x=68, sigma=3", "confidence": 99}
    assert handcalc.check(work="CI = (67.02, 68.98)", **problem).marks["ci_low"].mistakes == [
        "usual-confidence"
    ]


def test_unpaired_statistic_is_diagnosed():
    t = stats.ttest_ind(*([float(v) for v in PAIRS[name].split()] for name in "xy")).statistic
    assert handcalc.check(work={"t": f"{t:.4f}"}, **PAIRS).marks["t"].mistakes == ["unpaired"]
