"""Loads regression scenarios from the built-in stories.toml and that of the template directory."""

import tomllib
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from importlib.resources import files
from math import ceil, floor
from pathlib import Path
from typing import Any, TypeAlias

from handcalc.errors import InputError, format_list
from handcalc.inputs.sources import clean_pasted_toml, decode_text, load_bytes

SCENARIO_FILE_NAME = "stories.toml"
MIN_VALUE_COUNT, MAX_VALUE_COUNT, MAX_MAGNITUDE = 5, 100_000, 10**9
Interval: TypeAlias = tuple[float, float]


@dataclass(frozen=True)
class VariableScale:
    """A variable. Its values are `ticks` times `step`."""

    name: str
    unit: str
    step: Fraction
    ticks: range


@dataclass(frozen=True)
class SecondPredictor:
    scale: VariableScale
    text: str
    effect: Interval  # the change in y per unit of this predictor


@dataclass(frozen=True)
class Scenario:
    name: str
    title: str
    text: str
    x: VariableScale
    y: VariableScale
    start_interval: Interval  # of the fitted value at the minimum x
    end_interval: Interval  # of the fitted value at the maximum x
    second_predictor: SecondPredictor | None

    @property
    def direction(self) -> str:
        return "positive" if self.end_interval > self.start_interval else "negative"


def load_scenarios(template_directory: Path | None = None) -> dict[str, Scenario]:
    """Return the scenarios by name. One in `template_directory` replaces a built-in one of the same name."""
    scenarios = _parse_scenarios(files("handcalc.templates").joinpath(SCENARIO_FILE_NAME).read_text("utf-8"))
    if template_directory and (path := template_directory / SCENARIO_FILE_NAME).exists():
        try:
            scenarios |= _parse_scenarios(decode_text(load_bytes(path)))
        except (OSError, ValueError) as error:
            raise InputError(f"{path} cannot be used: {error}.", "templates") from None
    return scenarios


def _parse_scenarios(text: str) -> dict[str, Scenario]:
    tables = tomllib.loads(clean_pasted_toml(text), parse_float=Decimal)
    return {name.lower(): _parse_scenario(name, table) for name, table in tables.items()}


def _parse_scenario(name: str, table: Any) -> Scenario:
    _validate_keys(table, name, ("title", "text", "x", "y"), ("x2",))
    x, y = _parse_scale(table["x"], f"{name}.x"), _parse_scale(table["y"], f"{name}.y", "start", "end")
    start, end = (_parse_interval(table["y"], f"{name}.y", key) for key in ("start", "end"))
    if start[0] <= end[1] and end[0] <= start[1]:
        raise ValueError(f"start and end of {name}.y overlap, so the line has no direction; move them apart")
    if min(*start, *end) < y.ticks[0] * y.step or max(*start, *end) > y.ticks[-1] * y.step:
        raise ValueError(f"start and end of {name}.y must lie within its range")
    second_predictor = None
    if "x2" in table:
        second_table, key_path = table["x2"], f"{name}.x2"
        scale = _parse_scale(second_table, key_path, "text", "effect")
        second_predictor = SecondPredictor(
            scale,
            _parse_text(second_table, key_path, "text"),
            _parse_interval(second_table, key_path, "effect"),
        )
    return Scenario(
        name.lower(),
        _parse_text(table, name, "title"),
        _parse_text(table, name, "text"),
        x,
        y,
        start,
        end,
        second_predictor,
    )


def _parse_scale(table: Any, key_path: str, *extra_keys: str) -> VariableScale:
    _validate_keys(table, key_path, ("name", "range", *extra_keys), ("unit", "step"))
    _parse_interval(table, key_path, "range")
    step = table.get("step", 1)
    if not _is_number(step) or step < Decimal("0.001"):
        raise ValueError(f"the step of {key_path} must be a number from 0.001 up")
    low, high = (Fraction(end) / Fraction(step) for end in table["range"])
    ticks = range(ceil(low), floor(high) + 1)
    if not MIN_VALUE_COUNT <= len(ticks) <= MAX_VALUE_COUNT:
        message = f"the range of {key_path} must hold from {MIN_VALUE_COUNT} to {MAX_VALUE_COUNT:,} values"
        raise ValueError(f"{message}; change it or its step")
    return VariableScale(
        _parse_text(table, key_path, "name"), _parse_text(table, key_path, "unit"), Fraction(step), ticks
    )


def _validate_keys(table: Any, key_path: str, required: tuple[str, ...], optional: tuple[str, ...]) -> None:
    if not isinstance(table, dict):
        raise ValueError(f"{key_path} must be a table with {format_list(required)}")
    for key in table:
        if key not in required + optional:
            raise ValueError(
                f"{key_path} has no key '{key}'; its keys are {format_list(required + optional)}"
            )
    if missing := [key for key in required if key not in table]:
        raise ValueError(f"{key_path} needs {format_list(missing)}")


def _parse_text(table: dict[str, Any], key_path: str, key: str) -> str:
    text = table.get(key, "")
    if not isinstance(text, str):
        raise ValueError(f'the {key} of {key_path} must be text in "quotes"')
    return text


def _is_number(value: Any) -> bool:
    return type(value) in (int, Decimal) and Decimal(value).is_finite() and abs(value) <= MAX_MAGNITUDE


def _parse_interval(table: dict[str, Any], key_path: str, key: str) -> Interval:
    bounds = table[key]
    if not (
        isinstance(bounds, list)
        and len(bounds) == 2
        and all(map(_is_number, bounds))
        and bounds[0] <= bounds[1]
    ):
        raise ValueError(f"the {key} of {key_path} must be two numbers, the lesser first, such as [1, 10]")
    return float(bounds[0]), float(bounds[1])
