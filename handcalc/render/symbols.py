"""Symbol formatting and line breaking that all renderers share."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache

from handcalc.engine.layout_nodes import (
    INVISIBLE_TIMES,
    Brackets,
    LayoutNode,
    Letter,
    Number,
    Operator,
    Row,
    ScriptNode,
    Word,
)

RELATIONS = frozenset("=≈≠<>≤≥")
TERM_SIGNS = frozenset("+−±")
SEPARATORS = frozenset(",;:")
ACCENTS = {"": "", "bar": "\u0304", "hat": "\u0302", "tilde": "\u0303"}
SPACING_ACCENTS = {"bar": "¯", "hat": "ˆ", "tilde": "˜"}
SUPERSCRIPT_TRANSLATION = str.maketrans("0123456789−-+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁺")
SUBSCRIPT_TRANSLATION = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")

_LINE_BREAKS = re.compile("[\t-\r\x85\u2028\u2029]+")
# Control characters, bidirectional overrides, surrogates and noncharacters.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def sanitize_text(text: str) -> str:
    """Return `text` on one line, without control characters."""
    return text if text.isprintable() else _UNPRINTABLE.sub("", _LINE_BREAKS.sub(" ", text))


def format_mantissa_and_exponent(number: Number, decimal_comma: bool) -> tuple[str, str]:
    """Return ("−3,2", "−9") for −3.2 × 10⁻⁹. The exponent of a positional number is ""."""
    mantissa, exponent = number.mantissa_and_exponent
    if not number.value:
        mantissa = mantissa.lstrip("-")
    if decimal_comma:
        mantissa = mantissa.replace(".", ",")
    return mantissa.replace("-", "−"), "" if exponent is None else str(exponent).replace("-", "−")


def format_number(number: Number, decimal_comma: bool) -> str:
    mantissa, exponent = format_mantissa_and_exponent(number, decimal_comma)
    return f"{mantissa} × 10{exponent.translate(SUPERSCRIPT_TRANSLATION)}" if exponent else mantissa


def format_operator(operator: Operator, decimal_comma: bool) -> str:
    return ";" if decimal_comma and operator.text == "," else operator.text


def format_spaced_operator(operator: Operator, decimal_comma: bool) -> str:
    """Return `operator` with its surrounding spaces."""
    text = format_operator(operator, decimal_comma)
    if text == INVISIBLE_TIMES:
        return ""
    if operator.is_prefix or text == "…":
        return text
    return f"{text} " if text in SEPARATORS else f" {text} "


@cache
def _to_math_character(character: str, style: str) -> str:
    name = re.sub("LATIN |GREEK |LETTER ", "", unicodedata.name(character, ""))
    try:
        return unicodedata.lookup(f"MATHEMATICAL {style} {name}")
    except KeyError:
        return "ℎ" if (character, style) == ("h", "ITALIC") else character


def to_math_alphabet(text: str, bold: bool = False) -> str:
    """Convert `text` to Unicode's italic or `bold` mathematical alphabet, where a character exists."""
    return "".join(_to_math_character(character, "BOLD" if bold else "ITALIC") for character in text)


def format_letter(letter: Letter) -> str:
    return to_math_alphabet(letter.text, letter.is_bold) + ACCENTS[letter.accent]


def is_infix_operator(node: LayoutNode, operators: frozenset[str]) -> bool:
    return isinstance(node, Operator) and not node.is_prefix and node.text in operators


def unwrap_node(node: LayoutNode) -> LayoutNode:
    """Return `node` without the wrappers that stacked mathematics does not show."""
    if isinstance(node, Brackets) and node.is_plain_text_only:
        return unwrap_node(node.body)
    return unwrap_node(node.items[0]) if isinstance(node, Row) and len(node.items) == 1 else node


def flatten_row(node: LayoutNode) -> tuple[LayoutNode, ...]:
    return (
        tuple(part for item in node.items for part in flatten_row(item)) if isinstance(node, Row) else (node,)
    )


def get_script_base(script: ScriptNode) -> LayoutNode:
    """Return the base of `script`, in brackets if it is in scientific notation."""
    base = script.base
    return Brackets(base) if isinstance(base, Number) and base.mantissa_and_exponent[1] is not None else base


def find_word_gaps(items: Sequence[LayoutNode]) -> set[int]:
    """Return the indexes of the implicit products that need a thin space: 2 ln x, but not ln(x) or b₁x."""
    return {
        index
        for index in range(1, len(items) - 1)
        if items[index] == Operator(INVISIBLE_TIMES)
        and (
            _is_word_node(items[index + 1])
            or (_is_word_node(items[index - 1]) and not isinstance(unwrap_node(items[index + 1]), Brackets))
        )
    }


def _is_word_node(node: LayoutNode) -> bool:
    return (
        _is_word_node(node.base)
        if isinstance(node, ScriptNode)
        else isinstance(node, Word) and node.text not in "′%"
    )


def split_at_operators(node: LayoutNode, operators: frozenset[str] = RELATIONS | TERM_SIGNS) -> list[Row]:
    """Split `node` before each of `operators` and after each separator."""
    segments: list[list[LayoutNode]] = [[]]
    for item in flatten_row(node):
        if segments[-1] and (
            is_infix_operator(item, operators) or is_infix_operator(segments[-1][-1], SEPARATORS)
        ):
            segments.append([])
        segments[-1].append(item)
    return [Row(tuple(items)) for items in segments]


def pack_lines(
    widths: Sequence[float], available_width: float, continuation_width: float | None = None
) -> list[slice]:
    """Assign `widths` greedily to lines, each of which takes at least one item."""
    lines, start, used_width = [], 0, 0.0
    for index, width in enumerate(widths):
        if index > start and used_width + width > available_width:
            lines.append(slice(start, index))
            start, used_width, available_width = index, 0.0, continuation_width or available_width
        used_width += width
    return [*lines, slice(start, len(widths))]


def wrap_text(text: str, available_width: float, measure: Callable[[str], float]) -> list[str]:
    """Break at spaces, and inside a word only if it is longer than a line."""
    if measure(text) <= available_width:
        return [text]
    words = [
        part
        for word in text.split(" ")
        for part in (f"{word} " if measure(word) > available_width else [f"{word} "])
    ]
    return [
        "".join(words[line]).rstrip()
        for line in pack_lines([measure(word) for word in words], available_width)
    ]
