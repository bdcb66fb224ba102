"""Regression with frequencies. Expected values come from SciPy, or from the same data with rows repeated."""

import json
import random

import numpy as np
import pytest
from scipy import stats

import handcalc

X, Y, F = [1, 2, 2, 4, 5, 7], [3, 4, 6, 7, 11, 12], [2, 5, 1, 4, 3, 2]
DATA = {"x": X, "y": Y, "freq": F}


def get_values(solution):
    steps = json.loads(solution.render("json"))["steps"]
    return {step["name"]: float(step["value"]) for step in steps}


def get_verdicts(report):
    return [(line["name"], line["verdict"]) for line in json.loads(report.render("json"))["marks"]]


def repeat_rows(values, frequencies=F):
    return np.repeat(values, frequencies).tolist()


def solve_text(tmp_path, text, **options):
    path = tmp_path / "table.csv"
    path.write_text(text, encoding="utf-8")
    return handcalc.solve(path, **options)


@pytest.mark.parametrize("seed", range(5))
def test_fit_agrees_with_scipy(seed):
    rng = random.Random(seed)
    x, y = ([rng.randint(-200, 200) / 10 for _ in range(7)] for _ in "xy")
    frequencies = [rng.randint(1, 30) for _ in x]
    expected = stats.linregress(repeat_rows(x, frequencies), repeat_rows(y, frequencies))
    values = get_values(handcalc.solve(x=x, y=y, freq=frequencies, inference=True))
    actual = [values[name] for name in ("b1", "b0", "r", "p_b1", "se_b1")]
    assert actual == pytest.approx(list(expected), rel=1e-10)


@pytest.mark.parametrize(
    "options",
    [
        *({"method": method} for method in ("deviations", "sums", "correlation", "z-scores", "covariance")),
        {"method": "matrix"},
        {"method": "normal-equations"},
        {"inference": True, "predict": 3, "predict_x": 5},
        {"model": "power", "predict": 3},
        {"degree": 2, "inference": True},
        {"degree": 4},
        {"no_intercept": True, "inference": True},
        {"line": "y = 1 + 2x"},
        {"code": "u = (x - 4)/2"},
        {"find": ["rmse", "mean_xy", "b_xy", "largest_residual"]},
    ],
    ids=str,
)
def test_values_equal_those_of_repeated_rows(options):
    solution = handcalc.solve(**DATA, **options)
    actual = get_values(solution)
    expected = get_values(handcalc.solve(x=repeat_rows(X), y=repeat_rows(Y), **options))
    names = actual.keys() & expected.keys()
    assert len(names) > 8
    assert {name: actual[name] for name in names} == pytest.approx({name: expected[name] for name in names})
    assert "frequency" in solution.render("text")
    assert "frequency" in handcalc.worksheet(**DATA, **options).render("text")


def test_two_predictors_agree_with_numpy():
    second = [3, 1, 4, 1, 5, 9]
    design = np.column_stack([np.ones(sum(F)), repeat_rows(X), repeat_rows(second)])
    values = get_values(handcalc.solve(x=[X, second], y=Y, freq=F))
    expected = np.linalg.lstsq(design, repeat_rows(Y), rcond=None)[0]
    assert [values[name] for name in ("b0", "b1", "b2")] == pytest.approx(expected)


def test_large_frequency_stays_one_row():
    text = handcalc.solve(x="1 2 3", y="2 5 4", freq="1000000000 2 3").render("text")
    assert "= 1000000005" in text
    assert all(header in text for header in ("fx²", "fxy", "Σf"))
    assert len(text.splitlines()) < 200


def test_row_with_zero_frequency_is_not_a_distinct_value():
    with pytest.raises(handcalc.InputError, match="Every value of x is 1"):
        handcalc.solve(x="1 1 9", y="2 5 4", freq="3 2 0")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"find": "spearman"}, "--find spearman cannot be combined with frequencies"),
        ({"freq": [1, 2, 2.5, 1, 1, 1]}, "2.5, but a frequency must be a whole number"),
    ],
)
def test_unsupported_input_is_rejected(options, message):
    with pytest.raises(handcalc.InputError, match=message):
        handcalc.solve(**(DATA | options))


@pytest.mark.parametrize(
    "text",
    [
        "x,y,f\n17.5,15,4\n21.5,15,2\n17.5,25,5\n21.5,25,4\n25.5,25,6\n21.5,35,8\n25.5,35,10\n25.5,15,0\n",
        "y\\x,16-19,20-23,24-27\n10-20,4,2,-\n20-30,5,4,6\n30-40,,8,10\n",
        "x\\y,10-20,20-30,30-40,Total\n16–19,4,5,0,9\n20–23,2,4,8,14\n24–27,0,6,10,16\nTotal,6,15,18,39\n",
        ",17.5,21.5,25.5\n15,4,2,0\n25,5,4,6\n35,0,8,10\n",
        "16-19 20-23 24-27\n10-20 4 2 0\n20-30 5 4 6\n30-40 0 8 10\n",
        "y/x\t16 - 19\t20 - 23\t24 - 27\n10 - 20\t4\t2\t\n20 - 30\t5\t4\t6\n30 - 40\t\t8\t10\n",
    ],
)
def test_table_layouts_give_one_fit(tmp_path, text):
    frequencies = [4, 2, 0, 5, 4, 6, 0, 8, 10]
    expected = stats.linregress(
        repeat_rows([17.5, 21.5, 25.5] * 3, frequencies), repeat_rows(np.repeat([15, 25, 35], 3), frequencies)
    )
    values = get_values(solve_text(tmp_path, text))
    assert [values["n"], values["b1"], values["r"]] == pytest.approx([39, expected.slope, expected.rvalue])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("y\\x,1,2,Total\n5,1,2,4\n6,3,1,4\n", "add up to 3, but its total is 4"),
        ("y\\x,1,2\n5,1,2.5\n6,3,1\n", "'2.5' in row 2 of the two-way table is not a frequency"),
    ],
)
def test_invalid_two_way_table_is_rejected(tmp_path, text, message):
    with pytest.raises(handcalc.InputError, match=message):
        solve_text(tmp_path, text)


def test_check_reads_weighted_totals():
    labels = ["Σf", "Σfx", "Σfy", "Σfx²", "Σfxy", "Σfy²"]
    x, y, f = map(np.array, (X, Y, F))
    totals = [f.sum(), f @ x, f @ y, f @ x**2, f @ (x * y), f @ y**2]
    work = "\n".join(f"{label} = {total}" for label, total in zip(labels, totals, strict=True))
    names = ["n", "sum_x", "sum_y", "sum_xx", "sum_xy", "sum_yy"]
    assert sorted(get_verdicts(handcalc.check(**DATA, work=work))) == sorted(
        (name, "correct") for name in names
    )


def test_check_names_ignored_frequencies():
    report = handcalc.check(**DATA, work=f"slope = {stats.linregress(X, Y).slope:.4f}")
    assert get_verdicts(report) == [("b1", "wrong")]
    assert "frequencies-ignored" in report.render("json")


def test_check_reads_frequency_column_of_student_table():
    work = "x,y,f,fx,fx²\n1,3,2,2,2\n2,5,3,6,36\n4,6,1,4,16\nTotal,,6,12,54"
    report = handcalc.check(x="1 2 4", y="3 5 6", freq="2 3 1", work=work)
    errors = [entry for entry in get_verdicts(report) if entry[1] != "correct"]
    assert errors == [("fxx[2]", "wrong"), ("sum_xx", "carried")]
    assert "frequency-squared" in report.render("json")
