"""The searches that are skipped for speed could not have changed a verdict."""

import pytest

import handcalc
from handcalc.checking import follow_through

# x̄ = 100.25, Σx² = 40203 and Sxx = 2.75, so the shortcut formula magnifies any rounding of x̄.
ILL_CONDITIONED = {"x": [99, 100, 101, 101], "y": [3, 5, 4, 9]}
TEXTBOOK = {"x": [1, 2, 3, 5, 6, 8], "y": [52, 61, 60, 79, 83, 91]}


def list_marks(problem, work):
    marks = handcalc.check(work=work, **problem).marks
    return {name: (mark.verdict, mark.mistakes) for name, mark in marks.items()}


def count_calls(monkeypatch, name):
    function, calls = getattr(follow_through, name), []

    def record_call(*arguments):
        calls.append(arguments)
        return function(*arguments)

    monkeypatch.setattr(follow_through, name, record_call)
    return calls


@pytest.mark.parametrize(
    ("problem", "work"),
    [
        (ILL_CONDITIONED, {"mean_x": "100.3", "sxx": "-2.75", "b1": "-1.727", "b0": "178.41"}),
        (ILL_CONDITIONED, {"mean_x": "100.3", "b1": "2.1", "b0": "-205.3"}),
        (ILL_CONDITIONED, {"b1": "2.1", "b0": "-209.0"}),
        (TEXTBOOK, {"mean_x": "-4.17", "sxx": "348.3", "b1": "0.577", "b0": "73.40", "r2": "0.77"}),
        (TEXTBOOK, {"sxy": "2010", "b1": "57.8", "b0": "-169.9", "r": "-0.98"}),
    ],
)
def test_bound_on_hidden_digits_changes_no_mark(monkeypatch, problem, work):
    marks = list_marks(problem, work)
    monkeypatch.setattr(
        follow_through, "select_reachable_derivations", lambda submitted, state, derivations, *_: derivations
    )
    assert marks == list_marks(problem, work)


def test_hidden_digits_of_a_wrong_slope_are_followed_through():
    # A slope of 2.137 is written as 2.1, and gives 5.25 − 2.137·100.25 = −209.0. From 2.1 it is −205.3.
    assert list_marks(ILL_CONDITIONED, {"b1": "2.1", "b0": "-209.0"})["b0"][0] == "carried"
    assert list_marks(ILL_CONDITIONED, {"b1": "2.1", "b0": "-215.0"})["b0"][0] == "wrong"


def test_few_policy_searches_follow_a_slip(monkeypatch):
    searches = count_calls(monkeypatch, "PolicySearch")
    marks = list_marks(TEXTBOOK, {"mean_x": "-4.167", "sxx": "348.33", "r2": "0.7712"})
    assert marks["r2"] == ("wrong", [])
    assert len(searches) < 10
