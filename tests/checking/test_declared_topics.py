"""Topics that use the default checking hooks. Expected values come from SciPy and `statistics`."""

from decimal import Decimal
from math import sqrt
from statistics import mean, pstdev, stdev

import pytest
from scipy import stats

from handcalc.api.problems import load_problem
from handcalc.api.report import Report
from handcalc.checking.grader import grade_work
from handcalc.checking.reference_solution import ReferenceSolution
from handcalc.checking.submitted_value import SubmittedValue
from handcalc.engine.real import Real

SAMPLE = [65, 65, 70, 67, 66, 63, 63, 68, 72, 71]  # x̄ = 67, s = 3.1972, SE = 1.01105, t = 1.9781
SD = stdev(SAMPLE)
SE = SD / sqrt(10)
T_TEST = {"topic": "mean", "x": SAMPLE, "null": 65, "tail": "greater"}
INTERVAL = {"topic": "mean", "x": SAMPLE, "confidence": 95}
SUMMARY = {"topic": "mean", "given": "n=25, mean_x=52.3, sd_x=7.1", "null": 50}
SAMPLE_SIZE = {"topic": "mean", "given": "sigma=15, margin=3", "confidence": 95}  # (1.96 × 5)² = 96.04

GROUPS = [[12, 15, 11, 14], [17, 19, 16, 20, 18], [13, 16, 15]]
ANOVA = {"topic": "anova", "x": GROUPS}
GRAND_MEAN = mean(value for group in GROUPS for value in group)
SSB = sum(len(group) * (mean(group) - GRAND_MEAN) ** 2 for group in GROUPS)
SSW = sum((value - mean(group)) ** 2 for group in GROUPS for value in group)
F, P = stats.f_oneway(*GROUPS)


def build_submitted_value(name, value, row=None):
    """`value` is a float, which is written to 5 figures, or a text with an optional "< " before it."""
    text = value if isinstance(value, str) else f"{value:.5g}"
    relation, _, digits = text.rpartition(" ")
    number = Decimal(digits)
    return SubmittedValue(
        name, Real.from_number(number), number.as_tuple().exponent, text, row, relation=relation
    )


def build_report(problem, submitted_values):
    return Report(grade_work(ReferenceSolution(load_problem(None, problem)), submitted_values))


def grade_values(problem, **values):
    return build_report(problem, [build_submitted_value(name, value) for name, value in values.items()]).marks


def list_verdicts(problem, **values):
    return [mark.verdict for mark in grade_values(problem, **values).values()]


@pytest.mark.parametrize(
    ("problem", "values"),
    [
        (T_TEST, {"mean_x": "67", "sd_x": SD, "se": SE, "df": "9", "t": 2 / SE, "p": stats.t.sf(2 / SE, 9)}),
        (INTERVAL, {"t_crit": "2.262", "ci_low": 67 - stats.t.ppf(0.975, 9) * SE}),
        (SUMMARY, {"se": "1.42", "t": 2.3 / 1.42, "var_x": 7.1**2}),
        (SAMPLE_SIZE, {"n": "97"}),
        (ANOVA, {"ssb": SSB, "ssw": SSW, "df_b": "2", "df_w": "9", "msb": SSB / 2, "f": F, "p": P}),
    ],
)
def test_exact_work_is_correct(problem, values):
    assert set(list_verdicts(problem, **values)) == {"correct"}


@pytest.mark.parametrize(
    ("problem", "values"),
    [
        (T_TEST, {"se": "1.0", "t": "2.000"}),
        (T_TEST, {"t": 2 / 1.01}),
        (INTERVAL, {"ci_high": f"{67 + 2.262 * SE:.5f}"}),
        (ANOVA, {"msb": "29.2", "msw": "2.7", "f": "10.81"}),
        (ANOVA, {"ssb": f"{4 * 2.5**2 + 5 * 2.5**2 + 3 * (14.67 - 15.5) ** 2:.4f}"}),
    ],
)
def test_rounded_work_is_accepted(problem, values):
    *earlier_verdicts, final_verdict = list_verdicts(problem, **values)
    assert final_verdict == "rounding"
    assert set(earlier_verdicts) <= {"correct", "rounding"}


