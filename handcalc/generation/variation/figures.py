"""The numbers in a problem's options, and their replacement by others."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, NamedTuple

from handcalc.generation.variation.scalars import find_decimal_unit
from handcalc.inputs.equations import parse_equation
from handcalc.inputs.model import ParsedNumber, Problem, Variable
from handcalc.inputs.number_words import NUMBER_WORD_PATTERN, parse_number_word
from handcalc.inputs.numbers import format_number, parse_number
from handcalc.inputs.option_values import list_options_of_kind
from handcalc.options.declaration import ValueKind, to_list

EVENT_OPTION, LINE_OPTION, NULL_OPTION = "event", "line", "null"
_NUMERIC_KINDS: tuple[ValueKind, ...] = ("number", "numbers", "points", "observations")
_DIGITS = r"(?<![\w.^{])(?:\d+(?:[.,]\d+)*|\.\d+)(?:e[-+]?\d+)?"
_NUMBER_PATTERNS = {
    LINE_OPTION: re.compile(_DIGITS),
    EVENT_OPTION: re.compile(rf"[-−]?{_DIGITS}(?:/\d+)?|{NUMBER_WORD_PATTERN}", re.IGNORECASE),
}

ColumnKey = tuple[tuple[int, ...], int]


class OptionNumber(NamedTuple):
    option: str
    value: Fraction
    unit: Fraction | None  # of its last digit; None for a fraction such as 1/3
    axis: int = 0  # its index in a point


def get_column_key(variable: Variable) -> ColumnKey:
    return tuple(variable.numerators), variable.denominator


def get_unit(number: ParsedNumber) -> Fraction | None:
    return None if number.decimal_exponent is None else Fraction(10) ** number.decimal_exponent


def list_varied_options() -> list[str]:
    return [*(option.name for option in list_options_of_kind(*_NUMERIC_KINDS)), *_NUMBER_PATTERNS]


def iter_option_numbers(problem: Problem) -> Iterator[OptionNumber]:
    for name in filter(problem.explicit_options.__contains__, list_varied_options()):
        if name in _NUMBER_PATTERNS:
            for text in _list_texts(problem, name):
                numbers = (_parse_match(match, problem) for match in _NUMBER_PATTERNS[name].finditer(text))
                yield from (OptionNumber(name, number.value, get_unit(number)) for number in numbers)
        else:
            for point in to_list(problem.parsed_options[name]):
                for axis, value in enumerate(to_list(point)):
                    yield OptionNumber(name, value, find_decimal_unit(value), axis)


def _list_texts(problem: Problem, option: str) -> list[str]:
    return list(map(str, to_list(problem.options.get(option))))


def _parse_match(match: re.Match[str], problem: Problem) -> ParsedNumber:
    if match[0][0].isalpha():
        return ParsedNumber(parse_number_word(match[0]), 0)
    return parse_number(match[0], problem.options.get("decimal_mark"))


def format_to_exponent(value: Fraction, decimal_exponent: int | None, problem: Problem) -> str:
    """Return `value` with its last digit at `decimal_exponent`, in the decimal mark of `problem`."""
    text = format_number(value, decimal_exponent)
    return text.replace(".", ",") if problem.options.get("decimal_mark") == "comma" else text


def _replace_value(number: ParsedNumber, value: Fraction) -> ParsedNumber:
    """Return `value` with the digits of `number`, or with more if it needs them."""
    exponent = number.decimal_exponent
    while exponent is not None and value % Fraction(10) ** exponent:
        exponent -= 1
    return ParsedNumber(value, exponent, number.unit)


@dataclass
class Substitution:
    """New numbers by the old ones, so that all the problems that share a number get the same new one."""

    columns: dict[ColumnKey, Variable] = field(default_factory=dict)
    symbolic_cells: dict[tuple[str, ...], tuple[str, ...]] = field(default_factory=dict)
    givens: dict[tuple[str, Fraction], Fraction] = field(default_factory=dict)  # by label and typed value
    options: dict[tuple[str, int, Fraction], Fraction] = field(default_factory=dict)  # by name, axis, value

    @property
    def fingerprint(self) -> tuple[object, ...]:
        return (
            *map(get_column_key, self.columns.values()),
            *self.symbolic_cells.values(),
            *self.givens.values(),
            *self.options.values(),
        )

    def get_variable(self, variable: Variable) -> Variable:
        new = self.columns.get(get_column_key(variable), variable)
        return replace(variable, numerators=new.numerators, denominator=new.denominator)

    def apply_to(self, problem: Problem) -> Problem:
        data = problem.data and replace(
            problem.data,
            inputs={
                name: tuple(map(self.get_variable, items)) for name, items in problem.data.inputs.items()
            },
            symbolic_cells={
                name: self.symbolic_cells.get(cells, cells)
                for name, cells in problem.data.symbolic_cells.items()
            },
        )
        givens = {
            label: _replace_value(number, self.givens.get((label, number.value), number.value))
            for label, number in problem.givens.items()
        }
        options: Any = dict(problem.options)
        parsed_options = dict(problem.parsed_options)
        for name in problem.explicit_options.intersection(name for name, _, _ in self.options):
            if name in _NUMBER_PATTERNS:
                replace_match = self._create_replacer(name, problem)
                options[name] = [
                    _NUMBER_PATTERNS[name].sub(replace_match, t) for t in _list_texts(problem, name)
                ]
            else:
                parsed_options[name] = self._replace_values(name, parsed_options[name])
            if name == LINE_OPTION:
                parsed_options[name] = tuple(
                    parse_equation(text, options.get("decimal_mark")) for text in options[name]
                )
        return replace(problem, data=data, givens=givens, options=options, parsed_options=parsed_options)

    def _replace_values(self, name: str, parsed_value: Any) -> Any:
        def replace_point(point: Any) -> Any:
            values = [self.options.get((name, axis, v), v) for axis, v in enumerate(to_list(point))]
            return tuple(values) if isinstance(point, tuple) else values[0]

        is_list = isinstance(parsed_value, tuple)
        return tuple(map(replace_point, parsed_value)) if is_list else replace_point(parsed_value)

    def _create_replacer(self, name: str, problem: Problem) -> Callable[[re.Match[str]], str]:
        def replace_match(match: re.Match[str]) -> str:
            number = _parse_match(match, problem)
            value = self.options.get((name, 0, number.value), number.value)
            if value == number.value:
                return match[0]
            return format_to_exponent(value, _replace_value(number, value).decimal_exponent, problem)

        return replace_match
