"""The text of regression solutions."""

import pytest
from support import HOURS, SCORES, compute_textbook_line, flatten_text, list_note_kinds

import handcalc

SCORES_PROBLEM = {"x": HOURS, "y": SCORES, "x_name": "Study time", "y_name": "Score"}
# Anscombe's quartet (F. J. Anscombe, 1973)
ANSCOMBE_X = "10 8 13 9 11 14 6 4 12 7 5"
ANSCOMBE = [
    (ANSCOMBE_X, "8.04 6.95 7.58 8.81 8.33 9.96 7.24 4.26 10.84 4.82 5.68", "There is no outlier"),
    (ANSCOMBE_X, "9.14 8.14 8.74 8.77 9.26 8.10 6.13 3.10 9.13 7.26 4.74", "The data bend"),
    (ANSCOMBE_X, "7.46 6.77 12.74 7.11 7.81 8.84 6.08 5.39 8.15 6.42 5.73", "Outlier: row 3"),
    (
        "8 8 8 8 8 8 8 19 8 8 8",
        "6.58 5.76 7.71 8.84 8.47 7.04 5.25 12.5 5.56 7.91 6.89",
        "Without row 8, the other rows",
    ),
]


def render_solution(**options):
    return flatten_text(handcalc.solve(**options))


@pytest.mark.parametrize(
    ("options", "phrase"),
    [
        ({}, "b₀ = ȳ − b₁x̄ ≈ 82.625 − 6.40272 × 4.1875 ≈ 55.8136"),
        ({}, "x̄ = Σx/n = 33.5/8 = 4.1875"),
        ({}, "8.5755 73.5394 too low"),
        ({}, "−5.8272 33.9564 too high"),
        ({}, "run only from 0.5 to 6, so this is an extrapolation"),
        ({}, "strong positive linear association"),
        ({}, "about 87.2% of the variation in Score"),
        (
            {"x_unit": "hours", "y_unit": "%"},
            "1 hour in Study time, the predicted value of Score rises by about 6.4027 percentage points",
        ),
        ({"y_unit": "$", "decimals": 2}, "rises by about $6.40"),
        ({"x_unit": "$1000s"}, "increase of 1 unit (in $1000s) in"),
        ({"y": [-y for y in SCORES]}, "the predicted value of Score falls by about 6.4027"),
        ({"predict": 4.5}, "This is an interpolation"),
        ({"predict": 4.5}, "55.8136 + 6.4027 × 4.5 ≈ 84.6258"),
        ({"predict": [2, 5], "find": "pred_diff"}, "about 19.2082 higher at x = 5 than at x = 2"),
        ({"notation": "ax-b"}, "ŷ = ax + b ≈ 6.4027x + 55.8136"),
        ({"notation": "a-bx"}, "ŷ = a + bx ≈ 55.8136 + 6.4027x"),
        ({"decimal_comma": True}, "ŷ = 55,8136 + 6,4027x"),
        ({"method": "normal-equations"}, "8b₀ + 33.5b₁ = 661 33.5b₀ + 163.25b₁ = 2915"),
        ({"method": "matrix"}, "The matrices"),
        ({"inference": True}, "Since p < 0.05 and |t| > 2.4469, reject H₀"),
        ({"tail": "less"}, "Since p ≥ 0.05 and t ≥ −1.9432, do not reject H₀"),
        ({"no_intercept": True}, "variation in Score, measured from 0"),
        ({"drop": 7}, "Without row 7"),
    ],
)
def test_phrases(options, phrase):
    assert phrase in render_solution(**SCORES_PROBLEM | options)


def test_the_route_through_r_has_its_eight_steps():
    text = render_solution(**SCORES_PROBLEM, method="correlation")
    titles = ["Mean of x", "Mean of y", "Correlation", "Standard deviation of x", "Standard deviation of y"]
    for number, title in enumerate([*titles, "Slope", "Intercept", "The equation"], 1):
        assert f"{number}. {title}" in text


def test_find_prints_only_what_is_needed():
    assert list(handcalc.solve(**SCORES_PROBLEM, find="Sxx")) == ["n", "sum_x", "mean_x", "sxx"]


def test_rounded_equation_is_repeated_with_guard_digits():
    text = render_solution(x=range(2011, 2016), y=[3.12, 3.15, 3.13, 3.19, 3.18], decimals=2)
    assert "ŷ = −29.05 + 0.02x" in text
    assert "Use unrounded values to predict: ŷ = −29.054 + 0.016x" in text


def test_a_rounded_r_is_not_quoted_on_the_wrong_side_of_a_threshold():
    text = render_solution(given={"b1": "0.68", "sd_x": "1.00", "sd_y": "1.00"}, decimals=1)
    assert "r = 0.68. There is a moderate" in text


def test_truncated_table_totals_all_rows():
    data = {"x": range(1, 102), "y": [x * x % 17 for x in range(101)]}
    assert "20 of the 101 rows are shown" in render_solution(**data)
    assert "Total 5151" in render_solution(**data)
    assert "rows are shown" not in render_solution(**data, all_rows=True)


