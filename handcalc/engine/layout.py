"""Converts a formula to layout nodes, or to calculator syntax."""

from collections.abc import Callable
from typing import TypeAlias

from handcalc.engine.formula import Formula, FunctionCall, Name, NumberLiteral
from handcalc.engine.function_layouts import LayoutFragment, Precedence, lay_out_call
from handcalc.engine.functions import FUNCTIONS
from handcalc.engine.layout_nodes import (
    Brackets,
    LayoutNode,
    Number,
    Operator,
    Quotient,
    Row,
    ScriptNode,
    Word,
)

# A name prints as a symbol, or as the formula that defines it: dx is x − x̄.
SymbolResolver: TypeAlias = Callable[[Name], LayoutNode | Formula]

_CALCULATOR_OPERATORS = {"+": " + ", "−": " - ", ",": ", "}


def lay_out_formula(formula: Formula, resolve_symbol: SymbolResolver) -> LayoutNode:
    return _LayoutBuilder(resolve_symbol, is_calculator_syntax=False).build_fragment(formula).node


def format_calculator_syntax(formula: Formula) -> str:
    """Return `formula` as ASCII text, such as `82.625 - 6.40272*4.1875`."""
    builder = _LayoutBuilder(_lay_out_plain_name, is_calculator_syntax=True)
    return _to_calculator_text(builder.build_fragment(formula).node)


def format_ascii_number(number: Number) -> str:
    """Return text such as `-0.59`, `3.2e-9`, or `1.1e3` for 1100 to two figures."""
    mantissa, exponent = number.mantissa_and_exponent
    if exponent is None and (not number.value or int(number.value.as_tuple().exponent) <= 0):
        return mantissa
    return f"{number.value:e}".replace("e+", "e")


class _LayoutBuilder:
    def __init__(self, resolve_symbol: SymbolResolver, is_calculator_syntax: bool) -> None:
        self.resolve_symbol, self.is_calculator_syntax = resolve_symbol, is_calculator_syntax

    def build_fragment(self, formula: Formula) -> LayoutFragment:
        if isinstance(formula, Name):
            return self._build_symbol(self.resolve_symbol(formula))
        if isinstance(formula, NumberLiteral):
            return self._build_number(Number(formula.value))
        arguments = [self.build_fragment(argument) for argument in formula.arguments]
        spec = FUNCTIONS[formula.function]
        if self.is_calculator_syntax and not spec.is_operator:
            name = "" if formula.function == "list" else formula.function
            return LayoutFragment(lay_out_call(name, *arguments).node if arguments else Word(name))
        return spec.layout(*arguments) if spec.layout else lay_out_call(formula.function, *arguments)

    def _build_symbol(self, symbol: LayoutNode | Formula) -> LayoutFragment:
        if isinstance(symbol, Name | NumberLiteral | FunctionCall):
            return self.build_fragment(symbol)
        if isinstance(symbol, Number):
            return self._build_number(symbol)
        has_superscript = isinstance(symbol, ScriptNode) and symbol.superscript
        return LayoutFragment(symbol, Precedence.POWER if has_superscript else Precedence.ATOM)

    def _build_number(self, number: Number) -> LayoutFragment:
        if number.value < 0:
            precedence = Precedence.NEGATIVE
        elif number.mantissa_and_exponent[1] is not None and not self.is_calculator_syntax:
            precedence = Precedence.PREFIXED  # 3.2 × 10⁻⁹
        else:
            precedence = Precedence.ATOM
        return LayoutFragment(number, precedence, starts_with_digit=True)


def _lay_out_plain_name(name: Name) -> LayoutNode:
    if name.matrix_index is None:
        return Word(name.name)
    row, column = name.matrix_index
    return Word(f"{name.name}[{row},{column}]")


def _to_calculator_text(node: LayoutNode) -> str:
    if isinstance(node, Number):
        return format_ascii_number(node)
    if isinstance(node, Operator):
        return "-" if node.is_prefix else _CALCULATOR_OPERATORS.get(node.text, "*")
    if isinstance(node, Brackets):
        return f"({_to_calculator_text(node.body)})"
    if isinstance(node, Quotient):
        return f"{_to_calculator_text(node.numerator)}/{_to_calculator_text(node.denominator)}"
    if isinstance(node, ScriptNode) and node.superscript:
        return f"{_to_calculator_text(node.base)}^{_to_calculator_text(node.superscript)}"
    if isinstance(node, Row):
        return "".join(map(_to_calculator_text, node.items))
    assert isinstance(node, Word)
    return node.text
