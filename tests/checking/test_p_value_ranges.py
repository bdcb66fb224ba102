"""A two-sided bound or a missing value as a single value: a form field, a dict value or a class cell."""

import pytest

import handcalc
from handcalc.api.problems import load_problem
from handcalc.checking.parsing.entry_parser import WorkLine, parse_work_line
from handcalc.checking.reference_solution import ReferenceSolution

DATA = {"x": [3, 3, 7, 12, 14, 15], "y": [101, 140, 140, 211, 150, 191]}  # p = 0.085


@pytest.mark.parametrize(
    "text",
    [
        "0.05 < p < 0.1",
        "0.05<P-value<=0.1",
        ".1 > p > .05",
        "between 0.05 and 0.10",
        "0,05 < p < 0,1",
        "5% < p < 10%",
        "0.05 to 0.1",
    ],
)
def test_range_is_two_bounds(text):
    marks = handcalc.check(**DATA, work={"p": text}).marks.values()
    assert [(mark.written[0], mark.verdict) for mark in marks] == [(">", "correct"), ("<", "correct")]


def test_range_that_excludes_the_p_value_is_wrong():
    assert handcalc.check(**DATA, work={"p": "0.01 < p < 0.02"}).first_wrong


@pytest.mark.parametrize("text", ["", " ", "NA", "n/a"])
def test_missing_value_gives_no_entries(text):
    assert parse_work_line(WorkLine("b1", text), ReferenceSolution(load_problem(None, DATA))) == []