@pytest.mark.parametrize(("x", "y", "phrase"), ANSCOMBE)
def test_anscombe(x, y, phrase):
    text = render_solution(x=x, y=y)
    assert phrase in text
    assert ("before you trust this line" in text) == (y != ANSCOMBE[0][1])


def test_an_outlier_is_compared_but_never_dropped():
    solution = handcalc.solve(x=[1, 2, 3, 4, 5], y=[2, 4, 60, 8, 10])
    assert solution["n"].shown == "5"
    assert solution.to_dict()["without"]["equation"] == "0 + 2*x"


def test_flat_y_has_a_line_but_no_r():
    for method in "deviations", "correlation", "z-scores":
        solution = handcalc.solve(x=[1, 2, 4], y=[5, 5, 5], method=method)
        assert (solution.equation, "undefined" in list_note_kinds(solution)) == ("5 + 0*x", True)
        assert "Every value of y is the same" in flatten_text(solution)


def test_an_insignificant_r_warns_against_predicting():
    assert "not-significant" in list_note_kinds(
        handcalc.solve(x=[1, 2, 3, 4], y=[3, 1, 4, 2], inference=True)
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"x": [1], "y": [2]}, "no slope"),
        ({"x": [2, 2, 2], "y": [1, 2, 3]}, "Every value of x is 2, so no slope"),
        ({"x": [1, 2, 2], "y": [1, 2, 3], "degree": 2}, "needs 3 different values"),
        (
            {"data": {"a": [1, 2, 3, 5], "b": [3, 5, 7, 11], "y": [1, 3, 2, 5]}, "x": ["a", "b"]},
            "a and b are collinear",
        ),
        ({"x": [1, 2, 3], "y": [4, -1, 2], "model": "power"}, "-1, in row 2 of the data, has no logarithm"),
        ({"x": [1, 2, 3], "y": [4, 1, 2], "model": "power", "predict": 0}, "0 has no logarithm"),
        ({"x": [1e-9, 2e-9], "y": [1, 2], "model": "exponential"}, "too large or too small"),
        ({"x": [1, 2], "y": [4, 1], "inference": True}, "at least 3 points"),
        ({"x": [0.1, 0.2, 0.3], "y": [4, 1, 2], "decimals": 1, "round_steps": True}, "more digits"),
        (SCORES_PROBLEM | {"model": "power", "degree": 2}, "--degree cannot be combined with --model"),
        (SCORES_PROBLEM | {"method": "z-scores", "degree": 2}, "--method z-scores cannot fit a polynomial"),
        (SCORES_PROBLEM | {"log_base": "10"}, "--log-base applies only"),
        (SCORES_PROBLEM | {"given": "n=8"}, "--given cannot be combined with data"),
        (SCORES_PROBLEM | {"line": "y = x", "inference": True}, "--inference"),
        (SCORES_PROBLEM | {"find": "b1", "alpha": "0.1"}, "--alpha has no effect"),
        (SCORES_PROBLEM | {"find": "slop"}, "Did you mean slope"),
        (SCORES_PROBLEM | {"find": "pred"}, "add --predict"),
        ({"line": "y = 1 + x1 + 2x2", "predict": 3}, "--predict needs 2 numbers"),
        ({}, "State a problem"),
    ],
)
def test_input_errors(options, message):
    with pytest.raises(handcalc.InputError) as error_info:
        handcalc.solve(**options)
    assert message in str(error_info.value)


YEARS, SALES = [2015, 2016, 2017, 2018, 2019], [12.1, 13.4, 15.2, 15.9, 17.8]


@pytest.mark.parametrize(
    ("x", "name", "code"),
    [
        (YEARS, "Year", "x = Year - 2017"),
        (YEARS, "Year", "t = (year - 2015)/2"),
        (YEARS, "Year", "Year = 2017 + t"),
        (YEARS, "x", "u = x - 2017"),
        (YEARS, "x", "X = x - 2017"),
        (YEARS, "x", "u = x/1000"),
        ([-2, -1, 0, 1, 2], "x", "x = g - 2017"),
        ([-2, -1, 0, 1, 2], "x", "g = x + 2017"),
        ([1, 2, 3, 4, 5], "u", "u = g - 2014"),
    ],
)
def test_data_may_be_coded_already_or_not_yet(x, name, code):
    intercept, slope = compute_textbook_line(YEARS, SALES)
    solution = handcalc.solve({name: x, "Sales": SALES}, y="Sales", code=code, predict=2022)
    assert solution["pred"].exact == intercept + slope * 2022
    assert "The coding is" in flatten_text(solution)


