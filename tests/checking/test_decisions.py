"""A decision is marked against the student's own p-value, or statistic and critical value."""

from pathlib import Path

import pytest
from scipy import stats

import handcalc
from handcalc.api.problems import load_problem
from handcalc.inputs.model import Upload
from handcalc.web.attempt import Attempt
from handcalc.web.box_notes import build_notes

SAMPLE = [12, 15, 11, 14, 16, 13]
MEAN = {"topic": "mean", "x": SAMPLE, "null": 11}
TEST = stats.ttest_1samp(SAMPLE, 11)  # t = 3.27 and p = 0.022
LINE = {"x": [1, 2, 3, 4, 5], "y": [2, 5, 3, 6, 5]}


@pytest.mark.parametrize(
    ("work", "verdict"),
    [
        *((text, "correct") for text in ("decision = reject", "Reject H0", "significant", "We reject H₀.")),
        *((text, "wrong") for text in ("fail to reject", "do not reject", "accept H0", "not significant")),
        (f"p = {TEST.pvalue:.3f}, so reject H0", "correct"),
        ("Since p < 0.05, reject the null hypothesis. The mean is not 11.", "correct"),
        ("Reject H0 at the 5% level", "correct"),
        (f"p = {TEST.pvalue:.3f}\nDecision: do not reject H0", "wrong"),
        ("p = 0.22\ndo not reject", "carried"),
        ("p > 0.1\ndo not reject", "carried"),
        ("p = 0.22\nreject", "wrong"),
        ("p = 0.011\nreject", "correct"),
        ("p = 0.05\nreject", "correct"),
        ("t = 1.34\nt_crit = 2.571\naccept H0", "carried"),
        ("t = 1.34\nt_crit = 2.571\nreject", "wrong"),
        (f"t = {TEST.statistic:.2f}\nt_crit = 4.032\naccept H0", "carried"),
        ("t = 1.34\np = 0.01\naccept H0", "wrong"),
    ],
)
def test_decision_verdict(work, verdict):
    report = handcalc.check(**MEAN, work=work)
    mark = report.to_dict()["marks"][-1]
    assert (mark["name"], mark["verdict"], mark["expected"]) == ("decision", verdict, "reject")
    assert "Decision" in str(report)


@pytest.mark.parametrize(
    "text",
    ["Reject H1.", "decision = maybe", "Not sure whether to reject.", "Reject H0 at the 1% level", "accept"],
)
def test_unclear_sentence_is_not_checked(text):
    report = handcalc.check(**MEAN, work=f"mean = 13.5\n{text}")
    assert "decision" not in report.marks
    assert len(report.not_checked) == 1


def test_lower_tail_uses_the_sign_of_the_statistic():
    report = handcalc.check(**MEAN, tail="less", work="t = 3.27\nt_crit = -2.015\nreject")
    assert (report.first_wrong, report.marks["decision"].expected) == ("decision", "do not reject")


@pytest.mark.parametrize(
    ("work", "verdict"),
    [("not significant", "correct"), ("p = 0.02\nreject", "carried"), ("r_crit = 0.5\nreject", "carried")],
)
def test_regression_decision(work, verdict):
    assert stats.linregress(**LINE).pvalue > 0.05
    assert handcalc.check(**LINE, work=work).marks["decision"].verdict == verdict


def test_decision_of_another_test_is_not_checked():
    report = handcalc.check(**LINE, work="p_b0 = 0.01\nreject")
    assert [item.text for item in report.not_checked] == ["reject"]


def test_page_has_a_decision_box():
    attempt = Attempt(load_problem(None, MEAN), {"work.p": "0.22", "work.decision": "reject"})
    attempt.grade_boxes()
    assert attempt.get_verdict("work.decision") == "wrong"
    assert "contradicts your p = 0.22" in list(build_notes(attempt))[-1].announcement


@pytest.mark.parametrize("heading", ["Decision", "Conclusion"])
def test_class_has_a_decision_column(heading):
    problem = '[[problem]]\ntopic = "mean"\nx = "12 15 11 14 16 13"\nnull = 11\n'
    answers = f"Name,Sheet,p,{heading}\nAnn,1,0.022,Reject. It is not 11\n"
    answers += "Bo,2,0.22,accept H0\nCy,3,0.022,accept H0\n"
    marked = handcalc.check_class(Upload((problem * 3).encode(), "pack.toml"), work=Upload(answers.encode()))
    scores = [line.split(",")[3:7] for line in marked.render_for_path(Path("marks.csv")).splitlines()[1:]]
    assert scores == [["2", "2", "1", "1"], ["1", "2", "0", "1"], ["1", "2", "1", "0"]]
    assert "the decision" in str(marked)
