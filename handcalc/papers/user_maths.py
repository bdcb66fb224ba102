"""Lays out the TeX between dollar signs in a teacher's text. It is parsed, and never evaluated."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from decimal import Decimal
from html import unescape
from typing import Literal
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element

from handcalc.engine.layout_nodes import (
    INVISIBLE_TIMES,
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
    build_row,
)
from handcalc.errors import InputError
from handcalc.inputs.limits import quote_text

ACCENTS: dict[str, Literal["bar", "hat", "tilde"]] = {
    **dict.fromkeys("¯―\u0304\u0305", "bar"),
    **dict.fromkeys("^\u0302", "hat"),
    **dict.fromkeys("~\u0303", "tilde"),
}
TYPED_SYMBOLS = {"<=": "≤", ">=": "≥", "!=": "≠", "+-": "±"}
OPERATOR_SPELLINGS = {"~": "∼", "*": "×", "-": "−", "∑": "Σ", "⋅": "·", "⩽": "≤", "⩾": "≥"}
POSTFIX_SYMBOLS = "%!′°/.[]{}()|∞"
SIGNS = ("−", "+", "±")


def lay_out_tex(source: str, nodes_by_character: Mapping[str, LayoutNode]) -> LayoutNode:
    """Each character of `source` that is a key of `nodes_by_character` stands for that node."""
    tex = re.sub("|".join(map(re.escape, TYPED_SYMBOLS)), lambda match: TYPED_SYMBOLS[match[0]], source)
    # In TeX, % would start a comment, and a thousands separator would be spaced like a comma.
    tex = re.sub(r"(?<!\\)%", r"\\%", tex.replace("{,}", ","))
    tex = re.sub(r"(?<![\d.])\d{1,3}(?:,\d{3})+(?:\.\d+)?(?!\d)", r"\\text{\g<0>}", tex)
    try:
        return _Converter(nodes_by_character).convert_row(convert_to_element(tex))
    except InputError:
        raise
    except Exception:  # latex2mathml's errors have no common base class
        raise InputError(f"The maths {quote_text(source)} cannot be read: check its braces.") from None


class _Converter:
    def __init__(self, nodes_by_character: Mapping[str, LayoutNode]) -> None:
        self._nodes_by_character = nodes_by_character

    def convert_row(self, elements: Iterable[Element]) -> Row:
        nodes: list[LayoutNode] = []
        for node in (node for element in elements for node in self._convert_element(element)):
            if isinstance(node, Word) and node.text in ACCENTS and nodes:  # a typed x̄
                node = _add_accent(nodes.pop(), node.text)
            nodes.append(node)
        return _pair_brackets(nodes)

    def _convert_element(self, element: Element) -> Iterator[LayoutNode]:
        children = [self.convert_row([child]) for child in element] if element.tag != "mrow" else []
        text = unescape(element.text or "")
        match element.tag, children:
            case "mrow" | "mstyle", _:
                yield from self.convert_row(element).items
            case "mspace", _:
                yield Word("\N{THIN SPACE}")
            case "mtext", _:
                yield Word(text)
            case "mn", _ if re.fullmatch(r"\d*\.?\d+", text):
                yield Word(text) if re.match(r"0\d", text) else Number(Decimal(text))
            case "mi" | "mo" | "mn", _:
                yield from self._convert_token(text, element.get("mathvariant") == "normal")
            case "mfrac", [top, bottom] if element.get("linethickness") == "0":
                yield MatrixNode(((top,), (bottom,)))
            case "mfrac", [top, bottom]:
                yield Quotient(top, bottom)
            case "msqrt", _:
                yield Root(self.convert_row(element))
            case "mover", [base, _] if (accent := unescape(element[1].text or "")) in ACCENTS:
                yield _add_accent(_unwrap_row(base), accent)
            case "msub" | "munder", [base, subscript]:
                yield ScriptNode(_unwrap_row(base), _unwrap_row(subscript))
            case "msup", [base, Row((Word("′"),))]:
                yield from (*base.items, Word("′"))
            case "msup", [base, superscript]:
                yield ScriptNode(_unwrap_row(base), None, _unwrap_row(superscript))
            case "msubsup" | "munderover", [base, subscript, superscript]:
                yield ScriptNode(*map(_unwrap_row, (base, subscript, superscript)))
            case _:
                raise InputError(
                    "Maths takes symbols, scripts, accents, fractions and square roots: check its braces."
                )

    def _convert_token(self, text: str, is_upright: bool) -> Iterator[LayoutNode]:
        text = OPERATOR_SPELLINGS.get(text, text)
        base, *accents = list(unicodedata.normalize("NFKD", text) or " ")
        if text in self._nodes_by_character:
            yield from build_row(self._nodes_by_character[text]).items
        elif text.startswith("\\"):
            raise InputError(f"Maths has no command {quote_text(text)}. For a dollar sign, write \\$.")
        elif text == "Σ":
            yield Operator(text, is_prefix=True)
        elif len(text) == 1 and text.isalpha() and not is_upright:
            is_accented = len(accents) == 1 and accents[0] in ACCENTS
            is_bold = "BOLD" in unicodedata.name(text, "")
            yield (
                Letter(base, ACCENTS[accents[0]])
                if is_accented
                else Letter(base if is_bold else text, "", is_bold)
            )
        elif (
            len(text) == 1
            and text not in POSTFIX_SYMBOLS
            and (unicodedata.category(text) == "Sm" or text in ",;:·…")
        ):
            yield Operator(text)
        elif text:
            yield Word(text)


def _unwrap_row(row: Row) -> LayoutNode:
    return row.items[0] if len(row.items) == 1 else row


def _add_accent(base: LayoutNode, accent: str) -> LayoutNode:
    match base:
        case Letter():
            return replace(base, accent=ACCENTS[accent])
        case ScriptNode():
            return replace(base, base=_add_accent(base.base, accent))
        case Row(items) if all(
            isinstance(item, Letter) or item == Operator(INVISIBLE_TIMES) for item in items
        ):
            return build_row(
                *(_add_accent(item, accent) if isinstance(item, Letter) else item for item in items)
            )
    raise InputError("In maths, a bar or a hat goes on a letter.")


def _pair_brackets(nodes: Iterable[LayoutNode]) -> Row:
    """Make Brackets of each matching pair, so that they grow with their contents."""
    levels: list[list[LayoutNode]] = [[]]
    for node in nodes:
        base = node.base if isinstance(node, ScriptNode) else node
        if node == Word("("):
            levels.append([])
        elif base == Word(")") and levels[1:]:
            body = _join_operands(levels.pop())
            # A column vector brings its own brackets.
            closed = body.items[0] if [type(item) for item in body.items] == [MatrixNode] else Brackets(body)
            levels[-1].append(replace(node, base=closed) if isinstance(node, ScriptNode) else closed)
        else:
            levels[-1].append(node)
    return _join_operands([node for level in levels for node in (Word("("), *level)][1:])


def _join_operands(nodes: Iterable[LayoutNode]) -> Row:
    """Mark the signs that are prefixes, and the implicit products. Adding a negative value subtracts it."""
    items: list[LayoutNode] = []
    for node in nodes:
        previous = items[-1] if items else Operator("=")
        if isinstance(node, Number) and node.value < 0 and previous == Operator("+"):
            items[-1], node = Operator("−"), Number(node.value.copy_abs())
        elif isinstance(node, Operator) and node.text in SIGNS and isinstance(previous, Operator):
            node = replace(node, is_prefix=True)
        elif _is_operand(previous) and _is_operand(node):
            items.append(Operator(INVISIBLE_TIMES))
        items.append(node)
    return Row(tuple(items))


def _is_operand(node: LayoutNode) -> bool:
    return node.text.isalpha() if isinstance(node, Word) else not isinstance(node, Operator)
