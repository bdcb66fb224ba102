"""Events as users type them, invalid problems, and students' work on events."""

from fractions import Fraction

import pytest

import handcalc
from handcalc.errors import InputError
from handcalc.topics.probability.event_parser import parse_event

PHRASES_BY_OUTCOMES = {
    "3456": [
        "X >= 3",
        "x≥3",
        "at least three",
        "3 or more",
        "no fewer than 3",
        "P(X > 2)",
        "2 < X",
        "X => 3",
    ],
    "012": ["at most 2", "X is less than 3", "2 or fewer", "not more than 2", "Y<=2", "3 > X", "below 2.5"],
    "234": [
        *("2 <= X <= 4", "1 < X < 5", "5 > X >= 2", "between 2 and 4 inclusive", "from 2 to 4"),
        *("strictly between 1 and 5", "at least 2 but fewer than 5", "X > 1 and X <= 4"),
    ],
    "3": ["X = 3", "exactly 3", "X == 3", "X equals 3", "X is exactly 3", "3 = X"],
    "0": ["none", "X < 1", "-1 < X <= 0"],
    "012456": ["X != 3", "X ≠ 3", "not 3"],
    "0156": ["X < 2 or X > 4", "more than 4 or at most 1", "X >= 5 or X < 2"],
}
BINOMIAL = {"topic": "binomial", "given": "n=10, p=0.3", "event": "X >= 2"}
NORMAL = {"topic": "normal", "given": "mu=5.85, sigma=0.24", "event": "X > 6"}
TABLE = {"topic": "random-variable", "x": "0 1 2 3", "probability": "0.2 0.35 0.3 0.15", "event": "X >= 2"}


@pytest.mark.parametrize(
    ("text", "outcomes"), [(text, key) for key, texts in PHRASES_BY_OUTCOMES.items() for text in texts]
)
def test_event_has_the_expected_outcomes(text, outcomes):
    event, _ = parse_event(text, True, None)
    assert "".join(str(count) for count in range(7) if event.contains_value(Fraction(count))) == outcomes


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (BINOMIAL | {"event": "between 2 and 4"}, "may or may not include its ends"),
        (BINOMIAL | {"event": "3"}, "is ambiguous"),
        (BINOMIAL | {"event": "up to 3"}, "is ambiguous"),
        (BINOMIAL | {"event": "5 < X < 2"}, "wrong order"),
        (BINOMIAL | {"event": "2 < X > 5"}, "one interval"),
        (BINOMIAL | {"event": "X > k"}, "more than one letter"),
        (BINOMIAL | {"event": "X > 3 | X > 1"}, "cannot be read"),
        (BINOMIAL | {"given": "n=10, p=1.3"}, "p must be from 0 to 1"),
        (BINOMIAL | {"given": "n=10"}, "Too few figures"),
        (BINOMIAL | {"given": "n=200000, p=0.5"}, "limit is 100,000"),
        (BINOMIAL | {"given": "mu=5, variance=3.5"}, "n would be 16.6667"),
        (NORMAL | {"event": "X = 6"}, "probability 0"),
        (NORMAL | {"event": "mean > 6"}, "add its size"),
        (NORMAL | {"event": "Z > 1"}, "write X"),
        (NORMAL | {"given": "mu=5, prob=0.9"}, "no sigma fits"),
        (NORMAL | {"percentile": "0.9"}, "ambiguous: write 90"),
        (NORMAL | {"percentile": "100"}, "below 100"),
        (TABLE | {"probability": "0.2 0.3 0.3 0.1"}, "add up to 0.9"),
        (TABLE | {"probability": "-0.2 0.6 0.3 0.3"}, "has -0.2"),
        (TABLE | {"x": "0 1 1 3"}, "has 1 more than once"),
        (TABLE | {"probability": "k 2k 0.7 0.6", "unknown": "k"}, "No value of k"),
        (TABLE | {"probability": "k 1/k 0.2 0.1", "unknown": "k"}, "must be a number, or a term in k"),
        (TABLE | {"probability": "k 2k 0.1 0.6"}, "add --unknown k"),
        (NORMAL | {"given": "mu=5"}, "Too few figures to find sigma"),
        (NORMAL | {"given": "mu=5, prob=0.9", "event": "4 < X < 6"}, "only for a one-sided"),
        (NORMAL | {"event": None}, "Say what to find"),
        (TABLE | {"unknown": "k"}, "does not occur"),
    ],
)
def test_invalid_problem_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        handcalc.solve(**options)


@pytest.mark.parametrize(
    ("options", "work", "mistake"),
    [
        (BINOMIAL, "P(X >= 2) = 0.6172", "boundary"),
        (BINOMIAL, "P(X ≥ 2) = 0.1493", "opposite-event"),
        (BINOMIAL, "P = 0.2335", "one-term-only"),
        (BINOMIAL, "P(X = 1) = 0.01211", "ways-left-out"),
        (NORMAL, "z = 0.63\nP(X > 6) = 0.7357", "opposite-area"),
        (NORMAL, "P(X > 6) = 0.7357", "opposite-area"),
        (NORMAL | {"given": "mu=50, sigma=7", "event": "X > 51"}, "prob = 0.5557", "opposite-area"),
        (NORMAL, "z = 2.604", "variance-for-sd"),
        (NORMAL | {"given": "mu=5.85, sigma=0.24, n=9"}, "z = 0.625", "sd-for-se"),
        (TABLE | {"x": "0 1 2 7"}, "E(X) = 2\nE(X²) = 8.9\nVar(X) = 8.9", "mean-not-subtracted"),
        (TABLE, "P(X>=2) = 0.15", "boundary"),
    ],
)
def test_mistake_is_named(options, work, mistake):
    (wrong_mark,) = (m for m in handcalc.check(**options, work=work).marks.values() if m.verdict == "wrong")
    assert mistake in wrong_mark.mistakes


@pytest.mark.parametrize(
    ("options", "work", "verdicts"),
    [
        (
            BINOMIAL,
            "P(X ≤ 1) = 0.1493\nP(X ≥ 2) = 1 − P(X ≤ 1) = 1 − 0.1493 = 0.8507",
            ["correct", "correct"],
        ),
        (BINOMIAL, "P(X=0) = 0.0282, P(X=1) = 0.2\nP(X > 1) = 0.7718", ["correct", "wrong", "carried"]),
        (NORMAL, "z = (6 - 5.85)/0.24 = 0.63\nP(Z > 0.63) = 1 - 0.7357 = 0.2643", ["correct", "correct"]),
        (BINOMIAL | {"given": "n=13, p=0.2", "event": "X = 2"}, "P(X = 2) = 0.2681", ["correct"]),
        (NORMAL, "z = 0.36\nP(X > 6) = P(Z > 0.36) = 0.3594", ["wrong", "carried"]),
        (NORMAL | {"event": "5.5 < X < 6"}, "z = -1.46\nz = 0.63\nprob = 0.6636", ["correct"] * 3),
        (NORMAL | {"event": None, "percentile": 90}, "z = 1.28\nx = 6.1572", ["correct", "correct"]),
    ],
)
def test_work_in_event_notation_is_marked(options, work, verdicts):
    report = handcalc.check(**options, work=work)
    assert [mark.verdict for mark in report.marks.values()] == verdicts
    assert not report.not_checked
