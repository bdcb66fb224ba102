"""Each formula of handouts.toml holds for the values that its topic's rules compute."""

import tomllib
from importlib.resources import files

import pytest

from handcalc.api.problems import load_problem
from handcalc.engine.columns import Column
from handcalc.engine.evaluation import evaluate_formula
from handcalc.engine.formula import list_operands, parse_formula, substitute_names

HANDOUTS = tomllib.loads(files("handcalc.topics").joinpath("handouts.toml").read_text("utf-8"))
SAMPLE = "1 2 4 7 9 15 16"

# For each topic: the options of a problem, and the formula over the topic's names of each printed symbol.
CASES = {
    "regression": (
        {"x": "1 2 3 4 6", "y": "2 3 7 8 9", "predict": 5, "inference": True},
        "xbar=mean_x; ybar=mean_y; S_xx=sxx; S_yy=syy; S_xy=sxy; b_1=b1; b_0=b0; yhat=fitted; SSE=sse; "
        "e=residual; SEb=se_b1; t=t_b1; tstar=t_crit; E=b1_margin; E_mean=ci_margin; E_new=pi_margin",
    ),
    "describe": (
        {"x": SAMPLE},
        "xbar=mean_x; s=sd_x; μ=mean_x; σ=sd_x; N=n; max=x_max; min=x_min; IQR=iqr; Q_1=q1; Q_3=q3; "
        "lower fence=fence_low; upper fence=fence_high",
    ),
    "random-variable": (
        {"x": "1 2 5", "probability": "0.2 0.5 0.3"},
        "Px=probability; μ=mu; σ=sigma; EX2=mean_square",
    ),
    "binomial": ({"given": ["n=8", "p=0.3"], "event": "X = 3"}, "P(X = x)=prob; x=3; μ=mu; σ=sigma"),
    "poisson": ({"given": "mu=2.5", "event": "X = 3"}, "P(X = x)=prob; x=3; μ=mu; σ=sigma"),
    "normal": (
        {"given": ["mu=3", "sigma=2"], "event": ["X < 2", "X > 2", "2 < X < 6"]},
        "μ=mu; σ=sigma; x=2; P(X < x)=prob; P(X > x)=prob[2]; P(a < X < b)=prob[3]; "
        "below_a=prob; below_b=z_below(1.5)",
    ),
    "goodness-of-fit": ({"x": "10 20 33", "expected": "1 2 2"}, "O=x; E=expected; p_0=ratio/parts"),
    "independence": ({"x": ["10 20 33", "12 9 30"]}, "O=x; E=expected"),
}
# Parts that need other options or symbols than the rest of their topic.
PART_CASES = {
    ("regression", "Intervals at one value of x"): ({}, "x=at_x"),
    ("describe", "Spread of a population"): ({"divisor": "n"}, ""),
    ("normal", "Percentiles"): ({"event": None, "percentile": 90}, "p=0.9; x=percentile"),
    ("normal", "The mean of a sample of n"): (
        {"given": ["mu=3", "sigma=2", "n=9"], "event": "X < 2"},
        "SE=se; xbar=2",
    ),
    ("independence", "Expected counts"): ({}, "E=listed(expected, 2); row=row1; column=column2"),
}
PARTS = [(topic, part) for topic in HANDOUTS if topic != "symbols" for part in HANDOUTS[topic]["part"]]


def parse_symbols(text):
    return dict(entry.rsplit("=", 1) for entry in text.split("; ") if entry)


@pytest.mark.parametrize(("topic", "part"), PARTS, ids=[f"{topic}: {part['title']}" for topic, part in PARTS])
def test_formulas_agree_with_the_rules(topic, part):
    options, symbol_text = CASES[topic]
    part_options, part_symbol_text = PART_CASES.get((topic, part["title"]), ({}, ""))
    symbols = parse_symbols(symbol_text) | parse_symbols(part_symbol_text)
    problem = load_problem(None, {"topic": topic, **options, **part_options})
    calculation = problem.topic.build_model(problem).create_calculation()

    def evaluate_side(source):
        if source in symbols:
            formula = parse_formula(symbols[source])
        else:
            formula = substitute_names(
                parse_formula(source), lambda name: parse_formula(symbols.get(name.name, name.name))
            )
        for operand in list_operands(formula):
            assert calculation.compute_step(operand.name), operand.name
        value = evaluate_formula(formula, calculation.values)
        return [float(cell) for cell in (value if isinstance(value, Column) else [value])]

    for line in part["lines"]:
        left_value, *right_values = map(evaluate_side, line.split(" := "))
        assert right_values
        for right_value in right_values:
            assert right_value == pytest.approx(left_value, rel=1e-12), line
