"""The rounding policy of docs/checking.md. Expected values are worked here in fractions or floats."""

from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal
from fractions import Fraction

import pytest
from checking.scores import check, get_verdicts
from support import compute_textbook_line

# The line is y = 106 + 5.5x, with Sxy = 803, Sxx = 146 and r = 0.7514.
DATA = {"x": [3, 3, 7, 12, 14, 15], "y": [101, 140, 140, 211, 150, 191]}
# x̄ = 1996.5 and the slope is 3.3071, so the intercept is sensitive to the slope's digits.
YEARS = {"x": list(range(1993, 2001)), "y": [35.5, 37.7, 41.5, 46.4, 44.8, 45.8, 53.9, 62]}


def round_decimal(value, decimals, rounding=ROUND_HALF_UP):
    value = Fraction(value)
    return (Decimal(value.numerator) / value.denominator).quantize(Decimal(1).scaleb(-decimals), rounding)


@pytest.mark.parametrize(
    ("work", "expected"),
    [
        ("r=0.75", "correct"),
        ("r=0.8", "correct"),
        ("r=0.7", "rounding"),
        ("r=1", "wrong"),
        ("r=0", "wrong"),
        ("b1=6", "wrong"),
        ("mean_y=156", "correct"),
        ("mean_y=155", "rounding"),
        ("y = 119.5 + 4.0x", "wrong carried"),
    ],
)
def test_verdicts_on_lone_answers(work, expected):
    assert " ".join(get_verdicts(work, **DATA).values()) == expected


def test_a_coarse_whole_number_names_its_cause():
    assert check("r=1", **DATA).marks["r"].mistakes == ["rounded-too-far"]


def test_a_whole_number_is_right_where_the_sheet_asks_for_one():
    assert get_verdicts("b1=6", decimals=0, **DATA) == {"b1": "correct"}


def test_a_whole_number_must_be_near_the_value_that_it_follows_from():
    assert get_verdicts("sxy=110, sxx=146, b1=1", **DATA)["b1"] == "wrong"


def test_unwritten_rounding_within_two_percent_is_excused():
    intercept = Fraction("45.95") - Fraction("3.3") * Fraction("1996.5")
    assert abs(intercept / compute_textbook_line(**{f"{v}s": c for v, c in YEARS.items()})[0] - 1) < 0.02
    assert get_verdicts({"b0": str(round_decimal(intercept, 2))}, **YEARS) == {"b0": "rounding"}


def test_unwritten_rounding_further_off_is_wrong_and_names_the_step():
    problem = {"x": [51, 58, 64, 72, 79], "y": [21, 22, 27, 26, 32]}
    expected_intercept, slope = compute_textbook_line(problem["x"], problem["y"])
    intercept = Fraction("25.6") - Fraction(round_decimal(slope, 2)) * Fraction("64.8")
    assert abs(intercept / expected_intercept - 1) > 0.02
    work = {"b0": str(round_decimal(intercept, 3))}
    mark = check(work, **problem).marks["b0"]
    assert (mark.verdict, mark.mistakes[0]) == ("wrong", "rounded-too-early")
    assert "round too early, in the slope" in mark.text
    assert "if you use the slope" in mark.hint
    # The same rounding is accepted once it is written down, or once the sheet asks for it.
    assert get_verdicts(work | {"b1": str(round_decimal(slope, 2))}, **problem)["b0"] == "rounding"
    instructed = {"b0": str(round_decimal(intercept, 2))}
    assert get_verdicts(instructed, decimals=2, round_steps=True, **problem) == {"b0": "correct"}


def test_written_arithmetic_excludes_early_rounding_as_a_cause():
    problem = {"x": [2, 3, 5, 7, 8, 10, 12], "y": [41, 38, 36, 27, 29, 20, 19]}
    assert "rounded-too-early" not in check("slope = -185/79.43 = -2.39", **problem).marks["b1"].mistakes


def test_truncating_each_step_is_accepted():
    x, y = [5, 20, 20, 15, 5, 5], [32, 78, 60, 51, 36, 48]
    mean_x, mean_y, slope = (
        round_decimal(value, 2, ROUND_DOWN)
        for value in (Fraction(sum(x), 6), Fraction(sum(y), 6), compute_textbook_line(x, y)[1])
    )
    intercept = round_decimal(mean_y - slope * mean_x, 2, ROUND_DOWN)
    assert check({"b1": str(slope), "b0": str(intercept)}, x=x, y=y).first_wrong is None


