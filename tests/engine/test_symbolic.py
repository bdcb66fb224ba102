from fractions import Fraction

import pytest
import sympy
from scipy import stats

import handcalc
from handcalc.engine.calculation import Calculation
from handcalc.engine.evaluation import evaluate_formula
from handcalc.engine.formula import FormulaError, parse_formula
from handcalc.engine.layout import format_calculator_syntax
from handcalc.engine.planner import Planner
from handcalc.engine.real import Real, UndefinedError
from handcalc.engine.rounding import Precision
from handcalc.engine.rules import Rule, group_rules_by_name
from handcalc.engine.symbolic import are_equivalent, derive_inverse_rules, from_sympy, to_sympy

DOMAINS = {
    **dict.fromkeys(("sigma", "margin", "sd", "sxx", "syy"), "positive"),
    **dict.fromkeys(("n", "df"), "count"),
    "p": "probability",
    "r": "correlation",
}


def build_rule(equation):
    return Rule(*equation.split(" = "), "forward")


def derive_inverses(equation):
    return {rule.name: rule for rule in derive_inverse_rules(build_rule(equation), DOMAINS, "rearranged")}


def create_calculation(*equations, precision=None, **known):
    rules = list(map(build_rule, equations))
    inverses = [inverse for rule in rules for inverse in derive_inverse_rules(rule, DOMAINS, "rearranged")]
    values = {name: Real.from_number(Fraction(str(value))) for name, value in known.items()}
    return Calculation(Planner(group_rules_by_name(inverses + rules)), values, precision or Precision())


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("-(b0 - mean_y)/mean_x", "(mean_y - b0)/mean_x"),
        ("-p*z**2*(p - 1)/margin**2", "z^2*p*(1 - p)/margin^2"),
        ("z**2*sigma**2/margin**2", "(z*sigma/margin)^2"),
        ("-sse/(r2 - 1)", "sse/(1 - r2)"),
        ("-b1*mean_x + mean_y", "mean_y - b1*mean_x"),
        ("sxy/(sqrt(sxx)*sqrt(syy))", "sxy/sqrt(sxx*syy)"),
        ("t*sqrt(1/(df + t**2))", "t/sqrt(t^2 + df)"),
        ("(b - z)/(b - 1)", "(z - b)/(1 - b)"),
        ("1 + df", "df + 1"),
        ("2*a/3", "2*a/3"),
        ("-1/a", "-1/a"),
        ("-a - b", "-a - b"),
        ("a**(-b)", "1/a^b"),
        ("exp(-a)*Abs(b)", "exp(-a)*abs(b)"),
        ("ceiling(log(a))", "ceil(ln(a))"),
        ("0.25*a", "0.25*a"),
    ],
)
def test_from_sympy_gives_textbook_form(expression, expected):
    formula = from_sympy(sympy.sympify(expression), ["z", "t", "p"])
    assert format_calculator_syntax(formula) == expected


@pytest.mark.parametrize("expression", ["I*a", "gamma(a)", "zoo"])
def test_from_sympy_rejects_unsupported_expression(expression):
    with pytest.raises(FormulaError, match="no equivalent formula"):
        from_sympy(sympy.sympify(expression))


@pytest.mark.parametrize(
    "source", ["total(x)/count(x)", "t_above(abs(t), df)", "s*sqrt(m[1,1])", "signed(a, b)", "log10(a)"]
)
def test_round_trip_preserves_expression(source):
    expression = to_sympy(parse_formula(source))
    assert to_sympy(from_sympy(expression)) == expression


def test_to_sympy_does_not_compute_enormous_power():
    assert to_sympy(parse_formula("((9^999)^999)^999")).has(sympy.UnevaluatedExpr)


@pytest.mark.parametrize(
    ("equation", "name", "expected"),
    [
        ("b0 = mean_y - b1*mean_x", "b1", "(mean_y - b0)/mean_x"),
        ("z = (x - mu)/sigma", "x", "mu + z*sigma"),
        ("margin = z*sigma/sqrt(n)", "n", "(z*sigma/margin)^2"),
        ("margin = 1.96*sqrt(p*(1 - p)/n)", "n", "1.96^2*p*(1 - p)/margin^2"),
        ("t = r*sqrt(df)/sqrt(1 - r^2)", "r", "t/sqrt(t^2 + df)"),
        ("p = z_below((x - mu)/sigma)", "x", "mu + sigma*z_critical(1 - p)"),
        ("y = a*b^x", "x", "ln(y/a)/ln(b)"),
        ("p = exp(-lambda)", "lambda", "-ln(p)"),
        ("union = a + b - a*b", "a", "(union - b)/(1 - b)"),
        ("c = 5*(f - 32)/9", "f", "9*c/5 + 32"),
    ],
)
def test_inverse_has_textbook_form(equation, name, expected):
    assert derive_inverses(equation)[name].source == expected


@pytest.mark.parametrize(
    ("equation", "expected"),
    [
        ("mean = total(x)/n", set()),
        ("n = ceil(a/b)", set()),
        ("se = s*sqrt(m[1, 1])", set()),
        ("p = t_above(t, df)", {"t"}),
        ("r = signed(sqrt(r2), b1)", {"r2"}),
    ],
)
def test_only_invertible_inputs_get_rules(equation, expected):
    assert set(derive_inverses(equation)) == expected


