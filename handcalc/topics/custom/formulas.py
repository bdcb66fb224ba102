"""Parses and validates the formulas of a user's formula sheet."""

import re
from collections.abc import Collection, Mapping
from difflib import get_close_matches
from typing import Any

from handcalc.engine.evaluation import infer_value_type
from handcalc.engine.formula import (
    Formula,
    FormulaError,
    FunctionCall,
    Name,
    iter_nodes,
    list_operands,
    parse_formula,
)
from handcalc.engine.functions import TRIGONOMETRIC_NAMES, ValueType
from handcalc.errors import format_list
from handcalc.topics.declarative.schema import TopicFileError

MAX_NODE_COUNT = 100  # of one formula
MAX_EXPANDED_NODE_COUNT = 500  # with every formula substituted, which bounds the size of an exact value
SCALAR_FUNCTION_NAMES = ("ceil", "floor", "min", "factorial", "comb")
FUNCTION_NAMES = (
    *("sqrt", "exp", "ln", "log10", "abs"),
    *TRIGONOMETRIC_NAMES,
    *SCALAR_FUNCTION_NAMES,
    *("sum", "count"),
)
SYNONYMS = {"total": "sum", "arcsin": "asin", "arccos": "acos", "arctan": "atan"}
_CALL = re.compile(r"(?<![\w.])([^\W\d]\w*)(?=\s*\()")
_OPERATOR_TRANSLATION = str.maketrans(
    {"×": "*", "·": "*", "÷": "/", "−": "-", "–": "-", "²": "^2", "³": "^3"}
)


def parse_user_formula(source: str, key_path: str, names: Collection[str], angles: str | None) -> Formula:
    """Return the formula in the engine's functions. It may use only `names` and FUNCTION_NAMES."""

    def translate_function(match: re.Match[str]) -> str:
        name = SYNONYMS.get(match[1], match[1])
        if name == "log":
            raise TopicFileError(key_path, "uses log, whose base is ambiguous: write ln or log10")
        if name not in FUNCTION_NAMES:
            advice = f"write * to multiply, or use {format_list(FUNCTION_NAMES, 'or')}"
            raise TopicFileError(key_path, f"calls the unknown function '{name}': {advice}")
        if name in TRIGONOMETRIC_NAMES and angles is None:
            advice = 'add angles = "degrees" or angles = "radians" below the title'
            raise TopicFileError(key_path, f"uses {name}, but the unit of angles is not stated: {advice}")
        return "total" if name == "sum" else name

    if "[" in source:
        raise TopicFileError(key_path, "has a square bracket: write round brackets")
    try:
        formula = parse_formula(_CALL.sub(translate_function, source.translate(_OPERATOR_TRANSLATION)))
    except FormulaError as error:
        raise TopicFileError(key_path, f"is invalid: {str(error).replace('total', 'sum')}") from None
    if count_nodes(formula) > MAX_NODE_COUNT:
        raise TopicFileError(key_path, f"has more than {MAX_NODE_COUNT} names, numbers and operations")
    for operand in list_operands(formula):
        validate_name(operand.name, key_path, names)
    return _convert_to_degrees(formula) if angles == "degrees" else formula


def validate_name(name: str, key_path: str, names: Collection[str]) -> None:
    if name not in names:
        matches = get_close_matches(name, names, n=1)
        advice = f"the nearest is '{matches[0]}'" if matches else f"the names are {format_list(names)}"
        raise TopicFileError(key_path, f"uses the unknown name '{name}'" + (f": {advice}" if names else ""))


def count_nodes(formula: Formula) -> int:
    return sum(1 for _ in iter_nodes(formula))


def _convert_to_degrees(formula: Formula) -> Formula:
    if not isinstance(formula, FunctionCall):
        return formula
    function = f"{formula.function}d" if formula.function in TRIGONOMETRIC_NAMES else formula.function
    return FunctionCall(function, tuple(map(_convert_to_degrees, formula.arguments)))


def sort_by_dependency(tables: Mapping[str, Any], formulas: Mapping[str, Formula]) -> list[str]:
    """Return the names of `tables`, each after its inputs. Raise TopicFileError for a cycle."""
    sizes: dict[str, int] = {}

    def visit_name(name: str, path: list[str]) -> int:
        if name in path:
            cycle = " → ".join([*path[path.index(name) :], name])
            raise TopicFileError(f"quantity.{name}.formula", f"is part of a cycle: {cycle}")
        if name not in sizes:
            nodes = iter_nodes(formulas[name]) if name in formulas else ()
            size = sum(visit_name(n.name, [*path, name]) if isinstance(n, Name) else 1 for n in nodes)
            if size > MAX_EXPANDED_NODE_COUNT:
                cause = f"has more than {MAX_EXPANDED_NODE_COUNT} parts once its inputs are substituted"
                raise TopicFileError(f"quantity.{name}.formula", cause)
            sizes[name] = max(size, 1)
        return sizes[name]

    for name in tables:
        visit_name(name, [])
    return [name for name in sizes if name in tables]


def infer_user_type(formula: Formula, key_path: str, column_names: Collection[str]) -> ValueType:
    """Raise TopicFileError if a function receives a column for a number, or the reverse."""

    def infer_type(node: Formula) -> ValueType:
        return infer_value_type(node, lambda name: "column" if name in column_names else "scalar")

    try:
        value_type = infer_type(formula)
    except FormulaError as error:
        raise TopicFileError(key_path, f"is invalid: {str(error).replace('total', 'sum')}") from None
    for node in iter_nodes(formula):
        if isinstance(node, FunctionCall):
            is_scalar_only = node.function in SCALAR_FUNCTION_NAMES
            if is_scalar_only and infer_type(node) == "column":
                raise TopicFileError(key_path, f"applies {node.function} to a column, but it takes a number")
            if node.function == "^" and infer_type(node.arguments[1]) == "column":
                raise TopicFileError(key_path, "has a column as an exponent: write a^x as exp(x*ln(a))")
    return value_type
