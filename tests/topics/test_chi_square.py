"""The χ² tests: values against SciPy, tables as users paste them, refusals and marking."""

from random import Random

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import handcalc
from handcalc.api.problems import load_problem
from handcalc.errors import InputError
from handcalc.inputs.model import Upload
from handcalc.inputs.serialization import serialize_problem

FIT, TABLE = "goodness-of-fit", "independence"
CELLS = [[18, 7, 9], [11, 14, 6]]


def load_test_problem(topic, text=None, **options):
    source = Upload(text.encode()) if isinstance(text, str) else text
    return load_problem(source, {"topic": topic, **options})


def compute_values(problem):
    steps = problem.topic.solve_problem(problem).steps
    return [float(steps[name].number) for name in ("chi2", "p", "df", "chi2_crit")]


def approximate_test_result(chi2, p, df):
    return pytest.approx([chi2, p, df, stats.chi2.isf(0.05, df)], rel=1e-12, abs=1e-300)


@pytest.mark.parametrize("seed", range(12))
def test_goodness_of_fit_matches_scipy(seed):
    rng = Random(seed)
    size = rng.choice([2, 3, 6, 40])
    counts, ratio = ([rng.randint(1, high) for _ in range(size)] for high in (rng.choice([9, 60]), 4))
    expected = stats.chisquare(counts, np.array(ratio) * sum(counts) / sum(ratio))
    problem = load_test_problem(FIT, x=counts, expected=":".join(map(str, ratio)))
    assert compute_values(problem) == approximate_test_result(*expected, size - 1)


@pytest.mark.parametrize("seed", range(12))
def test_independence_matches_scipy(seed):
    rng = Random(seed)
    row_count, width = (2, 2) if seed < 4 else (rng.randint(2, 7), rng.randint(2, 7))
    rows = [[rng.randint(1, 90) for _ in range(width)] for _ in range(row_count)]
    expected = stats.chi2_contingency(rows, correction=seed < 2)
    assert compute_values(load_test_problem(TABLE, x=rows, yates=seed < 2)) == approximate_test_result(
        *expected[:3]
    )


def test_yates_correction_does_not_exceed_the_difference():
    rows = [[10, 10], [10, 11]]
    assert compute_values(load_test_problem(TABLE, x=rows, yates=True)) == approximate_test_result(
        *stats.chi2_contingency(rows)[:3]
    )


@pytest.mark.parametrize(
    "expected", ["1:2:1", "1 2 1", "25% 50% 25%", "25 50 25", "0.25, 0.5, 0.25", "1/4 1/2 1/4", "20 40 20"]
)
def test_each_form_of_expected_values(expected):
    problem = load_test_problem(FIT, x="26 39 15", expected=expected)
    assert compute_values(problem) == approximate_test_result(*stats.chisquare([26, 39, 15], [20, 40, 20]), 2)


@pytest.mark.parametrize(
    "text",
    [
        ",Tea,Coffee,Juice\nMen,18,7,9\nWomen,11,14,6",
        "Tea\tCoffee\tJuice\nMen\t18\t7\t9\nWomen\t11\t14\t6",
        "Survey\n\nSex;Tea;Coffee;Juice;Total\nMen;18;7;9;34\nWomen;11;14;6;31\nTotal;29;21;15;65\nMay",
        "       Tea  Coffee  Juice  All\nMen     18       7      9   34\nWomen   11      14      6   31\n"
        "All     29      21     15   65",
        "Tea Coffee Juice\nMen 18 7 9\nWomen 11 14 6",
        "| | Tea | Coffee | Juice |\n|-|-|-|-|\n|Men|18|7|9|\n|Women|11|14|6|\n| | 29 | 21 | 15 |",
        "Sex,Drink,,,Total\n,Tea,Coffee,Juice,\nMen,18,7,9,34\nWomen,11,14,6,31",
        "Sex,Drink,Count\nMen,Tea,18\nMen,Coffee,7\nMen,Juice,9\nWomen,Tea,11\nWomen,Coffee,14\nWomen,Juice,6",
        "Sex,Drink\n"
        + "".join(
            f"{sex},{drink}\n" * count
            for sex, row in zip(["Men", "Women"], CELLS, strict=True)
            for drink, count in zip(["Tea", "Coffee", "Juice"], row, strict=True)
        ),
        pd.DataFrame(CELLS, ["Men", "Women"], ["Tea", "Coffee", "Juice"]),
    ],
    ids=range(10),
)
def test_labelled_table_layouts(text):
    for problem in (
        (original := load_test_problem(TABLE, text)),
        load_test_problem(TABLE, serialize_problem(original)),
    ):
        assert list(problem.data.variables[0].numerators) == [*CELLS[0], *CELLS[1]]
        assert problem.options["group_name"] == ["Men", "Women"]
        assert problem.options["category"] == ["Tea", "Coffee", "Juice"]


