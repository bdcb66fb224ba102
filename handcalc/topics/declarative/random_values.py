"""Parses and draws the random values of a story. docs/worksheets.md describes their keys."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction
from itertools import accumulate
from math import ceil, floor
from typing import Any

from handcalc.engine.evaluation import evaluate_or_none, infer_value_type
from handcalc.engine.formula import FormulaError, list_operands, parse_formula
from handcalc.engine.real import Real
from handcalc.generation.rng import NOISE_SD, PortableRandom
from handcalc.inputs.numbers import format_number
from handcalc.options.practice import Tidiness
from handcalc.topics.declarative.schema import TableSchema, TopicFileError, validate_value

PLACEHOLDER = re.compile(r"\{(\w+)\}")
SAMPLE_SIZE_NAME = "size"
MAX_SAMPLE_SIZE, MAX_REPEAT_COUNT = 200, 20
MAX_COUNT_TOTAL = 2000
SIGNIFICANT_DIGITS = 12  # of an irrational bound
# A sample is redrawn if its standard deviation is further than this factor from the story's.
MAX_SD_RATIO = Fraction(3, 2)
# By the key that identifies each kind of random value. Every one also takes `repeat`.
SCHEMAS = {
    "choice": TableSchema({"choice": list}, {"repeat": object}),
    "range": TableSchema({"range": list}, dict.fromkeys(("step", "repeat"), object)),
    "formula": TableSchema({"formula": str}, dict.fromkeys(("step", "repeat"), object)),
    "total": TableSchema({"total": object, "weights": list}, {"repeat": object}),
    "size": TableSchema(
        dict.fromkeys(("size", "mean", "sd"), object), dict.fromkeys(("step", "min", "max", "repeat"), object)
    ),
}


class RejectedDrawError(Exception):
    """The values drawn so far admit no valid value. Another attempt may succeed."""


def contains_sample(spec: Any) -> bool:
    if isinstance(spec, dict):
        return "size" in spec or contains_sample(spec.get("choice"))
    return isinstance(spec, list) and any(map(contains_sample, spec))


def count_possible_values(spec: Any) -> int:
    """Return the size of a choice or range of literal numbers, or 0 for any other `spec`."""
    if not isinstance(spec, dict) or "repeat" in spec:
        return 0
    numbers = spec.get("choice") or [*spec.get("range", [None]), spec.get("step", 1)]
    if not all(isinstance(number, int | Decimal) for number in numbers):
        return 0
    if "choice" in spec:
        return len(numbers)
    low, high, step = map(Fraction, numbers)
    return floor(high / step) - ceil(low / step) + 1


def format_value(value: Any) -> Any:
    """Return `value` with each number as text, which is how options take it."""
    if isinstance(value, list):
        return list(map(format_value, value))
    return format_number(value) if isinstance(value, Fraction) else value


@dataclass
class ValueDrawer:
    """Draws the values of one problem. A formula or placeholder can name any value drawn before it."""

    rng: PortableRandom
    tidiness: Tidiness
    sample_size: int | None  # replaces the size of every sample
    values: dict[str, Any] = field(default_factory=dict)

    def draw_value(self, spec: Any, key_path: str) -> Any:
        """Return a Fraction, text, boolean or list. Raise TopicFileError if `spec` is invalid."""
        if isinstance(spec, list):
            return [self.draw_value(item, key_path) for item in spec]
        if isinstance(spec, dict):
            return self._draw_from_table(spec, key_path)
        if isinstance(spec, str):
            return self.fill_placeholders(spec, key_path)
        if isinstance(spec, bool):
            return spec
        if isinstance(spec, int | Fraction) or (isinstance(spec, Decimal) and spec.is_finite()):
            return Fraction(spec)
        raise TopicFileError(key_path, f"must be a number, a text or a random value, not {spec}")

    def fill_placeholders(self, text: str, key_path: str, minus: str = "-", point: str = ".") -> str:
        """Replace each {name} in `text`, writing numbers with the characters `minus` and `point`."""

        def format_placeholder(match: re.Match[str]) -> str:
            value = self._get_value(match[1], key_path)
            if isinstance(value, Fraction):
                return format_number(value).replace("-", minus).replace(".", point)
            if not isinstance(value, str):
                raise TopicFileError(key_path, f"has {match[0]}, which is neither a number nor a text")
            return value

        return PLACEHOLDER.sub(format_placeholder, text)

    def _get_value(self, name: str, key_path: str) -> Any:
        if name not in self.values:
            raise TopicFileError(key_path, f"uses '{name}', which no earlier key of the story sets")
        return self.values[name]

    def _draw_from_table(self, spec: Mapping[str, Any], key_path: str) -> Any:
        kind = next((key for key in SCHEMAS if key in spec), None)
        if kind is None:
            raise TopicFileError(
                key_path, "needs choice, range, formula, size with mean and sd, or total with weights"
            )
        validate_value(spec, SCHEMAS[kind], key_path)
        if "repeat" in spec:
            item_spec = {key: value for key, value in spec.items() if key != "repeat"}
            count = self._draw_count(spec["repeat"], f"{key_path}.repeat", MAX_REPEAT_COUNT)
            return [self._draw_from_table(item_spec, key_path) for _ in range(count)]
        if kind == "choice":
            if not spec["choice"]:
                raise TopicFileError(f"{key_path}.choice", "must not be empty")
            return self.draw_value(self.rng.choose_item(spec["choice"]), key_path)
        if kind == "total":
            return self._draw_counts(spec, key_path)
        step = self._draw_number(spec.get("step", 1), f"{key_path}.step")
        if step <= 0:
            raise TopicFileError(f"{key_path}.step", f"must be positive, not {format_number(step)}")
        if kind == "formula" and (columns := self._get_column_operands(spec["formula"])):
            rows = (dict(zip(columns, row, strict=False)) for row in zip(*columns.values(), strict=False))
            return [replace(self, values=self.values | row)._draw_from_table(spec, key_path) for row in rows]
        if kind == "formula":
            value = self._draw_number(spec["formula"], key_path)
            return round(value / step) * step if "step" in spec else value
        if kind == "range":
            return self._draw_from_range(spec["range"], step, f"{key_path}.range")
        return self._draw_sample(spec, step, key_path)

    def _get_column_operands(self, source: str) -> dict[str, list[Any]]:
        """Return the samples that `source` names. It is then evaluated for each of their rows."""
        names = re.findall(r"\w+", source)
        return {name: self.values[name] for name in names if isinstance(self.values.get(name), list)}

    def _draw_number(self, spec: Any, key_path: str) -> Fraction:
        """Where only a number can stand, a text is a formula."""
        value = self._evaluate(spec, key_path) if isinstance(spec, str) else self.draw_value(spec, key_path)
        if not isinstance(value, Fraction):
            raise TopicFileError(key_path, f"must be one number, not {format_value(value)!r}")
        return value

    def _draw_count(self, spec: Any, key_path: str, maximum: int) -> int:
        count = self._draw_number(spec, key_path)
        if count.denominator != 1 or not 1 <= count <= maximum:
            cause = f"must be a whole number from 1 to {maximum}, not {format_number(count)}"
            raise TopicFileError(key_path, cause)
        return int(count)

    def _evaluate(self, source: str, key_path: str) -> Fraction:
        try:
            formula = parse_formula(source)
            infer_value_type(formula, lambda _: "scalar")
        except FormulaError as error:
            raise TopicFileError(key_path, f"is invalid: {error}") from None
        operands = {}
        for operand in list_operands(formula):
            value = self._get_value(operand.name, key_path)
            if not isinstance(value, Fraction):
                raise TopicFileError(key_path, f"uses '{operand.name}', which is not a number")
            operands[operand.name] = Real.from_number(value)
        result = evaluate_or_none(formula, operands)
        if not isinstance(result, Real):
            raise RejectedDrawError(f"{key_path} has no value")
        if result.is_rational:
            return Fraction(*result.to_integer_ratio())
        return Fraction(result.round_to_exponent(result.get_leading_exponent() - SIGNIFICANT_DIGITS))

    def _draw_from_range(self, bounds: list[Any], step: Fraction, key_path: str) -> Fraction:
        if len(bounds) != 2:
            raise TopicFileError(key_path, "must be two numbers, such as [1, 10]")
        low, high = (self._draw_number(bound, key_path) for bound in bounds)
        first_tick, last_tick = ceil(low / step), floor(high / step)
        if first_tick > last_tick:
            raise RejectedDrawError(f"{key_path} holds no multiple of the step {format_number(step)}")
        return (
            first_tick + floor(Fraction(self.rng.draw_uniform(0, 1)) * (last_tick - first_tick + 1))
        ) * step

    def _draw_counts(self, spec: Mapping[str, Any], key_path: str) -> list[Fraction]:
        """Draw `total` observations, each in a category with a probability proportional to its weight."""
        total = self._draw_count(spec["total"], f"{key_path}.total", MAX_COUNT_TOTAL)
        weights = [self._draw_number(weight, f"{key_path}.weights") for weight in spec["weights"]]
        if min(weights, default=0) <= 0:
            raise TopicFileError(f"{key_path}.weights", "must be positive numbers")
        *bounds, weight_sum = map(float, accumulate(weights))
        tally = Counter(bisect(bounds, self.rng.draw_uniform(0, weight_sum)) for _ in range(total))
        return [Fraction(tally[index]) for index in range(len(weights))]

    def _draw_sample(self, spec: Mapping[str, Any], step: Fraction, key_path: str) -> list[Fraction]:
        """Draw from a bell-shaped population, then shift the values until their mean is tidy."""
        size = self.sample_size or self._draw_count(spec["size"], f"{key_path}.size", MAX_SAMPLE_SIZE)
        self.values[SAMPLE_SIZE_NAME] = Fraction(size)
        mean, sd = (self._draw_number(spec[key], f"{key_path}.{key}") / step for key in ("mean", "sd"))
        ticks = [round(mean + sd * Fraction(self.rng.draw_noise() / NOISE_SD)) for _ in range(size)]
        mean_unit = {"whole": Fraction(1), "short": min(step, Fraction(1, 10))}.get(self.tidiness)
        total_multiple = (step / size / mean_unit).denominator if mean_unit else 1
        shortfall = round(Fraction(sum(ticks), total_multiple)) * total_multiple - sum(ticks)
        shift, remainder = divmod(shortfall, size)
        ticks = self.rng.shuffle_items(
            tick + shift + int(index < remainder) for index, tick in enumerate(ticks)
        )

        sum_of_squares = sum(tick * tick for tick in ticks) - Fraction(sum(ticks) ** 2, size)
        if (
            not (sd / MAX_SD_RATIO) ** 2 * (size - 1)
            <= sum_of_squares
            <= (sd * MAX_SD_RATIO) ** 2 * (size - 1)
        ):
            raise RejectedDrawError(f"the spread of {key_path} is far from its sd")
        values = [tick * step for tick in ticks]
        low, high = (
            self._draw_number(spec[key], f"{key_path}.{key}") if key in spec else None
            for key in ("min", "max")
        )
        if (low is not None and min(values) < low) or (high is not None and max(values) > high):
            raise RejectedDrawError(f"a value of {key_path} is outside its min and max")
        return values
