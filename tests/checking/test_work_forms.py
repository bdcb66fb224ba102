"""Right work in other books' forms is right, and misplaced or mistaken work gets its cause."""

import numpy as np
import pytest
from checking.scores import check, upload
from scipy import stats

X, Y = np.array([3, 4, 7, 12, 14, 15]), np.array([101, 140, 135, 211, 150, 191])
DATA = {"x": X, "y": Y}
FIT = stats.linregress(X, Y)
FITTED = FIT.intercept + FIT.slope * X
SSE, SSR = ((Y - FITTED) ** 2).sum(), ((FITTED - Y.mean()) ** 2).sum()
SUMMARY = {"given": "mean_x=40, mean_y=70, sd_x=10, sd_y=8, r=0.6"}  # b_xy = 0.75, b_yx = 0.48
TWO_LINES = {"line": ["4x - 5y + 33 = 0", "20x - 9y = 107"]}  # b_yx = 0.8, b_xy = 0.45


def get_verdicts(work, **options):
    report = check(work, **options)
    assert not report.not_checked and report.render()
    return {name: mark.verdict for name, mark in report.marks.items()}


def assert_correct(work, names, **options):
    assert get_verdicts(work, **options) == dict.fromkeys(names.split(), "correct")


def get_first_cause(work, **options):
    report = check(work, **options)
    assert report.render() and report.marks[report.first_wrong].hint
    return report.first_wrong, report.marks[report.first_wrong].mistakes[0]


def format_values(values):
    return " ".join(f"{value:.3f}" for value in values)


def format_table(headings, rows):
    return upload("\n".join([headings, *(",".join(map(str, row)) for row in rows)]))


@pytest.mark.parametrize(
    "template",
    ["when x = 10, y = {}", "When x = 10\ny = {}", "y = {} when x = 10", "ŷ(10) = {}", "at x=10: ŷ = {}"],
)
def test_prediction_needs_no_option(template):
    work = template.format(f"{FIT.intercept + 10 * FIT.slope:.2f}")
    assert_correct(work, "pred", **DATA)
    assert_correct(work, "pred[2]", predict=5, **DATA)
    assert get_verdicts(template.format(100), **DATA) == {"pred": "wrong"}


def test_impossible_prediction_does_not_stop_another():
    slope, intercept = np.polyfit(np.log(X), Y, 1)
    report = check(f"y(-1) = 3\ny(10) = {intercept + slope * np.log(10):.2f}", model="logarithmic", **DATA)
    assert [mark.verdict for mark in report.marks.values()] == ["correct"]
    assert [item.text for item in report.not_checked] == ["y(-1) = 3"]


@pytest.mark.parametrize(
    ("work", "names"),
    [
        *((work, "b1 b0") for work in ("10y = 8x + 66", "5y - 4x = 33", "y - 17 = 0.8(x - 13)")),
        *((work, "b_xy a_xy") for work in ("40x = 18y + 214", "9y = 20x - 107", "20x - 9y - 107 = 0")),
        *((work, "b_xy a_xy") for work in ("x - 13 = 0.45(y - 17)", "line of x on y: x = 0.45y + 5.35")),
        *((work, "r") for work in ("r = ±3/5", "r = +/- 0.6", "r = ±√(0.8 × 0.45) = 0.6")),
    ],
)
def test_two_regression_lines(work, names):
    assert_correct(work, names, **TWO_LINES)


def test_both_signs_of_r_get_a_remark():
    mark = check("r = ±3/5", line=["4x + 5y = 33", "20x + 9y = 107"]).marks["r"]
    assert mark.verdict == "correct" and "sign of the slope" in mark.text
    assert check("r = ±4/5", **TWO_LINES).first_wrong == "r"


@pytest.mark.parametrize(
    ("work", "name"), [("byx = 2.222", "b1"), ("bxy = 1.25", "b_xy"), ("r = 1.667", "r")]
)
def test_exchanged_lines_are_named(work, name):
    assert get_first_cause(work, **TWO_LINES) == (name, "lines-exchanged")


def test_estimate_from_the_line_of_x_on_y():
    assert_correct("when y = 60, x = 32.5", "pred_x_on_y", **SUMMARY)
    assert_correct("x = 32.5", "pred_x_on_y", predict_x=60, find="b_xy", **SUMMARY)


def test_inverted_line_is_wrong_only_beside_the_line_of_x_on_y():
    work = f"when y = 60, x = {40 - 10 / 0.48:.2f}"
    assert_correct(work, "pred_x", **SUMMARY)
    assert get_first_cause(work, find="b_xy", **SUMMARY) == ("pred_x_on_y", "line-inverted")
    assert get_first_cause(["b_xy = 0.75", work], **SUMMARY) == ("pred_x_on_y", "line-inverted")
    assert check("x - 40 = 2.083(y - 70)", find="b_xy", **SUMMARY).first_wrong == "b_xy"