def test_listing_and_planning_do_not_solve(monkeypatch):
    monkeypatch.setattr(sympy, "solve", lambda *_, **__: pytest.fail("sympy.solve was called"))
    calculation = create_calculation("z = (x - mu)/sigma", z=2, mu=1, sigma=3)
    rule = calculation.planner.find_plan("x", calculation.values)["x"]
    assert (rule.direction, rule.inputs) == ("inverse", ("z", "mu", "sigma"))
    assert calculation.can_plan("x")
    assert "(x - mu)/sigma" in repr(rule)


def test_forward_derivation_is_preferred():
    calculation = create_calculation("y = 2*x", "x = b + 1", "b = c + 1", "c = d + 1", y=8, d=1)
    assert calculation.compute_step("x").rule.source == "b + 1"


@pytest.mark.parametrize(
    ("equation", "name", "known", "expected"),
    [
        ("var = sd^2", "sd", {"var": 9}, [3]),
        ("y = x^2", "x", {"y": 9}, [3, -3]),
        ("y = x^2", "x", {"y": 0}, [0]),
        ("y = x^3", "x", {"y": -8}, [-2]),
        ("y = (a - sd)^2", "sd", {"y": 25, "a": 2}, [7]),
        ("y = p*(1 - p)", "p", {"y": 0.21}, [0.7, 0.3]),
        ("y = n*(n - 1)/2", "n", {"y": 45}, [10]),
        ("t = r*sqrt(df)/sqrt(1 - r^2)", "r", {"t": -3, "df": 16}, [-0.6]),
        ("p = 2*t_above(abs(t), df)", "t", {"p": 0.05, "df": 7}, stats.t.isf([0.025, 0.975], 7)),
        ("p = z_below((x - 100)/15)", "x", {"p": 0.9}, [stats.norm.ppf(0.9, 100, 15)]),
        ("p = f_above(f, 2, df)", "f", {"p": 0.01, "df": 9}, [stats.f.isf(0.01, 2, 9)]),
    ],
)
def test_roots_are_selected_by_domain_and_values(equation, name, known, expected):
    step = create_calculation(equation, **known).compute_step(name)
    assert [float(root) for root in (step.number, *step.other_roots)] == pytest.approx(list(expected))
    assert float(step.substitution.result) == pytest.approx(expected[0], abs=1e-4)


def test_integer_count_is_printed_without_decimals():
    step = create_calculation("se = sd/sqrt(n)", precision=Precision(2), se=2, sd=10).compute_step("n")
    assert str(step.display_value) == "25"


@pytest.mark.parametrize(("equation", "value"), [("y = sqrt(x)", -2), ("y = abs(x)", -1), ("y = x - x", 0)])
def test_extraneous_root_is_rejected(equation, value):
    assert create_calculation(equation, y=value).compute_step("x") is None


@pytest.mark.parametrize(
    "source", ["x^5 + x + 1", "x*exp(x)", "(x + 1)^1000000 + x", "x^x", "abs(" * 15 + "x^3 + x" + ")" * 15]
)
def test_planner_avoids_rule_without_closed_form(source):
    with pytest.raises(UndefinedError):
        evaluate_formula(derive_inverses(f"y = {source}")["x"].formula, {"y": Real.from_number(3)})
    calculation = create_calculation(f"y = {source}", "w = 2*x", y=3, w=2)
    assert calculation.compute_step("x").rule.source == "w/2"


@pytest.mark.parametrize(
    ("left", "right", "expected"),
    [
        ("a*b", "b*a", True),
        ("(a + b)^2", "a^2 + 2*a*b + b^2", True),
        ("sqrt(sd^2)", "sd", True),
        ("sqrt(a^2)", "a", False),
        ("sd/sqrt(n)", "sd/sqrt(n - 1)", False),
        ("z_below(a)", "1 - z_above(a)", True),
        ("total((x - total(x)/count(x))^2)", "total(x^2) - total(x)^2/count(x)", True),
        ("total(x^2)", "total(x)^2", False),
    ],
)
def test_are_equivalent(left, right, expected):
    assert are_equivalent(parse_formula(left), parse_formula(right), DOMAINS, {"x"}) is expected


def test_quantity_formula_is_a_sympy_equation():
    solution = handcalc.solve(x=[1, 2, 3, 5], y=[2, 4, 5, 10])
    b0, b1, mean_x, mean_y, x, sum_x = sympy.symbols("b0 b1 mean_x mean_y x sum_x")
    assert solution["b0"].formula == sympy.Eq(b0, mean_y - b1 * mean_x)
    assert solution["sum_x"].formula == sympy.Eq(sum_x, sympy.Function("total")(x))
    assert solution["p_b1"].formula.has(sympy.Function("t_above"))
    assert solution["x[1]"].formula is None


def test_every_step_of_the_matrix_method_has_a_formula():
    solution = handcalc.solve(x=[1, 2, 3, 5], y=[2, 4, 5, 10], method="matrix")
    assert all(isinstance(quantity.formula, sympy.Eq) for quantity in solution.steps)
    assert solution["b1"].formula.has(sympy.Indexed)
