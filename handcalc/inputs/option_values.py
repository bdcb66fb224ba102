"""Parses the options that hold numbers, equations, row numbers or levels."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import chain, cycle
from typing import Any

from handcalc.errors import InputError
from handcalc.inputs.equations import parse_equation
from handcalc.inputs.limits import MAX_REPEATS, quote_text
from handcalc.inputs.model import Dataset, TimeScale
from handcalc.inputs.numbers import (
    DecimalSeparator,
    StoredNumberText,
    detect_decimal_separator,
    find_separator_evidence,
    is_number,
    parse_number,
    to_cell_text,
)
from handcalc.inputs.points import split_points
from handcalc.inputs.tables.table import Table
from handcalc.inputs.tables.times import convert_time, is_time
from handcalc.inputs.value_lists import list_items, split_givens, split_values
from handcalc.options.common import ProblemOptions
from handcalc.options.declaration import Option, ValueKind, format_flag, get_declared_options


def list_options_of_kind(*kinds: ValueKind) -> list[Option]:
    return [option for option in get_declared_options(ProblemOptions).values() if option.value_kind in kinds]


def parse_option_values(
    options: Mapping[str, Any], data: Dataset | None, table: Table | None
) -> dict[str, Any]:
    """Return each option that declares a `value_kind`. An absent number is None, and an absent list ()."""
    separator = options.get("decimal_mark")
    parsed: dict[str, Any] = {}
    for option in list_options_of_kind("equations"):
        texts = map(str, _list_repeated_values(options, option.name))
        parsed[option.name] = tuple(parse_equation(text, separator, option.name) for text in texts)
    has_multivariate_equation = any(
        equation.subject and len(equation.terms) > 1 for equation in chain.from_iterable(parsed.values())
    )
    for option in list_options_of_kind("points", "numbers"):
        variables = data.inputs.get(option.input_name, ()) if data else ()
        is_multivariate = len(variables) > 1 if data else has_multivariate_equation
        expects_list = option.value_kind == "points" and is_multivariate
        scales = [variable.time_scale for variable in variables]
        points = []
        for value in _list_repeated_values(options, option.name):
            is_list = expects_list or _is_comma_list(value, option.name, options, table)
            points.append(_parse_option_numbers(value, option.name, separator, is_list, scales))
        parsed[option.name] = tuple(points if option.value_kind == "points" else chain.from_iterable(points))
    for option in list_options_of_kind("observations"):  # each has a value of every variable
        scales = [variable.time_scale for variable in data.variables] if data else []
        parsed[option.name] = tuple(
            _parse_option_numbers(value, option.name, separator, True, scales)
            for value in split_points(options.get(option.name), option.name)
        )
    for option in list_options_of_kind("levels"):
        parsed[option.name] = _parse_levels(options, option)
    for option in list_options_of_kind("rows"):
        parsed[option.name] = _parse_row_numbers(options, option, data)
    for option in list_options_of_kind("number"):
        value = options.get(option.name)
        parsed[option.name] = (
            None if value is None else parse_number(value, separator, f" in {option.flag}", option.name).value
        )
    return parsed


def _list_repeated_values(options: Mapping[str, object], name: str) -> list[object]:
    items = [item for item in list_items(options.get(name)) if not isinstance(item, str) or item.strip()]
    if len(items) > MAX_REPEATS:
        raise InputError(f"{format_flag(name)} is over the limit of {MAX_REPEATS} values: use fewer.", name)
    return items


def _is_comma_list(value: object, option: str, options: Mapping[str, Any], table: Table | None) -> bool:
    """Return whether a `value` like `10,20` is two numbers, because the problem has decimal points."""
    if (
        type(value) is not str
        or detect_decimal_separator([value]) != "comma"
        or not re.fullmatch(r"[^,.]+,[^,.]+", value)
    ):
        return False
    if "decimal_mark" in options:
        return bool(options["decimal_mark"] == "point")
    texts = [text for _, text in split_givens(options.get("given"))]
    for equation_option in list_options_of_kind("equations"):
        for equation in _list_repeated_values(options, equation_option.name):
            texts += re.findall(r"\d+(?:[.,]\d+)+", str(equation))
    if table:
        texts += [cell for column in table.columns if column.is_numeric for cell in column.cells[:1000]]
    if "comma" in find_separator_evidence(texts):
        return False
    with_point = [text for text in texts if "." in text and is_number(text)]
    # A workbook stores no decimal mark, so its user may be used to either.
    if with_point and all(isinstance(text, StoredNumberText) for text in with_point):
        raise InputError(
            f"{quote_text(value)} in {format_flag(option)} could be one number or two: write "
            f"{quote_text(value.replace(',', '.'))} for one, or "
            f"{quote_text(value.replace(',', ', '))} for two.",
            option,
        )
    is_comma_separated = table is not None and table.infer_decimal_separator("1,234") == "point"
    return bool(with_point) or is_comma_separated


def _parse_option_numbers(
    value: object,
    option: str,
    decimal_separator: DecimalSeparator | None,
    is_list: bool,
    scales: Sequence[TimeScale | None],
) -> tuple[Fraction, ...]:
    """Parse `2,5` as one number unless `is_list`. An item whose entry in `scales` is set may be a time."""
    items = list_items(value)
    is_one_time = any(scales) and type(value) is str and is_time(value.strip())
    if type(value) is str and not is_one_time and (is_list or " " in value.strip() or not is_number(value)):
        texts, implied = split_values(value, decimal_separator)
        items, decimal_separator = list(texts), decimal_separator or implied
    if not 0 < len(items) <= MAX_REPEATS:
        raise InputError(f"{format_flag(option)} takes from 1 to {MAX_REPEATS} numbers at a time.", option)
    return tuple(
        convert_time(to_cell_text(item), scale, option)
        if scale and is_time(to_cell_text(item))
        else parse_number(item, decimal_separator, f" in {format_flag(option)}", option).value
        for item, scale in zip(items, cycle(scales or [None]))
    )


def _parse_row_numbers(
    options: Mapping[str, object], option: Option, data: Dataset | None
) -> tuple[int, ...]:
    """Return row numbers of `data`, counted from 1."""
    values = _list_repeated_values(options, option.name)
    row_numbers: dict[int, None] = {}
    for text in " ".join(map(to_cell_text, values)).replace(",", " ").split():
        if data is None:
            raise InputError(f"{option.flag} leaves out a row of data, and no data are given.", option.name)
        if not (text.isdecimal() and len(text) < 9 and 1 <= int(text) <= len(data)):
            message = f"{option.flag} takes a row of the data from 1 to {len(data):,}"
            raise InputError(f"{message}, not {quote_text(text)}.", option.name)
        if int(text) in row_numbers:
            raise InputError(f"{option.flag} names row {int(text)} twice: name each row once.", option.name)
        row_numbers[int(text)] = None
    if data and len(row_numbers) == len(data):
        raise InputError(f"{option.flag} names every row of the data: keep some.", option.name)
    return tuple(row_numbers)


def _parse_levels(options: Mapping[str, Any], option: Option) -> tuple[Fraction, ...]:
    """Return the distinct confidence levels, in the order given. One value may list several."""
    texts = [
        text
        for value in _list_repeated_values(options, option.name) or [option.default]
        for text in re.split(r"[,;]?\s+(?![\s%])|;|(?<=%),", to_cell_text(value).strip())
    ]
    for text in texts:
        if re.fullmatch(r"\d\d,[89]\d%?", text) and options.get("decimal_mark") != "comma":
            raise InputError(
                f"{quote_text(text)} in {option.flag} could be one level or two: write "
                f"{text.replace(',', '.')} for one, or {quote_text(text.replace(',', ', '))} for two.",
                option.name,
            )
    return tuple(dict.fromkeys(map(parse_confidence, texts)))


def _parse_level(value: object, option: str) -> tuple[Fraction, bool]:
    """Return the number and whether it is a percentage. Any comma is decimal: a level has no thousands."""
    text = to_cell_text(value)
    number = parse_number(text, "comma" if "," in text else "point", f" in {format_flag(option)}", option)
    return number.value, number.unit == "%"


def parse_confidence(value: object) -> Fraction:
    number, is_percent = _parse_level(value, "confidence")
    level = number / 100 if is_percent or number >= 1 else number
    if not Fraction(1, 2) <= level < 1:
        message = f"--confidence takes a level from 50 to below 100, such as 95, not {quote_text(value)}."
        raise InputError(message, "confidence")
    return level


def parse_alpha(value: object) -> Fraction:
    number, is_percent = _parse_level(value, "alpha")
    level = number / 100 if is_percent else number
    if not 0 < level <= Fraction(1, 2):
        message = f"--alpha takes a level above 0 and up to 0.5, such as 0.05 or 5%, not {quote_text(value)}."
        raise InputError(message, "alpha")
    return level
