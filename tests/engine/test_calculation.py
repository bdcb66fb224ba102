"""The engine with rules of kinematics, to show that it is independent of any topic."""

from decimal import Decimal

import pytest

from handcalc.engine.calculation import Calculation
from handcalc.engine.formula import NumberLiteral, parse_formula, substitute_names
from handcalc.engine.layout import format_calculator_syntax
from handcalc.engine.planner import Planner
from handcalc.engine.real import Real
from handcalc.engine.rounding import Precision
from handcalc.engine.rules import Rule, group_rules_by_name

MOTION_RULES = group_rules_by_name(
    [
        Rule("speed", "distance/time", "speed"),
        Rule("speed", "momentum/mass", "speed", ["momentum"]),
        Rule("distance", "speed*time", "distance"),
        Rule("energy", "mass*speed^2/2", "energy"),
    ]
)


def create_calculation(method=None, precision=None, round_steps=False, **known):
    values = {name: Real.from_number(Decimal(str(value))) for name, value in known.items()}
    return Calculation(Planner(MOTION_RULES, method), values, precision or Precision(), round_steps)


def test_required_steps_are_in_dependency_order():
    calculation = create_calculation(distance=10, time=4, mass=2)
    assert calculation.compute_number("energy") == Real.from_number(25, 4)
    assert [step.name for step in calculation.list_required_steps(["energy"]) if step.rule] == [
        "speed",
        "energy",
    ]


def test_method_selects_its_rule():
    known = {"distance": 10, "time": 4, "mass": 2, "momentum": 5}
    assert create_calculation(**known).compute_step("speed").rule.source == "distance/time"
    assert create_calculation("momentum", **known).compute_step("speed").rule.source == "momentum/mass"


def test_cyclic_rules_give_no_plan():
    calculation = create_calculation(time=4)
    assert calculation.compute_step("speed") is None
    assert calculation.planner.find_missing_inputs(
        "speed", calculation.values, {"distance", "mass", "momentum"}
    )[0] == ("distance",)


def test_division_by_zero_selects_another_rule():
    assert create_calculation(distance=0, time=0, mass=2, momentum=6).compute_number(
        "speed"
    ) == Real.from_number(3)


def test_guard_digits_are_minimal():
    # 10/3 squared and halved is 5.6; 3.3 gives 5.4 and 3.33 gives 5.5.
    step = create_calculation(precision=Precision(1), distance=10, time=3, mass=1).compute_step("energy")
    assert format_calculator_syntax(step.calculator_formula) == "1*3.333^2/2"


def test_operand_is_exact_on_a_rounding_tie():
    step = create_calculation(precision=Precision(0), distance=1, time=3, mass=9).compute_step("energy")
    assert (format_calculator_syntax(step.calculator_formula), step.display_value) == ("9*(1/3)^2/2", 1)


def test_round_steps_reuses_rounded_values():
    calculation = create_calculation(precision=Precision(1), round_steps=True, distance=10, time=3, mass=1)
    assert calculation.compute_step("energy").display_value == Decimal("5.4")


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("n - 2", "8 - 2"),
        ("1*n", "1*8"),
        ("a*a", "(-2)*(-2)"),
        ("n - a", "8 - (-2)"),
        ("a^2", "(-2)^2"),
        ("-a", "-(-2)"),
        ("n - (n - 1)", "8 - (8 - 1)"),
        ("n/(n*n)", "8/(8*8)"),
        ("n/(n/2)", "8/(8/2)"),
        ("n^a", "8^(-2)"),
        ("(n^2)^3", "(8^2)^3"),
        ("sqrt(n + 1)/2", "sqrt(8 + 1)/2"),
    ],
)
def test_order_and_brackets(source, expected):
    values = {"n": NumberLiteral(Decimal(8)), "a": NumberLiteral(Decimal(-2))}
    assert (
        format_calculator_syntax(substitute_names(parse_formula(source), lambda name: values[name.name]))
        == expected
    )