@pytest.mark.parametrize(
    ("residual_label", "regression_label", "expected_convention"),
    [
        ("SSE", "SSR", None),
        ("RSS", "ESS", None),
        ("SSR", "SSE", "ssr-residual"),
        ("SSR", "ESS", "ssr-residual"),
        ("ESS", "RSS", "rss-regression"),
    ],
)
def test_consistent_labels_of_sums_of_squares(residual_label, regression_label, expected_convention):
    work = f"{residual_label} = {SSE:.1f}\n{regression_label} = {SSR:.1f}"
    assert_correct(work, "sse ssr", **DATA)
    assert check(work, **DATA).marks["sse"].convention == expected_convention


def test_inconsistent_or_fixed_labels_are_not_exchanged():
    assert check(f"SSR = {SSE:.1f}\nSSE = {SSE:.1f}", **DATA).first_wrong == "ssr"
    assert check({"sse": f"{SSR:.1f}"}, **DATA).first_wrong == "sse"


@pytest.mark.parametrize("name", ["b", "slope"])
def test_wrong_formula_with_the_right_number_gets_a_remark(name):
    wrong, right = (
        check(f"{name} = {formula} = {FIT.slope:.3f}", **DATA).marks["b1"]
        for formula in ("Sxx/Sxy", "Sxy/Sxx")
    )
    assert wrong.verdict == right.verdict == "correct"
    assert "formula in letters" in wrong.text and "formula in letters" not in right.text


def test_formula_in_another_notation_gets_no_remark():
    assert "formula" not in check(f"r = Sxy/(sx*sy) = {FIT.rvalue:.3f}", **DATA).marks["r"].text


@pytest.mark.parametrize(("name", "value"), [("sum_yy", Y @ Y - 135**2 + 153**2), ("sum_xy", X @ Y + 7 * 18)])
def test_operand_miscopied_before_multiplying(name, value):
    mark = check({name: str(value)}, **DATA).marks[name]
    assert mark.verdict == "wrong" and "digits-swapped" in mark.mistakes and "153 for 135" in mark.text


def test_scientific_notation_is_not_called_a_whole_number():
    for mark in (
        check(f"sxy = {value}", x=X * 1000, y=Y * -45).marks["sxy"] for value in ("-4E+07", "-3E+07")
    ):
        assert "whole number" not in mark.text + mark.hint


def test_names_of_spreadsheet_output():
    assert_correct(f"Multiple R = {FIT.rvalue:.4f}", "multiple_r", x=X, y=-Y)
    assert_correct(f"RMSE = {np.sqrt(SSE / 6):.3f}", "rmse", **DATA)
    assert_correct(f"RMSE = {np.sqrt(SSE / 4):.3f}", "s", **DATA)


@pytest.mark.parametrize(
    ("heading", "name", "values"),
    [
        ("(Xi-X)", "dx", X - X.mean()),
        ("(Yi-Y)^2", "dy2", (Y - Y.mean()) ** 2),
        ("(Xi-X)(Yi-Y)", "dxdy", (X - X.mean()) * (Y - Y.mean())),
        ("(Yi-Y)", "residual", Y - FITTED),
        ("(x-x)^2", "dx2", (X - X.mean()) ** 2),
        ("y (predicted)", "fitted", FITTED),
        ("x (rank)", "rank_x", stats.rankdata(X)),
        ("diff", "d", stats.rankdata(X) - stats.rankdata(Y)),
        ("diff^2", "d2", (stats.rankdata(X) - stats.rankdata(Y)) ** 2),
        ("diff", "residual", Y - FITTED),
        ("diff^2", "residual2", (Y - FITTED) ** 2),
    ],
)
def test_column_headings(heading, name, values):
    names = " ".join(f"{name}[{row}]" for row in range(1, 7))
    assert_correct(f"{heading} = {format_values(values)}", names, **DATA)
    rows = zip(range(1, 7), X, format_values(values).split(), strict=True)
    assert_correct(format_table(f"Shop,x,{heading}", rows), names, **DATA)


def test_means_of_products():
    work = f"mean of xy = {(X * Y).mean():.2f}\nmean of x^2 = {(X * X).mean():.2f}"
    assert_correct(work, "mean_xy mean_xx", **DATA)
    slope = (1705 - X.mean() * Y.mean()) / ((X * X).mean() - X.mean() ** 2)
    assert get_verdicts(f"mean of xy = 1705\nslope = {slope:.3f}", **DATA) == {
        "mean_xy": "wrong",
        "b1": "carried",
    }


