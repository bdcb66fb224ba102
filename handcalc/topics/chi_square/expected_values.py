"""Parses --expected: counts, proportions or a ratio."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, TypeAlias

from handcalc.errors import InputError
from handcalc.inputs.model import ParsedNumber, Problem
from handcalc.inputs.numbers import detect_decimal_separator, format_number, parse_number
from handcalc.inputs.value_lists import split_values

# All but `equal` are the names of the columns that hold the values.
ExpectedForm: TypeAlias = Literal["equal", "share", "ratio", "expected"]
MAX_ROUNDING_ERROR = Fraction(1, 200)  # relative, in the sum of rounded values


@dataclass(frozen=True)
class ExpectedValues:
    form: ExpectedForm
    values: Sequence[Fraction]
    note_key: str = ""

    @property
    def column_name(self) -> str:
        return "share" if self.form == "equal" else self.form


def parse_expected_values(problem: Problem, counts: Sequence[int]) -> ExpectedValues:
    text, separator = str(problem.options.get("expected", "")), problem.options.get("decimal_mark")
    if not text:
        return ExpectedValues("equal", [Fraction(1, len(counts))] * len(counts))
    texts = re.split(r"\s*[:∶]\s*", text.strip())
    is_ratio = len(texts) > 1
    if not is_ratio:
        texts, implied_separator = split_values(text, separator)
        separator = separator or implied_separator
    if len(texts) != len(counts):
        message = f"--expected has {len(texts)} values, but there are {len(counts)} categories"
        raise InputError(f"{message}: give one for each, in order.", "expected")
    separator = separator or detect_decimal_separator(texts)
    numbers = [parse_number(item, separator, " in --expected", "expected") for item in texts]
    for number in numbers:
        if number.value <= 0:
            message = f"--expected has {format_number(number.value)}, but each value must be more than 0"
            raise InputError(f"{message}: combine that category with another.", "expected")
    values = [number.value for number in numbers]
    if is_ratio:
        return ExpectedValues("ratio", values)
    return _classify_numbers(numbers, sum(counts))


def _classify_numbers(numbers: Sequence[ParsedNumber], sample_size: int) -> ExpectedValues:
    values = [number.value for number in numbers]
    total, is_percent = sum(values, Fraction(0)), any(number.unit == "%" for number in numbers)
    is_whole = all(value.denominator == 1 for value in values)
    exponents = [number.decimal_exponent for number in numbers if number.decimal_exponent is not None]
    rounding_error = len(exponents) * Fraction(10) ** min(exponents, default=0) / 2
    readings: list[tuple[ExpectedForm, int, int]] = [("share", 100, 100)]  # form, sum, divisor
    if not is_percent:
        readings = [("expected", sample_size, 1), ("share", 1, 1), *readings]
    form, target, divisor = min(readings, key=lambda reading: abs(total / reading[1] - 1))
    if abs(total - target) <= min(rounding_error, target * MAX_ROUNDING_ERROR):
        return ExpectedValues(
            form, [value / divisor for value in values], "rounded" if total != target else ""
        )
    if is_whole and not is_percent:
        return ExpectedValues("ratio", values, "taken-as-ratio")
    if is_percent:
        raise InputError(f"--expected adds up to {format_number(total)}%, not to 100%.", "expected")
    raise InputError(
        f"--expected adds up to {format_number(total)}, but proportions add up to 1 and expected counts to "
        f"{sample_size}: correct the values, or write a ratio such as 9:3:3:1.",
        "expected",
    )