@pytest.mark.parametrize(
    ("y", "is_flagged"), [([2, 4, 5, 8], False), ([20, 40, 50, 80], False), ([1, 2, 3, 100], True)]
)
def test_collinear_triple_does_not_make_the_fourth_point_an_outlier(y, is_flagged):
    assert ("outlier" in list_note_kinds(handcalc.solve(x=[1, 2, 3, 4], y=y))) == is_flagged


@pytest.mark.parametrize(
    ("options", "expected_text", "absent_text"),
    [
        ({"x": [1, 2, 3, 4, 5, 20], "y": [2, 4, 5, 4, 6, 1]}, "depends heavily on row 6", "no single point"),
        (
            {"x": range(6), "y": [10, 8, 7, 5, 4, 1], "tail": "greater"},
            "do not reject",
            "do not use the line",
        ),
        ({"x": [1, 2, 3], "y": [2, 4, 6], "inference": True}, "Undefined here", "between 2 and 2"),
        (
            {"x": YEARS, "y": [1, 2, 2, 4, 4.17], "decimals": 1, "predict": 2020},
            "rounded coefficients would give",
            "only by rounding",
        ),
        ({"line": "y = 1e100*1e100*1e100*1e100 + x"}, "Intercept", "run 5"),
        ({"x": [1, 2, 3], "y": [2, 5, 5], "find": "residual[2]"}, "In row 2: e = y − ŷ = 5 − 4 = 1", "below"),
        ({"given": "b1=2, se_b1=0.5, t_crit=2.2", "find": "margin of error"}, "2.2 × 0.5 = 1.1", "limit"),
        ({"line": "y = 20 - 3x", "given": "r=0.9"}, "opposite signs", "positive linear"),
        ({"line": "y = 1 + 3x", "notation": "mx-c", "predict": 2}, "mx + c = 3 × 2 + 1", "c + mx"),
        ({"line": "y = 1 + 3x", "x_unit": "in", "y_unit": "$ million"}, "$3 million", "1 in in"),
        ({"given": "ssr=120, sse=30, n=12", "inference": True}, "helps to predict", "Test the correlation"),
        ({"given": "b1=1.8, s=3.2, n=15, sxx=220", "inference": True}, "3.2/√220", "Analysis of variance"),
        ({"given": "n=8, sxx=40, syy=100, sxy=50", "find": "t_b1"}, "SSE = SST − SSR", "√F"),
        ({"given": "b1=2, se_b1=0.5, t_crit=1.812", "find": ["b1_low", "b1_high"]}, "given critical", "95%"),
        ({"given": "b1=2.101, se_b1=1, n=20", "decimals": 2}, "before rounding", "too few"),
        ({"given": ["Σ(x-x̄)²=40", "Σ(x-x̄)(y-ȳ)=20"], "find": "b1"}, "20/40", "too few"),
        (
            {
                "given": [
                    "n=4, sum_x1=10, sum_x2=8, sum_y=20",
                    "sum_x1x1=30, sum_x2x2=22, sum_x1x2=23, sum_x1y=57, sum_x2y=45",
                ],
                "find": "b1",
            },
            "Determinant",
            "matrices",
        ),
    ],
)
def test_solution_text(options, expected_text, absent_text):
    text = flatten_text(handcalc.solve(**options))
    assert expected_text in text
    assert absent_text not in text


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"x": YEARS, "y": SALES, "figures": 2, "round_steps": True}, "outside the data"),
        ({"x": YEARS, "y": SALES, "find": "sxx", "inference": True}, "--inference has no effect"),
        ({"x": YEARS, "y": SALES, "find": "residual[99]"}, "rows run from 1"),
        ({"given": "r=0.45, n=25", "null_slope": 1}, "--null-slope"),
        ({"given": "r=0.45, n=25", "confidence": 90}, "--alpha"),
        ({"given": "ssr=198.38, mse=3.94, r=-0.95", "find": "n"}, "df = 5.4395"),
        ({"line": "C = 25 + 0.15m", "notation": "mx-c"}, "m is a variable"),
        ({"line": "log y = 0.3 + 0.2x"}, "set --log-base"),
        (
            {"data": handcalc.Upload(b"x,y\n1,52\n2,55\n3,61\n4,70\n10,238\n2.5,59.5\n")},
            "row 6 are the totals",
        ),
        ({"data": handcalc.Upload(b"x,y\n1,52\n2,55\n4,61\n\n2.33,56\n")}, "row 6 are the averages"),
        ({"data": handcalc.Upload(b"Name,x,y\nAl,1,52\nBo,2,55\nCy,4,61\n,7,168\n")}, "row 5 are the totals"),
        ({"data": handcalc.Upload(b"Name,x,y\nAl,away,-\nBo,2,55\nCy,3,61\nDi,4,70\n")}, r"row 2 \(Al\)"),
        ({"data": handcalc.Upload(b"x y\n1 1 200\n2 1 500\n3 2 100\n")}, "which of the columns"),
    ],
)
def test_misleading_input_is_rejected(options, message):
    with pytest.raises(handcalc.InputError, match=message):
        handcalc.solve(**options)