@pytest.mark.parametrize(
    "text",
    [
        "18 7 9\n11 14 6",
        "18,7,9,34\n11,14,6,31\n29,21,15,65",
        "Men,18,7,9\nWomen,11,14,6",
        "Rating,1,2,3\nMen,18,7,9\nWomen,11,14,6",
        "Year,A,B,C\n2019,18,7,9\n2021,11,14,6",
        np.array(CELLS),
    ],
    ids=range(6),
)
def test_numbers_that_are_not_counts_are_left_out(text):
    expected = stats.chi2_contingency(CELLS)
    assert compute_values(load_test_problem(TABLE, text)) == approximate_test_result(*expected[:3])


def test_coded_labels_are_tallied_by_name():
    text = "id,arm,outcome\n1,1,0\n2,1,1\n3,2,1\n4,2,1\n5,,0\n6,1,0\n"
    problem = load_test_problem(TABLE, text, x="outcome", by="arm")
    assert list(problem.data.variables[0].numerators) == [2, 1, 0, 2]
    assert [row.location for row in problem.data.excluded_rows] == ["row 6"]


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("Colour,Observed,Expected\nRed,26,20\nPink,39,40\nWhite,15,20\nTotal,80,80", {}),
        ("Colour,Red,Pink,White,Total\nObserved,26,39,15,80\nExpected %,25,50,25,100", {}),
        ("Colour,Plants,Model\nRed,26,0.25\nPink,39,0.5\nWhite,15,0.25", {"expected": "Model"}),
        ("Red,Pink,White\n26,39,15", {"expected": "1:2:1"}),
        ("Colour\n" + "Red\n" * 26 + "Pink\n" * 38 + "pink\n" + "White\n" * 15, {"expected": [1, 2, 1]}),
        ({"Red": 26, "Pink": 39, "White": 15}, {"expected": "1:2:1"}),
    ],
    ids=range(6),
)
def test_one_way_layouts(text, options):
    for problem in (
        (original := load_test_problem(FIT, text, **options)),
        load_test_problem(FIT, serialize_problem(original)),
    ):
        assert compute_values(problem) == approximate_test_result(
            *stats.chisquare([26, 39, 15], [20, 40, 20]), 2
        )
        assert problem.options["category"] == ["Red", "Pink", "White"]


@pytest.mark.parametrize(
    "text",
    ["Face,1,2,3\nRolls,26,39,15", "Face,Rolls\n1,26\n2,39\n3,15", "26\n39\n15", "26 39 15", "26,39,15"],
)
def test_numbered_categories_are_not_counts(text):
    assert list(load_test_problem(FIT, text).data.variables[0].numerators) == [26, 39, 15]


@pytest.mark.parametrize(
    ("topic", "text", "options", "message"),
    [
        (FIT, None, {"x": "5 -2 7"}, "'-2' in category 2 is not a count"),
        (FIT, None, {"x": "5 2.5 7"}, "not a count"),
        (FIT, None, {"x": "0 0"}, "Every count is 0"),
        (FIT, None, {"x": "5"}, "from 2 to 100 categories"),
        (FIT, None, {"x": "5 6 7", "expected": "0.2 0.3 0.4"}, "adds up to 0.9"),
        (FIT, None, {"x": "5 6 7", "expected": "20% 30% 40%"}, "adds up to 90%"),
        (FIT, None, {"x": "5 6 7", "expected": "1:2"}, "2 values, but there are 3"),
        (FIT, None, {"x": "5 6 7", "expected": "1:0:2"}, "more than 0"),
        (TABLE, None, {"x": ["5 6 7", "1 2"]}, "row 2 has 2"),
        (TABLE, None, {"x": "5 6 7"}, "1 × 3"),
        (TABLE, None, {"x": ["5 0 7", "1 0 4"]}, "Column 2 has only zeros"),
        (TABLE, None, {"x": CELLS, "yates": True}, "2 × 2"),
        (TABLE, None, {"x": ["5 6", "1 3", "6 9"]}, "last row is the sum"),
        (TABLE, ",A,B,Total\nM,5,6,12\nF,1,3,4", {}, "has 12, but its counts add up to 11"),
        (TABLE, ",A,B\nM,5,\nF,1,3", {}, "missing in row 2"),
    ],
)
def test_invalid_problem_is_refused(topic, text, options, message):
    with pytest.raises(InputError, match=message):
        compute_values(load_test_problem(topic, text, **options))


