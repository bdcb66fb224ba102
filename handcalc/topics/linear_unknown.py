"""Data that contain the letter of --unknown, and the linear equation that determines it."""

from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from handcalc.engine.formula import Formula, FunctionCall, Name, build_signed_sum
from handcalc.engine.literals import format_literal
from handcalc.engine.rounding import to_exact_formula
from handcalc.errors import InputError
from handcalc.inputs.equations import parse_equation
from handcalc.inputs.limits import quote_text
from handcalc.inputs.model import Problem

MAX_ROWS = 50


@dataclass(frozen=True)
class UnknownEquation:
    """The equation `left_side` = the given figure, which determines the letter of --unknown."""

    letter: str
    input_names: tuple[str, ...]  # the inputs that contain it
    given_name: str
    left_side: Formula
    source: str  # of the solution


class Linear(NamedTuple):
    """constant + slope·unknown"""

    constant: Fraction
    slope: Fraction = Fraction(0)

    def evaluate(self, unknown: Fraction) -> Fraction:
        return self.constant + self.slope * unknown

    def to_formula(self) -> Formula:
        terms = (self.constant, None), (self.slope, Name("unknown"))
        return build_signed_sum(
            [(to_exact_formula(value), name) for value, name in terms if value]
            or [(to_exact_formula(0), None)]
        )


class Ratio(NamedTuple):
    """The given figure as a function of the unknown, for the unknown from `low` to `high`."""

    numerator: Linear
    denominator: Linear = Linear(Fraction(1))
    low: Fraction | None = None
    high: Fraction | None = None

    def to_formula(self) -> Formula:
        if self.denominator == Linear(Fraction(1)):
            return self.numerator.to_formula()
        return FunctionCall("/", (self.numerator.to_formula(), self.denominator.to_formula()))


def parse_columns(problem: Problem) -> dict[str, list[Linear]]:
    """Return each input of `problem`, whose data contain the letter of --unknown."""
    data, letter = problem.data, problem.options["unknown"]
    if data is None or not data.symbolic_cells:
        raise InputError(
            f"--unknown {quote_text(letter)} is not among the values of --x or --freq.", "unknown"
        )
    if len(data) > MAX_ROWS or len(data.symbolic_cells) > 1:
        message = f"--unknown takes at most {MAX_ROWS} values, with {letter} in only one of --x and --freq."
        raise InputError(message, "unknown")
    columns = {}
    for name, (variable,) in data.inputs.items():
        columns[name] = [
            Linear(Fraction(numerator, variable.denominator)) for numerator in variable.numerators
        ]
        for index, text in enumerate(data.symbolic_cells.get(name, ())):
            if letter in text:
                columns[name][index] = _parse_cell(text, letter, name, problem)
    return columns


def _parse_cell(text: str, letter: str, option: str, problem: Problem) -> Linear:
    error = InputError(
        f"{quote_text(text)} in --{option} must be a number, or a term like {letter}, 2{letter} or "
        f"{letter}+3, without spaces.",
        option,
    )
    subject = "u" if letter != "u" else "v"
    try:
        equation = parse_equation(f"{subject} = 0 + {text}", problem.options.get("decimal_mark"), option)
    except InputError:
        raise error from None
    if [name.lower() for name in equation.terms] != [letter.lower()]:
        raise error
    return Linear(equation.constant, *equation.terms.values())


def build_solution_source(ratio: Ratio, name: str) -> str:
    """Return the source of the formula that solves `ratio` = `name` for the unknown."""

    def scale_given(factor: Fraction) -> str:
        return name if factor == 1 else f"{format_literal(factor)}*{name}"

    (constant, slope), (base, base_slope) = ratio.numerator, ratio.denominator
    numerator = f"{scale_given(base)} {'-' if constant > 0 else '+'} {format_literal(abs(constant))}"
    numerator = numerator if constant else scale_given(base)
    if base_slope:
        return f"({numerator})/({format_literal(slope)} - {scale_given(base_slope)})"
    return numerator if slope == 1 else f"({numerator})/{format_literal(slope)}"
