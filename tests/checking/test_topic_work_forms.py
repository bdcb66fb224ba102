"""The default parsing hooks read natural work on topics that have only declarations."""

import pytest

from handcalc.api.problems import load_problem
from handcalc.checking.parsing.work_loader import parse_work
from handcalc.checking.reference_solution import ReferenceSolution

MEAN = {"topic": "mean", "x": "62 64 66 68 75", "x_name": "mass", "null": "65", "confidence": "95"}
ANOVA = {
    "topic": "anova",
    "x": ["12 15 11 14", "17 19 16 20 18", "13 16 15 12"],
    "group_name": ["Oak", "Elm", "Ash"],
}
ANOVA_CELLS = "ssb=64.6 df_b=2 msb=32.3 f=10.8 p=0.003 ssw=30 df_w=10 msw=3 sst=94.6 df_t=12"


def parse_values(work, options):
    """Return the values as `label=text` words, and the texts of the unchecked items."""
    parsed = parse_work(work, ReferenceSolution(load_problem(None, options)))
    values = " ".join(f"{value.label}={value.text}" for value in parsed.submitted_values)
    return values, [item.text for item in parsed.unchecked]


@pytest.mark.parametrize(
    ("work", "expected"),
    [
        ("x̄ = 67, s = 5, n = 5", "mean_x=67 sd_x=5 n=5"),
        ("s² = 25", "var_x=25"),
        ("Σ(xᵢ − x̄)² = 100", "sxx=100"),
        ("Σx² = 22545", "sum_xx=22545"),
        ("SE = s/√n = 5/√5 = 2.24", "se=2.24"),
        ("standard error of the mean = 2.24", "se=2.24"),
        ("The mean mass is 67.0.\ndf = 4", "mean_x=67.0 df=4"),
        ("t(4) = 0.89 < 2.776", "df=4 t=0.89"),
        ("t* = ±2.776", "t_crit=2.776"),
        ("t_0.025 = 2.776", "t_crit=2.776"),
        ("p > 0.05\nt = 0.89", "p=> 0.05 t=0.89"),
        ("p-value = 42%", "p=42%"),
        ("CI = (60.8, 73.2)", "ci_low=60.8 ci_high=73.2"),
        ("95% CI for μ = (60.8, 73.2) g", "ci_low=60.8 ci_high=73.2"),
        ("95% confidence interval for the population mean = 67 ± 6.21", "mean_x=67 margin=6.21"),
        ("x̄ ± E = 67 ± 6.21", "mean_x=67 margin=6.21"),
        ("n = 5\n60.8 < μ < 73.2", "n=5 ci_low=60.8 ci_high=73.2"),
    ],
)
def test_mean_statement_is_parsed(work, expected):
    assert parse_values(work, MEAN) == (expected, [])


@pytest.mark.parametrize("line", ["H0: μ = 65", "H1: μ ≠ 65", "μ = 65", "CI for the variance = (9, 206)"])
def test_mean_line_is_unchecked(line):
    assert parse_values(f"{line}\nx̄ = 67", MEAN) == ("mean_x=67", [line])


def test_sorted_deviation_table_is_matched_by_its_data():
    work = "n = 5\nx,x − x̄\n75,8\n68,1\n66,-1\n64,-3\n62,-5\n"
    assert parse_values(work, MEAN) == ("n=5 dx[5]=8 dx[4]=1 dx[3]=-1 dx[2]=-3 dx[1]=-5", [])


def test_total_of_an_undeclared_column_is_parsed():
    work = "n = 5\ni,x,x²\n1,62,3844\n2,64,4096\n3,66,4356\n4,68,4624\n5,75,5625\nTotal,335,22545\nMean,67,\n"
    assert parse_values(work, MEAN) == ("n=5 mean_x=67 sum_xx=22545 sum_x=335", ["x²"])


@pytest.mark.parametrize(
    ("work", "expected"),
    [
        ("SS between = 64.6, SS within = 30", "ssb=64.6 ssw=30"),
        ("Between-groups sum of squares = 64.6", "ssb=64.6"),
        ("mean of group 2 = 18", "mean2=18"),
        ("Elm mean = 18", "mean2=18"),
        ("x̄₂ = 18", "mean2=18"),
        ("s₂² = 2.5", "var2=2.5"),
        ("Group 1: x̄ = 13, s = 1.83\nx̄ = 15.2", "mean1=13 sd1=1.83 grand_mean=15.2"),
        ("Elm:\nn = 5\nmean = 18\n\nmean = 15.2", "n2=5 mean2=18 grand_mean=15.2"),
        ("F(2, 10) = 10.8, p < 0.01", "df_b=2 df_w=10 f=10.8 p=< 0.01"),
        ("dx1 = -1 2 -2 1", "dx1[1]=-1 dx1[2]=2 dx1[3]=-2 dx1[4]=1"),
        ("k = 3\nGroup,n,Mean\nOak,4,13\n2,5,18\n", "k=3 n1=4 mean1=13 n2=5 mean2=18"),
        (
            "k = 3\ni,Oak,x1 − x̄1\n1,12,-1\n2,15,2\n3,11,-2\n4,14,1\nTotal,52,\n",
            "k=3 sum1=52 dx1[1]=-1 dx1[2]=2 dx1[3]=-2 dx1[4]=1",
        ),
    ],
)
def test_anova_statement_is_parsed(work, expected):
    assert parse_values(work, ANOVA) == (expected, [])


def test_square_is_not_parsed_as_a_group_number():
    assert parse_values("s² = 3\nk = 3", ANOVA) == ("k=3", ["s² = 3"])


@pytest.mark.parametrize(
    "table",
    [
        "Source,SS,df,MS,F,p\nBetween,64.6,2,32.3,10.8,0.003\nWithin,30,10,3,,\nTotal,94.6,12,,,",
        "Source SS df MS F p\nBetween 64.6 2 32.3 10.8 0.003\nWithin 30 10 3\nTotal 94.6 12",
        "| Source | Sum of squares | df | Mean square | F | Sig. |\n|---|---|---|---|---|---|\n"
        "| Between groups | 64.6 | 2 | 32.3 | 10.8 | 0.003 |\n| Within groups | 30 | 10 | 3 | | |\n"
        "| Total | 94.6 | 12 | | | |",
        "Source          SS    df  MS    F     P-value\nBetween groups  64.6  2   32.3  10.8  0.003\n"
        "Error           30    10  3\nTotal           94.6  12",
    ],
)
def test_anova_table_is_parsed(table):
    assert parse_values(f"k = 3\n{table}", ANOVA) == (f"k=3 {ANOVA_CELLS}", [])
