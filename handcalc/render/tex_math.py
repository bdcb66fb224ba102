"""Formats mathematics as TeX, for MathJax and KaTeX. The LaTeX printer overrides what differs on paper.

GitHub reads Markdown inside dollar signs too, so the TeX avoids `\\\\`, `|`, `*`, `<` and a `_` that could
start emphasis.
"""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import ClassVar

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

_TEX_COMMANDS = {
    "≈": r"\approx", "≠": r"\ne", "<": r"\lt", ">": r"\gt", "≤": r"\le", "≥": r"\ge", "−": "-", "±": r"\pm",
    "×": r"\times", "·": r"\cdot", "Σ": r"\sum", "∂": r"\partial", "…": r"\dots", INVISIBLE_TIMES: "",
    "′": r"\prime",
    "α": r"\alpha", "β": r"\beta", "ε": r"\varepsilon", "μ": r"\mu", "ρ": r"\rho", "σ": r"\sigma",
    "\\": r"\backslash", "{": r"\lbrace", "}": r"\rbrace", "[": r"\lbrack", "]": r"\rbrack", "|": r"\vert",
    "*": r"\ast", "~": r"\sim", "^": r"\wedge", "`": r"\grave{}",
    "$": r"\$", "%": r"\%", "#": r"\#", "&": r"\&", "_": r"\_",
}  # fmt: skip
SPECIAL_CHARACTER = re.compile(r"([\\{}\[\]|*~^`$%#&_<>′])")


@dataclass(frozen=True)
class TexMathFormatter:
    decimal_comma: bool = False
    thin_space: ClassVar[str] = r"\thinspace"
    row_separator: ClassVar[str] = r" \cr "
    spaced_underscore: ClassVar[str] = " _ "

    def format_symbol(self, character: str) -> str:
        return _TEX_COMMANDS.get(character, character)

    def format_operator(self, operator: Operator) -> str:
        text = symbols.format_operator(operator, self.decimal_comma)
        return _TEX_COMMANDS.get(text, text)

    def format_word(self, text: str) -> str:
        parts = filter(None, SPECIAL_CHARACTER.split(symbols.sanitize_text(text)))
        return " ".join(_TEX_COMMANDS.get(part, rf"\text{{{part}}}") for part in parts)

    def format_blank(self, blank: Blank) -> str:
        return rf"\boxed{{\phantom{{{'0' * blank.characters}}}}}"

    def format_subformula(self, node: LayoutNode) -> str:
        """Format a part of a fraction, or the body of a root or of brackets."""
        return self.format_math(node)

    def format_math(self, node: LayoutNode) -> str:
        match node:
            case Number():
                mantissa, exponent = (
                    part.replace("−", "-")
                    for part in symbols.format_mantissa_and_exponent(node, self.decimal_comma)
                )
                return mantissa.replace(",", "{,}") + (rf" \times 10^{{{exponent}}}" if exponent else "")
            case Letter():
                text = "".join(
                    f"{tex} " if tex.startswith("\\") else tex for tex in map(self.format_symbol, node.text)
                ).strip()
                text = rf"\mathbf{{{text}}}" if node.is_bold else text
                return rf"\{node.accent}{{{text}}}" if node.accent else text
            case Word():
                return self.format_word(node.text)
            case Operator():
                return self.format_operator(node)
            case Row():
                items_tex = ["{}'" if item == Word("′") else self.format_math(item) for item in node.items]
                gaps = symbols.find_word_gaps(node.items)
                return " ".join(
                    filter(
                        None,
                        (self.thin_space if index in gaps else tex for index, tex in enumerate(items_tex)),
                    )
                )
            case Quotient():
                numerator, denominator = map(self.format_subformula, (node.numerator, node.denominator))
                return rf"\frac{{{numerator}}}{{{denominator}}}"
            case ScriptNode():
                return self._format_script(node)
            case Root():
                return rf"\sqrt{{{self.format_subformula(node.body)}}}"
            case Brackets():
                return self._format_brackets(node)
            case MatrixNode():
                rows = self.row_separator.join(
                    " & ".join(map(self.format_math, cells)) for cells in node.rows
                )
                return rf"\begin{{bmatrix}} {rows} \end{{bmatrix}}"
            case Blank():
                return self.format_blank(node)

    def _format_script(self, node: ScriptNode) -> str:
        text = self.format_math(symbols.get_script_base(node))
        # TeX rejects a second script on one atom.
        if any(
            isinstance(item, ScriptNode) for item in symbols.flatten_row(symbols.unwrap_node(node.base))[-1:]
        ):
            text = f"{{{text}}}"
        if node.subscript is not None:
            underscore = "_" if text[-1:].isalnum() else self.spaced_underscore
            text += f"{underscore}{{{self.format_math(node.subscript)}}}"
        return text if node.superscript is None else f"{text}^{{{self.format_math(node.superscript)}}}"

    def _format_brackets(self, node: Brackets) -> str:
        if node.is_plain_text_only:
            return self.format_math(node.body)
        body = self.format_subformula(node.body)
        if node.kind == "⌈":
            return rf"\left\lceil {body} \right\rceil"
        if node.kind == "|":
            return rf"\left\lvert {body} \right\rvert"
        return rf"\left({body}\right)" if r"\frac" in body or r"\begin" in body else f"({body})"
