"""Verdicts on rounded mean squares, omitted logarithms, side probabilities, outliers and modal classes."""

from statistics import NormalDist

import pytest

import handcalc

NORMAL = {"topic": "normal", "given": {"mu": 100, "sigma": 15}, "event": "X > 120"}
POWER_DATA = {"x": [1, 2, 4, 8], "y": [1, 4, 16, 64]}


def test_lone_f_from_rounded_mean_squares_is_rounding():
    # MSB = 196/3 and MSW = 98/9, so F = 6. The means 19/3 and 23/3 are not rounded.
    data = {"a": [4, 11, 4], "b": [11, 8, 4], "c": [13, 15, 17]}
    written = f"{65.3 / 10.9:.3f}"
    assert handcalc.check(data, topic="anova", work={"F": written}).marks["f"].verdict == "rounding"


@pytest.mark.parametrize(("line", "verdict"), [("y = 0 + 2x", "wrong"), ("ln y = 0 + 2 ln x", "correct")])
def test_line_of_a_power_model_needs_its_logarithms(line, verdict):
    report = handcalc.check(POWER_DATA, model="power", work=line)
    assert [mark.verdict for name, mark in report.marks.items() if name.endswith("b1")] == [verdict]
    assert ("leaves out a logarithm" in report.render("json")) == (verdict == "wrong")


@pytest.mark.parametrize(("event", "bound"), [("X < 120", 120), ("X < 90", 90), ("Z < 1.33", 120)])
@pytest.mark.parametrize("offset", [0, -0.1])
def test_normal_probability_beside_the_question_is_graded(event, bound, offset):
    probability = NormalDist(100, 15).cdf(bound) + offset
    report = handcalc.check(**NORMAL, work=f"P({event}) = {probability:.4f}")
    assert [mark.verdict for mark in report.marks.values()] == ["wrong" if offset else "correct"]


@pytest.mark.parametrize(
    ("line", "verdicts"),
    [
        ("outliers = 45, -30", ["correct", "correct"]),
        ("outliers: -30 and 44", ["correct", "wrong"]),
        ("outlier = 45", ["wrong"]),
        ("outliers = none", ["wrong"]),
    ],
)
def test_outliers_are_graded(line, verdicts):
    # Q1 = 3 and Q3 = 8, so the fences are -4.5 and 15.5.
    report = handcalc.check({"x": [-30, 2, 3, 4, 5, 6, 7, 8, 9, 45]}, topic="describe", work=line)
    assert [mark.verdict for mark in report.marks.values()] == verdicts
    assert "Your work" in report.render("text")


@pytest.mark.parametrize(
    ("text", "verdict"),
    [("20-29", "correct"), ("19.5 to 29.5", "correct"), ("19.5 ≤ x < 29.5", "correct"), ("10–19", "wrong")],
)
def test_modal_class_is_graded(text, verdict):
    data = {"class": ["10-19", "20-29", "30-39"], "frequency": [3, 8, 4]}
    report = handcalc.check(data, topic="describe", work=f"modal class = {text}")
    assert [mark.verdict for mark in report.marks.values()] == [verdict]
    assert "Your work" in report.render("text")
