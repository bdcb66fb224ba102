"""Labels and layouts that students write. Expected values come from SciPy."""

import pytest
from scipy import stats
from support import flatten_text

import handcalc

XS, YS = [2, 3, 5, 7, 8, 10, 12], [41, 38, 36, 27, 29, 20, 19]
FIT = stats.linregress(XS, YS)
SLOPE, INTERCEPT, T = f"{FIT.slope:.2f}", f"{FIT.intercept:.2f}", f"{-FIT.slope / FIT.stderr:.2f}"
T_CRITICAL = stats.t.ppf(0.975, len(XS) - 2)
SSE = sum((y - FIT.intercept - FIT.slope * x) ** 2 for x, y in zip(XS, YS, strict=True))
SSR = sum((y - sum(YS) / len(YS)) ** 2 for y in YS) - SSE


def check_work(work, **options):
    return handcalc.check(x=XS, y=YS, work=work, **options)


def get_verdicts(work, **options):
    report = check_work(work, **options)
    assert not report.not_checked
    return {name: mark.verdict for name, mark in report.marks.items()}


@pytest.mark.parametrize("separator", [" ", ",", "\t"])
@pytest.mark.parametrize("label", [["Total"], ["Σ"], ["Sum:"], ["Σ", "="]])
def test_label_before_a_full_row_of_totals(label, separator):
    rows = [[x, y, x * y, x * x] for x, y in zip(XS, YS, strict=True)]
    table = [["x", "y", "xy", "x²"], *rows, [*label, *map(sum, zip(*rows, strict=True))]]
    verdicts = get_verdicts("\n".join(separator.join(map(str, row)) for row in table))
    assert {"sum_x", "sum_y", "sum_xy", "sum_xx"} <= verdicts.keys()
    assert set(verdicts.values()) == {"correct"}


@pytest.mark.parametrize(
    ("work", "names"),
    [
        (f"|t| = {T}", "t_b1"),
        (f"|t| = {T} > 2.571", "t_b1"),
        (f"|t| = {T} > t* = {T_CRITICAL:.3f}", "t_b1 t_crit"),
        (f"|t| = |-{T}| = {T}", "t_b1"),
        (f"abs(t) = 2.3291/0.2306 = {T}", "t_b1"),
        (f"|r| = {-FIT.rvalue:.3f} > 0.754", "r"),
        (f"The slope is {SLOPE}", "b1"),
        (f"The intercept is about {INTERCEPT}.", "b0"),
        (f"X Variable 1 = {FIT.slope:.5f}", "b1"),
        (f"CORREL(A2:A8,B2:B8) = {FIT.rvalue:.4f}", "r"),
        (f"STEYX = {(SSE / 5) ** 0.5:.4f}", "s"),
        (f"Lower 95% = {FIT.slope - T_CRITICAL * FIT.stderr:.4f}", "b1_low"),
        (f"Upper 95% = {FIT.intercept + T_CRITICAL * FIT.intercept_stderr:.4f}", "b0_high"),
        (f"a = {INTERCEPT}, b = {SLOPE}", "b0 b1"),
        (f"a = {SLOPE}, b = {INTERCEPT}", "b0 b1"),
        (f"m = {SLOPE}, c = {INTERCEPT}", "b0 b1"),
        (f"y=ax+b\na={SLOPE}\nb={INTERCEPT}", "b0 b1"),
        (f"b = (7*1225 - 47*210)/(7*395 - 47^2) = {SLOPE}", "b1"),
    ],
)
def test_correct_work(work, names):
    assert get_verdicts(work) == dict.fromkeys(names.split(), "correct")


@pytest.mark.parametrize(
    ("work", "name"),
    [
        ("|t| = 14.7", "t_b1"),
        (f"|t| = -{T}", "t_b1"),
        (f"a = 51.7, b = {SLOPE}", "b0"),
        (f"m = {SLOPE}, b = 51.7", "b0"),
        (f"y = ax + b\na = {INTERCEPT}\nb = {SLOPE}", "b1"),
    ],
)
def test_wrong_work(work, name):
    assert check_work(work).first_wrong == name


@pytest.mark.parametrize(
    ("work", "message"),
    [
        ("a = 7, b = 12", "Books differ"),
        ("c = 12", "Books differ"),
        ("Lower 90% = -2.79", "confidence level"),
        ("my work 2.txt", "is no file"),
    ],
)
def test_ambiguous_work_is_refused(work, message):
    with pytest.raises(handcalc.InputError, match=message):
        check_work(work)


@pytest.mark.parametrize(
    ("work", "expected"),
    [
        (f"|t| = {T}", f"|t| {T} 10.1"),
        (f"SSE = {SSR:.2f}", f"SSE {SSR:.2f}"),
        (f"b = {SLOPE}", "the letter b for the coefficient of x"),
    ],
)
def test_report_shows_the_written_label(work, expected):
    assert expected in flatten_text(check_work(work).render("text"))


@pytest.mark.parametrize(
    ("work", "name", "error_id"),
    [
        (f"r² = {-FIT.rvalue:.3f}", "r2", "r-for-r2"),
        (f"r = {-(FIT.rvalue**2):.3f}", "r", "r2-for-r"),
        (f"y = {SLOPE}x", "b0", "intercept-left-out"),
    ],
)
def test_diagnosis(work, name, error_id):
    assert check_work(work).marks[name].mistakes[0] == error_id
