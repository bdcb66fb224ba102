from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from handcalc.engine.formula import FunctionCall, Name, NumberLiteral
from handcalc.errors import InputError
from handcalc.inputs.equations import parse_equation
from handcalc.inputs.expressions import parse_decimal, parse_expression


def format_with_brackets(tree):
    match tree:
        case NumberLiteral(text=text) | Name(text):
            return text
        case FunctionCall("neg", (operand,)):
            return f"(-{format_with_brackets(operand)})"
        case FunctionCall(function, (operand,)):
            return f"{function}[{format_with_brackets(operand)}]"
    left, right = map(format_with_brackets, tree.arguments)
    return f"({left} {tree.function} {right})"


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("147.10/23", "(147.10 / 23)"),
        ("82.6 − 6.4×4.2", "(82.6 - (6.4 * 4.2))"),
        ("6.4 x 4.2", "(6.4 * 4.2)"),
        ("6.4x4.2", "(6.4 * 4.2)"),
        ("6.4(-4.2)", "(6.4 * (-4.2))"),
        ("√(23·1079.9)", "sqrt[(23 * 1079.9)]"),
        ("147/√23√1080", "(147 / (sqrt[23] * sqrt[1080]))"),
        ("147/(7)(1.8)", "(147 / (7 * 1.8))"),
        ("1/7(147)", "((1 / 7) * 147)"),
        ("3/2x", "((3 / 2) * x)"),
        ("8/4/2", "((8 / 4) / 2)"),
        ("8-4-2", "((8 - 4) - 2)"),
        ("SQRT(4)^2", "(sqrt[4] ^ 2)"),
        ("-0.93²", "(-(0.93 ^ 2))"),
        ("2**-3^2", "(2 ^ (-(3 ^ 2)))"),
        ("ln 3 + log100 + log10(5)", "((ln[3] + log10[100]) + log10[5])"),
        ("2 ln x", "(2 * ln[x])"),
        ("4.5x1 + 6.4x_2 - x₃", "(((4.5 * x1) + (6.4 * x2)) - x3)"),
        ("2e-3x", "(2e-3 * x)"),
        ("5e^(0.3x)", "(5 * (e ^ (0.3 * x)))"),
        ("2 hours studied", "(2 * hours studied)"),
        ("3 expenses", "(3 * expenses)"),
        ("[24,327 ÷ 6,4]", "(24,327 / 6,4)"),
        ("87%", "87%"),
        ("b1 x̄", "(b1 * x̄)"),
    ],
)
def test_tree(text, tree):
    assert format_with_brackets(parse_expression(text)) == tree


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "missing"),
        ("1 +", "missing"),
        ("6 4", "missing before 4"),
        ("(1", "not closed"),
        ("1)", "not opened"),
        ("1.2.3", "not a number"),
        ("147/8(23)", "divisor"),
        ("__import__('os')", "no meaning"),
        ("(" * 21 + "1" + ")" * 21, "20 levels"),
        ("√" * 100 + "1", "20 levels"),
        ("1+" * 400 + "1", "limit"),
        ("1" * 2000, "limit"),
        ("9^9^9", "too large"),
        ("(1.0000001^1000)^1000", "too large"),
        ("exp(1e50)", "too large"),
        ("2^(1e100 + 1e30 - 1e100)", "too large"),
    ],
    ids=lambda text: text[:20],
)
def test_rejected(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_expression(text)


@pytest.mark.parametrize(
    ("text", "subject", "constant", "terms"),
    [
        *[
            (f"{left} = 1 + 3x", "y", 1, {"x": 3})
            for left in (
                "y",
                "ŷ",
                "y\u0302",
                "y-hat",
                "y hat",
                "yhat",
                "y_hat",
                "y^",
                "y'",
                r"\hat{y}",
                "f(x)",
                "E(y)",
            )
        ],
        ("3x + 1 = y.", "y", 1, {"x": 3}),
        ("Y ≈ 170 + 4.5x1 + 6.4x_2", "Y", 170, {"x1": "4.5", "x2": "6.4"}),
        ("p = 22 − 1,1t", "p", 22, {"t": "-1.1"}),
        ("predicted price = $22,000 - 1.1 age", "price", 22000, {"age": "-1.1"}),
        ("test score = 55.8 + 6.4(hours studied)", "test score", "55.8", {"hours studied": "6.4"}),
        ("y = 1,234 + 0,5x", "y", "1.234", {"x": "0.5"}),
        ("y = x/2 + 1/3", "y", "1/3", {"x": "1/2"}),
        ("y = 2×10^-3 x + -4", "y", -4, {"x": "0.002"}),
        ("y = 5", "y", 5, {}),
        ("x=(g-60)/4", "x", -15, {"g": "1/4"}),
        ("8x - 10y + 66 = 0", None, 66, {"x": 8, "y": -10}),
        ("3x + 2y = 26", None, -26, {"x": 3, "y": 2}),
    ],
)
def test_equation(text, subject, constant, terms):
    line = parse_equation(text)
    assert (line.text, line.subject, line.constant) == (text, subject, Fraction(constant))
    assert list(line.terms.items()) == [(letter, Fraction(value)) for letter, value in terms.items()]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *[(f"y = {right}", "not linear") for right in ("x²", "x*x", "1/x", "2^x", "x1 x2")],
        ("1 + 3x", "equals sign"),
        ("y = 1 = x", "equals sign"),
        ("y = x/0", "zero"),
        ("1 = 2", "no variable"),
        ("y = 1,234x", "--decimal-mark"),
        ("y = 5% x", "percent"),
    ],
)
def test_equation_rejected(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_equation(text)


@pytest.mark.parametrize(
    ("text", "mark", "expected"),
    [
        ("6.40", None, "6.40"),
        ("24,327", "point", "24327"),
        ("24,327", "comma", "24.327"),
        ("87%", None, "0.87"),
    ],
)
def test_number_keeps_its_typed_digits(text, mark, expected):
    assert str(parse_decimal(text, mark)) == expected


trees = st.recursive(
    st.integers(0, 999).map(lambda value: NumberLiteral(Decimal(value), str(value)))
    | st.sampled_from("xyt").map(Name),
    lambda inner: (
        st.builds(FunctionCall, st.just("neg"), st.tuples(inner))
        | st.builds(FunctionCall, st.sampled_from("+-*/"), st.tuples(inner, inner))
    ),
    max_leaves=8,
)
scraps = st.lists(st.sampled_from([*"0129.,+-*/^()=xyeŷ√²% _", "ln", "exp", "1e99", "999"])).map("".join)


@seed(4)
@given(trees)
def test_expression_tree_round_trip(tree):
    assert parse_expression(format_with_brackets(tree)) == tree


@seed(5)
@given(*[st.fractions(-1000, 1000, max_denominator=50)] * 3)
def test_equation_round_trip(a, b, c):
    line = parse_equation(f"y = {a} + {b}x1 - ({c})x2")
    assert (line.constant, line.terms) == (a, {"x1": b, "x2": -c})


@seed(6)
@given(scraps | scraps.map("y = {}".format) | st.text())
def test_any_text_gives_a_line_or_input_error(text):
    try:
        line = parse_equation(text)
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert line.subject or any(line.terms.values())