@pytest.mark.parametrize(("counts", "has_note"), [("4 6 4", True), ("4 6 5", False)])
def test_small_expected_count_gets_a_note(counts, has_note):
    assert ("below 5" in handcalc.solve(topic=FIT, x=counts).render("text")) == has_note


def check_work(work, **options):
    return handcalc.check(work=work, **options).marks


def test_division_by_the_observed_count_is_named_and_followed_through():
    chi2 = 100 / 30 + 16 / 36 + 36 / 14
    work = f"χ² = {chi2:.3f}\ndf = 2\np = {stats.chi2.sf(chi2, 2):.3f}"
    marks = check_work(work, topic=FIT, x="30 36 14", expected="1:2:1")
    assert "divided-by-observed" in marks["chi2"].mistakes
    assert [mark.verdict for mark in marks.values()] == ["wrong", "correct", "carried"]


def test_yates_correction_is_a_convention():
    rows = [[18, 7], [11, 14]]
    chi2, p, *_ = stats.chi2_contingency(rows)
    marks = check_work(f"chi-square = {chi2:.3f}\np = {p:.4f}", topic=TABLE, x=rows)
    assert [(mark.verdict, mark.convention) for mark in marks.values()] == [("correct", "yates")] * 2


def test_cells_are_read_by_row_and_column():
    expected = stats.contingency.expected_freq(CELLS)
    work = f"R2 = 31\nE₂₁ = {expected[1, 0]:.2f}\nE(1, 3) = {expected[0, 2]:.2f}\nE(Women, Juice) = 9"
    options = {"group_name": "Men; Women", "category": "Tea, Coffee, Juice"}
    marks = check_work(work, topic=TABLE, x=CELLS, **options)
    wrong_names = [name for name, mark in marks.items() if mark.verdict != "correct"]
    assert set(marks) == {"row2", "expected[4]", "expected[3]", "expected[6]"}
    assert wrong_names == ["expected[6]"]


@pytest.mark.parametrize(
    ("topic", "typed", "counts"),
    [
        (FIT, "115,120,109", [115, 120, 109]),
        (FIT, "1,200 1,300 900", [1200, 1300, 900]),
        (FIT, "4; 5; 9", [4, 5, 9]),
        (FIT, ["Red: 30, Blue: 20, Green: 9"], [30, 20, 9]),
        (TABLE, "18 7; 11 14", [18, 7, 11, 14]),
        (TABLE, ["18,7", "11,14"], [18, 7, 11, 14]),
        (TABLE, ["Under 40: 180 700", "40 or over: 110 140"], [180, 700, 110, 140]),
    ],
)
def test_typed_counts(topic, typed, counts):
    assert list(load_test_problem(topic, x=typed).data.variables[0].numerators) == counts


def test_two_way_table_of_expected_counts_is_marked():
    work = "Expected,Cash,Card,Phone\nMorning,24,36,20\nAfternoon,36,54,33"
    options = {"group_name": "Morning; Afternoon", "category": "Cash; Card; Phone"}
    marks = check_work(work, topic=TABLE, x=["34 30 16", "26 60 34"], **options)
    assert [mark.verdict for mark in marks.values()] == ["correct"] * 5 + ["wrong"]


def test_reported_statistic_and_common_expected_count_are_read():
    marks = check_work("E = 60/5 = 12\nχ²(4) = 3.00, p = .56", topic=FIT, x="15 12 9 9 15")
    assert {name: mark.verdict for name, mark in marks.items()} == dict.fromkeys(
        ["expected[1]", "chi2", "df", "p"], "correct"
    )
