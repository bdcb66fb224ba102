"""Frequencies and classes, typed and in files."""

from copy import copy
from fractions import Fraction

import pytest

from handcalc.api.problems import get_topic
from handcalc.errors import InputError
from handcalc.inputs.loader import load_problem
from handcalc.inputs.model import InputSpec, Upload
from handcalc.inputs.serialization import serialize_problem

FREQ = InputSpec("freq", "column", is_optional=True, is_frequency=True)
X, Y = (InputSpec(name, "column", accepts_classes=True) for name in "xy")


def load_test_problem(text=None, specs=(X, FREQ), filename="data.csv", **options):
    topic = copy(get_topic("describe"))
    topic.inputs = specs
    return load_problem(text and Upload(text.encode(), filename), options, lambda _: topic)


def list_values(problem):
    return {
        name: [Fraction(numerator, variable.denominator) for numerator in variable.numerators]
        for name, (variable,) in problem.data.inputs.items()
    }


@pytest.mark.parametrize(
    ("classes", "boundaries"),
    [
        ("10-19 20-29 30-39", [9.5, 19.5, 29.5, 39.5]),
        ("10 - 19, 20 - 29, 30 - 39", [9.5, 19.5, 29.5, 39.5]),
        ("16–19 20–24 25–34", [15.5, 19.5, 24.5, 34.5]),
        ("0-10 10-20 20-40", [0, 10, 20, 40]),
        ("0 ≤ t < 5, 5 ≤ t < 10, 10 ≤ t < 20", [0, 5, 10, 20]),
        (["0 < t <= 5", "5 < t <= 10", "10 < t <= 20"], [0, 5, 10, 20]),
        ("1.0-1.4 1.5-1.9 2.0-2.4", [0.95, 1.45, 1.95, 2.45]),
        ("-10 to -1, 0 to 9, 10 to 19", [-10.5, -0.5, 9.5, 19.5]),
        ("100-190 200-290 300-390", [95, 195, 295, 395]),
        ("0 1-2 3-5", [-0.5, 0.5, 2.5, 5.5]),
    ],
)
def test_class_boundaries_survive_serialization(classes, boundaries):
    problem = load_test_problem(x=classes, freq="3 4 5")
    (variable,) = problem.data.inputs["x"]
    assert [float(interval.lower_boundary) for interval in variable.classes] == boundaries[:-1]
    assert [float(interval.upper_boundary) for interval in variable.classes] == boundaries[1:]
    assert list_values(load_test_problem(serialize_problem(problem), filename="problem.toml")) == list_values(
        problem
    )


@pytest.mark.parametrize(
    "text",
    [
        "Mark,Frequency\n0-10,3\n10-20,4\n20-30,5\n",
        "Mark,Students\n0-10,3\n10-20,4\n20-30,5\nTotal,12\n",
        "Time (min),f\n0 ≤ t < 10,3\n10 ≤ t < 20,4\n20 ≤ t < 30,5\n",
        "Mark f\n0 - 10 3\n10 - 20 4\n20 - 30 5\n",
        "Mark\t0-10\t10-20\t20-30\nf\t3\t4\t5\n",
        "freq,Mark\n3,5\n4,15\n5,25\n",
    ],
)
def test_frequency_column_is_found(text):
    assert list_values(load_test_problem(text)) == {"x": [5, 15, 25], "freq": [3, 4, 5]}


def test_column_f_is_a_variable_if_no_other_can_be():
    assert list_values(load_test_problem("x,f\n1,2\n3,5\n", (X, Y, FREQ))) == {"x": [1, 3], "y": [2, 5]}
    assert list_values(load_test_problem("x,y,f\n1,2,7\n3,5,8\n", (X, Y, FREQ)))["freq"] == [7, 8]


@pytest.mark.parametrize(
    ("x", "freq", "message"),
    [
        ("10-20 15-25", "1 2", "overlap"),
        ("0≤t≤5 5≤t≤10", "1 2", "overlap"),
        ("10-19 20-29 30+", "1 2 3", "open-ended"),
        ("19-10 20-29", "1 2", "lower to a higher"),
        ("1 2", "3 -1", "cannot be negative"),
        ("1 2", "0 0", "no data"),
    ],
)
def test_invalid_table_is_refused(x, freq, message):
    with pytest.raises(InputError, match=message):
        load_test_problem(x=x, freq=freq)