def test_p_value_of_spearman_coefficient():
    coefficient, p_value = stats.spearmanr(X, Y)
    assert_correct(f"p = {p_value:.4f}", "p_spearman", find="spearman", **DATA)
    assert_correct(f"rs = {coefficient:.4f}\np = {p_value:.4f}", "spearman p_spearman", **DATA)
    assert check(f"p = {FIT.pvalue:.4f}", find="spearman", **DATA).first_wrong == "p_spearman"
    assert_correct(f"p = {FIT.pvalue:.4f}", "p_b1", **DATA)


def test_r2_on_the_original_scale_is_a_convention():
    predicted = np.exp(np.polyval(np.polyfit(X, np.log(Y), 1), X))
    r2 = 1 - ((Y - predicted) ** 2).sum() / ((Y - Y.mean()) ** 2).sum()
    report = check(f"R² = {r2:.5f}", model="exponential", **DATA)
    assert report.first_wrong is None and report.marks["r2"].convention == "original-scale"
    assert "original units" in report.marks["r2"].text


def test_sd_of_y_for_s():
    assert get_first_cause(f"s = {Y.std(ddof=1):.3f}", **DATA) == ("s", "sd-of-y-for-s")
    standard_error = Y.std(ddof=1) / np.sqrt(((X - X.mean()) ** 2).sum())
    assert get_first_cause(f"se_b1 = {standard_error:.4f}", **DATA) == ("se_b1", "sd-of-y-for-s")


def test_squared_correlation_through_the_origin():
    assert get_first_cause(f"r2 = {FIT.rvalue**2:.4f}", no_intercept=True, **DATA) == (
        "r2",
        "squared-correlation",
    )


PRODUCT_ROWS = list(zip(X * Y, X * X, strict=True))


@pytest.mark.parametrize(
    ("headings", "rows", "expected_cause"),
    [
        ("x²,xy", PRODUCT_ROWS, "columns-swapped"),
        ("y,x", list(zip(X, Y, strict=True)), "columns-swapped"),
        ("y²,x²", PRODUCT_ROWS, "other-column"),
        ("xy,x²", [PRODUCT_ROWS[index] for index in (0, 1, 3, 2, 4, 5)], "rows-swapped"),
    ],
)
def test_misplaced_cells_are_named(headings, rows, expected_cause):
    assert get_first_cause(format_table(headings, rows), **DATA)[1] == expected_cause


def test_missing_row_is_named_and_later_rows_are_right():
    report = check(format_table("xy,x²", PRODUCT_ROWS[:2] + PRODUCT_ROWS[3:]), **DATA)
    assert report.first_wrong is None and len(report.marks) == 10
    assert [item.text for item in report.not_checked] == ["Row 3"]
    report = check(["n = 6", f"xy = {format_values(np.delete(X * Y, 2))}"], **DATA)
    assert "row 3 is missing" in report.not_checked[0].reason


@pytest.mark.parametrize(
    "template", ["x = 10 => y = {}", "When x is 10, y = {}", "y = 100.417 + 5.921(10) = {}"]
)
def test_prediction_in_other_words(template):
    report = check(template.format(f"{FIT.intercept + 10 * FIT.slope:.1f}"), **DATA)
    assert report.marks["pred"].verdict == "correct"


def test_formula_with_the_labels_of_another_book_gets_no_remark():
    report = check(f"SSR = {SSE:.1f}\nR2 = 1 - SSR/SST = {FIT.rvalue**2:.3f}", **DATA)
    assert "formula" not in report.marks["r2"].text


def test_tables_of_a_spreadsheet_regression():
    f_value = SSR / (SSE / 4)
    text = f""",df,SS,MS,F,Significance F
Regression,1,{SSR:.1f},{SSR:.1f},{f_value:.3f},{FIT.pvalue:.4f}
Residual,4,{SSE:.1f},{SSE / 4:.1f}
Total,,{SSE + SSR:.1f}

,Coefficients,Standard Error,t Stat
Intercept,{FIT.intercept:.2f},{FIT.intercept_stderr:.2f}
X Variable 1,{FIT.slope:.3f},{FIT.stderr:.3f},{FIT.slope / FIT.stderr:.3f}
"""
    assert_correct(upload(text), "k ssr msr f p_f df sse mse sst b0 se_b0 b1 se_b1 t_b1", **DATA)


@pytest.mark.parametrize("label", ["Mean", "Means", "Average"])
def test_a_row_of_means_is_read_by_its_label(label):
    work = f"Row,x,y,xy\n1,1,2,2\n2,2,4,8\n3,3,5,15\n4,4,8,32\n{label},2.5,4.75,\n"
    marks = check(upload(work), x=[1, 2, 3, 4], y=[2, 4, 5, 8]).marks
    assert {name: mark.verdict for name, mark in marks.items() if "[" not in name} == {
        "mean_x": "correct",
        "mean_y": "correct",
    }
