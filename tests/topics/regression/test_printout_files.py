"""Software output as the problem. The printouts are formatted from a SciPy fit."""

from io import BytesIO

import openpyxl
import pytest
from scipy import stats
from support import flatten_text

import handcalc
from handcalc.api.problems import load_problem
from handcalc.inputs.model import Upload
from handcalc.web.form_builder import build_form
from handcalc.web.page import Page
from handcalc.web.problem_form import build_problem

X, Y = [2, 3, 5, 6, 8, 9, 11, 14], [9, 7, 13, 10, 17, 12, 20, 18]
FIT = stats.linregress(X, Y)
R2, T0, T1 = FIT.rvalue**2, FIT.intercept / FIT.intercept_stderr, FIT.slope / FIT.stderr
P0, SST, ADJUSTED_R2 = 2 * stats.t.sf(T0, 6), 7 * stats.tvar(Y), 1 - (1 - R2) * 7 / 6
SSE = SST * (1 - R2)
S = (SSE / 6) ** 0.5
INTERCEPT_ROW = f"{FIT.intercept:.4f} {FIT.intercept_stderr:.4f}  {T0:.2f}  {P0:.3f}"
SLOPE_ROW = f"{FIT.slope:.4f} {FIT.stderr:.4f}  {T1:.2f}  {FIT.pvalue:.3f}"
SHORT_MINITAB = f"""Predictor  Coef  SE Coef  T  P
Constant  {INTERCEPT_ROW}
Rain  {SLOPE_ROW}

S = {S:.3f}   R-Sq = {R2:.1%}   R-Sq(adj) = {ADJUSTED_R2:.1%}
"""
MINITAB = f"""Regression Analysis: Yield versus Rain
Coefficients
Term  Coef  SE Coef  T-Value  P-Value  VIF
Constant  {INTERCEPT_ROW}
Rain  {SLOPE_ROW}  1.00

Model Summary
      S    R-sq  R-sq(adj)  R-sq(pred)
{S:.5f}  {R2:.2%}  {ADJUSTED_R2:.2%}  41.00%

Analysis of Variance
Source  DF  Adj SS  Adj MS  F-Value  P-Value
Regression  1  {SST - SSE:.2f}  {SST - SSE:.2f}  {T1**2:.2f}  {FIT.pvalue:.3f}
Error  6  {SSE:.2f}  {SSE / 6:.3f}
Total  7  {SST:.2f}
"""
R_SUMMARY = f"""Call:
lm(formula = Yield ~ Rain, data = farm)

Residuals:
    Min      1Q  Median      3Q     Max
-2.9 -2.0  0.1  1.9  3.0

Coefficients:
            Estimate Std. Error t value Pr(>|t|)
(Intercept) {INTERCEPT_ROW} *
Rain        {SLOPE_ROW} **
---
Signif. codes:  0 ‘***’ 0.001 ‘**’ 0.01 ‘*’ 0.05 ‘.’ 0.1 ‘ ’ 1

Residual standard error: {S:.3f} on 6 degrees of freedom
Multiple R-squared:  {R2:.4f},\tAdjusted R-squared:  {ADJUSTED_R2:.4f}
F-statistic: {T1**2:.2f} on 1 and 6 DF,  p-value: {FIT.pvalue:.6f}
"""
EXCEL_ROWS = [
    ["SUMMARY OUTPUT"],
    ["Multiple R", FIT.rvalue],
    ["R Square", R2],
    ["Adjusted R Square", ADJUSTED_R2],
    ["Standard Error", S],
    ["Observations", 8],
    ["ANOVA"],
    ["", "df", "SS", "MS", "F", "Significance F"],
    ["Regression", 1, SST - SSE, SST - SSE, T1**2, FIT.pvalue],
    ["Residual", 6, SSE, SSE / 6],
    ["Total", 7, SST],
    ["", "Coefficients", "Standard Error", "t Stat", "P-value", "Lower 95%", "Upper 95%"],
    ["Intercept", FIT.intercept, FIT.intercept_stderr, T0, P0, 1.9, 10.9],
    ["X Variable 1", FIT.slope, FIT.stderr, T1, FIT.pvalue, 0.4, 1.5],
]


def format_excel(delimiter):
    return "\n".join(delimiter.join(map(str, row)) for row in EXCEL_ROWS).encode()


def build_workbook():
    workbook, stream = openpyxl.Workbook(), BytesIO()
    for row in EXCEL_ROWS:
        workbook.active.append(row)
    workbook.save(stream)
    return stream.getvalue()


@pytest.mark.parametrize(
    "content",
    [MINITAB.encode(), R_SUMMARY.encode(), *map(format_excel, ("\t", ",", "  ")), build_workbook()],
    ids=["minitab", "r", "excel-paste", "excel-csv", "excel-text", "workbook"],
)
def test_printout_is_read_as_givens(content):
    solution = handcalc.solve(Upload(content), predict=10)
    assert "These figures are given" in flatten_text(solution)
    expected = {
        "pred": FIT.intercept + 10 * FIT.slope,
        "b1_high": FIT.slope + stats.t.ppf(0.975, 6) * FIT.stderr,
        "s": S,
        "r2": R2,
        "adj_r2": ADJUSTED_R2,
    }
    assert {name: float(solution[name]) for name in expected} == pytest.approx(expected, rel=1e-3)
    assert "reject H₀" in flatten_text(solution)


def test_given_test_has_hypotheses_and_conclusion():
    text = flatten_text(handcalc.solve(Upload(SHORT_MINITAB.encode())))
    assert "β₁ ≠ 0" in text
    assert "Since p < 0.05, reject H₀." in text
    assert "confident" not in text


def test_null_slope_replaces_the_printed_test():
    solution = handcalc.solve(Upload(MINITAB.encode()), null_slope="0.5")
    assert float(solution["t_b1"]) == pytest.approx((FIT.slope - 0.5) / FIT.stderr, rel=1e-3)


def test_worksheet_asks_for_blank_cells():
    source = Upload(SHORT_MINITAB.replace(f"{T1:.2f}", "?").encode())
    assert float(handcalc.solve(source)["t_b1"]) == pytest.approx(T1, rel=1e-3)
    assert f"{FIT.stderr:.4f} ? {FIT.pvalue:.3f}" in flatten_text(handcalc.worksheet(source))


def test_short_row_is_refused():
    with pytest.raises(handcalc.InputError, match="has 3 of its 4 values"):
        handcalc.solve(Upload(SHORT_MINITAB.replace(f"{T1:.2f}", "").encode()))


def test_data_with_an_estimate_column_is_fitted():
    rows = "".join(f"site{x},{x},{y}\n" for x, y in zip(X, Y, strict=True))
    solution = handcalc.solve(Upload(f"Site,Estimate,SE\n{rows}".encode()), x="Estimate", y="SE")
    assert float(solution["b1"]) == pytest.approx(FIT.slope)


def test_page_reads_a_pasted_printout():
    form = build_form(load_problem(None, {"x": X, "y": Y}))
    form["data"] = R_SUMMARY
    problem = build_problem(Page(form))
    assert problem.data is None
    assert float(problem.givens["b1"].value) == pytest.approx(FIT.slope, abs=1e-4)


def test_software_names_are_accepted_as_givens():
    solution = handcalc.solve(given="R-Sq=75%, SER=2, n=12", find="sst")
    assert float(solution["sst"]) == pytest.approx(2**2 * 10 / 0.25)