@pytest.mark.parametrize(
    ("problem", "name", "value", "error_id"),
    [
        (T_TEST, "se", SD / 10, "no-root"),
        (T_TEST, "sd_x", pstdev(SAMPLE), "other-divisor"),
        (T_TEST, "t", 2 / SD, "sd-for-se"),
        (T_TEST, "p", 2 * stats.t.sf(2 / SE, 9), "wrong-tails"),
        (T_TEST, "df", "10", "wrong-df"),
        (T_TEST, "sum_x", "599", "row-left-out"),
        (T_TEST, "sd_x", "3.9172", "digits-swapped"),
        (INTERVAL, "margin", stats.norm.ppf(0.975) * SE, "z-for-t"),
        (SUMMARY, "se", 7.1 / 25, "no-root"),
        (SAMPLE_SIZE, "n", "96", "rounded-down"),
        (ANOVA, "f", 1 / F, "upside-down"),
        (ANOVA, "f", SSB / SSW, "no-df"),
        (ANOVA, "df_w", "11", "wrong-df"),
        (ANOVA, "p", stats.f.sf(F, 9, 2), "df-swapped"),
        (ANOVA, "sum3", "28", "row-left-out"),
        (ANOVA, "sum3", "60", "row-counted-twice"),
    ],
)
def test_error_is_diagnosed(problem, name, value, error_id):
    mark = grade_values(problem, **{name: value})[name]
    assert mark.verdict == "wrong"
    assert error_id in mark.mistakes
    assert "It is what" in mark.text
    assert mark.expected not in mark.hint


def test_count_is_not_rounded():
    assert list_verdicts(SAMPLE_SIZE, n="100") == ["wrong"]


def test_later_steps_are_carried_from_an_error():
    wrong_t = 2 / 0.3197
    assert list_verdicts(T_TEST, se="0.3197", t=wrong_t, p=stats.t.sf(wrong_t, 9)) == [
        "wrong",
        "carried",
        "carried",
    ]
    assert list_verdicts(ANOVA, df_w="11", msw=SSW / 11, f=SSB / 2 / (SSW / 11)) == [
        "wrong",
        "carried",
        "carried",
    ]


def test_one_error_in_both_limits_is_one_wrong_step():
    assert list_verdicts(INTERVAL, ci_low=67 - SE, ci_high=67 + SE) == ["wrong", "carried"]


@pytest.mark.parametrize(
    ("problem", "name", "value", "violation"),
    [
        (T_TEST, "p", "1.2", "share"),
        (T_TEST, "se", "-1.011", "negative"),
        (T_TEST, "df", "8.5", "count"),
        (T_TEST, "mean_x", "74.4", "outside-range"),
        (ANOVA, "mean1", "17", "outside-range"),
    ],
)
def test_impossible_value_is_reported(problem, name, value, violation):
    mark = grade_values(problem, **{name: value})[name]
    assert (mark.verdict, mark.impossible) == ("wrong", violation)
    assert "squares" not in mark.text


def test_each_group_has_its_own_row_count():
    columns = {"dx1": ["-1", "2", "-2", "1"], "dx3": ["-1.67", "1.33", "0.33"]}
    cells = [
        build_submitted_value(name, text, row)
        for name, texts in columns.items()
        for row, text in enumerate(texts, 1)
    ]
    report = build_report(ANOVA, cells)
    text = report.render("text")
    assert report.first_wrong is None
    assert "all 4 rows" in text and "all 3 rows" in text


def test_bound_on_the_p_value_must_decide_the_test():
    assert list_verdicts(T_TEST, p="< 0.05") == ["correct"]
    assert list_verdicts(T_TEST, p="< 0.9") == ["wrong"]


def test_only_evaluated_inverse_rules_are_solved():
    # No other test has this variant, so its cached sheet is unused.
    reference = ReferenceSolution(load_problem(None, {**SUMMARY, "tail": "less"}))
    grade_work(reference, [build_submitted_value("se", "1.42"), build_submitted_value("t", "1.7")])
    rules = [rule for group in reference.model.sheet.rules.values() for rule in group]
    inverse_rules = [rule for rule in rules if rule.direction == "inverse"]
    assert inverse_rules
    assert [rule for rule in inverse_rules if "roots" in vars(rule)] == []
