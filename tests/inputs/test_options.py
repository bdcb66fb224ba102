"""Problems stated by options alone: typed values, Python values, givens and levels."""

import io
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from handcalc.api.problems import load_problem
from handcalc.errors import InputError
from handcalc.inputs.model import ParsedNumber, Upload

POINTS = {"x": "1 2 3", "y": "2 4 7"}


@pytest.mark.parametrize(
    "x",
    [
        *(
            "6 4 0.5",
            "6, 4, 0.5",
            "6,4,0.5",
            "6,4,0.5,",
            "[6, 4, .5]",
            "6; 4; 0,5",
            "6 4 0,5",
            "6\n4\n0,5\n",
            "6\t4\t1/2",
        ),
        ("6 4 0.5",),
        [6, 4, 0.5],
        ["6", "4", "0,5"],
        (6, 4, Fraction(1, 2)),
        [[6], [4], [0.5]],
        [[6, 4, 0.5]],
        np.array([6, 4, 0.5]),
        np.array([[6], [4], [0.5]]),
        pd.Series([6, 4, 0.5]),
    ],
)
def test_one_predictor(read_data, x):
    data = read_data(x=x, y="95 90 60")
    assert (data.xs, data.y, data.names) == ([[6, 4, Fraction(1, 2)]], [95, 90, 60], ["", ""])


@pytest.mark.parametrize(
    "x",
    [
        ("1 2 3", "4,5,7"),
        [[1, 2, 3], [4, 5, 7]],
        [(1, 4), (2, 5), (3, 7)],
        np.array([[1, 4], [2, 5], [3, 7]]),
        pd.DataFrame({"a": [1, 2, 3], "b": [4, 5, 7]}),
    ],
)
def test_several_predictors(read_data, x):
    assert read_data(x=x, y=range(3)).xs == [[1, 2, 3], [4, 5, 7]]


@pytest.mark.parametrize(
    ("text", "options", "values"),
    [
        ("100,200", {}, [100, 200]),
        ("100 200", {}, [100, 200]),
        ("1,200, 1,300", {}, [1200, 1300]),
        ("1,200; 1,300", {}, ["1.2", "1.3"]),
        ("$1,200 $1,300", {}, [1200, 1300]),
        ("1,200 1,300", {"decimal_mark": "point"}, [1200, 1300]),
        ("1,5, 2,5", {"decimal_mark": "comma"}, ["1.5", "2.5"]),
        ("5 %, 6 %", {}, [5, 6]),
    ],
)
def test_commas_in_typed_values(read_data, text, options, values):
    assert read_data(x=text, y="1 2", **options).x == list(map(Fraction, values))


def test_python_values_keep_their_names_missing_values_and_shortest_forms(read_data):
    frame = pd.DataFrame(
        {
            "Name": list("abcd"),
            "Hours (h)": np.array([0.1, 1.234, np.nan, 2], "float32"),
            "Score": [1, 2, 3, None],
        }
    )
    for data in (
        read_data(frame, y="score"),
        read_data(frame.convert_dtypes(), y=3),
        read_data(x=frame["Hours (h)"], y=frame["Score"]),
    ):
        assert (data.x, data.y) == ([Fraction("0.1"), Fraction("1.234")], [1, 2])
        assert (data.names, data.units, len(data.excluded_rows)) == (["Hours", "Score"], ["h", ""], 2)
    assert read_data({"x": [1, 2], "y": (3, 4)}).y == [3, 4]
    points = [(1, 3), (2, 4)]
    for rows in (points, np.array(points), pd.DataFrame(points), np.array(points, [("x", int), ("y", int)])):
        assert read_data(rows).y == [3, 4]


def test_names_and_units_override(read_data):
    data = read_data("A (h),B\n1,$2\n", y="B", x_name=("Time",), y_unit="dollars")
    assert (data.names, data.units) == (["Time", "B"], ["h", "dollars"])


def test_one_point_for_a_given_line(read_data):
    assert read_data(x=("2", "10"), y="243", line="y = x1 + x2").xs == [[2], [10]]


def test_path_and_standard_input(tmp_path, monkeypatch):
    path = tmp_path / "data.csv"
    path.write_text("x,y\n1,2\n")
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(path.read_bytes())))
    from_path, piped = load_problem(str(path), {}), load_problem("-", {})
    assert (from_path.data, from_path.source_paths, piped.source_paths) == (piped.data, (path,), ())
    for source, cause in ((tmp_path / "no.csv", "no file"), (tmp_path, "directory"), (5, "pass a path")):
        with pytest.raises(InputError, match=cause):
            load_problem(source, {})


def test_blank_options_are_not_explicit():
    problem = load_problem(
        None, {"x": (), "y": None, "title": "", "inference": False, "line": ["y=x", ""], "degree": "2"}
    )
    assert (problem.data, problem.explicit_options, len(problem.parsed_options["line"])) == (
        None,
        {"line", "degree"},
        1,
    )
    assert (problem.confidence, problem.alpha, problem.parsed_options["null_slope"]) == (
        Fraction(19, 20),
        Fraction(1, 20),
        0,
    )


