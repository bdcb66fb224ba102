"""Work as people write it. Every value here is right, so a misreading shows as another name or verdict."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from checking.scores import (
    DX,
    DY,
    INTERCEPT,
    MEAN_X,
    MEAN_Y,
    RESIDUALS,
    SLOPE,
    SSE,
    SXX,
    SXY,
    SYY,
    N,
    R,
    S,
    check,
    get_verdicts,
    upload,
)
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from support import HOURS, SCORES, SCORES_CSV

from handcalc import InputError


def all_correct(names):
    return dict.fromkeys(names.split(), "correct")


@pytest.mark.parametrize(
    ("work", "names"),
    [
        *((text, "mean_x") for text in ("x̄ = 4.2", "xbar: 4.2", "μx ≈ 4.19", r"\bar{x} = 4.1875...")),
        *((text, "mean_x") for text in ("mean_x=67/16", "mean of x = 4 3/16", "x̄ = 33.5/8 = 4.19")),
        *((text, "r2") for text in ("r² = 87%", "R^2 = 87.2 %", "R-squared = .872")),
        *((text, "sum_yy") for text in ("Σy² = 55,695", "sum_yy=55 695", "Σyᵢ² = 5.57 × 10⁴")),
        *((text, "sxx") for text in ("Σ(x − x̄)² = 22.97", "Σ(xi - xbar)^2 = 22.97", "SS_xx = 23.0")),
        *((text, "b1") for text in ("b₁=6,403", "β̂₁ = 6,4", "So the slope = 6.40 (2 d.p.)")),
        *((text, "b1") for text in ("slope (b1) = 6.4 points per hour", "slope = 6.4  # I think")),
        *((text, "residual[4]") for text in ("residual[4] = −5.83", "e₄ = -5.83", "residual 4 = -5.8")),
        *((text, "b1 b0") for text in ("ŷ = 55.8 + 6.4x", "y=6.4*x+55.8", "f(x) = 6.4x + 55.8")),
        *((text, "b1 b0") for text in (r"$\hat{y} = 55.8 + 6.4x$", "Y = 55,8 + 6,4X", "m=6.4; b0=55.8")),
        *((text, "pred") for text in ("ŷ(4.5) = 84.6", "y = 84.6", "when x = 4.5, ŷ = 84.63")),
        ("Σ(x − x̄)(y − ȳ) = 147.06", "sxy"),
        ("Σ(x − x̄) = 0", "total_dx"),
        ("Σx = 33.5, Σy = 661, Σxy = 2,915", "sum_x sum_y sum_xy"),
        ("y = 6.4027x + 55.814 R² = 0.872", "b1 b0 r2"),
        ("x = -7.06 + 0.136y", "b_xy a_xy"),
        ("slope = 147.1/23 = 6.4", "sxx sxy b1"),
        ("slope = Sxy/Sxx\n      = 147.1/23\n      = 6.4", "sxx sxy b1"),
        ("b1 = (8×2915 − 33.5×661)/(8×163.25 − 33.5²) = 6.40", "b1"),
        ("σx = 1.811", "sd_x"),
        ("the standard deviation of x = 1.811", "sd_x"),
        ("standard error of the slope = 1.002", "se_b1"),
        ("slope SE = 1.002", "se_b1"),
        ("slope b = 6.4", "b1"),
        ("residual sum of squares = 138.3", "sse"),
        ("t* = 2.447", "t_crit"),
        ("p < 0.001", "p_b1"),
        ("95% CI for the slope: 3.95 to 8.85", "b1_low b1_high"),
        ("CI for the slope = 6.40 ± 2.45", "b1 b1_margin"),
        ("PI = 84.6 +/- 12.5", "pred pi_margin"),
        ("margin of error of the slope = 2.451", "b1_margin"),
        ("R Square = 0.872\nAdjusted R Square = 0.85\nObservations = 8\nt Stat = 6.39", "n r2 adj_r2 t_b1"),
        ("prediction interval = (72.1, 97.1)", "pi_low pi_high"),
        ("Homework 3\nName: Ana\nDate: 4/1/27\nlet x = hours\n1. x̄ = 4.19\n(b) r = ?", "mean_x"),
    ],
)
def test_statements(work, names):
    assert get_verdicts(work, predict=4.5) == all_correct(names)


def test_the_problems_own_words_and_letters():
    data = {"data": upload(SCORES_CSV), "y": "Test score"}
    assert get_verdicts(["Score = 55.8 + 6.4 Hours", "mean Hours = 4.19"], **data) == all_correct(
        "mean_x b1 b0"
    )
    assert get_verdicts("a = 6.4, b = 55.8", notation="ax-b") == all_correct("b1 b0")
    assert get_verdicts("m = 6.4, b = 55.8", notation="mx-b") == all_correct("b1 b0")
    assert get_verdicts("p = 16.5", line="p = 22 - 1.1t", predict=5) == all_correct("pred")


@pytest.mark.parametrize(
    ("name", "stem"),
    [
        *((name, "pi") for name in ("PI at 5", "PI for ŷ(5)", "PI[2]", "prediction interval when x = 5")),
        *((name, "ci") for name in ("CI at 5", "95% CI for the mean response at x = 5")),
    ],
)
def test_an_interval_belongs_to_the_prediction_that_it_names(name, stem):
    centre = INTERCEPT + SLOPE * 5
    margin = stats.t.ppf(0.975, N - 2) * S * np.sqrt((stem == "pi") + 1 / N + (5 - MEAN_X) ** 2 / SXX)
    ends = get_verdicts(f"{name}: ({centre - margin:.2f}, {centre + margin:.2f})", predict=[4.5, 5])
    assert ends == all_correct(f"{stem}_low[2] {stem}_high[2]")
    halves = get_verdicts(f"{name}: {centre:.2f} ± {margin:.2f}", predict=[4.5, 5])
    assert halves == all_correct(f"pred[2] {stem}_margin[2]")


@pytest.mark.parametrize(
    ("work", "options", "names"),
    [
        (f"ŷ = {INTERCEPT + SLOPE * 5:.2f}", {"predict": [4.5, 5]}, "pred[2]"),
        (f"x = {(80 - INTERCEPT) / SLOPE:.2f}", {"predict_x": 80}, "pred_x"),
        (f"when y = 80, x = {(80 - INTERCEPT) / SLOPE:.2f}", {"predict_x": [70, 80]}, "pred_x[2]"),
        (f"x̂ = {MEAN_X + SXY / SYY * (80 - MEAN_Y):.2f}", {"predict_x": 80}, "pred_x_on_y"),
        (f"residual at x = 5: {RESIDUALS[3]:.2f}", {}, "residual[4]"),
        (f"e(3) = {RESIDUALS[2]:.2f}", {}, "residual[3]"),
        (f"e(3) = {RESIDUALS[HOURS.index(3)]:.2f}", {}, "residual[6]"),
        (f"SE = {S:.3f}", {}, "s"),
        (f"SE = {S / SXX**0.5:.3f}", {}, "se_b1"),
        (f"r = {stats.spearmanr(HOURS, SCORES)[0]:.3f}", {"find": "spearman"}, "spearman"),
        (f"r(6) = {R:.2f}, p < .001", {}, "r p_b1"),
    ],
)
def test_a_loose_name_means_the_nearest_quantity_that_it_fits(work, options, names):
    assert get_verdicts(work, **options) == all_correct(names)


def test_a_bare_p_with_several_predictors():
    xs = [HOURS, [2, 1, 4, 3, 7, 5, 9, 6]]
    fit = sm.OLS(SCORES, sm.add_constant(np.transpose(xs))).fit()
    assert get_verdicts(f"p = {fit.f_pvalue:.5f}", x=xs, y=SCORES) == all_correct("p_f")
    assert get_verdicts(f"p = {fit.pvalues[2]:.4f}", x=xs, y=SCORES) == all_correct("p_b2")


def test_a_fixed_name_has_no_rival():
    assert get_verdicts(f"pred = {INTERCEPT + SLOPE * 5:.2f}", predict=[4.5, 5]) == {"pred": "wrong"}


def test_predicting_at_another_x_is_no_rounding():
    assert get_verdicts("ŷ = 55.81 + 6.403(5) = 87.83", predict=4.5)["pred"] == "wrong"


def test_an_inverse_rounded_to_0_excuses_nothing():
    data = {"x": [5, 3.1, 10.9, 3, 0.7, 8], "y": [535, 575, 759, 522, 434, 439], "no_intercept": True}
    assert get_verdicts("b1 = 0.0", **data) == {"b1": "wrong"}


def test_a_standard_error_rounded_to_0_excuses_nothing():
    xs = [[1, 2, 3, 4, 5, 6, 7, 8], [2, 1, 4, 3, 7, 5, 9, 6]]
    assert "= 0 you get" not in check("b1_low = 1", x=xs, y=SCORES).marks["b1_low"].text


def test_a_wrong_margin_is_paid_for_once():
    margin = 1.96 * S / np.sqrt(SXX)
    report = check(f"margin of error = {margin:.3f}\nCI = ({SLOPE - margin:.3f}, {SLOPE + margin:.3f})")
    assert [mark.verdict for mark in report.marks.values()] == ["wrong", "carried", "carried"]
    assert report.marks["b1_margin"].mistakes == ["z-for-t"]


def test_a_bare_margin_is_ambiguous_beside_a_prediction():
    with pytest.raises(InputError, match="ci_margin for the mean response"):
        check("margin of error = 4.22", predict=4.5)


def test_a_right_value_after_arithmetic_that_does_not_give_it():
    report = check("slope = 23/147.1 = 6.4")
    assert report.marks["b1"].verdict == "correct"
    assert "does not give it" in report.render() and "does not give it" in report.marks["b1"].hint
    assert "does not give it" not in check("slope = 147/23 = 6.40").render()


def test_a_line_through_the_means():
    assert get_verdicts("y − 82.6 = 6.4(x − 4.2)") == {**all_correct("mean_x mean_y b1"), "b0": "rounding"}


X, Y = np.arange(1, 6), np.array([3.1, 4.4, 6.9, 10.2, 15.1])
RATE, START = np.polyfit(X, np.log(Y), 1)
POWER, FACTOR = np.polyfit(np.log(X), np.log(Y), 1)


@pytest.mark.parametrize(
    ("options", "work", "names"),
    [
        ({"model": "exponential"}, f"y = {np.exp(START):.3f}({np.exp(RATE):.3f})^x", "curve_a curve_b"),
        ({"model": "exponential"}, f"y = {np.exp(START):.3f} × {np.exp(RATE):.3f}ˣ", "curve_a curve_b"),
        ({"model": "exponential"}, f"y = {np.exp(START):.3f}e^({RATE:.4f}x)", "b1 curve_a"),
        ({"model": "exponential"}, f"ln y = {START:.3f} + {RATE:.3f}x", "b1 b0"),
        ({"model": "exponential"}, f"Σx ln y = {X @ np.log(Y):.3f}", "sum_xy"),
        ({"model": "power"}, f"y = {np.exp(FACTOR):.3f}x^{POWER:.3f}", "curve_a curve_b"),
        ({"model": "logarithmic"}, "y = {:.3f}lnx + {:.3f}".format(*np.polyfit(np.log(X), Y, 1)), "b1 b0"),
        ({"degree": 2}, "y = {:.3f}x² {:+.3f}x {:+.3f}".format(*np.polyfit(X, Y, 2)), "b0 b1 b2"),
        ({"degree": 2}, f"Σx³ = 225, Σx²y = {X**2 @ Y:.1f}", "sum_xxx sum_xxy"),
        ({"no_intercept": True}, f"y = {X @ Y / (X @ X):.3f}x", "b1"),
    ],
)
def test_each_model(options, work, names):
    assert get_verdicts(work, x=X, y=Y, **options) == all_correct(names)


HEAD = ["x", "y", "x − x̄", "y − ȳ", "(x − x̄)(y − ȳ)"]
ROWS = [
    [str(x), str(y), f"{dx:.4f}", f"{dy:.3f}", f"{dx * dy:.3f}"]
    for x, y, dx, dy in zip(HOURS, SCORES, DX, DY, strict=True)
]
CELLS = " ".join(f"{name}[{row}]" for name in ("dx", "dy", "dxdy") for row in range(1, 9))


def table(rows, separator=","):
    return "".join(separator.join(row) + "\n" for row in rows)


@pytest.mark.parametrize(
    ("text", "more"),
    [
        (table([HEAD, *ROWS]), ""),
        (table([HEAD, *ROWS[::-1]]), ""),
        (table([HEAD, ["n/a", *ROWS[0][1:]], *ROWS[1:]]), ""),
        (table([HEAD, *ROWS], ";").replace(".", ","), ""),
        (table([HEAD, ["---"] * 5, *ROWS], " | "), ""),
        (table([["Xi", "Yi", "Xi-Xbar", "Yi-Ybar", "(Xi-Xbar)*(Yi-Ybar)"], *ROWS], "   "), ""),
        (table([HEAD, *ROWS]) + "33.5,661,,,147.06", "sum_x sum_y sxy"),
        (table([HEAD, *ROWS]) + "33.5,661,,,147.06\n4.19,82.6", "sum_x sum_y mean_x mean_y sxy"),
        (table([HEAD, *ROWS]) + "4.19,82.6\n33.5,661,,,147.06", "sum_x sum_y mean_x mean_y sxy"),
        (table([HEAD, *ROWS]) + "Total,661,,,147.06\n\nslope,6.4", "sum_y sxy b1"),
        (table([HEAD, *ROWS]) + "Σx=33.5,Σy=661,,,Sxy=147.06", "sum_x sum_y sxy"),
        (table([HEAD, *ROWS], "\t") + "Σ = 33.5\tΣ = 661\t\t\tΣ = 147.06\nr = 0.93", "sum_x sum_y sxy r"),
    ],
)
def test_tables(text, more):
    assert get_verdicts(upload(text)) == all_correct(f"{CELLS} {more}")


@pytest.mark.parametrize(
    "text",
    [
        "name,value\nslope,6.4\nintercept,55.8",
        "slope,intercept\n6.4,55.8",
        "value,name\n6.4,slope\n55.8,intercept",
        "Quantity,My answer,Notes\nslope,6.4,easy\nintercept,55.8,",
        "slope,about 6.4\nintercept,55.8\nr,n/a",
        "slope is 6.4\nintercept is 55.8",
    ],
)
def test_lists_of_values(text):
    assert get_verdicts(upload(text)) == all_correct("b1 b0")


def test_a_workbook_with_the_noise_of_its_formulas(tmp_path):
    frame = pd.DataFrame({"x": HOURS, "y": SCORES, "residual": RESIDUALS})
    frame.to_excel(tmp_path / "work.xlsx", index=False)
    floats = {"b1": SLOPE, "b0": INTERCEPT, "sse": SSE * (1 + 1e-14), "Σe": 3.55e-15}
    marks = get_verdicts([tmp_path / "work.xlsx", floats])
    assert (len(marks), set(marks.values())) == (12, {"correct"})


def test_a_column_in_one_line():
    assert get_verdicts("e = " + ", ".join(f"{each:.2f}" for each in RESIDUALS)) == all_correct(
        " ".join(f"residual[{row}]" for row in range(1, 9))
    )


@pytest.mark.parametrize(
    ("work", "words"),
    [
        ("slop=6.4", "Did you mean slope"),
        ("Slope (SE) = 1.002", "not a quantity"),
        ("b=20", "--notation"),
        ("(Σx)² = 1122.25", "part of a formula"),
        ("residual[9]=1", "from 1 to 8"),
        ("residual=1 2 3", "column of 8 values"),
        ("CI = 3.95", "both ends"),
        ("90% CI for the slope = (4.46, 8.35)", "add --confidence 90"),
        ("residual at x = 7: 1.5", "names no row"),
        ("slope = 6.4 ± 1.0", "could mean two things"),
        ("slope=1/0", "divides by zero"),
        ("slope=9^9^9", "too large"),
        ("slope=print('x')", "b1"),
        ("missing.csv", "is no file"),
        (upload(""), "no work"),
        ({"residual": ["1"] * 6000}, "limit"),
    ],
)
def test_refusals(work, words):
    with pytest.raises(InputError, match=re.escape(words)):
        check(work)


NAMES = [
    "slope",
    "b0",
    "x̄",
    "Σxy",
    "r²",
    "ŷ",
    "y",
    "x",
    "e",
    "e₂",
    "dx[3]",
    "p",
    "CI",
    "Total",
    "line",
    "ŷ(4)",
    "",
]
PIECES = [
    *'0123456789.,;=≈<%+-−*/^²√()[]{}:|"# \t\nxye',
    "6.4",
    "24,327",
    "1e3",
    "ln",
    "sqrt(",
    " at ",
    *NAMES,
]
SCRAPS = st.lists(st.sampled_from(PIECES), max_size=9).map("".join)
LINES = st.tuples(st.sampled_from(NAMES), st.sampled_from(["=", " = ", ",", "\t", " "]), SCRAPS).map("".join)


@settings(max_examples=400)
@given(
    st.lists(LINES | SCRAPS | st.text(max_size=12), max_size=3).map("\n".join),
    st.sampled_from(["linear", "power"]),
)
def test_any_text_ends_in_a_report_or_a_refusal(text, model):
    try:
        report = check(upload(text), predict=4, model=model)
    except InputError as error:
        assert str(error)
    else:
        assert report.marks and report.render() and report.to_dict()["marks"]
