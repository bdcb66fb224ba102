"""Renders text as runs and inline equations."""

from __future__ import annotations

from dataclasses import dataclass

from handcalc.core.blocks import (
    Inline,
    Strong,
    Text,
    Verdict,
)
from handcalc.engine.layout_nodes import Blank, Number, Row, Word
from handcalc.render import symbols
from handcalc.render.page_layout import PAGE_WIDTH
from handcalc.render.word.elements import (
    build_run,
)
from handcalc.render.word.omml import OmmlRenderer

NO_BREAK_SPACE = "\u00a0"  # in Times New Roman, as wide as a decimal mark and half as wide as a digit
_VERDICT_SYMBOLS = {"correct": "✓", "rounding": "≈", "carried": "→", "wrong": "×"}


@dataclass(frozen=True)
class TextRenderer:
    decimal_comma: bool

    def render_text(
        self, text: Text, style: str = "", properties: str = "", width: float = PAGE_WIDTH
    ) -> str:
        return "".join(self._render_inline(item, style, properties, width) for item in text)

    def _render_inline(self, item: Inline, style: str, properties: str, width: float) -> str:
        match item:
            case str():
                return build_run(item, style, properties)
            case Strong():
                return self.render_text(item.text, style or "Strong", properties, width)
            case Verdict():
                words = _VERDICT_SYMBOLS[item.kind] + NO_BREAK_SPACE + item.word
                return build_run(words, f"Verdict{item.kind.title()}", properties)
            case Row() if all(isinstance(node, Number | Word) for node in symbols.flatten_row(item)):
                return self.render_text(symbols.flatten_row(item), style, properties, width)
            case Word():
                return build_run(item.text, style, properties)
            case Number() if item.mantissa_and_exponent[1] is None:
                return build_run(symbols.format_number(item, self.decimal_comma), style, properties)
            case Blank():
                return build_run("_" * (2 * item.characters), style, properties)
        math = OmmlRenderer(self.decimal_comma, width, properties)
        # LibreOffice cannot break inside an equation, so a long one is several.
        segments = symbols.split_at_operators(item)
        if len(segments) == 1 or math.measure_node(item) <= width / 2:
            return math.render_inline(item)
        lines = symbols.pack_lines(list(map(math.measure_node, segments)), width / 2)
        return build_run("\u200b").join(math.render_inline(Row(tuple(segments[line]))) for line in lines)
