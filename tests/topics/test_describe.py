"""The topic describe, against NumPy, SciPy and the standard library."""

import random
import statistics

import numpy as np
import pytest
from scipy import stats

import handcalc
from handcalc.inputs.model import Upload


def solve_values(data=None, **options):
    return {step.name: float(step) for step in handcalc.solve(data, **options).steps}


def compute_quartiles(values, convention):
    if convention in ("n+1", "excel"):
        return np.percentile(values, [25, 75], method="weibull" if convention == "n+1" else "linear")
    ordered, half = sorted(values), (len(values) + (convention == "hinges")) // 2
    return statistics.median(ordered[:half]), statistics.median(ordered[-half:])


@pytest.mark.parametrize("convention", ["halves", "hinges", "n+1", "excel"])
@pytest.mark.parametrize("size", [2, 3, 4, 5, 6, 7, 25, 120])
def test_list_and_frequency_table_match_scipy(convention, size):
    rng = random.Random(size)
    values = [rng.randint(1, 60) / 4 for _ in range(size)]
    method = {"n+1": "weibull", "excel": "linear"}.get(convention, "averaged_inverted_cdf")
    q1, q3 = compute_quartiles(values, convention)
    expected = {
        "mean_x": np.mean(values),
        "sd_x": stats.tstd(values),
        "cv": stats.variation(values, ddof=1),
        "median": np.median(values),
        "range": np.ptp(values),
        "q1": q1,
        "q3": q3,
        "fence_high": q3 + 1.5 * (q3 - q1),
        "percentile": np.percentile(values, 12.5, method=method),
        "percentile[2]": np.percentile(values, 80, method=method),
    }
    distinct = [99, *dict.fromkeys(values)]
    for data in {"x": values}, {"x": distinct, "freq": list(map(values.count, distinct))}:
        actual = solve_values(topic="describe", quartiles=convention, percentile=[12.5, 80], **data)
        assert {name: actual[name] for name in expected} == pytest.approx(expected, rel=1e-12)
        modes = [value for name, value in actual.items() if name.startswith("mode")]
        expected_modes = sorted(statistics.multimode(values))
        assert modes == ([] if len(expected_modes) == len(set(values)) > 1 else expected_modes)


@pytest.mark.parametrize("seed", range(5))
def test_classes_match_a_histogram_distribution(seed):
    rng = random.Random(seed)
    edges, counts = sorted(rng.sample(range(100), 6)), [rng.randint(1, 30) for _ in range(5)]
    rows = rng.sample(range(5), 5)
    classes = [f"{edges[row]} ≤ t < {edges[row + 1]}" for row in rows]
    actual = solve_values(x=classes, freq=[counts[row] for row in rows], percentile=90)
    distribution = stats.rv_histogram((counts, edges), density=False)
    expected = [distribution.mean(), *distribution.ppf([0.25, 0.5, 0.75, 0.9])]
    names = ["mean_x", "q1", "median", "q3", "percentile"]
    assert [actual[name] for name in names] == pytest.approx(expected, rel=1e-12)


def test_weights_give_a_weighted_mean_and_no_median():
    actual = solve_values(x="72 85 91", freq="0.2 0.3 0.5")
    assert actual["mean_x"] == pytest.approx(np.average([72, 85, 91], weights=[0.2, 0.3, 0.5]))
    assert not {"median", "sd_x"} & actual.keys()


@pytest.mark.parametrize(
    ("data", "given", "expected"),
    [
        ({"x": "3 5 m 10 12"}, "mean=8", 10),
        ({"x": "m m+2 2m 9"}, "sum_x=31", 5),
        ({"x": "3 5 m 10 12 20"}, "median=9", 8),
        ({"x": "1 2 3", "freq": "4 m 6"}, "n=15", 5),
        ({"x": "0 1 2 3 4", "freq": "4 m 12 7 2"}, "mean=1.8", 10),
        ({"x": "10-19 20-29 30-39 40-49", "freq": "5 m 16 7"}, "median=31.375", 12),
    ],
)
def test_unknown_is_found_from_the_given_figure(data, given, expected):
    assert solve_values(unknown="m", given=given, **data)["unknown"] == expected


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"x": "5"}, "at least 2"),
        ({"x": "3 5 m 10 12", "unknown": "m", "given": "median=10"}, "Many values"),
        ({"x": "3 5 m 10 12", "unknown": "m", "given": "range=15"}, "-3 and 18"),
        ({"x": "1 2 3", "freq": "4 m 6", "unknown": "m", "given": "n=7"}, "negative"),
        ({"x": "3 5 m", "unknown": "m"}, "one given figure"),
        ({"x": "1-5 1-5 6-10", "freq": "1 2 3"}, "listed twice"),
        ({"x": "1 2 3", "given": "median=2"}, "beside the data"),
    ],
)
def test_invalid_problem_is_refused(options, message):
    with pytest.raises(handcalc.InputError, match=message):
        handcalc.solve(topic="describe", **options)


def test_one_column_defaults_to_describe():
    assert solve_values(Upload(b"Name,Score\nAda,4\nBo,9\nCy,5\n", "a.csv"))["median"] == 5
    assert "b1" in solve_values(Upload(b"x,y\n1,4\n2,9\n3,5\n", "a.csv"))


def test_missing_mode_is_an_answer():
    assert "There is no mode" in handcalc.solve(x="1 2 3", find="mode").render("text")


def test_other_quartile_rule_is_named_and_unsorted_median_is_a_slip():
    values = "141 275 398 120 233 517 164"
    marks = handcalc.check(x=values, work="Q1 = 152.5; Q3 = 336.5; IQR = 184; median = 120").marks
    assert [marks[name].verdict == "wrong" for name in ("q1", "q3", "iqr")] == [False] * 3
    assert marks["q1"].convention in ("hinges", "excel")
    assert "unsorted" in marks["median"].mistakes


@pytest.mark.parametrize("work", ["mode = 7 and 3", "modes: 3, 7", "mode = 7"])
def test_modes_are_accepted_in_any_order(work):
    marks = handcalc.check(x="3 3 5 7 7 9", work=work).marks
    assert {mark.verdict for mark in marks.values()} == {"correct"}
