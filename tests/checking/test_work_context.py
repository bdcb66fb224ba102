"""Notations whose meaning depends on the problem or on the other lines of the work."""

import pytest
from scipy import stats

from handcalc import check
from handcalc.api.problems import load_problem
from handcalc.checking.grader import grade_work
from handcalc.checking.parsing.work_loader import parse_work
from handcalc.checking.reference_solution import ReferenceSolution

ANOVA = {"topic": "anova", "x": ["6 8 4 5 3 4", "8 12 9 11 6 8", "13 9 11 8 7 12"]}
MEAN = {"topic": "mean", "x": "12.1 11.6 12.4 11.8 11.5 11.9 11.7 11.4", "null": 12, "tail": "less"}
SAMPLE_SIZE = {"topic": "mean", "given": "sigma=15, margin=2"}
Z_INTERVAL = {"topic": "mean", "given": "n=40, mean_x=23.4, sigma=5.2", "confidence": 99}
PAIRED = {"topic": "paired", "given": "n=12, mean_d=-2.3, sd_d=3.1", "confidence": 90}
BINOMIAL = {"topic": "binomial", "given": "n=15, p=0.35", "event": "at most 3"}
PROPORTION = {"topic": "proportion", "given": "n=600, p_hat=0.42"}
PROPORTION_TEST = {"topic": "proportion", "given": "n=250, successes=87", "null": 0.3}
CLASSES = {"topic": "describe", "x": "10-19 20-29 30-39", "freq": "3 8 4"}
TABLE = {"topic": "independence", "x": ["30 25 15", "20 35 35"]}
UNEVEN_COUNTS = {"topic": "goodness-of-fit", "x": "900 100"}  # χ² = 2 × 400²/500 = 640


def list_verdicts(problem, work):
    parsed = parse_work(work, ReferenceSolution(load_problem(None, problem)))
    assert not parsed.unchecked
    results = grade_work(parsed.reference, parsed.submitted_values).value_results.values()
    return " ".join(sorted(f"{result.submitted.name}:{result.verdict}" for result in results))


@pytest.mark.parametrize(
    ("problem", "work", "expected"),
    [
        (ANOVA, "F(2, 15) = 9.26", "df_b:correct df_w:correct f:correct"),
        (ANOVA, "F(3, 18) = 9.26", "df_b:wrong df_w:wrong f:correct"),
        (MEAN, "t(7) = -1.72", "df:correct t:correct"),
        (MEAN, "t(8) = -1.72", "df:wrong t:correct"),
        (MEAN, f"t(0.05, 7) = {stats.t.isf(0.05, 7):.3f}", "t_crit:correct"),
        (SAMPLE_SIZE, "n = (1.96*15/2)^2 = 216.09\nn = 217", "n:correct n:correct"),
        (SAMPLE_SIZE, "n = 216.09\nn = 216", "n:carried n:wrong"),
        (SAMPLE_SIZE, "n = 216.55\nn = 217", "n:correct n:wrong"),
        (PAIRED, "t = 1.796\nE = 1.61", "margin:correct t_interval:correct"),
        (PAIRED, "t = -2.57\nE = 1.61", "margin:correct t:correct"),
        (PAIRED, "t = 1.796", "t:wrong"),
        (PAIRED, "t_obs = 1.796\nE = 1.61", "margin:correct t:wrong"),
        (BINOMIAL, f"P(X < 3) = {stats.binom.cdf(3, 15, 0.35):.4f}", "prob[2]:wrong"),
        (BINOMIAL, f"P(X < 3) = {stats.binom.cdf(2, 15, 0.35):.4f}", "prob[2]:correct"),
        (BINOMIAL, f"P(0) = {0.65**15:.3f}", "prob_at_0:correct"),
        (PROPORTION_TEST, "p-hat = 0.348\nz_obs = 1.66", "p_hat:correct z:correct"),
        (PROPORTION_TEST, "0.05 < p < 0.1", "p:correct p:correct"),
        (CLASSES, "midpoints = 14.5, 24.5, 39", "x:correct x:correct x:wrong"),
        (MEAN, "t calc = -1.72", "t:correct"),
        (TABLE, f"CV = {stats.chi2.isf(0.05, 2):.3f}", "chi2_crit:correct"),
        (Z_INTERVAL, "E = 2.12\n(21.28, 25.52)", "ci_high:correct ci_low:correct margin:correct"),
        (PROPORTION, "0.42 ± 0.039", "margin:correct p_hat:correct"),
        (PROPORTION, "0.381 < p < 0.459", "ci_high:correct ci_low:correct"),
        (UNEVEN_COUNTS, f"p = {stats.chi2.sf(640, 1):.2e}", "p:correct"),
        (UNEVEN_COUNTS, "p = 3.1 × 10⁻¹²⁰", "p:wrong"),
    ],
)
def test_work_is_graded(problem, work, expected):
    assert list_verdicts(problem, work) == expected


def test_sample_size_without_ceiling_is_diagnosed():
    assert "not rounded up" in str(check(**SAMPLE_SIZE, work="n = (1.96*15/2)^2 = 216.09"))
