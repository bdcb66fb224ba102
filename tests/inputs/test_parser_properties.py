"""Any text gives a result or an InputError, in each parser of the project."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import handcalc
from handcalc import InputError, Upload

NUMBERS = [
    *("0", "1", "2", "3", "10", "19", "20", "-4", "2.5", "0.5", "1,5", "1,234", "1/2", "1/0", "50%", "$3"),
    *("1e100", "1e-100", "9" * 40, "²", "½", "٣", "∞", "nan"),
]
OPERATORS = [*"+-*/^()[]=<>≤≥≠,;:|!±√–", "<=", ">=", "**", " ", " ", ""]
EVENT_WORDS = ["X", "Z", "P(", "at most", "or more", "between", "and", "or", "not", "inclusive", "exactly"]
WORK_WORDS = [
    *("slope", "b0", "r", "x̄", "ŷ", "x", "y", "Σxy", "p", "t", "df", "SE", "CI", "E12", "residual[2]"),
    *("sqrt(", "ln(", "reject", "H0", "when", "to", "≈", "\n"),
]
LABELS = ["", "", "x", "y", "f", "Total", "Mean", "NA", "A", "y\\x", "Expected", "Name", "Constant", "Coef"]
OTHER_CELLS = ["10-19", "20-29", "0 ≤ t < 5", "30+", "2:06", "2008-03-17", "Mar-08", '"', "#", "(1, 2)"]
PROBLEMS = [
    {"x": "1 2 3 4", "y": "2 4 5 9", "predict": 2},
    {"topic": "mean", "x": "1 2 3 7", "null": 2, "confidence": 95},
    {"topic": "binomial", "given": "n=10, p=0.3", "event": "X >= 2"},
    {"topic": "independence", "x": ["10 20", "30 15"]},
]
EXAMPLE_COUNT = 25


def join_tokens(words):
    token = st.sampled_from(NUMBERS) | st.sampled_from(OPERATORS) | st.sampled_from(words)
    return st.builds(str.join, st.sampled_from(["", " "]), st.lists(token, max_size=7))


def fill_templates(*templates):
    number = st.sampled_from(NUMBERS)
    return st.builds(str.format, st.sampled_from(templates), number, number, number)


@st.composite
def draw_table(draw):
    """Draw a rectangle of small integers, of which some cells are replaced."""
    width = draw(st.integers(1, 4))
    row = st.lists(st.integers(0, 12).map(str), min_size=width, max_size=width)
    rows = draw(st.lists(row, min_size=1, max_size=6))
    if draw(st.booleans()):
        rows.insert(0, draw(st.lists(st.sampled_from(LABELS), min_size=1, max_size=width + 1)))
    for text in draw(st.lists(st.sampled_from(LABELS + OTHER_CELLS + NUMBERS), max_size=4)):
        cells = rows[draw(st.integers(0, len(rows) - 1))]
        cells[draw(st.integers(0, len(cells) - 1))] = text
    delimiter = draw(st.sampled_from([",", ";", "\t", " ", "  ", " | "]))
    return Upload("\n".join(map(delimiter.join, rows)).encode(), "table.csv")


def assert_renders_or_is_refused(function, *arguments, **options):
    with suppress(InputError):
        assert function(*arguments, **options).render("text")


@pytest.mark.parametrize(
    ("topic", "givens"), [("binomial", "n=10, p=0.3"), ("poisson", "mu=2"), ("normal", "mu=2, sigma=3")]
)
@settings(max_examples=EXAMPLE_COUNT)
@given(
    event=join_tokens(EVENT_WORDS)
    | fill_templates("X > {}", "X = {}", "{} < X <= {}", "X < {} or X > {}", "at most {}", "Z < {}")
)
def test_any_event(topic, givens, event):
    assert_renders_or_is_refused(handcalc.solve, topic=topic, given=givens, event=event)


@settings(max_examples=2 * EXAMPLE_COUNT)
@given(
    classes=join_tokens(["to", "t", "under", "10-19"])
    | fill_templates("{0}-{1}; {1}-{2}", "{0} to {1}; {2} to 30", "{0} ≤ t < {1}; {1} ≤ t < {2}"),
    frequencies=st.just("3 4") | fill_templates("{} {}"),
)
def test_any_class_intervals(classes, frequencies):
    assert_renders_or_is_refused(handcalc.solve, topic="describe", x=classes, freq=frequencies)


@settings(max_examples=EXAMPLE_COUNT)
@given(cells=join_tokens(["k", "2k", "k²"]) | fill_templates("k {}k {}", "k/{} k^{} {}"))
def test_any_probabilities_with_an_unknown(cells):
    options = {"topic": "random-variable", "x": "1 2 3", "unknown": "k"}
    assert_renders_or_is_refused(handcalc.solve, probability=cells, **options)


@pytest.mark.parametrize("problem", PROBLEMS)
@settings(max_examples=EXAMPLE_COUNT)
@given(
    label=st.sampled_from(["", "slope = ", "ŷ = ", "p ", "t = ", "prob = ", "chi2 = ", "CI = ", "n = "]),
    text=join_tokens(WORK_WORDS) | fill_templates("{}", "{}/{} = {}", "{}^{}^{}", "({}, {})", "{} + {}x"),
)
def test_any_line_of_work(problem, label, text):
    assert_renders_or_is_refused(handcalc.check, work=Upload((label + text).encode(), "work.txt"), **problem)


@pytest.mark.parametrize(
    "topic", [None, "describe", "paired", "anova", "independence", "goodness-of-fit", "random-variable"]
)
@settings(max_examples=EXAMPLE_COUNT)
@given(table=draw_table())
def test_any_data_table(topic, table):
    assert_renders_or_is_refused(handcalc.solve, table, topic=topic)


@pytest.mark.parametrize("problem", PROBLEMS)
@settings(max_examples=EXAMPLE_COUNT)
@given(table=draw_table())
def test_any_work_table(problem, table):
    assert_renders_or_is_refused(handcalc.check, work=table, **problem)
