"""Seeded properties: results are exact, methods agree, and every printed line is reproducible."""

from decimal import Decimal
from fractions import Fraction

import pytest
import sympy
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from support import HOURS, SCORES, compute_textbook_line, evaluate_printed_line, list_irreproducible_steps

import handcalc
from handcalc.engine.columns import Column
from handcalc.engine.evaluation import evaluate_formula
from handcalc.engine.formula import list_operands
from handcalc.engine.real import Real
from handcalc.topics.regression.formula_sheet import build_rule_table
from handcalc.topics.regression.variant import RegressionVariant

METHODS = RegressionVariant().methods


@st.composite
def draw_column(draw, count, positive=False):
    scale = Decimal(10) ** draw(st.sampled_from([0, 0, 0, -1, -2, -7, 5]))
    offset = draw(st.sampled_from([0, 0, 2000]))
    values = draw(st.lists(st.integers(1 if positive else -60, 99), min_size=count, max_size=count))
    return [(value + offset) * scale for value in values]


@st.composite
def draw_pairs(draw, min_count=2, positive=False):
    count = draw(st.integers(min_count, 9))
    xs = draw(draw_column(count, positive))
    assume(len(set(xs)) >= min_count)
    return {"x": xs, "y": draw(draw_column(count, positive))}


precisions = st.one_of(
    st.just({}),
    st.builds(dict, decimals=st.integers(0, 12)),
    st.builds(dict, figures=st.integers(1, 12)),
)


@given(draw_pairs())
def test_every_method_gives_exactly_the_textbook_line(data):
    line = tuple(map(sympy.Rational, compute_textbook_line(data["x"], data["y"])))
    for method in METHODS:
        solution = handcalc.solve(**data, method=method)
        assert (solution["b0"].exact, solution["b1"].exact) == line


@settings(max_examples=250)
@given(draw_pairs(min_count=3), precisions, st.sampled_from(METHODS), st.booleans())
def test_every_line_is_reproducible(data, precision, method, inference):
    solution = handcalc.solve(
        **data, **precision, method=method, inference=inference, predict="7.5", predict_x=3
    )
    assert not list_irreproducible_steps(solution)
    assert "Working" in str(solution)


@settings(max_examples=150)
@given(
    draw_pairs(min_count=5, positive=True),
    precisions,
    st.sampled_from(
        [
            {"model": "exponential"},
            {"model": "exponential", "log_base": "10"},
            {"model": "power", "method": "matrix"},
            {"model": "logarithmic", "method": "z-scores"},
            {"degree": 2},
            {"degree": 3, "method": "normal-equations", "no_intercept": True},
            {"no_intercept": True},
            {"find": ["spearman", "p_spearman"]},
        ]
    ),
)
def test_every_line_of_other_models_is_reproducible(data, precision, options):
    assume(options.get("model") != "exponential" or max(data["x"]) - min(data["x"]) > Decimal("0.5"))
    solution = handcalc.solve(**data, **precision, **options, inference=True, predict=data["x"][0])
    assert not list_irreproducible_steps(solution)
    assert "Working" in str(solution)


@given(draw_pairs(min_count=3), precisions, st.sampled_from(METHODS))
def test_rounded_steps_are_reproducible_or_ask_for_more_digits(data, precision, method):
    try:
        solution = handcalc.solve(**data, **precision, method=method, round_steps=True)
    except handcalc.InputError as error:
        assert "more digits" in str(error)
    else:
        assert not list_irreproducible_steps(solution)
        assert "rounded before it is used" in str(solution)


@given(draw_pairs(), precisions)
def test_the_equation_gives_every_fitted_value(data, precision):
    intercept, slope = compute_textbook_line(data["x"], data["y"])
    equation = handcalc.solve(**data, **precision).equation
    tolerance = Fraction(max(data["y"]) - min(data["y"]) or abs(data["y"][0])) / 1000
    for x in data["x"]:
        error = Fraction(evaluate_printed_line(equation, x=x)) - intercept - slope * Fraction(x)
        assert abs(error) <= tolerance + Fraction(1, 10**300)


@given(draw_pairs(min_count=3))
def test_by_default_only_zero_prints_as_zero(data):
    solution = handcalc.solve(**data, inference=True)
    for quantity in [*solution.steps, *solution.column("residual2")]:
        assert (Decimal(quantity.shown) == 0) == (quantity.exact == 0)


@pytest.mark.parametrize(
    "options",
    [
        {"predict": 4, "predict_x": 70},
        {"y": [-score for score in SCORES], "divisor": "n", "null_slope": 2, "tail": "less"},
        {"no_intercept": True, "predict": 2},
        {"degree": 2, "predict": 2},
        {"model": "power", "predict": 2, "predict_x": 70},
        {"x": [HOURS, [1, 3, 2, 5, 8, 1, 2, 2]], "predict": "2 3"},
        {"x": [HOURS, [1, 3, 2, 5, 8, 1, 2, 2], [4, 4, 1, 0, 9, 2, 7, 3]], "no_intercept": True},
    ],
)
def test_all_the_rules_for_a_name_agree(options):
    """Each inverse rule agrees with the forward rule, and each error variant has known operands."""
    result = handcalc.solve(**{"x": HOURS, "y": SCORES} | options)._context.result
    calculation, rule_table = result.calculation, build_rule_table(result.model.variant)
    assert all(map(calculation.compute_step, rule_table))
    for name, rules in rule_table.items():
        for rule in rules:
            actual, expected = evaluate_formula(rule.formula, calculation.values), calculation.values[name]
            assert list(actual) == list(expected) if isinstance(actual, Column) else actual == expected, rule
            for error_variant in rule.error_variants:
                assert {
                    operand.name for operand in list_operands(error_variant.formula)
                } <= calculation.values.keys(), error_variant
    assert calculation.values["n"] == Real.from_number(8)