@pytest.mark.parametrize(
    "stated",
    [
        ("n=10", "Σx = 41,252", "r²=0.90"),
        "n=10, Σx=41,252, r²=0.90",
        "n = 10,Σx = 41,252 and r² ≈ 0.90",
        "n=10 Σx=41252 r²=0.90",
        "n: 10\nΣx: 41252\nr²: 0.90\n",
        "n=10; Σx=41.252; r²=0,90; n=10",
        {"n": 10, "Σx": 41252.0, "r²": "0.90"},
    ],
)
def test_givens(stated):
    assert load_problem(None, {"given": stated}).givens == {
        "n": ParsedNumber(Fraction(10), 0),
        "Σx": ParsedNumber(Fraction(41252), 0),
        "r²": ParsedNumber(Fraction("0.9"), -2),
    }


@pytest.mark.parametrize(
    ("options", "field", "value"),
    [
        ({"predict": 4.5}, "predict", ((Fraction("4.5"),),)),
        ({"predict": "4,5"}, "predict", ((Fraction("4.5"),),)),
        ({"predict": np.array([4.5, 12])}, "predict", ((Fraction("4.5"),), (12,))),
        ({"predict": ["2 300", "2, 3"]}, "predict", ((2, 300), (2, 3))),
        ({"predict": [(2, 3)]}, "predict", ((2, 3),)),
        ({"predict": "2,3", "line": "y = a + b"}, "predict", ((2, 3),)),
        ({"predict": 0}, "predict", ((0,),)),
        ({"predict_x": ("75", "-1")}, "predict_x", (75, -1)),
        ({"drop": ("3", 1), **POINTS}, "drop", (3, 1)),
        *[({"confidence": level}, "confidence", Fraction("0.99")) for level in (99, "99%", 0.99, "0,99")],
        *[({"alpha": level}, "alpha", Fraction("0.01")) for level in ("1%", 0.01)],
    ],
)
def test_numeric_options(options, field, value):
    problem = load_problem(None, options)
    parsed = {**problem.parsed_options, "confidence": problem.confidence, "alpha": problem.alpha}
    assert parsed[field] == value


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"x": "1 2 3 4", "y": "5 6 7"}, ["4 values", "has 3"]),
        ({"x": "1 2 3", "topic": "regression"}, ["--y"]),
        ({"x": "Hours", "y": "Score"}, ["Hours", "no data file"]),
        ({"x": [], "y": []}, ["no rows"]),
        ({"x": "1 2O", "y": "1 2"}, ["2O", "row 2"]),
        ({"x": [1, float("inf")], "y": "1 2"}, ["inf"]),
        ({"x": [True, False], "y": "1 2"}, ["True"]),
        ({"x": {1, 2}, "y": "1 2"}, ["set"]),
        ({"x": pd.Series([1, 2], [1, 0]), "y": pd.Series([1, 2])}, ["index"]),
        ({"x": "1,200 1,300", "y": "1 2"}, ["--decimal-mark"]),
        ({"x": "1,5, 2,5", "y": "1 2"}, ["--decimal-mark"]),
        ({"x": range(10**9), "y": range(10**9)}, ["200,000"]),
        ({"given": ("n=5", "n=6")}, ["twice", "5", "6"]),
        ({"given": "n"}, ["NAME=VALUE"]),
        ({"given": "n=ten"}, ["ten", "'n'"]),
        ({"given": "sum_x=24,327"}, ["--decimal-mark"]),
        ({"predict": "four"}, ["--predict", "four"]),
        ({"drop": 4, **POINTS}, ["--drop", "1 to 3"]),
        ({"drop": [1, 1], **POINTS}, ["twice"]),
        ({"drop": 1}, ["--drop", "no data"]),
        ({"x_name": ["a", "b"], **POINTS}, ["--x-name"]),
        ({"confidence": 100}, ["--confidence"]),
        ({"alpha": 5}, ["--alpha"]),
        ({"decimals": 2, "figures": 3}, ["--decimals", "--figures"]),
        ({"sheet": "1"}, ["--sheet"]),
        ({"pick": 1}, ["--pick"]),
        ({"predcit": 1}, ["predict"]),
    ],
)
def test_error_messages(get_error_message, options, words):
    message = get_error_message(**options)
    assert [word for word in words if word not in message] == []


scraps = st.lists(
    st.sampled_from(
        [*'0125.,;:=|()"-#%$ \t\n\n', "x", "y", "NA", "Total", "  ", "2019", "---", "1,2\n", "3 4\n"]
    ),
    max_size=40,
).map("".join)


@seed(7)
@given(scraps, st.sampled_from(["x", "given", "predict", "drop", "confidence", "code"]))
def test_any_typed_option_gives_a_problem_or_input_error(text, option):
    try:
        problem = load_problem(None, POINTS | {option: text})
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert 1 <= len(problem.data) <= 3


@seed(8)
@given(scraps.map(str.encode) | st.binary(), st.sampled_from([{}, {"y": "y"}, {"x": "1", "y": "2"}]))
def test_any_file_gives_a_problem_or_input_error(content, options):
    try:
        data = load_problem(Upload(content, "data.csv"), options).data
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert len(data.inputs["x"][0].numerators) == len(data) > 0
