"""Renders layout nodes as MathML Core."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from html import escape

from handcalc.engine.layout_nodes import (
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
from handcalc.render.plain_text import PlainTextFormatter

_MAX_ROW_LENGTH = 64  # characters above a fraction bar, under a root or between brackets


@dataclass(frozen=True)
class MathMLRenderer:
    decimal_comma: bool
    render_blank: Callable[[Blank], str]

    def render_node(self, node: LayoutNode) -> str:
        """Render `node` as exactly one element, so that it can be a numerator or a script."""
        match node:
            case Number():
                mantissa, exponent = symbols.format_mantissa_and_exponent(node, self.decimal_comma)
                if not exponent:
                    return f"<mn>{mantissa}</mn>"
                power = f"<msup><mn>10</mn><mn>{exponent}</mn></msup>"
                return f"<mrow><mn>{mantissa}</mn><mo>×</mo>{power}</mrow>"
            case Letter():
                is_single_italic = len(node.text) == 1 and not node.is_bold
                letters = node.text if is_single_italic else symbols.to_math_alphabet(node.text, node.is_bold)
                text = f"<mi>{escape(letters)}</mi>"
                if not node.accent:
                    return text
                accent = symbols.SPACING_ACCENTS[node.accent]  # browsers misplace the combining ones
                return f'<mover accent="true">{text}<mo stretchy="false">{accent}</mo></mover>'
            case Word():
                words = escape(symbols.sanitize_text(node.text)).replace(" ", "\u00a0")
                return _render_upright_text(words)
            case Operator():
                return self._render_operator(node)
            case Row():
                gaps = symbols.find_word_gaps(node.items)
                parts = (
                    '<mspace width="0.17em"/>' if index in gaps else self.render_node(item)
                    for index, item in enumerate(node.items)
                )
                return f"<mrow>{''.join(parts)}</mrow>"
            case Quotient():
                return (
                    f"<mfrac>{self._render_wrapped(node.numerator)}"
                    f"{self._render_wrapped(node.denominator)}</mfrac>"
                )
            case ScriptNode():
                base = self.render_node(symbols.get_script_base(node))
                if (
                    node.superscript == Word("′") and node.subscript is None
                ):  # the character is already raised
                    return f"<mrow>{base}<mtext>′</mtext></mrow>"
                scripts = {
                    tag: part
                    for tag, part in (("sub", node.subscript), ("sup", node.superscript))
                    if part is not None
                }
                tag = "m" + ("".join(scripts) or "row")
                return f"<{tag}>{base}{''.join(map(self.render_node, scripts.values()))}</{tag}>"
            case Root():
                return f"<msqrt>{self._render_wrapped(node.body)}</msqrt>"
            case Brackets():
                if node.is_plain_text_only:
                    return self.render_node(node.body)
                return _render_fenced(node.kind, self._render_wrapped(node.body), node.closing)
            case MatrixNode():
                return _render_fenced(
                    "[",
                    _render_table([[self.render_node(cell) for cell in cells] for cells in node.rows]),
                    "]",
                )
            case Blank():
                return f'<mi mathvariant="normal" class="entry">{self.render_blank(node)}</mi>'

    def _render_operator(self, node: Operator) -> str:
        text = escape(symbols.format_operator(node, self.decimal_comma))
        if text == "Σ":
            return '<mo largeop="false" lspace="0" rspace="0.1em">∑</mo>'
        if text == "…":
            return "<mi>…</mi>"
        if node.is_prefix:
            return f'<mo lspace="0" rspace="0">{text}</mo>'
        if text in "×·":
            return f'<mo lspace="0.22em" rspace="0.22em">{text}</mo>'
        # A continuation line starts with its operator, which would otherwise be spaced as a prefix.
        return f'<mo form="infix">{text}</mo>'

    def _render_wrapped(self, node: LayoutNode) -> str:
        """Render `node`, stacking a long row, which a browser cannot break inside a fraction or a root."""
        terms = symbols.split_at_operators(symbols.unwrap_node(node))
        if len(terms) < 3:
            return self.render_node(node)
        rows = symbols.pack_lines(
            [len(PlainTextFormatter().format_math(term)) for term in terms], _MAX_ROW_LENGTH
        )
        if len(rows) == 1:
            return self.render_node(node)
        return _render_table([["".join(map(self.render_node, terms[row]))] for row in rows])


def _render_upright_text(words: str) -> str:
    """Render `words` as <mi>. An <mtext> is space-like, and would change the preceding operator's spacing."""
    return f'<mi mathvariant="normal">{words}</mi>'


def _render_fenced(opening: str, body: str, closing: str) -> str:
    is_tall = "<mfrac" in body or "<mtable" in body or 'class="entry"' in body
    operator_tag = '<mo lspace="0" rspace="0">' if is_tall else '<mo stretchy="false" lspace="0" rspace="0">'
    return f"<mrow>{operator_tag}{opening}</mo>{body}{operator_tag}{closing}</mo></mrow>"


def _render_table(rows: list[list[str]]) -> str:
    body = "".join("<mtr>" + "".join(f"<mtd>{cell}</mtd>" for cell in cells) + "</mtr>" for cells in rows)
    return f"<mtable>{body}</mtable>"