def test_r_written_for_r_squared_is_wrong_even_when_they_are_close():
    problem = {"x": [1, 2, 3, 4, 5, 6], "y": [2.1, 3.9, 6.4, 7.7, 10.3, 11.8]}
    mark = check("r2=0.9972", **problem).marks["r2"]  # r is 0.99723, and r² is 0.99446
    assert (mark.verdict, mark.mistakes[0]) == ("wrong", "r-for-r2")


@pytest.mark.parametrize(
    ("bound", "expected"),
    [
        ("p < 1", "wrong"),
        ("p > 0", "wrong"),
        ("p < 0.9", "wrong"),
        ("p < 0.05", "wrong"),
        ("p > 0.05", "correct"),
        ("p < 0.1", "correct"),
        ("0.05 < p < 0.5", "correct"),
    ],
)
def test_a_bound_must_be_true_and_decide_a_test(bound, expected):
    assert set(get_verdicts(bound, inference=True, **DATA).values()) == {expected}  # p is 0.085


def test_a_total_may_include_the_first_row_as_the_sheet_prints_it():
    x, y = [62, 34, 50, 65, 72], [137, 89, 118, 139, 152]
    intercept, slope = compute_textbook_line(x, y)
    squares = [(b - intercept - slope * a) ** 2 for a, b in zip(x, y, strict=True)]
    cells = [round_decimal(squares[0], 4), *(round_decimal(square, 1) for square in squares[1:])]
    work = {f"residual2[{row}]": str(cell) for row, cell in enumerate(cells, 1) if row > 1}
    assert check(work | {"sse": str(sum(cells))}, x=x, y=y).first_wrong is None


def test_critical_value_from_a_table_is_excused_beyond_two_percent():
    problem = {"x": [1, 4, 6, 7, 7, 11], "y": [198, 119, 87, 143, 99, 74]}  # b1 = -11, SSE = 3484, Sxx = 56
    upper_limit = -11 + 2.776 * (3484 / 4 / 56) ** 0.5  # -0.0520, where the exact t gives -0.0503
    mark = check({"b1_high": f"{upper_limit:.4f}"}, **problem).marks["b1_high"]
    assert (mark.verdict, mark.convention) == ("rounding", "table-value")


def test_input_that_looks_exact_may_hide_digits_after_rounded_cells():
    x, y = [7, 8, 10, 11, 13, 14], [108, 113, 154, 132, 158, 154]  # y = 63 + 7x exactly
    sd_x, sd_y = (37.5 / 5) ** 0.5, (2459.5 / 5) ** 0.5
    z_scores = [
        (round((a - 10.5) / sd_x, 3), round((b - 136.5) / sd_y, 3)) for a, b in zip(x, y, strict=True)
    ]
    r = sum(round(zx * zy, 3) for zx, zy in z_scores) / 5
    fitted = 136.5 + r * sd_y / sd_x * (14 - 10.5)  # 161.001
    work = {"zx[1]": str(z_scores[0][0]), "b1": "7.000", "b0": "63.00", "fitted[6]": f"{fitted:.3f}"}
    assert get_verdicts(work, x=x, y=y)["fitted[6]"] == "rounding"


def test_total_of_rounded_cells_may_end_in_several_zeros():
    problem = {"x": [0.82, 5.71, 3.52, 2.39], "y": [63.4, 112.5, 93.9, 66.5]}
    assert get_verdicts("sum_yy=30000", **problem) == {"sum_yy": "rounding"}  # 4020 + 12700 + 8820 + 4420


def test_written_slope_may_be_the_only_rounded_value():
    x, y = [36, 50, 5, 85, 38, 66, 42, 60, 3], [9.65, 5.34, 8.43, 1.97, 8.45, 5.36, 5.43, 3.06, 9.32]
    mean_x, mean_y = sum(x) / 9, sum(y) / 9
    intercept = mean_y + 0.1 * mean_x
    fitted = intercept - 0.1 * x[0]
    values = {"mean_x": mean_x, "mean_y": mean_y, "b0": intercept, "fitted[1]": fitted}
    values |= {"residual[1]": y[0] - fitted, "residual2[1]": (y[0] - fitted) ** 2}
    work = {"b1": "-0.1"} | {name: f"{value:.3f}" for name, value in values.items()}
    assert get_verdicts(work, x=x, y=y)["residual2[1]"] == "rounding"


def test_a_value_may_follow_from_a_later_step_that_is_written():
    data = {"x": [3, 5, 9, 10, 13, 14], "y": [97, 92, 147, 125, 203, 200]}  # SSR = 10,363.5; SSE = 1,536.5
    report = check(work={"sst": "12000", "ssr": "10000", "sse": "2000"}, **data)
    assert report.marks["sse"].verdict == "rounding"
