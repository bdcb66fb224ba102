"""`--predict 10,20` is read by the decimal mark of the problem."""

from fractions import Fraction

import pytest

from handcalc.api.problems import load_problem
from handcalc.errors import InputError
from handcalc.inputs.model import Upload

TWO_VALUES, ONE_VALUE = (10, 20), (Fraction("10.2"),)


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("x\ty\n1.5\t2\n3\t4\n", {}, TWO_VALUES),
        ("x,y\n1,2\n3,4\n", {}, TWO_VALUES),
        (None, {"x": "1 2", "y": "1.125 4"}, TWO_VALUES),
        (None, {"x": "1 2", "y": "3 4", "decimal_mark": "point"}, TWO_VALUES),
        (None, {"given": "b0=1.5 b1=2"}, TWO_VALUES),
        (None, {"line": "y = 1.5 + 2x"}, TWO_VALUES),
        ("x;y\n1,5;2\n3;4\n", {}, ONE_VALUE),
        ("x;y\n1;2\n3;4\n", {}, ONE_VALUE),
        ("x\ty\n1.5\t2\n3\t4\n", {"decimal_mark": "comma"}, ONE_VALUE),
        (None, {"line": "y = 1,5 + 2x"}, ONE_VALUE),
    ],
)
def test_comma_follows_the_decimal_mark(text, options, expected):
    source = Upload(text.encode()) if text else None
    problem = load_problem(source, options | {"predict": "10,20", "predict_x": "10,20"})
    assert (problem.parsed_options["predict"], problem.parsed_options["predict_x"]) == ((expected,), expected)


def test_comma_beside_stored_decimals_is_ambiguous():
    with pytest.raises(InputError, match=r"write '10\.20' for one, or '10, 20' for two"):
        load_problem({"x": [1.5, 2], "y": [3, 4]}, {"predict": "10,20"})
