from decimal import Decimal

import mpmath
import pytest

from handcalc.engine.calculation import Calculation
from handcalc.engine.columns import Column
from handcalc.engine.evaluation import evaluate_formula, infer_value_type
from handcalc.engine.formula import FormulaError, FunctionCall, Name, NumberLiteral, parse_formula
from handcalc.engine.layout import format_calculator_syntax, lay_out_formula
from handcalc.engine.layout_nodes import Letter, ScriptNode, Word
from handcalc.engine.planner import Planner
from handcalc.engine.real import Real, UndefinedError
from handcalc.engine.rounding import Precision
from handcalc.engine.rules import Rule, group_rules_by_name
from handcalc.render.plain_text import to_plain_text

COLUMNS = {"x": Column([1, 4, 9]), "y": Column([2, 8, 6]), "short": Column([5, 7])}


def evaluate_source(source):
    return evaluate_formula(parse_formula(source), COLUMNS)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("lambda x: x", "character ':' is not allowed"),
        ("a # b", "character '#' is not allowed"),
        ("a.b", "character '.' is not allowed"),
        ("sqrt(x, k=2)", "no keyword arguments"),
        ("0." + "1" * 300, "more than 200 digits"),
        ("1e400", "exponent beyond"),
        ("1e-" + "9" * 5000, "exponent beyond"),
        ("foo(x)", "function 'foo' is unknown"),
        ("sqrt(x, y)", "'sqrt' takes 1 argument, but has 2"),
        ("t_above(x)", "'t_above' takes 2 arguments, but has 1"),
        ("[]", "1 or more arguments"),
        ("total(3)", "'total' takes a column"),
        ("2(x + 1)", r"\* is missing"),
        ("2x", "is missing"),
        ("", "is missing"),
        ("a // b", "misplaced"),
        ("a, b", "misplaced"),
        ("x[i]", "not an integer literal"),
        ("x[1, 2, 3]", "3 indexes"),
        ("sqrt(" * 21 + "x" + ")" * 21, "nesting depth exceeds 20"),
        ("(" * 500 + "x" + ")" * 500, "nesting depth exceeds 20"),
        ("x" + " + x" * 300, "more than 200 operations"),
        ("-" * 20_000 + "x", "more than 200 operations"),
    ],
    ids=lambda value: value[:20],
)
def test_invalid_formula_names_the_cause(source, message):
    with pytest.raises(FormulaError, match=message):
        parse_formula(source)


def test_python_keyword_is_an_ordinary_name():
    assert parse_formula("lambda*None") == FunctionCall("*", (Name("lambda"), Name("None")))


def test_literal_keeps_all_digits():
    assert parse_formula("0.12345678901234567890123") == NumberLiteral(Decimal("0.12345678901234567890123"))


def test_long_sum_is_not_nesting():
    assert float(evaluate_source("1" + " + 1" * 150)) == 151


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("ceil(3)", 3),
        ("comb(52, 5)", 2598960),
        ("factorial(0) + factorial(6)", 721),
        ("total(comb(9, x))", 9 + 126 + 1),
        ("ceil(10^6*pi)", 3141593),
        ("ceil(3.0000000001)", 4),
        ("ceil(-1.5)", -1),
        ("ceil(sqrt(2))", 2),
        ("ceil(exp(ln(3)))", 3),
        ("count(x) + count(short)", 5),
        ("total(x)/count(x) - total(short)/count(short)", 14 / 3 - 6),
        ("total((x - y)^2/y)", 4),
        ("total(36/x + sqrt(x))", 55),
    ],
)
def test_evaluation(source, expected):
    assert float(evaluate_source(source)) == pytest.approx(expected)


@pytest.mark.parametrize("source", ["x + short", "z_critical(0)", "z_critical(1)", "1/(x - 1)"])
def test_undefined_value(source):
    with pytest.raises(UndefinedError):
        evaluate_source(source)


@pytest.mark.parametrize("z", ["-8", "0", "0.001", "1.96", "40", "3000"])
def test_normal_lookups_have_50_digits(z):
    with mpmath.workdps(70):
        for function, expected in (("z_above", -mpmath.mpf(z)), ("z_below", mpmath.mpf(z))):
            actual = mpmath.mpf(str(evaluate_source(f"{function}({z})").to_decimal()))
            assert abs(actual / mpmath.ncdf(expected) - 1) < 1e-50


@pytest.mark.parametrize("area", ["0.975", "0.5", "0.4999999", "0.025", "1e-300"])
def test_normal_critical_value_has_50_digits(area):
    with mpmath.workdps(70):
        z = mpmath.mpf(str(evaluate_source(f"z_critical({area})").to_decimal()))
        assert abs(mpmath.ncdf(-z) / mpmath.mpf(area) - 1) < 1e-50


@pytest.mark.parametrize("precision", [Precision(2), Precision(figures=2)])
def test_ceiling_gets_guard_digits_and_is_never_rounded(precision):
    # With 10.00 for the ratio, the printed line would give 100.
    rules = group_rules_by_name([Rule("ratio", "a/3", "ratio"), Rule("n", "ceil(ratio^2)", "size")])
    known = {"a": Real.from_number(Decimal("30.001"))}
    step = Calculation(Planner(rules), known, precision).compute_step("n")
    assert format_calculator_syntax(step.calculator_formula) == "ceil(10.0003^2)"
    assert str(step.display_value) == "101"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("ceil(a/b)", "⌈a/b⌉"),
        ("2*z_above(abs(z))", "2P(Z > |z|)"),
        ("z_below(z)", "P(Z < z)"),
        ("z_critical(0.025)", "z_0.025"),
        ("z_critical(1 - p)", "z_(1−p)"),
    ],
)
def test_layout(source, expected):
    assert (
        to_plain_text((lay_out_formula(parse_formula(source), lambda name: Letter(name.name)),)) == expected
    )


def infer_type(source):
    return infer_value_type(parse_formula(source), lambda name: "column" if name in COLUMNS else "scalar")


def test_value_type_is_inferred():
    sources = ["x - m", "total(x - m)/n", "rank(x)", "2*[[a, b], [b, a]]"]
    assert list(map(infer_type, sources)) == ["column", "scalar", "column", "matrix"]


@pytest.mark.parametrize(("source", "message"), [("total(n)", "is a scalar"), ("z_above(x)", "is a column")])
def test_wrong_argument_type_is_rejected(source, message):
    with pytest.raises(FormulaError, match=message):
        infer_type(source)


def test_starred_factor_is_followed_by_a_dot():
    symbols = {"z": ScriptNode(Letter("z"), superscript=Word("∗")), "s": Letter("s")}
    assert to_plain_text((lay_out_formula(parse_formula("z*s"), lambda name: symbols[name.name]),)) == "z∗·s"
