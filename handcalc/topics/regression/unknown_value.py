"""Completes data that contain the letter of --unknown, from one given figure that is linear in it."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from math import lcm

from handcalc.engine.literals import format_literal
from handcalc.errors import InputError
from handcalc.inputs.model import Problem
from handcalc.topics.linear_unknown import (
    Linear,
    Ratio,
    UnknownEquation,
    build_solution_source,
    parse_columns,
)
from handcalc.topics.regression.model import RegressionModel

# The first two fix a line. The rest show a figure that is not linear, such as a maximum.
PROBE_VALUES = tuple(map(Fraction, (1, 2, 3, -(10**30), 10**30)))


def solve_unknown_value(
    problem: Problem, build_model: Callable[[Problem], RegressionModel]
) -> tuple[Problem, UnknownEquation]:
    """Return `problem` with its data complete, and the equation that completed them."""
    data, letter = problem.data, problem.options["unknown"]
    if data and (len(data.inputs["x"]) > 1 or "freq" in data.inputs):
        raise InputError("--unknown takes one predictor, and no frequencies.", "unknown")
    cells = parse_columns(problem)
    if len(problem.givens) != 1:
        message = f"--unknown needs exactly one given figure, such as mean_y=8, not {len(problem.givens)}."
        raise InputError(message, "given")
    assert data
    ((name, given),) = build_model(replace(problem, data=None)).givens.items()

    def complete_data(value: Fraction) -> Problem:
        inputs = dict(data.inputs)
        for input_name in data.symbolic_cells:
            values = [cell.evaluate(value) for cell in cells[input_name]]
            denominator = lcm(*(cell.denominator for cell in values))
            numerators = [int(cell * denominator) for cell in values]
            inputs[input_name] = (
                replace(inputs[input_name][0], numerators=numerators, denominator=denominator),
            )
        return replace(problem, data=replace(data, inputs=inputs))

    def compute_figure(value: Fraction) -> Fraction | None:
        number = (
            build_model(replace(complete_data(value), givens={})).create_calculation().compute_number(name)
        )
        return Fraction(*number.to_integer_ratio()) if number is not None and number.is_rational else None

    first, second, *others = map(compute_figure, PROBE_VALUES)
    line = Linear(2 * first - second, second - first) if first is not None and second is not None else None
    if line is None or others != [line.evaluate(value) for value in PROBE_VALUES[2:]] or not line.slope:
        message = f"--unknown cannot be found from {name}: give a figure that is linear in {letter}"
        raise InputError(f"{message}, such as the mean or the sum of its column.", "given")
    scale = Fraction(lcm(line.constant.denominator, line.slope.denominator))
    ratio = Ratio(Linear(line.constant * scale, line.slope * scale), Linear(scale))
    source = build_solution_source(ratio, format_literal(given.value))
    equation = UnknownEquation(letter, tuple(data.symbolic_cells), name, ratio.to_formula(), source)
    return complete_data((given.value - line.constant) / line.slope), equation
