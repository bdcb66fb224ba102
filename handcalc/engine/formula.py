"""The syntax tree of a formula and its parser. Unlike SymPy, the tree keeps the written order."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Iterator
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple, TypeAlias


class Name(NamedTuple):
    """A quantity or a column; with `matrix_index`, one entry of a matrix."""

    name: str
    matrix_index: tuple[int, int] | None = None


class NumberLiteral(NamedTuple):
    """A number. User input keeps its `text`, which may be ambiguous, as 24,327 is."""

    value: Decimal
    text: str = ""


class FunctionCall(NamedTuple):
    """An operator or a function of `functions.FUNCTIONS`, with its arguments."""

    function: str
    arguments: tuple[Formula, ...]


Formula: TypeAlias = Name | NumberLiteral | FunctionCall


class FormulaError(SyntaxError):
    """The source of a formula is invalid."""


MAX_LITERAL_DIGITS, MAX_LITERAL_EXPONENT = 200, 300
MAX_NESTING_DEPTH = 20  # a chain such as a + b + c is one level
MAX_TREE_DEPTH = 200  # keeps every traversal within Python's recursion limit

_OPERATORS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Pow: "^"}
_CHAIN_OPERATORS = {"+": ("+", "-"), "-": ("+", "-"), "*": ("*",)}
_OPERAND = re.compile(r"((?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)|([^\W\d]\w*)")
_INVALID_CHARACTER = re.compile(r"[^-+*/^()\[\], ]")
_PI_NAMES = (Name("pi"), Name("π"))
_MAX_QUOTED_LENGTH = 60


@lru_cache(maxsize=4096)
def parse_formula(source: str) -> Formula:
    """Parse `source`, such as `mean_y - b1*mean_x`, without executing it, or raise FormulaError."""
    try:
        return _Parser().parse_source(" ".join(source.split()))
    except FormulaError as error:
        raise FormulaError(f"formula '{_truncate_text(source)}': {error}") from None


def _truncate_text(text: str) -> str:
    return text if len(text) <= _MAX_QUOTED_LENGTH else text[:_MAX_QUOTED_LENGTH] + "…"


class _Parser:
    """Uses Python's parser for the operators only.

    Names and numbers are replaced by placeholders first, so that `lambda` is a name and a literal keeps all
    its digits.
    """

    def __init__(self) -> None:
        self.operands: dict[str, Name | NumberLiteral] = {}

    def parse_source(self, source: str) -> Formula:
        if match := _INVALID_CHARACTER.search(_OPERAND.sub("", source)):
            hint = "; write only the right side, with no keyword arguments" if match[0] == "=" else ""
            raise FormulaError(f"character {match[0]!r} is not allowed{hint}")
        skeleton = _OPERAND.sub(self._replace_operand, source).replace("^", "**").strip()
        try:
            tree = ast.parse(skeleton, mode="eval")
        except (RecursionError, MemoryError):  # how Python's parser reports a stack overflow
            raise FormulaError(f"more than {MAX_TREE_DEPTH} operations are chained") from None
        except SyntaxError as error:
            if "too many nested" in error.msg:
                raise FormulaError(f"nesting depth exceeds {MAX_NESTING_DEPTH}") from None
            raise FormulaError("an operand, an operator such as * or a bracket is missing") from None
        formula = self._convert_node(tree.body, 0)
        if _measure_nesting_depth(formula) > MAX_NESTING_DEPTH:
            raise FormulaError(f"nesting depth exceeds {MAX_NESTING_DEPTH}")
        return formula

    def _replace_operand(self, match: re.Match[str]) -> str:
        placeholder = f"v{len(self.operands)}"
        self.operands[placeholder] = _parse_literal(match[1]) if match[1] else Name(match[2])
        return f" {placeholder} "

    def _convert_node(self, node: ast.expr, depth: int) -> Formula:
        if depth > MAX_TREE_DEPTH:
            raise FormulaError(f"more than {MAX_TREE_DEPTH} operations are chained")
        match node:
            case ast.Name(placeholder):
                operand = self.operands[placeholder]
                return FunctionCall("pi", ()) if operand in _PI_NAMES else operand
            case ast.Subscript(ast.Name(placeholder), index):
                return self._convert_subscript(self._get_name(placeholder), index)
            case ast.BinOp(left, operator, right) if type(operator) in _OPERATORS:
                function, arguments = _OPERATORS[type(operator)], [left, right]
            case ast.UnaryOp(ast.USub(), operand):
                function, arguments = "neg", [operand]
            case ast.Call(ast.Name(placeholder), arguments, []):
                function = self._get_name(placeholder)
            case ast.List(arguments):
                function = "list"
            case _:
                raise FormulaError("an operator, a comma or a bracket is misplaced")
        call = FunctionCall(
            function, tuple([self._convert_node(argument, depth + 1) for argument in arguments])
        )
        _validate_call(call)
        return call

    def _get_name(self, placeholder: str) -> str:
        operand = self.operands[placeholder]
        if isinstance(operand, NumberLiteral):
            raise FormulaError(f"* is missing between {operand.value} and the bracket after it")
        return operand.name

    def _convert_subscript(self, name: str, index: ast.expr) -> Name:
        indexes = []
        for element in index.elts if isinstance(index, ast.Tuple) else [index]:
            operand = self.operands[element.id] if isinstance(element, ast.Name) else None
            if not isinstance(operand, NumberLiteral) or not str(operand.value).isdecimal():
                raise FormulaError(f"an index of '{name}' is not an integer literal")
            indexes.append(int(operand.value))
        match indexes:
            case [number]:
                return Name(f"{name}[{number}]")
            case [row, column]:
                return Name(name, (row, column))
        raise FormulaError(f"'{name}' has {len(indexes)} indexes, but takes 1 or 2")


def _parse_literal(text: str) -> NumberLiteral:
    mantissa, _, exponent = text.lower().partition("e")
    if len(mantissa.replace(".", "")) > MAX_LITERAL_DIGITS:
        raise FormulaError(f"number {_truncate_text(text)} has more than {MAX_LITERAL_DIGITS} digits")
    if abs(Decimal(mantissa).adjusted() + float(exponent or 0)) > MAX_LITERAL_EXPONENT:
        raise FormulaError(f"number {_truncate_text(text)} has an exponent beyond ±{MAX_LITERAL_EXPONENT}")
    return NumberLiteral(Decimal(text))


def _validate_call(call: FunctionCall) -> None:
    # The table imports SymPy, which the readers and printers that use these nodes do not need.
    from handcalc.engine.functions import FUNCTIONS

    spec = FUNCTIONS.get(call.function)
    if spec is None:
        names = sorted(name for name, other in FUNCTIONS.items() if not other.is_operator and name != "list")
        raise FormulaError(
            f"function '{call.function}' is unknown; write * to multiply, or use one of {', '.join(names)}"
        )
    argument_count = len(call.arguments)
    if spec.arity == 0:
        raise FormulaError(f"'{call.function}' is a constant; write * to multiply")
    if argument_count == 0 or spec.arity not in (None, argument_count):
        expected = "1 argument" if spec.arity == 1 else f"{spec.arity or '1 or more'} arguments"
        raise FormulaError(f"function '{call.function}' takes {expected}, but has {argument_count}")
    if spec.kind == "aggregate" and not list_operands(call):
        raise FormulaError(f"function '{call.function}' takes a column, but its argument is a number")


def _measure_nesting_depth(formula: Formula) -> int:
    if not isinstance(formula, FunctionCall) or not formula.arguments:
        return 0
    first, *others = formula.arguments
    is_chained = isinstance(first, FunctionCall) and first.function in _CHAIN_OPERATORS.get(
        formula.function, ()
    )
    first_depth = _measure_nesting_depth(first) + (0 if is_chained else 1)
    return max([first_depth, *(1 + _measure_nesting_depth(argument) for argument in others)])


def iter_nodes(formula: Formula) -> Iterator[Formula]:
    yield formula
    if isinstance(formula, FunctionCall):
        for argument in formula.arguments:
            yield from iter_nodes(argument)


def list_operands(formula: Formula) -> tuple[Name, ...]:
    """Return the distinct names in `formula`, from left to right."""
    return tuple(dict.fromkeys(node for node in iter_nodes(formula) if isinstance(node, Name)))


def collect_function_names(formula: Formula) -> set[str]:
    return {node.function for node in iter_nodes(formula) if isinstance(node, FunctionCall)}


def substitute_names(formula: Formula, replacement: Callable[[Name], Formula]) -> Formula:
    if isinstance(formula, FunctionCall):
        return FunctionCall(
            formula.function, tuple(substitute_names(argument, replacement) for argument in formula.arguments)
        )
    return replacement(formula) if isinstance(formula, Name) else formula


def build_signed_sum(terms: list[tuple[Formula, Formula | None]]) -> Formula:
    """Add the (coefficient, factor) pairs of `terms` as 22 − 1.1t, not as 22 + (−1.1)t."""
    total: Formula | None = None
    for coefficient, factor in terms:
        term, is_negative = _split_sign(coefficient)
        if factor is not None:
            is_one = isinstance(term, NumberLiteral) and str(term.value) == "1"
            term = factor if is_one else FunctionCall("*", (term, factor))
        if total is None:
            total = FunctionCall("neg", (term,)) if is_negative else term
        else:
            total = FunctionCall("-" if is_negative else "+", (total, term))
    return NumberLiteral(Decimal(0)) if total is None else total


def _split_sign(number: Formula) -> tuple[Formula, bool]:
    """Return the magnitude of `number`, and whether it is negative."""
    match number:
        case NumberLiteral(value):
            return NumberLiteral(value.copy_abs()), value < 0
        case FunctionCall("neg", (magnitude,)):
            return magnitude, True
    return number, False
