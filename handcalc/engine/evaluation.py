"""Evaluates a formula, and infers the type of its value."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, TypeAlias

from handcalc.engine.columns import Column
from handcalc.engine.formula import Formula, FormulaError, FunctionCall, Name
from handcalc.engine.functions import FUNCTIONS, ValueType
from handcalc.engine.matrices import Matrix
from handcalc.engine.real import Real, UndefinedError

Value: TypeAlias = Real | Column | Matrix

_convert_literal = lru_cache(maxsize=256)(Real.from_number)


def evaluate_formula(formula: Formula, values: Mapping[str, Value], use_tables: bool = False) -> Any:
    """Return a Real, Column or Matrix. Raise UndefinedError if `formula` is undefined for `values`."""
    if isinstance(formula, Name):
        value = values[formula.name]
        if formula.matrix_index and isinstance(value, Matrix):
            return value.rows[formula.matrix_index[0]][formula.matrix_index[1]]
        return value
    if not isinstance(formula, FunctionCall):
        return _convert_literal(formula.value)
    spec, arguments = FUNCTIONS[formula.function], []
    for node in formula.arguments:  # a comprehension costs a call on Python 3.11
        arguments.append(evaluate_formula(node, values, use_tables))
    result = spec.evaluator(*arguments)
    return spec.table_format.round_entry(result) if use_tables and spec.kind == "lookup" else result


def evaluate_or_none(formula: Formula, values: Mapping[str, Value], use_tables: bool = False) -> Any:
    try:
        return evaluate_formula(formula, values, use_tables)
    except UndefinedError:
        return None


def infer_value_type(formula: Formula, get_value_type: Callable[[str], ValueType]) -> ValueType:
    """Return the type of `formula`. Raise FormulaError if an argument has the wrong type for its function.

    The arguments of matrix functions are not validated.
    """
    if isinstance(formula, Name):
        return "scalar" if formula.matrix_index else get_value_type(formula.name)
    if not isinstance(formula, FunctionCall):
        return "scalar"
    spec = FUNCTIONS[formula.function]
    argument_types = {infer_value_type(argument, get_value_type) for argument in formula.arguments}
    if spec.kind == "matrix":
        return spec.result_type
    allowed_types: set[ValueType]
    if spec.kind == "aggregate":
        allowed_types = {"column"}
    elif spec.kind == "lookup" or formula.function == "signed":
        allowed_types = {"scalar"}
    elif formula.function == "*" and "matrix" in argument_types:
        allowed_types = {"scalar", "matrix"}
    else:
        allowed_types = {"scalar", "column"}
    if invalid_types := argument_types - allowed_types:
        raise FormulaError(
            f"function '{formula.function}' takes a {' or a '.join(sorted(allowed_types))}, "
            f"but an argument is a {min(invalid_types)}"
        )
    if spec.kind == "arithmetic":
        return next(iter(argument_types - {"scalar"}), "scalar")
    return spec.result_type
