"""Formats mathematics and sentences as one line of Unicode."""

from __future__ import annotations

import re
from dataclasses import dataclass

from handcalc.core.blocks import Inline, Strong, Text, Verdict
from handcalc.engine.layout_nodes import (
    INVISIBLE_TIMES,
    Blank,
    Brackets,
    LayoutNode,
    Letter,
    MatrixNode,
    Number,
    Operator,
    Quotient,
    Root,
    Row,
    ScriptNode,
    Word,
)
from handcalc.render import symbols

VERDICT_SYMBOLS = {"correct": "✓", "rounding": "≈", "carried": "→", "wrong": "✗"}


def to_plain_text(text: Text, decimal_comma: bool = False) -> str:
    """Return `text` as one line of Unicode, for JSON and messages."""
    return PlainTextFormatter(decimal_comma).format_text(text)


def terminate_title(title: Text, lead: Text) -> Text:
    """Return `title`, with a full stop if `lead` follows it."""
    if not (title and lead) or to_plain_text(title).rstrip().endswith((".", "?", "!", ":")):
        return title
    *leading_items, last = title
    return (*leading_items, f"{last}.") if isinstance(last, str) else (*title, ".")


@dataclass(frozen=True)
class PlainTextFormatter:
    decimal_comma: bool = False
    use_italic: bool = False  # only for text that is drawn in the bundled font

    def format_text(self, text: Text) -> str:
        return "".join(map(self.format_inline, text))

    def format_inline(self, item: Inline) -> str:
        match item:
            case str():
                return symbols.sanitize_text(item)
            case Strong():
                return self.format_text(item.text)
            case Verdict():
                return f"{VERDICT_SYMBOLS[item.kind]} {symbols.sanitize_text(item.word)}"
        return self.format_math(item).strip()

    def format_math(self, node: LayoutNode) -> str:
        match node:
            case Number():
                return symbols.format_number(node, self.decimal_comma)
            case Letter():
                return (
                    symbols.format_letter(node)
                    if self.use_italic
                    else node.text + symbols.ACCENTS[node.accent]
                )
            case Word():
                return symbols.sanitize_text(node.text)
            case Operator():
                return symbols.format_spaced_operator(node, self.decimal_comma)
            case Row():
                return self._format_row(node.items)
            case Quotient():
                numerator, denominator = (
                    self._format_operand(node.numerator, symbols.TERM_SIGNS),
                    self._format_operand(node.denominator),
                )
                return (
                    f"{numerator} / {denominator}"
                    if " " in numerator + denominator
                    else f"{numerator}/{denominator}"
                )
            case ScriptNode():
                return self._format_script(node)
            case Root():
                return f"√{self._format_operand(node.body)}"
            case Brackets():
                return f"{node.kind}{self.format_math(node.body)}{node.closing}"
            case MatrixNode():
                return "[" + "; ".join("  ".join(map(self.format_math, cells)) for cells in node.rows) + "]"
            case Blank():
                return "_" * node.characters

    def _format_row(self, items: tuple[LayoutNode, ...]) -> str:
        parts = [self.format_math(item) for item in items]
        gaps = symbols.find_word_gaps(items)
        for index in range(1, len(items) - 1):
            if index in gaps:
                parts[index] = " "
            elif items[index] == Operator(INVISIBLE_TIMES) and _needs_multiplication_dot(
                items[index - 1], parts[index - 1]
            ):
                parts[index] = "·"
        return "".join(parts)

    def _format_operand(self, node: LayoutNode, weak_operators: frozenset[str] | None = None) -> str:
        """Format `node`, in brackets if it is compound or, given `weak_operators`, if it has one of them."""
        items = symbols.flatten_row(node)
        if weak_operators:
            is_compound = any(symbols.is_infix_operator(item, weak_operators) for item in items)
        else:
            is_call = len(items) == 2 and isinstance(items[0], Word) and isinstance(items[1], Brackets)
            is_compound = (len(items) > 1 and not is_call) or any(
                isinstance(item, Quotient)
                or (isinstance(item, Number) and item.mantissa_and_exponent[1] is not None)
                for item in items
            )
        return f"({self.format_math(node)})" if is_compound else self.format_math(node)

    def _format_script(self, node: ScriptNode) -> str:
        text = self.format_math(symbols.get_script_base(node))
        if node.subscript is not None:
            subscript = self.format_math(node.subscript).replace(" ", "")
            if re.fullmatch("[0-9i]+", subscript):
                text += subscript.translate(symbols.SUBSCRIPT_TRANSLATION).replace("i", "ᵢ")
            elif re.search("[+−/=]", subscript):
                text += f"_({subscript})"
            else:
                text += subscript if text.isupper() and subscript[:1].islower() else f"_{subscript}"
        if node.superscript is not None:
            superscript = self.format_math(symbols.unwrap_node(node.superscript))
            if re.fullmatch("−?[0-9]+", superscript):
                text += superscript.translate(symbols.SUPERSCRIPT_TRANSLATION)
            else:
                text += (
                    superscript if superscript in ("′", "∗") else f"^{self._format_operand(node.superscript)}"
                )
        return text


def _needs_multiplication_dot(factor: LayoutNode, text: str) -> bool:
    """Return whether a dot must follow `factor`, as in Sxx·Syy, √2·x and 3.2 × 10⁻⁹·x, but not in b₁x."""
    if isinstance(factor, ScriptNode):
        return text[-1].isascii() or text[-1] == "∗"
    return isinstance(factor, Root | Quotient) or (isinstance(factor, Number) and "×" in text)
